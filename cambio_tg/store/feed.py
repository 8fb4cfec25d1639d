"""Following tables as they change, through one subscription for the whole worker.

An announcement holds a record's name and revision, and nothing of the game. Redis drops announcements while a
subscriber is away, so they only make the feed quick. It also reads the tables again at every heartbeat.
The same channel carries notes between workers, which are never stored and may be lost.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from redis.exceptions import RedisError

from cambio_tg.table import Table
from cambio_tg.table_id import TableId

from .format import HEADER, TABLE, NewerFormat, Unreadable
from .store import Store, Unavailable

log = logging.getLogger(__name__)

HEARTBEAT = 5.0
# The pause after a failure. While there is no subscription, the tables are read this often.
RETRY = 0.5
# A note looks like the announcement of a record that nobody follows, so an older release passes over it.
_NOTE = bytes(HEADER) + b"note:"

# It gets None when the table is gone, or is in a format that this worker cannot read.
Listener = Callable[[Table | None], None]


@dataclass(slots=True)
class _Followed:
    listeners: list[Listener] = field(default_factory=list)
    revision: bytes | None = None


class Feed:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._followed: dict[str, _Followed] = {}
        self._stale: set[str] = set()
        self._to_read, self._wanted = asyncio.Event(), asyncio.Event()
        self._subscribed = True  # until it fails, so that an outage is logged once
        self.on_note: Callable[[bytes], None] = lambda _: None

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_subscribed())
            tasks.create_task(self._keep_reading())

    @contextmanager
    def following(self, id: TableId, listener: Listener) -> Iterator[None]:
        """The listener gets the table as it is, and then after each change. It must not alter it."""
        name = f"table:{id}"
        followed = self._followed.setdefault(name, _Followed())
        followed.listeners.append(listener)
        followed.revision = None
        self._wanted.set()
        self._read_again(name)
        try:
            yield
        finally:
            followed.listeners.remove(listener)
            if not followed.listeners:
                del self._followed[name]

    def committed(self, id: TableId) -> None:
        """This worker's own change need not wait for its announcement."""
        if self._followed and (name := f"table:{id}") in self._followed:
            self._deliver(name, self._store.recall(name))

    async def send_note(self, note: bytes) -> None:
        """It reaches `on_note` in every worker that follows any table, this one included."""
        with suppress(RedisError, OSError):
            await self._store.redis.publish(self._store.channel, _NOTE + note)

    async def _keep_subscribed(self) -> None:
        while True:
            if not self._followed:
                self._wanted.clear()
                await self._wanted.wait()
            try:
                await self._listen()
            except (RedisError, OSError) as error:
                if self._subscribed:
                    log.warning("no feed (%s), so live tables are polled", type(error).__name__)
                self._subscribed = False
                self._read_again(*self._followed)
                await asyncio.sleep(RETRY)
            # redis-py can swallow a cancellation while it connects.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError

    async def _listen(self) -> None:
        """Holds one of the pool's connections, and gives it back when nobody follows anything."""
        clock = asyncio.get_running_loop().time
        async with self._store.redis.pubsub() as subscription:
            await subscription.subscribe(self._store.channel)
            while self._followed:
                heard, beat = False, clock() + HEARTBEAT
                while (left := beat - clock()) > 0.001:
                    if message := await subscription.get_message(timeout=left):
                        heard = True
                        self._hear(message["type"], message["data"])
                if not heard:
                    raise TimeoutError  # not even the last ping was answered
                await subscription.ping()
                self._read_again(*self._followed)
            await subscription.unsubscribe()

    def _hear(self, kind: str, data: bytes) -> None:
        if kind == "subscribe":
            self._subscribed = True
            self._read_again(*self._followed)
        elif kind == "message" and data.startswith(_NOTE):
            self.on_note(data.removeprefix(_NOTE))
        elif kind == "message":
            name = data[HEADER:].decode(errors="replace")
            if name in self._followed and self._followed[name].revision != data[:HEADER]:
                self._read_again(name)

    def _read_again(self, *names: str) -> None:
        self._stale.update(names)
        self._to_read.set()

    async def _keep_reading(self) -> None:
        while True:
            await self._to_read.wait()
            self._to_read.clear()
            names, self._stale = self._stale, set()
            if not all(await asyncio.gather(*map(self._read, sorted(names & self._followed.keys())))):
                await asyncio.sleep(RETRY)

    async def _read(self, name: str) -> bool:
        try:
            self._deliver(name, await self._store.read(name))
        except Unavailable:
            self._read_again(name)
            return False
        return True

    def _deliver(self, name: str, stored: bytes) -> None:
        followed = self._followed.get(name)
        if followed is None or followed.revision == stored[:HEADER]:
            return
        followed.revision = stored[:HEADER]
        try:
            table = TABLE.decode(stored)
        except (Unreadable, NewerFormat):
            table = None
        for listener in followed.listeners:
            listener(table if table and table.exists else None)
