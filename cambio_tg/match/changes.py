"""All that can come of an input. A change is public: none holds a hidden card."""

from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from msgspec import Struct

from cambio_tg.game import Event

from .answers import Answer
from .ids import Badge, User
from .state import Clock, Match, Stage


class Change(Struct, frozen=True):
    pass


class LobbyOpened(Change, frozen=True):
    after: Stage


class HouseChanged(Change, frozen=True):
    pass


class ComputersChanged(Change, frozen=True):
    """One sat down, or has a new level."""


class News(StrEnum):
    JOINED = "joined"
    LEFT = "left"
    BACK = "back"
    ASLEEP = "asleep"


class SeatChanged(Change, frozen=True):
    news: News
    badge: Badge


class Forgotten(Change, frozen=True):
    user: User


class Dealt(Change, frozen=True):
    after: Stage


class Readied(Change, frozen=True):
    """A person took their opening look while the table waited for it."""


class Played(Change, frozen=True):
    """An action of the game. `rivals` also slapped right, but later."""

    events: tuple[Event, ...]
    turn_passed: bool
    rivals: tuple[Badge, ...] = ()


class LessonAdvanced(Change, frozen=True):
    pass


class Judged(Change, frozen=True):
    """The answer to a slap that waited for its verdict."""

    user: User
    answer: Answer


class Reminded(Change, frozen=True):
    """Whoever is to move is taking their time."""


class Resumed(Change, frozen=True):
    pass


class Ended(Change, frozen=True):
    """The cards were put away: for a count, or for good."""

    stage: Stage
    after: Stage


@dataclass(slots=True)
class Context:
    """A match while one input is applied to it."""

    match: Match
    now: int
    rng: Random
    changes: list[Change] = field(default_factory=list)

    def tell(self, change: Change) -> None:
        self.match.version += 1
        self.changes.append(change)

    def token(self) -> str:
        return f"{self.rng.getrandbits(32):08x}"

    def wind_clock(self, version: int | None = None) -> None:
        """Start a new wait, from when that version is shown. The default is the latest."""
        match = self.match
        version = match.version if version is None else version
        match.clock = Clock(version, self.now if version <= match.shown else None)
