"""The store without a Redis: fakeredis in this process, with every change saved to SQLite before its reply.

So both stores run the same scripts, and a commit writes only the records that it changed.
"""

import glob
import logging
import os
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any

from fakeredis import FakeAsyncRedis, FakeRedis, FakeServer
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from cambio_tg.problem import Problem

from . import backup
from .backup import SCHEDULES, Backup, Entries, Entry
from .disk import Disk, Row, explained
from .format import VERSION
from .restore import restore
from .store import Store, Unavailable
from .transaction import Transaction

log = logging.getLogger(__name__)

_TRIAL_SIZE = 65_536
_SCHEDULED_KINDS = {schedule: kind for kind, schedule in SCHEDULES.items()}


class MemoryRedis(FakeAsyncRedis):
    """A Redis in this process, which keeps nothing on disk."""

    def __init__(self, server: FakeServer | None = None) -> None:
        # The pool raises when it is full, and these connections cost next to nothing.
        super().__init__(server=server or FakeServer(), max_connections=100_000)


class EmbeddedStore(Store):
    """Saves every Redis string, with its expiry and its time in a schedule. The metrics' sums are not saved.

    Saving never awaits, so no other task can change the records halfway through it.
    """

    def __init__(self, disk: Disk, bot: int, sends_per_second: float | None) -> None:
        server = FakeServer()
        super().__init__(MemoryRedis(server), bot, sends_per_second)
        self._disk = disk
        self._memory: Any = FakeRedis(server=server)
        for row in disk.rows(_now()):
            self._load(row)
        # Redis's keyspace notifications name each key that a command changes.
        self._notice = f"__keyspace@0__:{self.prefix}"
        self._memory.config_set("notify-keyspace-events", "KA")
        self._notices = self._memory.pubsub()
        self._notices.psubscribe(self._notice + "*")
        self._notices.get_message()  # the subscription's confirmation
        self._unsaved: set[str] = set()
        self._failing = False

    def save(self) -> None:
        """While this fails, no reply is handed on. So no player is told of a change that is not on disk."""
        try:
            self._write()
        except Problem as problem:
            if not self._failing:
                log.error("%s", problem)
            self._failing = True
            raise Unavailable("the file cannot be written") from None
        self._failing = False

    def try_saving(self) -> None:
        self._write()
        self._disk.try_writing()

    async def _commit(self, transaction: Transaction) -> float | None:
        send_at = await super()._commit(transaction)
        # A notification names a schedule, and not the member that has moved in it.
        self._unsaved.update(
            f"{_SCHEDULED_KINDS[schedule]}:{member}" for schedule, member in transaction.schedule
        )
        self.save()
        return send_at

    def _load(self, row: Row) -> None:
        self._memory.set(self.prefix + row.name, row.stored, pxat=row.expires)
        if row.due is not None:
            kind, _, member = row.name.partition(":")
            self._memory.zadd(self.prefix + SCHEDULES[kind], {member: row.due})

    def _write(self) -> None:
        while notice := self._notices.get_message():
            self._unsaved.add(notice["channel"].decode().removeprefix(self._notice))
        if not self._unsaved:
            return
        names = sorted(self._unsaved)
        values = dict(zip(names, self._memory.mget(self.prefix + name for name in names), strict=True))
        rows = [self._row(name, stored) for name, stored in values.items() if stored is not None]
        self._disk.write(rows, [name for name, stored in values.items() if stored is None], _now())
        self._unsaved.clear()

    def _row(self, name: str, stored: bytes) -> Row:
        kind, _, member = name.partition(":")
        expires = self._memory.pexpiretime(self.prefix + name)
        due = self._memory.zscore(self.prefix + SCHEDULES[kind], member) if kind in SCHEDULES else None
        return Row(name, stored, None if expires == -1 else expires, None if due is None else int(due))


def data_file(bot: int) -> Path:
    return user_data_path("cambio-tg", appauthor=False) / f"{bot}.sqlite"


@asynccontextmanager
async def kept_in(path: Path, bot: int, sends_per_second: float | None = None) -> AsyncIterator[Store]:
    with _sole_use(path):
        old = _read_json(path, bot)
        with closing(Disk(path)) as disk:
            store = EmbeddedStore(disk, bot, sends_per_second)
            async with store.redis:
                if old:
                    await restore(store, old, overwrite=True, recent=True)
                    _delete_json(path)
                    del old
                yield store


def read(path: Path, bot: int) -> Backup | None:
    """What a backup of the store holds, or None if there is no store yet. The bot may be running."""
    if (old := _read_json(path, bot)) or not path.exists():
        return old
    now, entries = _now(), Entries()
    with closing(Disk(path)) as disk:
        entries.extend(
            Entry.of(row.name, row.stored, row.expires - now if row.expires else 0, row.due)
            for row in disk.rows(now)
            if backup.holds(row.name)
        )
    return Backup(bot, now, VERSION, entries)


def try_writing(path: Path) -> None:
    """Writes a little beside the file, and leaves nothing."""
    with explained(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=path.parent) as trial:
            trial.write(bytes(_TRIAL_SIZE))
            trial.flush()
            os.fsync(trial.fileno())


@contextmanager
def _sole_use(path: Path) -> Iterator[None]:
    lock = FileLock(path.with_suffix(".lock"))
    with explained(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Problem(f"Another cambio-tg is using {path}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def _read_json(path: Path, bot: int) -> Backup | None:
    """Up to release 1.1 the store was a JSON file in a backup's format. While it exists, it is the store."""
    old = path.with_suffix(".json")
    with explained(old):
        if not old.exists():
            return None
        if path.exists() and old.stat().st_mtime > path.stat().st_mtime:
            raise Problem(
                f"An older release has written {old} since its games were moved into {path}, and one would "
                "overwrite the other. Move away the file whose games you do not want to go on with."
            )
        content = old.read_bytes()
    try:
        return backup.decode(content, str(old), bot)
    except Problem as problem:
        raise Problem(f"{problem} To start without it instead, move the file away.") from None


def _delete_json(path: Path) -> None:
    """It has names, which /forget could not reach there. So do the drafts that a crash left beside it."""
    old = path.with_suffix(".json")
    with explained(old):
        for file in (*path.parent.glob(f"{glob.escape(old.name)}.*.draft"), old):
            file.unlink()


def _now() -> int:
    return int(time.time() * 1_000)
