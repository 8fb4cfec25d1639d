"""What the match's code is given while one input is applied."""

from dataclasses import dataclass, field
from math import ceil
from random import Random

from .changes import Change, Played, SeatChanged
from .clock_state import Clock
from .seats import SeatNews
from .state import Match

# How many earlier entries the match's log keeps for the live table.
_LOGGED = 40


@dataclass(slots=True)
class Context:
    """A match while one input is applied to it."""

    match: Match
    now: int
    rng: Random
    changes: list[Change] = field(default_factory=list)

    def tell(self, change: Change) -> None:
        """Report a change. Each one makes a new version of the match."""
        match = self.match
        match.version += 1
        self.changes.append(change)
        if self.now >= match.watched_until:
            match.log = []
        elif isinstance(change, Played):
            match.log = match.log[-_LOGGED:] + [(match.version, event) for event in change.events]
        elif isinstance(change, SeatChanged):
            match.log = [*match.log[-_LOGGED:], (match.version, SeatNews(change.news, change.badge))]

    def seconds_until(self, at: int) -> int:
        return ceil((at - self.now) / 1_000)

    def token(self) -> str:
        return f"{self.rng.getrandbits(32):08x}"

    def wind_clock(self, version: int | None = None) -> None:
        """Restart the clock. It runs once the players have been shown `version`, by default the latest.

        Version 0 starts it at once.
        """
        match = self.match
        version = match.version if version is None else version
        match.clock = Clock(version, self.now if version <= match.shown else None)
