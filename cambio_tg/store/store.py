"""The one way to change anything: read, decide, and commit only if nothing that was read has changed."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from redis.asyncio import Redis
from redis.commands.core import AsyncScript
from redis.exceptions import RedisError, ResponseError

from .bot_budget import BotBudget
from .clock import RedisClock
from .format import HEADER, PAST, NewerFormat
from .meter import Meter
from .pipeline import PipelinedRedis
from .scripts import CLAIM, COMMIT
from .transaction import DUE, TIDY, Transaction, Write

log = logging.getLogger(__name__)
T = TypeVar("T")

_ATTEMPTS = 25
_REMEMBERED_BYTES = 10_000_000
_ENTRY_OVERHEAD = 200
_CLAIM_LASTS = 2_000
_CLAIM_AT_ONCE = 100
# Shares of Redis's maxmemory.
_KEEP_REVIEWS_UP_TO, _DROP_REVIEWS_ABOVE, _FULL_ABOVE = 0.6, 0.7, 0.85
_DROP_REVIEWS_EVERY, _DROP_AT_ONCE = 10_000, 100
_SHARED_KEYS = ("sends", "new_messages", DUE, TIDY)


class Unavailable(Exception):
    """The change may or may not have been made, and can safely be tried again."""


class Committed(NamedTuple, Generic[T]):
    """What the decision returned, and when the first of its sends may start."""

    result: T
    send_at: float


class Store:
    def __init__(self, redis: Redis, bot_id: int, sends_per_second: float | None = None) -> None:
        """Without `sends_per_second`, the rate of calls adapts to what Telegram accepts."""
        self.redis = redis
        self.prefix = f"{bot_id}:"
        self.channel = self.prefix + "changed"
        self.meter = Meter()
        self.keeps_reviews = True  # as of the last `nearly_full`
        self._drop_reviews_from = 0
        self.clock = RedisClock()
        self.sends = BotBudget(sends_per_second)
        self._shared_keys = [self.prefix + name for name in _SHARED_KEYS]
        self._pipelined = PipelinedRedis(redis)
        self._commit_script = self._pipelined.register_script(COMMIT)
        self._claim_script = self._pipelined.register_script(CLAIM)
        # The records as this worker last saw them, which saves reading them. Every commit checks them.
        self._seen: OrderedDict[str, bytes] = OrderedDict()
        self._seen_bytes = 0
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def now(self) -> int:
        """Redis's clock in milliseconds, as of the last `set_clock`."""
        return self.clock.now()

    async def set_clock(self) -> None:
        await self.clock.set(lambda: self.ask(self.redis.time()))

    async def transact(self, chat: int, decide: Callable[[Transaction], T]) -> Committed[T]:
        """Run `decide` until its change commits. It may see stale records, so it must do nothing else.

        Changes about one chat queue inside the worker, since they would only conflict with each other.
        """
        lock = self._locks.get(chat)
        if lock is None:
            lock = self._locks[chat] = asyncio.Lock()
        async with lock:
            for _ in range(_ATTEMPTS):
                now = self.now()
                transaction = Transaction(
                    self.recall, now, self.sends.backlog(now), self.sends.message_backlog(now)
                )
                try:
                    result = decide(transaction)
                except NewerFormat:
                    self._seen, self._seen_bytes = OrderedDict(), 0
                    raise Unavailable("a record has a newer format") from None
                send_at = await self._commit(transaction)
                if send_at is not None:
                    return Committed(result, send_at)
        raise Unavailable("too many conflicts")

    async def read(self, name: str) -> bytes:
        """A record as it is stored. Reads and commits share a pipeline, so neither overtakes the other."""
        stored: bytes | None = await self.ask(self._pipelined.get(self.prefix + name))
        self._remember(name, stored)
        return stored or b""

    async def names_of(self, kind: str) -> list[str]:
        """The names of all records of one kind, sorted. This scans the whole store."""

        async def scan() -> set[bytes]:
            return {key async for key in self.redis.scan_iter(f"{self.prefix}{kind}:*", count=5_000)}

        return sorted(key.decode().removeprefix(self.prefix) for key in await self.ask(scan()))

    async def next_due(self) -> int | None:
        """When the next table is due. This is the only command that an idle worker sends."""
        first = await self.ask(self.redis.zrange(self.prefix + DUE, 0, 0, withscores=True))
        return int(first[0][1]) if first else None

    async def claim(self, schedule: str) -> tuple[list[tuple[str, int]], int | None]:
        """Gives the members that are due, each with its time, and the time of the schedule's next member.

        The due ones are moved a little into the future, so that other workers leave them alone.
        """
        now = self.now()
        due, first = await self._run(
            self._claim_script, [self.prefix + schedule], [now, now + _CLAIM_LASTS, _CLAIM_AT_ONCE]
        )
        claimed = [(member.decode(), int(float(at))) for member, at in zip(due[::2], due[1::2], strict=True)]
        return claimed, int(float(first[1])) if first else None

    async def nearly_full(self) -> bool:
        """Whether a new table must be refused. Old reviews are deleted first, to make room."""
        used = await self._share_used()
        if used > _DROP_REVIEWS_ABOVE and self.now() >= self._drop_reviews_from:
            self._drop_reviews_from = self.now() + _DROP_REVIEWS_EVERY
            used = await self._drop_reviews(used)
        self.keeps_reviews = used <= _KEEP_REVIEWS_UP_TO
        return used > _FULL_ABOVE

    async def _drop_reviews(self, used: float) -> float:
        """Deletes the oldest until there is room for new ones. Returns the share of memory then in use."""
        keys = [self.prefix + name for name in await self.names_of(PAST.name)]
        while keys and used > _KEEP_REVIEWS_UP_TO:
            await self.ask(self.redis.delete(*keys[:_DROP_AT_ONCE]))
            keys, used = keys[_DROP_AT_ONCE:], await self._share_used()
        return used

    async def _share_used(self) -> float:
        try:
            memory = await self.redis.info("memory")
        except ResponseError:
            return 0  # the embedded store has no INFO, and some hosts forbid it
        except (RedisError, OSError) as error:
            raise Unavailable(type(error).__name__) from None
        return float(memory["used_memory"] / most) if (most := memory.get("maxmemory")) else 0

    async def ask(self, command: Awaitable[Any], *, save: bool = True) -> Any:
        """Awaits a Redis command. Only an error's kind is passed on, since its text can quote a record.

        With `save=False` the reply may show changes that are not on disk yet, so no player may be told of it.
        """
        try:
            reply = await command
        except (RedisError, OSError) as error:
            self.clock.doubt()  # after a failover, Redis is another machine with another clock
            raise Unavailable(type(error).__name__) from None
        if save:
            self.save()
        return reply

    def save(self) -> None:
        """The embedded store puts every change so far on disk here. Redis does that by itself."""

    def try_saving(self) -> None:
        """The embedded store raises a `Problem` here if its file cannot be written."""

    def recall(self, name: str) -> bytes:
        """A record as this worker last saw it, or nothing."""
        return self._seen.get(name, b"")

    def _remember(self, name: str, stored: bytes | None) -> None:
        if name in self._seen:
            self._seen_bytes -= len(self._seen.pop(name)) + _ENTRY_OVERHEAD
        if stored:
            self._seen[name] = stored
            self._seen_bytes += len(stored) + _ENTRY_OVERHEAD
        while self._seen_bytes > _REMEMBERED_BYTES:
            self._remember(next(iter(self._seen)), None)

    async def _commit(self, transaction: Transaction) -> float | None:
        """Returns when its first send may start, or None if a record has changed since it was read."""
        writes, sends = transaction.writes(), self.sends
        costs = transaction.sends * sends.gap, transaction.new_messages * sends.message_gap
        keys = self._shared_keys + [self.prefix + write.name for write in writes]
        arguments = _arguments(transaction, writes, costs, self.channel)
        reply = await self._run(self._commit_script, keys, arguments)
        if isinstance(reply, list):  # a conflict: these are the records as they are now
            self.meter.count("conflicts")
            for write, stored in zip(writes, reply, strict=True):
                self._remember(write.name, stored)
            return None
        for write in writes:
            if write.stored is not None:
                self._remember(write.name, write.stored)
        for name in transaction.counts:
            self.meter.count(name)
        for name in transaction.names_set_aside:
            self.meter.count("set_aside")
            log.error("set an unreadable record aside", extra={"record": name})
        for metric, table, text in transaction.warnings:
            self.meter.count(metric)
            log.warning("%s", text, extra={"table": str(table)})
        send_at, message_at = map(int, reply.split()[1:])
        sends.free_at, sends.messages_free_at = send_at / 1_000 + costs[0], message_at / 1_000 + costs[1]
        return max(send_at, message_at if transaction.new_messages else 0) / 1_000

    async def _run(self, script: AsyncScript, keys: list[str], arguments: list[Any]) -> Any:
        self.meter.count("round_trips")
        return await self.ask(script(keys, arguments))


def _arguments(
    transaction: Transaction, writes: list[Write], costs: tuple[float, float], channel: str
) -> list[Any]:
    arguments: list[Any] = [transaction.now * 1_000, *(int(cost * 1_000) for cost in costs)]
    for write in writes:
        arguments += [write.revision, b"=" if write.stored is None else write.stored, write.lasts]
    for (schedule, member), due in transaction.schedule.items():
        arguments += [_SHARED_KEYS.index(schedule) + 1, member, b"" if due is None else due]
    for write in writes:
        if write.stored and write.name in transaction.announced:
            arguments += [0, channel, write.stored[:HEADER] + write.name.encode()]
    return arguments
