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
    """A computer sat down, or has a new level."""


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
    """Someone proposed to stop the match or to remove a player, or withdrew a proposal."""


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
    """Someone called Cambio, and the call takes effect after a verdict or a gift."""


class PowerCut(Change, frozen=True):
    """A call locked cards, and so cancelled a pick or a step of the power that this person was using."""

    user: User


class SlapsEnded(Change, frozen=True):
    """The time for slaps was cut short, since nobody needed it."""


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
    """The clock was restarted, the table came to a standstill, or a break began or ended."""


class Rated(Change, frozen=True):
    """The seats have new ratings. This comes in the commit that ends the match, so both show at once."""


class Resumed(Change, frozen=True):
    pass


class Ended(Change, frozen=True):
    """Play ended, for a count or for good. `stage` is the new stage, and `after` the one that it follows."""

    stage: Stage
    after: Stage
    result: Result | None  # None if another deal follows
    review: str = ""
    deal: CountedDeal | None = None
