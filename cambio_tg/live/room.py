"""How many sockets a worker holds: in all, of one person, and of those who have not said who they are."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

MAX_SOCKETS = 2_000
MAX_UNIDENTIFIED = 500
MAX_PER_USER = 4
# Each change of a table costs a view for every one of them.
MAX_WATCHERS = 50


class Places:
    """At most `most` holders for each key."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._holders: dict[Hashable, dict[Callable[[], None], None]] = {}  # the oldest first

    def full(self, key: Hashable = None) -> bool:
        return len(self._holders.get(key, ())) >= self._most

    @contextmanager
    def held(self, evict: Callable[[], None], key: Hashable = None) -> Iterator[None]:
        """When they are full the oldest gives way, since that is the likeliest to be dead."""
        holders = self._holders.setdefault(key, {})
        if self.full(key):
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


class Room:
    def __init__(self) -> None:
        self.unidentified = Places(MAX_UNIDENTIFIED)
        self.admitted = Places(MAX_SOCKETS)
        self.by_user = Places(MAX_PER_USER)
        self.watchers = Places(MAX_WATCHERS)
