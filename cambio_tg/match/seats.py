"""A seat as it is stored: who has it, their score, and whether they are still playing."""

from enum import StrEnum

from msgspec import Struct, field

from cambio_tg.computer import Level

from .ids import NOBODY, Badge, User


class Standing(StrEnum):
    AWAKE = "awake"
    ASLEEP = "asleep"  # their turns play themselves until they tap
    LEFT = "left"  # they may come back
    REMOVED = "removed"  # they may not


# Looking up an enum's member is slow, and every tap needs these a hundred times.
_AWAKE = Standing.AWAKE
GONE = (Standing.LEFT, Standing.REMOVED)


class Person(Struct, frozen=True):
    """`language` is that of their Telegram app. It is only used to choose a new chat's language."""

    user: User
    name: str
    language: str | None = None


class Tally(Struct, omit_defaults=True):
    deals: int = 0
    points: int = 0
    slaps_won: int = 0
    slaps_missed: int = 0
    races_won: int = 0
    calls: int = 0
    calls_held: int = 0
    went_out: int = 0


class Seat(Struct, omit_defaults=True):
    """All of this is public. A computer has a level, and no user."""

    badge: Badge
    name: str
    user: User = NOBODY
    level: Level | None = None
    total: int = 0
    tally: Tally = field(default_factory=Tally)
    standing: Standing = Standing.AWAKE
    last_played: int = 0  # the latest deal in which they held cards and were awake at some point
    left_at: int = 0  # the match's version when they last left, to tell who stayed longer
    removed_by: list[Person] = []
    # What they have proposed or agreed to since the last count.
    would_stop: bool = False
    would_remove: list[Badge] = []
    ready: bool = False  # they have taken the opening look, or at a count asked for the next deal
    closed_page: bool = False  # they were at the live table, and have not been back or tapped in the chat
    turns: int = 0  # in this deal
    rating: int | None = None  # once the match is over
    rating_change: int = 0
    provisional: bool = False

    @property
    def attentive(self) -> bool:
        """A person whose move the table waits for."""
        return self.level is None and self.standing is _AWAKE

    @property
    def asleep(self) -> bool:
        return self.standing is Standing.ASLEEP

    @property
    def left(self) -> bool:
        """Whether they left or were removed."""
        return self.standing in GONE

    @property
    def removed(self) -> bool:
        return self.standing is Standing.REMOVED


class News(StrEnum):
    JOINED = "joined"
    LEFT = "left"
    REMOVED = "removed"
    BACK = "back"
    ASLEEP = "asleep"


class SeatNews(Struct, frozen=True, array_like=True, tag=True):
    news: News
    badge: Badge
