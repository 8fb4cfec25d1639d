"""A computer's turn, its gifts and its slaps: whatever gains the most points at once."""

from random import Random

from cambio_tg.game import (
    Call,
    Card,
    Discard,
    Draw,
    Give,
    Move,
    Phase,
    Pick,
    Place,
    Slap,
    Step,
    Swap,
    Take,
    Use,
    View,
    pick_targets,
)

from .calls import should_call
from .levels import Level
from .memory import Memory
from .outlook import KNOWING, Outlook

# In points: a look at a rival's card, and the gain that makes the top discard better than a draw.
SPYING = 1.5
WORTH_TAKING = 7.0


def choose_move(memory: Memory, level: Level, view: View, rng: Random, may_call: bool = True) -> Move:
    """The gift that the seat owes, or else the next move of its turn."""
    outlook = Outlook(memory, view)
    if view.giver == outlook.seat:
        return Give(outlook.seat, max(outlook.own, key=outlook.burden).slot)
    if view.drawn is None:
        return _begin_turn(outlook, may_call)
    if view.phase is Phase.HOLD:
        return _place_card(outlook, view.drawn)
    place = _target(outlook, view.steps, rng)
    return Discard(outlook.seat) if place is None else Pick(outlook.seat, place)


def choose_slap(memory: Memory, level: Level, view: View, rng: Random) -> Slap | None:
    """The slap to make on the top discard, if any. It takes no chances, so asking again gives the same."""
    if not view.may_slap or view.top is None:
        return None
    outlook = Outlook(memory, view)
    _, place = outlook.best_slap(view.top, outlook.burdens(), outlook.known)
    return None if place is None else Slap(outlook.seat, place)


def _begin_turn(outlook: Outlook, may_call: bool) -> Move:
    view, rules = outlook.view, outlook.rules
    # This gives up the turn, but at a quick table the moment to call after it may never come.
    if may_call and view.may_call and should_call(outlook):
        return Call(outlook.seat)
    may_take = rules.may_take_discard and not view.slapped
    if may_take and view.top and _best_swap(outlook, view.top)[0] >= WORTH_TAKING:
        return Take(outlook.seat)
    return Draw(outlook.seat)


def _place_card(outlook: Outlook, drawn: Card) -> Move:
    swap_gain, slot = _best_swap(outlook, drawn)
    slap_gain, _ = outlook.best_slap(drawn, outlook.burdens(), outlook.known)
    power_gain = sum(_step_gain(outlook, step) for step in outlook.rules.power(drawn))
    if outlook.view.must_swap or swap_gain > slap_gain + power_gain:
        return Swap(outlook.seat, slot)
    return Use(outlook.seat) if power_gain > 0 else Discard(outlook.seat)


def _best_swap(outlook: Outlook, card: Card) -> tuple[float, int]:
    """The gain and the slot, counting a slap on the card that goes out."""
    burdens, points = outlook.burdens(), outlook.rules.points(card)

    def gain(place: Place) -> float:
        old = outlook.known.get(place)
        after = burdens | {place: points}, outlook.known | {place: card}
        return burdens[place] - points + (outlook.best_slap(old, *after)[0] if old else 0)

    return max((gain(place), place.slot) for place in outlook.own)


def _step_gain(outlook: Outlook, step: Step) -> float:
    if step.swaps:
        return _best_exchange(outlook)[0]
    # In the last lap a look can only lead to a slap on one of the few discards that are left.
    share = 1.0 if outlook.view.caller is None else 0.2
    if step is Step.LOOK_OWN or (step is Step.LOOK_ANY and outlook.unknown(outlook.own)):
        return share * KNOWING * bool(outlook.unknown(outlook.own))
    return share * SPYING * bool(outlook.unknown(outlook.others))


def _best_exchange(outlook: Outlook, among: tuple[Place, ...] = ()) -> tuple[float, tuple[Place, ...]]:
    """The gain of trading the worst own card for a rival's best, and the two places."""
    own, others = (
        [each for each in side if each in among or not among] for side in (outlook.own, outlook.others)
    )
    if not own or not others:
        return 0.0, ()
    mine, theirs = max(own, key=outlook.burden), min(others, key=outlook.burden)
    rivals_loss = (outlook.points[mine] - outlook.points[theirs]) / (len(outlook.totals) - 1)
    gain = outlook.burden(mine) - outlook.burden(theirs) + rivals_loss
    return (gain, (mine, theirs)) if gain > 0 else (0.0, ())


def _target(outlook: Outlook, steps: tuple[Step, ...], rng: Random) -> Place | None:
    """The next pick of a power, or None to stop."""
    places = pick_targets(outlook.view)
    if steps[0].swaps:
        pair = _best_exchange(outlook, outlook.view.looked)[1]
        return next((place for place in pair if place in places), None)
    if steps[0] is Step.LOOK_ANY:
        places = outlook.unknown([place for place in places if place in outlook.own]) or places
    if unknown := outlook.unknown(places):
        # A card that its owner thinks low is the one worth taking later.
        lowest = min(outlook.points[place] for place in unknown)
        return rng.choice([place for place in unknown if outlook.points[place] == lowest])
    # A step cannot be skipped on the way to the next one.
    return rng.choice(places) if steps[1:] else None
