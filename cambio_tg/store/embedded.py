"""The store without a Redis: fakeredis in this process, which saves itself as a backup file."""

import asyncio
import glob
import logging
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from time import monotonic

from fakeredis import FakeAsyncRedis, FakeServer
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from cambio_tg.problem import Problem

from . import backup
from .store import Store

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0
# Every save reads every record, while players wait.
MOST_RECORDS = 2_000
_WARN_FROM = 1_500
_REST_PER_SAVE = 4
_WARN_EVERY = 86_400
_TRIAL_SIZE = 4_096


class Memory(FakeAsyncRedis):
    """An empty store that is shared with nothing."""

    def __init__(self) -> None:
        # The pool raises when it is full, and these connections cost next to nothing.
        super().__init__(server=FakeServer(), max_connections=100_000)


class _Kept(Memory):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.unsaved: Problem | None = None
        self._warn_at = 0.0

    def warn_if_large(self, saved: backup.Backup) -> None:
        if monotonic() >= self._warn_at and (warning := too_large(saved)):
            self._warn_at = monotonic() + _WARN_EVERY
            log.warning("%s", warning)

    async def try_saving(self) -> None:
        if self.unsaved:
            raise Problem(str(self.unsaved))
        await asyncio.to_thread(try_writing, self.path)


def try_writing(path: Path, size: int = _TRIAL_SIZE) -> None:
    """Writes so many bytes beside the file, and leaves nothing."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=path.parent) as trial:
            trial.write(bytes(max(size, _TRIAL_SIZE)))
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        raise _unusable(path, error) from None


def too_large(saved: backup.Backup) -> str | None:
    if saved.records < _WARN_FROM:
        return None
    return (
        f"The embedded store holds {saved.records:,} records, and is made for {MOST_RECORDS:,}. "
        "Beyond that, saves slow the game down. Move to Redis with cambio-tg backup and restore."
    )


def data_file(bot: int) -> Path:
    return user_data_path("cambio-tg", appauthor=False) / f"{bot}.json"


@asynccontextmanager
async def kept_in(path: Path, bot: int, sends_per_second: float | None = None) -> AsyncIterator[Store]:
    """Loads the file, and saves it every few seconds and on leaving."""
    with _sole_use(path):
        async with _Kept(path) as memory:
            store = Store(memory, bot, sends_per_second)
            if saved := read(path, bot):
                await backup.restore(store, saved, overwrite=True, recent=True)
                memory.warn_if_large(saved)
            closing = asyncio.Event()
            saving = asyncio.create_task(_keep_saving(store, memory, closing))
            try:
                yield store
            finally:
                # A cancelled write would go on in its thread, and could land after the last one.
                closing.set()
                await saving
                await _save(store, path)


def read(path: Path, bot: int) -> backup.Backup | None:
    try:
        return backup.decode(path.read_bytes(), str(path), bot)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise _unusable(path, error) from None
    except Problem as problem:
        raise Problem(f"{problem} To start with an empty store instead, move the file away.") from None


@contextmanager
def _sole_use(path: Path) -> Iterator[None]:
    lock = FileLock(path.with_suffix(".lock"))
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise Problem(f"Another cambio-tg is using {path}. Stop it first.") from None
    except OSError as error:
        raise _unusable(path, error) from None
    try:
        for left_by_a_crash in path.parent.glob(f"{glob.escape(path.name)}.*.draft"):
            left_by_a_crash.unlink()
        yield
    finally:
        lock.release()


async def _keep_saving(store: Store, memory: _Kept, closing: asyncio.Event) -> None:
    saved = 0
    while not closing.is_set():
        began = monotonic()
        if (writes := store.writes) != saved:
            try:
                memory.warn_if_large(await _save(store, memory.path))
                saved, memory.unsaved = writes, None
            except Problem as problem:
                if not memory.unsaved:
                    log.error("%s", problem)
                memory.unsaved = problem
        with suppress(TimeoutError):
            # A store that has outgrown its size still leaves most of the time to the game.
            async with asyncio.timeout(max(SAVE_EVERY, _REST_PER_SAVE * (monotonic() - began))):
                await closing.wait()


async def _save(store: Store, path: Path) -> backup.Backup:
    saved = await backup.dump(store)
    try:
        await asyncio.to_thread(backup.write_file, path, backup.parts(saved))
    except OSError as error:
        raise _unusable(path, error) from None
    return saved


def _unusable(path: Path, error: OSError) -> Problem:
    return Problem(
        f"Games cannot be kept in {path}: {error.strerror}. "
        "Make that folder writable, with room to spare, or set REDIS_URL."
    )
