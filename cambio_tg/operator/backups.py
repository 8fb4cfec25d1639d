"""`cambio-tg backup` and `cambio-tg restore`. The file `-` is standard output or input."""

import asyncio
import sys
from contextlib import nullcontext
from pathlib import Path

from cambio_tg.problem import Problem
from cambio_tg.server.settings import Settings
from cambio_tg.server.stores import describe_store, open_store
from cambio_tg.service.blocks import clear_out
from cambio_tg.store import backup, embedded, restrictions
from cambio_tg.store.backup import Backup
from cambio_tg.store.restore import restore as restore_backup
from cambio_tg.store.restrictions import Restrictions
from cambio_tg.store.store import Unavailable

from .opening import open_for_a_command, silent_service

# These commands often run from afar, over a slow line, and no player waits for them.
_PATIENCE = 60.0


def back_up(settings: Settings, file: str, *, overwrite: bool) -> str:
    path = Path(file)
    try:
        if file != "-" and path.exists() and not (overwrite and path.is_file()):
            raise Problem(f"{file} exists. Name a new file, or add --overwrite to replace a file.")
        replaces = file != "-" and path.exists() and path.stat().st_size > 0
        old = _outline(path, settings) if replaces else None
        saved = asyncio.run(_dump(settings))
        if replaces:
            _refuse_to_shrink(path, old, saved)
        if file == "-":
            sys.stdout.buffer.writelines(backup.parts(saved))
            sys.stdout.buffer.flush()
        else:
            backup.write_file(path, backup.parts(saved))
    except OSError as error:
        raise Problem(f"{file} cannot be written: {error.strerror}. Choose another place.") from None
    return f"Saved {saved.summary()}. Store: {describe_store(settings)}"


def restore(settings: Settings, file: str, *, overwrite: bool) -> str:
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as opened:
            saved = backup.read(opened, "The input" if file == "-" else file, settings.bot_id)
    except OSError as error:
        raise Problem(f"{file} cannot be read: {error.strerror}. Check its name.") from None
    in_force = asyncio.run(_restore(settings, saved, overwrite))
    reminder = " Maintenance is on." if in_force.maintenance else ""
    return f"Restored {saved.summary()}.{reminder} Store: {describe_store(settings)}"


def _outline(path: Path, settings: Settings) -> Backup | None:
    """The backup in the file, or None. Only its counts are kept, since two backups may not fit in memory."""
    try:
        with path.open("rb") as file:
            old = backup.read(file, str(path), settings.bot_id)
    except Problem:
        return None
    old.entries.raw.clear()
    return old


def _refuse_to_shrink(path: Path, old: Backup | None, new: Backup) -> None:
    """Refuses a much smaller store too, since a wiped one has a few new records by the next backup."""
    cure = "If the store was wiped, restore that file. If not, name a new file."
    if old is None and not new.records:
        raise Problem(f"The store is empty, so {path} was not replaced. {cure}")
    if old and (2 * new.lasting < old.lasting or (old.records and not new.records)):
        raise Problem(
            f"The store holds only {new.summary()}, and {path} holds {old.summary()}, "
            f"so it was not replaced. {cure}"
        )


async def _dump(settings: Settings) -> Backup:
    if not settings.redis:
        path = embedded.data_file(settings.bot_id)
        if saved := embedded.read(path, settings.bot_id):
            return saved
        raise Problem(f"There is nothing to back up in {path}. For a hosted bot, set REDIS_URL.")
    async with open_store(settings, _PATIENCE) as store:
        try:
            return await backup.dump(store)
        except Unavailable as why:
            raise Problem(
                f"Redis failed during the backup ({why}), so none was written. Try again."
            ) from None


async def _restore(settings: Settings, saved: Backup, overwrite: bool) -> Restrictions:
    async with open_for_a_command(settings, _PATIENCE) as store:
        await restore_backup(store, saved, overwrite=overwrite)
        # Someone who was blocked after the backup must not be back at their tables.
        in_force, service = await restrictions.read(store), silent_service(store)
        for id in sorted(in_force.blocked):
            await clear_out(service, id)
        return in_force
