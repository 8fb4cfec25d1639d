"""What a table has shown in its chat and its players' DMs, and what it still owes them."""

from collections.abc import Sequence, Sized

from msgspec import Struct, field

from cambio_tg.game import ROW, Event
from cambio_tg.match.answers import Answer
from cambio_tg.match.ids import NOBODY, Badge, Position, User
from cambio_tg.match.seats import SeatNews
from cambio_tg.match.state import FaceUp

from .delivery import Lease

# How long a change may wait for the board, if the flood budget is not calm.
AT_ONCE, PROMPTLY, MINOR = 0, 2_000, 30_000
_MOST_CLEANUPS = 12
# An inline message has no message id, so this one stands for it.
ONLY_MESSAGE = 1
# The same button again within this time is a double tap.
BOUNCE = 1_000


class Board(Struct, omit_defaults=True):
    """The table's one current message. Each reason to publish it raises `edition`, and `shown` follows."""

    message: int = 0
    edition: int = 0
    shown: int = 0
    shown_at: int = 0
    posted_at: int = 0
    due_at: int = 0  # the deadline for the changes that no call has been started for
    countdown: int = 0  # the time to which it counts down
    quiet: bool = False  # everyone is at the live table, so play does not outdate it
    # The latest edition that must go out as a new message, the latest with a notification, and the latest
    # that may use the calls reserved for play.
    anew: int = 0
    loud: int = 0
    pressing: int = 0
    not_before: int = 0
    failures: int = 0
    refusals: int = 0  # those of the failures in which Telegram objected to the call itself
    recheck_at: int = 0
    # Sends of unknown outcome, each of which may have left a copy after the message `kept`.
    strays: int = 0
    kept: int = 0
    linked: int = 0  # invitations link to this message, so a signpost replaces it where it would be deleted
    asked_at: int = 0
    summoned: bool = False
    heard: int = 0
    buried: bool = False  # known from a message that reached the bot
    busy: bool = False  # guessed from the gap between two boards
    draws_since_post: int = 0

    @property
    def behind(self) -> bool:
        return self.shown < self.edition

    def outdate(
        self,
        due_at: int,
        *,
        anew: bool = False,
        loud: bool = False,
        pressing: bool = False,
        always: bool = False,
    ) -> None:
        if self.quiet and not always:
            return
        self.edition += 1
        self.due_at = min(self.due_at or due_at, due_at)
        if anew:
            self.anew = self.edition
        if loud:
            self.loud = self.edition
        if pressing:
            self.pressing = self.edition

    def hold_still(self, now: int) -> None:
        """Delay the next edit, so that the second tap of a double tap does not hit a different button."""
        self.not_before = max(self.not_before, now + BOUNCE)

    def retire(self) -> None:
        """Leave the message behind, so that the next board is a new one."""
        self.kept = max(self.kept, self.message)
        self.message = self.recheck_at = 0


class Line(Struct, array_like=True, omit_defaults=True):
    """One line of the story, kept until the positions in `waiting` have had a turn."""

    edition: int
    what: Event | SeatNews
    waiting: list[Position]
    folded: bool = False  # it is from before the last turn
    rivals: tuple[Badge, ...] = ()


class Dm(Struct, omit_defaults=True):
    """A player's private message. `showing` is None after an edit of unknown outcome."""

    message: int = 0
    sent_at: int = 0
    owed: bool = False  # a new message is to be sent
    barred: bool = False  # the player has blocked the bot, so its cards stay until they lift that
    showing: tuple[FaceUp, ...] | None = ()
    not_before: int = 0
    paced_to: int = 0
    failures: int = 0
    refusals: int = 0
    recheck_at: int = 0


class OwedVerdict(Struct, frozen=True, array_like=True):
    """The answer that is owed to a slap's tap."""

    query: str
    answer: Answer
    at: int


class Cleanup(Struct, frozen=True, array_like=True):
    """Delete an old message, or with `keep` only its buttons."""

    message: int
    keep: bool


class RecentTap(Struct, array_like=True):
    """A tap of the last second that did something."""

    user: User
    at: int
    button: str
    token: str
    answer: Answer


class Menu(Struct, frozen=True, array_like=True):
    """The settings, shown in the board's place where they cannot have a message of their own."""

    page: str
    until: int


class PauseNotice(Struct, frozen=True, omit_defaults=True):
    """It stands in the board's place after an error has paused that match."""

    match: str
    may_play_on: bool = False


class Chat(Struct, kw_only=True, omit_defaults=True):
    title: str = ""
    language: str = "en"
    board: Board = field(default_factory=Board)
    story: list[Line] = []
    extra_rows: list[Position] = []  # the owner of each extra row of cards, oldest row first
    turn_from: int = 0  # the edition at the latest draw
    dms: dict[User, Dm] = {}
    without_dm: list[User] = []
    cleanups: list[Cleanup] = []
    leases: list[Lease] = []
    notice: PauseNotice | None = None
    # Where the bot cannot post.
    menu: Menu | None = None
    remind: User = NOBODY  # who is owed a reminder by DM
    last_totals: list[tuple[Badge, int]] = []  # for a rematch's lobby, which overwrites the last count

    recent_taps: list[RecentTap] = []
    drew_at: int = 0
    power_cut: User = NOBODY  # whose next tap on a card may still be meant for a power that has changed
    confirming: dict[User, tuple[str, int]] = {}  # the verb that waits for a second tap, and since when
    stop_asked: tuple[int | str, int] | None = None  # an anonymous admin's first /stop: its update, and when
    slap_queries: dict[User, list[str]] = {}  # taps that wait for the verdict
    verdicts: list[OwedVerdict] = []
    verdicts_from: int = 0

    def card_rows(self, hands: Sequence[Sized]) -> list[Position]:
        """`extra_rows`, followed by any new row that these hands need."""
        rows = list(self.extra_rows)
        for position, slots in enumerate(hands):
            rows += [Position(position)] * ((len(slots) - 1) // ROW - rows.count(Position(position)))
        return rows

    def clean_up(self, message: int, *, keep: bool = False) -> None:
        if message and all(each.message != message for each in self.cleanups):
            self.cleanups = [*self.cleanups[1 - _MOST_CLEANUPS :], Cleanup(message, keep)]
