"""What a table has shown in its chat and its players' DMs, and what it still owes them."""

from msgspec import Struct, field

from cambio_tg.game import Event
from cambio_tg.match.answers import Answer
from cambio_tg.match.changes import News
from cambio_tg.match.ids import Badge, Position, User
from cambio_tg.match.state import FaceUp

from .budget import Urgency
from .delivery import Lease

_MOST_CLEANUPS = 12


class Board(Struct, omit_defaults=True):
    """The table's one current message. Each reason to publish it raises `edition`, and `shown` follows."""

    message: int = 0
    edition: int = 0
    shown: int = 0
    shown_at: int = 0
    # The latest editions that must go out at once, soon, as a new message, and with a notification.
    now: int = 0
    soon: int = 0
    anew: int = 0
    loud: int = 0
    not_before: int = 0
    failures: int = 0
    refusals: int = 0  # those of the failures in which Telegram objected to the call itself
    recheck_at: int = 0
    # Sends of unknown outcome, each of which may have left a copy after the message `kept`.
    strays: int = 0
    kept: int = 0
    asked_at: int = 0
    summoned: bool = False
    buried: bool = False  # known from a message that reached the bot
    busy: bool = False  # guessed from the gap between two boards
    draws_since_post: int = 0
    laps_per_post: int = 1

    @property
    def behind(self) -> bool:
        return self.shown < self.edition

    @property
    def urgency(self) -> Urgency:
        if self.now > self.shown:
            return Urgency.NOW
        return Urgency.SOON if self.soon > self.shown else Urgency.LATER

    def outdate(self, urgency: Urgency, *, anew: bool = False, loud: bool = False) -> None:
        self.edition += 1
        if urgency is Urgency.NOW:
            self.now = self.edition
        elif urgency is Urgency.SOON:
            self.soon = self.edition
        if anew:
            self.anew = self.edition
        if loud:
            self.loud = self.edition


class SeatNews(Struct, frozen=True, array_like=True, tag=True):
    news: News
    badge: Badge


class Line(Struct, array_like=True, omit_defaults=True):
    """One line of the story, kept until the positions in `waiting` have had a turn."""

    edition: int
    what: Event | SeatNews
    waiting: list[Position]
    covered: bool = False
    rivals: tuple[Badge, ...] = ()


class Dm(Struct, omit_defaults=True):
    """A player's private message. `showing` is None after an edit of unknown outcome."""

    message: int = 0
    owed: bool = False
    barred: bool = False  # the player has blocked the bot, so its cards stay until they lift that
    showing: tuple[FaceUp, ...] | None = ()
    not_before: int = 0
    paced_to: int = 0
    failures: int = 0
    refusals: int = 0
    recheck_at: int = 0


class Verdict(Struct, frozen=True, array_like=True):
    """The answer that is owed to a slap's tap."""

    query: str
    language: str | None
    answer: Answer
    at: int


class Cleanup(Struct, frozen=True, array_like=True):
    """Delete an old message, or with `keep` only its buttons."""

    message: int
    keep: bool


class RecentTap(Struct, array_like=True):
    """A tap of the last second. It has no token if it made a move."""

    user: User
    at: int
    button: str
    token: str | None
    answer: Answer


class Chat(Struct, kw_only=True, omit_defaults=True):
    title: str = ""
    language: str = "en"
    board: Board = field(default_factory=Board)
    story: list[Line] = []
    dms: dict[User, Dm] = {}
    without_dm: list[User] = []
    cleanups: list[Cleanup] = []
    leases: list[Lease] = []

    recent_taps: list[RecentTap] = []
    drew_at: int = 0
    confirming: dict[User, tuple[str, int]] = {}  # the verb that waits for a second tap, and since when
    stop_asked: tuple[int | str, int] | None = None  # an anonymous admin's first /stop: its update, and when
    slap_queries: dict[User, list[str]] = {}  # taps that wait for the verdict
    verdicts: list[Verdict] = []
    verdicts_from: int = 0

    def clean_up(self, message: int, *, keep: bool = False) -> None:
        if message and all(each.message != message for each in self.cleanups):
            self.cleanups = [*self.cleanups[1 - _MOST_CLEANUPS :], Cleanup(message, keep)]

    def retire_board(self, *, keep: bool) -> None:
        """Leave the board's message behind, so that the next board is a new one."""
        board = self.board
        self.clean_up(board.message, keep=keep)
        board.kept = max(board.kept, board.message)
        board.message = board.recheck_at = 0
