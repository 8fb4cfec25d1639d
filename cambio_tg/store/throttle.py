"""How many calls a second the whole bot makes, unless the operator has fixed that.

Telegram publishes only a limit on broadcasts. Whether edits have one is found out by trying: the rate
rises while it is used up and Telegram keeps up, and falls when calls are held back or refused.
"""

from msgspec import Struct, field

# What Telegram publishes. Slowness at this rate has another cause, so the rate never falls below it.
BROADCASTS_PER_SECOND = 30
PERIOD = 1_000

_USED_UP, _LITTLE_USED = 0.8, 0.55
_RISE, _CAREFUL_RISE, _DECAY, _FALL = 1.15, 1.04, 0.95, 0.85
# One chat can be slow, or flooded, by itself. Only a share of all calls says anything about the bot.
_FEWEST_CALLS, _SLOW_SHARE, _FLOOD_SHARE, _FEWEST_FLOODS = 12, 0.5, 0.05, 2
_SHORTEST_HOLD, _LONGEST_HOLD = 10_000, 300_000
_SETTLES_IN, _LONGEST_PAUSE = 2_000, 1_000
_FORGOTTEN_AFTER = 30_000


class Calls(Struct, omit_defaults=True):
    """The calls that ended in one period. `held` sums how much longer than usual the slow ones took."""

    made: int = 0
    slow: int = 0
    floods: int = 0
    held: int = 0

    def add(self, more: "Calls") -> None:
        self.made += more.made
        self.slow += more.slow
        self.floods += more.floods
        self.held += more.held

    @property
    def too_many(self) -> bool:
        flooded = self.floods >= max(_FEWEST_FLOODS, self.made * _FLOOD_SHARE)
        return self.made >= _FEWEST_CALLS and (flooded or self.slow >= self.made * _SLOW_SHARE)


class Throttle(Struct, omit_defaults=True):
    """`ceiling` is the rate at which Telegram last fell behind.

    After a fall the rate does not rise for `hold` milliseconds. Each further fall makes that longer.
    """

    rate: float = BROADCASTS_PER_SECOND
    since: int = 0
    calls: Calls = field(default_factory=Calls)
    ceiling: float = 0
    fell_at: int = 0
    hold: int = 0

    def hear(self, calls: Calls, now: int) -> int:
        """Add one worker's calls. Returns how long the bot should pause, for Telegram to catch up."""
        if now > self.since + _FORGOTTEN_AFTER:
            self.rate, self.since, self.calls = BROADCASTS_PER_SECOND, now - PERIOD, Calls()
        self.calls.add(calls)
        if now < self.since + PERIOD:
            return 0
        calls, carried = self.calls, (self.calls.made - self.calls.floods) * 1_000 / (now - self.since)
        self.since, self.calls = now, Calls()
        if calls.too_many:
            return self._fall(calls, carried, now)
        if carried >= self.rate * _USED_UP and now >= self.fell_at + self.hold:
            self._rise()
        elif carried < self.rate * _LITTLE_USED:
            self.rate = max(BROADCASTS_PER_SECOND, self.rate * _DECAY)
        return 0

    def _rise(self) -> None:
        self.rate *= _CAREFUL_RISE if self.ceiling else _RISE
        if self.rate > self.ceiling * _RISE:
            self.ceiling = self.hold = 0

    def _fall(self, calls: Calls, carried: float, now: int) -> int:
        # Calls that were booked before the last fall still arrive at the old rate.
        if now < self.fell_at + _SETTLES_IN or self.rate <= BROADCASTS_PER_SECOND:
            return 0
        if now >= self.fell_at + self.hold:
            self.hold = min(_LONGEST_HOLD, self.hold * 3 or _SHORTEST_HOLD)
        self.ceiling, self.fell_at = self.rate, now
        self.rate = max(BROADCASTS_PER_SECOND, min(self.rate, carried) * _FALL)
        return min(_LONGEST_PAUSE, calls.held // calls.made)
