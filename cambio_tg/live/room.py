"""How many sockets a worker holds, and which one gives way when there are too many."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cambio_tg.table_id import TableId

from .refusals import CROWDED, Refusal

MAX_SOCKETS = 2_000
MAX_UNIDENTIFIED = 500
MAX_PER_USER = 4
# Each change of a table costs a view for every one of its watchers.
MAX_WATCHERS = 50


class Places:
    """At most `most` holders for each key."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._holders: dict[Hashable, dict[Callable[[], None], None]] = {}  # the oldest first

    @contextmanager
    def held(self, evict: Callable[[], None], key: Hashable = None) -> Iterator[None]:
        """When all places are taken the oldest holder gives way, since it is the likeliest to be dead."""
        holders = self._holders.setdefault(key, {})
        if len(holders) >= self._most:
            oldest = next(iter(holders))
            del holders[oldest]
            oldest()
        holders[evict] = None
        try:
            yield
        finally:
            holders.pop(evict, None)
            if not holders and self._holders.get(key) is holders:
                del self._holders[key]


@dataclass(eq=False)
class Guest:
    """An admitted socket. `watching` changes when its person takes a seat, or leaves it."""

    table: TableId
    watching: bool
    evict: Callable[[Exception], None]


class Room:
    def __init__(self) -> None:
        self.unidentified = Places(MAX_UNIDENTIFIED)
        self.by_user = Places(MAX_PER_USER)
        self._guests: dict[Guest, None] = {}  # the oldest first

    @contextmanager
    def admitting(self, guest: Guest) -> Iterator[None]:
        """Raises a `Refusal` if there is no room. A player takes the place of the oldest watcher."""
        watchers = (each for each in self._guests if each.watching)
        if guest.watching and sum(each.table == guest.table for each in watchers) >= MAX_WATCHERS:
            raise Refusal(CROWDED)
        if len(self._guests) >= MAX_SOCKETS:
            if guest.watching or (oldest := next(watchers, None)) is None:
                raise Refusal(CROWDED)
            del self._guests[oldest]
            oldest.evict(Refusal(CROWDED))
        self._guests[guest] = None
        try:
            yield
        finally:
            self._guests.pop(guest, None)
