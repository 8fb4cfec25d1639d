"""Reactions, such as a laugh at a wrong slap. They pass from page to page, and are never stored."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from cambio_tg.store.feed import Feed
from cambio_tg.table_id import TableId

SIGNS = ("😂", "😱", "👏", "😎", "🤔")
# In seconds, between two reactions of one seat. The page waits a little longer, so none of its own is lost.
PAUSE = 1.5

# It gets the seat's badge and the sign.
Listener = Callable[[int, str], None]


class _Reaction(Struct, frozen=True, array_like=True):
    table: str
    badge: int
    sign: str


class Reactions:
    """The reactions on one worker. It limits them by seat, so opening more sockets does not allow more."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._listeners: dict[str, list[Listener]] = {}
        self._latest: dict[tuple[str, int], float] = {}  # by table and badge, the oldest first
        feed.on_note = self._hear

    @contextmanager
    def following(self, id: TableId, listener: Listener) -> Iterator[None]:
        listeners = self._listeners.setdefault(str(id), [])
        listeners.append(listener)
        try:
            yield
        finally:
            listeners.remove(listener)
            if not listeners:
                del self._listeners[str(id)]

    async def send(self, id: TableId, badge: int, sign: str) -> None:
        """A sign that is not ours, or that comes too soon, is dropped before it costs anything."""
        reaction = _Reaction(str(id), badge, sign)
        if self._pass_on(reaction):
            await self._feed.send_note(msgspec.json.encode(reaction))

    def _hear(self, note: bytes) -> None:
        """This worker's own reactions come back too. They are dropped, as they follow within `PAUSE`."""
        try:
            self._pass_on(msgspec.json.decode(note, type=_Reaction))
        except msgspec.DecodeError:
            return  # In a deploy, a newer release may send other notes.

    def _pass_on(self, reaction: _Reaction) -> bool:
        now, latest, seat = time.monotonic(), self._latest, (reaction.table, reaction.badge)
        while latest and latest[oldest := next(iter(latest))] <= now - PAUSE:
            del latest[oldest]
        if reaction.sign not in SIGNS or seat in latest or reaction.table not in self._listeners:
            return False
        latest[seat] = now
        for listener in self._listeners[reaction.table]:
            listener(reaction.badge, reaction.sign)
        return True
