"""Which move a tap's answer acknowledges.

A draw and a slap are told by their marks. The other moves have none, so this looks their answers up among the
bot's own texts: they can be reworded freely. It is all that the referee takes from the bot.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from cambio_tg.match.answers import Code
from cambio_tg.words.answers import POPUPS, TOASTS

from . import reading


class Move(Enum):
    DEAL = auto()
    DRAW = auto()
    SWAP = auto()
    DISCARD = auto()
    POWER_STEP = auto()  # Use, or a look after which the power goes on
    FIRST_OF_TWO = auto()  # the first card of a power's swap
    POWER_END = auto()
    WON_SLAP = auto()
    BEATEN_SLAP = auto()
    MISS = auto()
    GIFT = auto()
    CALL = auto()
    WAITING_CALL = auto()  # it takes effect after the slap that is under way


_ACKNOWLEDGES = {
    Code.DEALING: Move.DEAL,
    Code.SWAPPED: Move.SWAP,
    Code.DISCARDED: Move.DISCARD,
    Code.NO_TARGET: Move.DISCARD,
    Code.CHOOSE_OWN: Move.POWER_STEP,
    Code.CHOOSE_OTHER: Move.POWER_STEP,
    Code.CHOOSE_ANY: Move.POWER_STEP,
    Code.CHOOSE_OWN_AND_OTHER: Move.POWER_STEP,
    Code.CHOOSE_SEEN: Move.POWER_STEP,
    Code.CHOOSE_FIRST: Move.POWER_STEP,
    Code.CHOOSE_SECOND: Move.FIRST_OF_TWO,
    Code.POWER_DONE: Move.POWER_END,
    Code.GAVE: Move.GIFT,
    Code.CALLED: Move.CALL,
    Code.CALL_WAITS: Move.WAITING_CALL,
}
# It goes on to say what to pick next, as if a pick had been made.
_POWER_CUT = "That tap did nothing."


def _pattern(*codes: Code) -> re.Pattern[str]:
    """Only a text's first sentence counts, since the house rules may cut the advice that follows."""
    firsts = (re.split(r"(?<=\.) ", (TOASTS | POPUPS)[code])[0] for code in codes)
    parts = (re.split(r"(?:\{\w+\})+", first) for first in firsts)
    return re.compile("|".join(".+".join(map(re.escape, each)) for each in parts))


_TEXTS = [(_pattern(code), move) for code, move in _ACKNOWLEDGES.items()]
has_left = _pattern(Code.LEFT, Code.NOT_SEATED).search
is_seated = _pattern(
    Code.JOINED, Code.JOINED_NEXT_DEAL, Code.JOINED_REMATCH, Code.WELCOME_BACK, Code.ALREADY_SEATED
).search


@lru_cache(maxsize=4096)
def acknowledged_by(answer: str, label: str, held_back: bool) -> Move | None:
    """None for a refusal. A slap that is too slow was in the race only if it waited for a verdict."""
    if label == reading.LOOK or _POWER_CUT in answer:
        return None
    if label == reading.DRAW:
        return Move.DRAW if reading.held(answer) else None
    if answer.startswith(reading.SLOW):
        return Move.BEATEN_SLAP if held_back else None
    if answer.startswith((reading.WON, reading.WRONG)):
        return Move.WON_SLAP if answer.startswith(reading.WON) else Move.MISS
    return next((move for text, move in _TEXTS if text.search(answer)), None)
