"""What can be done in a deal, and why it can be refused."""

from enum import StrEnum

from msgspec import Struct

from .deal import Place
from .deck import Card


class _Entry(Struct, frozen=True, array_like=True):
    """An entry of a deal's log. Its tag and the order of its fields are stored."""


class Start(_Entry, frozen=True, tag="S"):
    """End the time for opening looks. The host of the game decides when."""


class Count(_Entry, frozen=True, tag="C"):
    """End the time for slapping the last discard. The host of the game decides when."""


class Move(_Entry, frozen=True):
    """An action of one player."""

    seat: int


class OpeningLook(Move, frozen=True, tag="o"):
    pass


class Draw(Move, frozen=True, tag="d"):
    pass


class Take(Move, frozen=True, tag="t"):
    """Take the top discard instead of drawing."""


class Swap(Move, frozen=True, tag="w"):
    slot: int


class Use(Move, frozen=True, tag="u"):
    pass


class Pick(Move, frozen=True, tag="p"):
    """Choose a target of the power's current step. Swapping two cards takes two picks."""

    place: Place


class Discard(Move, frozen=True, tag="x"):
    """Discard the drawn card, skipping what is left of its power."""


class Slap(Move, frozen=True, tag="s"):
    place: Place


class Give(Move, frozen=True, tag="g"):
    slot: int


class Call(Move, frozen=True, tag="c"):
    pass


class SkipTurn(Move, frozen=True, tag="k"):
    """Draw and discard for a player who is away. Unlike `Draw`, it leaves them their opening look."""


class Shuffled(_Entry, frozen=True, tag="R"):
    """The new stock, top card last, that the next action of the log made from the pile. It is secret."""

    stock: tuple[Card, ...]


Action = Start | Count | Move
# The same actions by their own classes, which msgspec needs to decode a log.
Logged = (
    Start
    | Count
    | OpeningLook
    | Draw
    | Take
    | Swap
    | Use
    | Pick
    | Discard
    | Slap
    | Give
    | Call
    | SkipTurn
    | Shuffled
)


class Reason(StrEnum):
    NO_SUCH_SEAT = "no_such_seat"
    NOT_STARTED = "not_started"
    ALREADY_STARTED = "already_started"
    TURNS_LEFT = "turns_left"
    NO_TURNS_LEFT = "no_turns_left"
    DEAL_OVER = "deal_over"
    NOT_YOUR_TURN = "not_your_turn"
    DRAW_FIRST = "draw_first"
    ALREADY_DRAWN = "already_drawn"
    USE_FIRST = "use_first"
    POWER_IN_USE = "power_in_use"
    NO_POWER = "no_power"
    MUST_SWAP = "must_swap"
    CANNOT_TAKE = "cannot_take"
    NO_CARD_THERE = "no_card_there"
    PICK_OWN = "pick_own"
    PICK_OTHER = "pick_other"
    PICK_SEEN = "pick_seen"
    ALREADY_PICKED = "already_picked"
    CALLER_LOCKED = "caller_locked"
    SLAPS_CLOSED = "slaps_closed"
    ALREADY_TRIED = "already_tried"
    MAY_NOT_SLAP = "may_not_slap"
    SLAP_OWN = "slap_own"
    GIFT_OWED = "gift_owed"
    NO_GIFT_OWED = "no_gift_owed"
    ALREADY_CALLED = "already_called"
    CALL_ON_YOUR_TURN = "call_on_your_turn"
    CALL_TOO_EARLY = "call_too_early"
    NOTHING_TO_SEE = "nothing_to_see"


class Refused(Exception):
    """The rules forbid the action. The reason never depends on a card that the player cannot see."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.value)
        self.reason = reason
