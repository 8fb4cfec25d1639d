"""What the operator has ordered: who is blocked, and whether the bot is in maintenance."""

import asyncio
from collections.abc import Callable

import msgspec
from msgspec import Struct
from redis.asyncio.client import Pipeline

from .shield import shielded
from .store import Store

RESTRICTIONS = "steering"  # the name that stores and backups already have it under
LEARNT_WITHIN = 5.0  # seconds until every worker knows of a change


class Restrictions(Struct, frozen=True, omit_defaults=True):
    """A user's id is positive, and a group's negative. `maintenance` is the message for new games."""

    blocked: frozenset[int] = frozenset()
    maintenance: str = ""

    def blocks(self, *ids: int) -> bool:
        """Whether any of these users or groups is blocked."""
        return not self.blocked.isdisjoint(ids)


def decode(stored: bytes | None) -> Restrictions:
    try:
        return msgspec.json.decode(stored or b"{}", type=Restrictions)
    except (msgspec.MsgspecError, ValueError):
        return Restrictions()  # raising would stop every update, and every command that could mend it


async def read(store: Store) -> Restrictions:
    return decode(await store.ask(store.redis.get(store.prefix + RESTRICTIONS)))


async def change(store: Store, edit: Callable[[Restrictions], Restrictions]) -> Restrictions:
    """Applies the edit atomically, and gives the restrictions that were in force before it."""
    key = store.prefix + RESTRICTIONS

    async def attempt(transaction: Pipeline) -> Restrictions:
        before = decode(await transaction.get(key))  # type: ignore[arg-type]
        transaction.multi()  # type: ignore[no-untyped-call]
        transaction.set(key, msgspec.json.encode(edit(before), order="deterministic"))
        return before

    before: Restrictions = await store.ask(store.redis.transaction(attempt, key, value_from_callable=True))
    return before


class RestrictionsCache:
    """A worker's copy. It is read again only when someone asks, so an idle worker stays quiet."""

    def __init__(self, store: Store) -> None:
        self.latest = Restrictions()
        self._store = store
        self._fresh_until = 0.0
        self._reading: asyncio.Task[None] | None = None

    async def current(self) -> Restrictions:
        if asyncio.get_running_loop().time() >= self._fresh_until:
            if self._reading is None or self._reading.done():
                self._reading = asyncio.create_task(self._read())
            await shielded(self._reading)
        return self.latest

    async def _read(self) -> None:
        asked_at = asyncio.get_running_loop().time()
        self.latest = await read(self._store)
        self._fresh_until = asked_at + LEARNT_WITHIN
