"""When to call Cambio."""

from random import Random

from cambio_tg.game import View

from .levels import Level
from .memory import Memory
from .outlook import Outlook

# The most points to call on, by the number of players. With more players it is 0.
LOW_ENOUGH = {2: 4, 3: 3, 4: 2, 5: 1}
# A lead over the best rival that is worth a call on any hand.
CLEAR_LEAD = 11.0
# After this many laps each further lap lowers the bar, so that every deal ends.
PATIENCE = 8
POINTS_PER_LATE_LAP = 2.0
LAST_LAP = 15


def wants_call(memory: Memory, level: Level, view: View, rng: Random) -> bool:
    """Whether to call now, out of turn."""
    return view.rules.call_at_any_moment and view.may_call and should_call(Outlook(memory, view))


def should_call(outlook: Outlook) -> bool:
    if outlook.view.caller is not None:
        return False
    if outlook.laps >= LAST_LAP:
        return True
    mine = outlook.totals[outlook.seat] - POINTS_PER_LATE_LAP * max(0, outlook.laps - PATIENCE)
    lead = min(total for seat, total in enumerate(outlook.totals) if seat != outlook.seat) - mine
    return lead >= CLEAR_LEAD or (lead >= 0 and mine <= LOW_ENOUGH.get(len(outlook.totals), 0))
