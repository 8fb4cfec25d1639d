"""What an input is told, before it is put into words."""

from enum import StrEnum

from msgspec import Struct

from cambio_tg.computer import Level
from cambio_tg.game import Card

from .ids import Badge
from .state import FaceUp


class Code(StrEnum):
    """The values are stored, and none may equal a value of the game's `Reason`."""

    OK = "ok"
    JOINED = "joined"
    JOINED_NEXT_DEAL = "joined_next"
    JOINED_REMATCH = "joined_rematch"
    WELCOME_BACK = "back"
    ALREADY_SEATED = "seated"
    TABLE_FULL = "full"
    JOIN_FIRST = "join_first"
    NOT_SEATED = "not_seated"
    WAIT_FOR_NEXT_DEAL = "next_deal"
    WAIT_FOR_REMATCH = "rematch"
    WAS_REMOVED = "was_removed"
    LEFT = "left"
    CONFIRM_LEAVE = "leave?"
    ALL_ASLEEP = "all_asleep"
    NEED_TWO = "need_two"
    DEALING = "dealing"
    READY = "ready"
    ALREADY_DEALT = "dealt"
    COMPUTER_SEATED = "computer"
    LEVEL_SET = "level"
    REMOVED = "removed"
    ALREADY_GONE = "gone"
    STOPPED = "stopped"
    PROPOSED = "proposed"
    ASK_AGAIN = "ask_again"
    NOT_ALLOWED = "not_allowed"
    LOBBY_OPENED = "lobby"
    OLD_DEAL = "old_deal"
    OVERTAKEN = "overtaken"
    OLD_PILE = "old_board"
    MATCH_OVER = "over"
    RESUMING = "barred"
    LOBBY_FOLLOWS = "lobby_follows"

    LOOK_FIRST = "look_first"
    OPENING_LOOK = "opening"
    LOOK = "look"
    HOLDING = "hold"
    TAKEN = "taken"
    PILE = "pile"
    WAIT_FOR_SLAPS = "wait"
    WAIT_FOR_CHAT = "breathe"
    WAIT_FOR_BOARD = "board"
    SWAP_OWN = "swap_own"
    GIVE_OWN = "give_own"
    GIVE_FIRST = "give_first"
    SWAPPED = "swapped"
    DISCARDED = "discarded"
    CHOOSE_OWN = "own?"
    CHOOSE_OTHER = "other?"
    CHOOSE_FIRST = "first?"
    CHOOSE_SECOND = "second?"
    POWER_DONE = "power_done"
    NO_TARGET = "no_target"
    NO_STOCK = "no_stock"
    GAVE = "gave"
    CONFIRM_CALL = "call?"
    CALLED = "called"
    CALL_WAITS = "call_waits"
    HINT = "hint"
    SKIPPED = "skipped"
    NOTHING_TO_SKIP = "no_skip"

    BREAK_BEGUN = "break"
    BREAK_OVER = "break_over"
    ON_BREAK = "on_break"
    ONE_BREAK = "one_break"
    NOTHING_TO_PAUSE = "no_break"

    NOTHING_TO_SLAP = "no_slap"
    PENDING = "pending"
    WON = "won"
    WON_GIVE = "won_give"
    BEATEN = "beaten"
    TOO_SLOW = "slow"
    SLOW_OLD_RACE = "slow_board"
    WRONG = "wrong"
    WRONG_NO_PENALTY = "wrong_free"


class Answer(Struct, frozen=True, omit_defaults=True):
    """`code` is a `Code`, a `Reason` or a front end's own. The rest fills the gaps in its words.

    A match puts no hidden card into an answer. It names `looked_at`, and `seat_view.with_cards` adds those
    of them that the player may see.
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


OK = Answer(Code.OK)
