"""All that can come of an input. A change is public: none holds a hidden card."""

from msgspec import Struct

from cambio_tg.game import Event

from .answers import Answer
from .ids import Badge, User
from .recording import CountedDeal
from .result import Result
from .seats import News
from .state import Stage


class Change(Struct, frozen=True):
    pass


class LobbyOpened(Change, frozen=True):
    after: Stage


class HouseChanged(Change, frozen=True):
    pass


class ComputersChanged(Change, frozen=True):
    """One sat down, or has a new level."""


class SeatChanged(Change, frozen=True):
    news: News
    badge: Badge


class Renamed(Change, frozen=True):
    pass


class PresenceChanged(Change, frozen=True):
    """Someone came to the live table, or went from it."""


class Forgotten(Change, frozen=True):
    user: User


class Proposed(Change, frozen=True):
    """Someone would stop the match or take a player out, or no longer would."""


class Dealt(Change, frozen=True):
    after: Stage


class Readied(Change, frozen=True):
    """A person whom the table waited for took their opening look, or asked for the next deal."""


class Played(Change, frozen=True):
    """An action of the game. `rivals` also slapped right, but later."""

    events: tuple[Event, ...]
    turn_passed: bool
    rivals: tuple[Badge, ...] = ()


class CallWaits(Change, frozen=True):
    """It takes effect after a verdict or a gift."""


class PowerCut(Change, frozen=True):
    """A call took a pick, or a step, out of the power that this person was using."""

    user: User


class SlapsEnded(Change, frozen=True):
    """Their time was cut short, since nobody needed it."""


class LessonAdvanced(Change, frozen=True):
    pass


class Judged(Change, frozen=True):
    """The answer to a slap that waited for its verdict."""

    user: User
    answer: Answer


class Reminded(Change, frozen=True):
    """Whoever is to move is taking their time."""


class TimeRunningOut(Change, frozen=True):
    """In a few seconds, whoever is to move is timed out."""


class ClockChanged(Change, frozen=True):
    """It was started again or has stalled, or a break began or ended."""


class Rated(Change, frozen=True):
    """It comes in the commit that ends the match, so whatever shows the end shows this too."""


class Resumed(Change, frozen=True):
    pass


class Ended(Change, frozen=True):
    """The cards were put away: for a count, or for good."""

    stage: Stage
    after: Stage
    result: Result | None  # unless another deal follows
    review: str = ""
    deal: CountedDeal | None = None
