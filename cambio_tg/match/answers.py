"""The answer to an input, before it is put into words."""

from enum import Enum, StrEnum, auto
from typing import Self

from msgspec import Struct

from cambio_tg.computer import Level
from cambio_tg.game import Card, Deal, Step, View

from .ids import Badge
from .state import FaceUp


class Effect(Enum):
    """What an input with this answer did."""

    NONE = auto()  # it was refused, or must be confirmed first
    SHOWN = auto()  # it was done, and the table shows all that there is to know
    TOLD = auto()  # it was done, and the answer's words add something


class Code(StrEnum):
    """The values are stored, and none may equal a value of the game's `Reason`."""

    effect: Effect

    def __new__(cls, value: str, effect: Effect = Effect.NONE) -> Self:
        code = str.__new__(cls, value)
        code._value_, code.effect = value, effect
        return code

    OK = "ok", Effect.SHOWN
    JOINED = "joined", Effect.SHOWN
    JOINED_NEXT_DEAL = "joined_next", Effect.TOLD
    JOINED_REMATCH = "joined_rematch", Effect.SHOWN
    WELCOME_BACK = "back", Effect.SHOWN
    ALREADY_SEATED = "seated", Effect.SHOWN
    TABLE_FULL = "full"
    JOIN_FIRST = "join_first"
    NOT_SEATED = "not_seated"
    WAIT_FOR_NEXT_DEAL = "next_deal"
    WAIT_FOR_REMATCH = "rematch"
    WAS_REMOVED = "was_removed"
    LEFT = "left", Effect.SHOWN
    CONFIRM_LEAVE = "leave?"
    ALL_ASLEEP = "all_asleep"
    NEED_TWO = "need_two"
    DEALING = "dealing", Effect.SHOWN
    READY = "ready", Effect.SHOWN
    ALREADY_DEALT = "dealt"
    COMPUTER_SEATED = "computer", Effect.SHOWN
    LEVEL_SET = "level", Effect.SHOWN
    REMOVED = "removed", Effect.SHOWN
    ALREADY_GONE = "gone"
    STOPPED = "stopped", Effect.SHOWN
    PROPOSED = "proposed", Effect.TOLD
    ASK_AGAIN = "ask_again"
    NOT_ALLOWED = "not_allowed"
    LOBBY_OPENED = "lobby", Effect.SHOWN
    OLD_DEAL = "old_deal"
    OVERTAKEN = "overtaken"
    OLD_PILE = "old_board"
    MATCH_OVER = "over"
    RESUMING = "barred"
    LOBBY_FOLLOWS = "lobby_follows", Effect.SHOWN

    LOOK_FIRST = "look_first"
    OPENING_LOOK = "opening", Effect.SHOWN
    LOOK = "look", Effect.SHOWN
    HOLDING = "hold", Effect.SHOWN
    TAKEN = "taken", Effect.SHOWN
    PILE = "pile"
    WAIT_FOR_SLAPS = "wait"
    WAIT_FOR_CHAT = "breathe"
    WAIT_FOR_BOARD = "board"
    SWAP_OWN = "swap_own"
    GIVE_OWN = "give_own"
    GIVE_FIRST = "give_first"
    SWAPPED = "swapped", Effect.SHOWN
    DISCARDED = "discarded", Effect.SHOWN
    CHOOSE_OWN = "own?", Effect.SHOWN
    CHOOSE_OTHER = "other?", Effect.SHOWN
    CHOOSE_ANY = "any?", Effect.SHOWN
    CHOOSE_OWN_AND_OTHER = "own_and_other?", Effect.SHOWN
    CHOOSE_SEEN = "seen?", Effect.SHOWN
    CHOOSE_FIRST = "first?", Effect.SHOWN
    CHOOSE_SECOND = "second?", Effect.SHOWN
    POWER_DONE = "power_done", Effect.SHOWN
    NO_TARGET = "no_target", Effect.TOLD
    NO_STOCK = "no_stock", Effect.SHOWN
    GAVE = "gave", Effect.SHOWN
    CONFIRM_CALL = "call?"
    CALLED = "called", Effect.SHOWN
    CALL_WAITS = "call_waits", Effect.TOLD
    HINT = "hint"
    SKIPPED = "skipped", Effect.SHOWN
    NOTHING_TO_SKIP = "no_skip"

    BREAK_BEGUN = "break", Effect.SHOWN
    BREAK_OVER = "break_over", Effect.SHOWN
    ON_BREAK = "on_break"
    ONE_BREAK = "one_break"
    NOTHING_TO_PAUSE = "no_break"

    NOTHING_TO_SLAP = "no_slap"
    PENDING = "pending"
    WON = "won", Effect.TOLD
    WON_GIVE = "won_give", Effect.TOLD
    BEATEN = "beaten", Effect.TOLD
    TOO_SLOW = "slow"
    SLOW_OLD_RACE = "slow_board"
    WRONG = "wrong", Effect.TOLD
    WRONG_NO_PENALTY = "wrong_free", Effect.TOLD


_EFFECTS: dict[str, Effect] = {code: code.effect for code in Code}


class Answer(Struct, frozen=True, omit_defaults=True):
    """`code` is a `Code`, a `Reason` or a front end's own. The rest fills the gaps in its words.

    A match puts no hidden card into an answer. It lists their slots in `looked_at`, and
    `seat_view.with_cards` then fills `cards` with those that the player may see.
    """

    code: str
    badge: Badge = Badge(0)
    slot: int = 0
    looked_at: tuple[tuple[Badge, int], ...] = ()
    cards: tuple[FaceUp, ...] = ()
    public_card: Card | None = None
    seconds: int = 0
    awaited: int = 0
    level: Level | None = None
    text: str = ""  # the operator's own words

    @property
    def effect(self) -> Effect:
        return _EFFECTS.get(self.code, Effect.NONE)

    @property
    def made(self) -> bool:
        """Whether the move was made. A slap that loses its race, or is wrong, was made all the same."""
        return self.effect is not Effect.NONE


OK = Answer(Code.OK)
_PICKS = {
    Step.LOOK_OWN: Code.CHOOSE_OWN,
    Step.LOOK_OTHER: Code.CHOOSE_OTHER,
    Step.LOOK_ANY: Code.CHOOSE_ANY,
    Step.SWAP_TWO: Code.CHOOSE_FIRST,
    Step.SWAP_OWN: Code.CHOOSE_OWN_AND_OTHER,
    Step.SWAP_SEEN: Code.CHOOSE_SEEN,
}


def next_pick(deal: Deal | View) -> Code:
    """What the power in use asks for next."""
    return Code.CHOOSE_SECOND if deal.picked else _PICKS[deal.steps[0]]
