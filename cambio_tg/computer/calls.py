"""When to call Cambio: as soon as calling is worth more than playing on."""

from random import Random

from cambio_tg.game import View

from .features import NO_RISKS, Risks
from .levels import TRAITS, Level
from .memory import Memory
from .network import Moment, worth
from .outlook import Outlook
from .plans import risks_of

# After this many laps each further lap makes a call look better, and from `CALLS_BY_LAP` on a computer calls
# whatever it holds. That is why every deal ends.
PATIENCE = 8
VALUE_PER_LATE_LAP = 0.2
CALLS_BY_LAP = 15


def wants_call(memory: Memory, level: Level, view: View, rng: Random) -> bool:
    """Whether to call now, between moves."""
    if not view.may_call:
        return False
    outlook = Outlook(memory, view)
    risks = risks_now(outlook)
    going_on = Moment.DRAWING if view.turn == outlook.seat else Moment.WAITING
    return call_worth(outlook, level, risks) > worth(outlook, outlook.hands, going_on, risks)


def risks_now(outlook: Outlook) -> Risks:
    view = outlook.view
    if view.top is None or view.slapped or view.turn == outlook.seat:
        return NO_RISKS
    return risks_of(outlook, outlook.hands, outlook.seen_card(view.top))


def call_worth(outlook: Outlook, level: Level, risks: Risks = NO_RISKS) -> float:
    if outlook.laps >= CALLS_BY_LAP:
        return float("inf")
    impatience = VALUE_PER_LATE_LAP * max(0, outlook.laps - PATIENCE)
    return worth(outlook, outlook.hands, Moment.CALLED, risks) + impatience - TRAITS[level].caution
