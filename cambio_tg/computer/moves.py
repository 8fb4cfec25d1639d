"""A computer's turn, its gifts and its slaps: whichever choice leaves the position that is worth most."""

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
    Swap,
    Take,
    Use,
    View,
)

from .calls import call_worth
from .features import NO_RISKS
from .hands import NO_GROUP
from .levels import Level
from .memory import Memory, after_the_slaps
from .network import before_draw, worth
from .outlook import Outlook
from .plans import after_gift, after_slap, discard_worth, judge, risks_of, slaps, swap_worth, worst_first
from .powers import aim, power_gain

# Only so many of a hand's known cards are judged for a swap or a gift, which keeps every decision quick.
_MOST_KNOWN = 4
# A slap with a rough gain above this is always made. The network decides about the others.
_PLAIN_GAIN = 0.6


def choose_move(memory: Memory, level: Level, view: View, rng: Random, may_call: bool = True) -> Move:
    """The gift that the seat owes, or else the next move of its turn."""
    if view.gap is not None:
        return _give(Outlook(memory, view), view.gap)
    if view.drawn is None:
        return _begin_turn(Outlook(after_the_slaps(memory, view), view), level, may_call and view.may_call)
    outlook = Outlook(memory, view)
    if view.phase is Phase.HOLD:
        return _place_card(outlook, view.drawn)
    place = aim(outlook, outlook.seen_card(view.drawn))
    return Discard(outlook.seat) if place is None else Pick(outlook.seat, place)


def choose_slap(memory: Memory, level: Level, view: View, rng: Random) -> Slap | None:
    """The slap to make on the top discard, if any. Asking again gives the same answer."""
    top = view.top
    if not view.may_slap or top is None:
        return None
    if not any(isinstance(card, str) and view.rules.match(card, top) for row in memory.rows for card in row):
        return None
    outlook = Outlook(memory, view)
    hands, card = outlook.hands, outlook.seen_card(top)
    found = slaps(outlook, hands, card.group)[:3]
    choices: dict[Place | None, float] = {
        place: judge(outlook, after_slap(outlook, hands, place), NO_RISKS) for _, place in found
    }
    if not found or found[0][0] <= _PLAIN_GAIN:
        choices[None] = judge(outlook, hands, risks_of(outlook, hands, card))
    place = max(choices, key=choices.__getitem__)
    return None if place is None else Slap(outlook.seat, place)


def _begin_turn(outlook: Outlook, level: Level, may_call: bool) -> Move:
    view, seat = outlook.view, outlook.seat
    may_take = outlook.rules.may_take_discard and not view.slapped
    choices: dict[Move, float] = {Draw(seat): worth(outlook, outlook.hands, before_draw(outlook))}
    if may_take and view.top:
        choices[Take(seat)] = _best_swap(outlook, view.top, public=True)[0]
    # Calling now gives up the turn. But at a quick table there may be no time to call after it.
    if may_call:
        choices[Call(seat)] = call_worth(outlook, level)
    return max(choices, key=choices.__getitem__)


def _place_card(outlook: Outlook, drawn: Card) -> Move:
    swapped, slot = _best_swap(outlook, drawn, public=outlook.view.must_swap)
    if outlook.view.must_swap:
        return Swap(outlook.seat, slot)
    top, steps = outlook.seen_card(drawn), outlook.rules.power(drawn)
    plain = discard_worth(outlook, outlook.hands, top)
    gain = power_gain(outlook, steps, top, plain) if steps else 0.0
    if swapped > plain + gain:
        return Swap(outlook.seat, slot)
    return Use(outlook.seat) if gain > 0 else Discard(outlook.seat)


def _best_swap(outlook: Outlook, card: Card, *, public: bool) -> tuple[float, int]:
    """The worth and the slot. A card is `public` if every player knows it."""
    new = outlook.seen_card(card, (1 << len(outlook.hands)) - 1 if public else 0)
    return max((swap_worth(outlook, slot, new), slot) for slot in _slots_to_judge(outlook))


def _give(outlook: Outlook, gap: Place) -> Give:
    def worth_after(slot: int) -> float:
        return judge(outlook, after_gift(outlook, outlook.hands, slot, gap), NO_RISKS)

    return Give(outlook.seat, max(_slots_to_judge(outlook), key=worth_after))


def _slots_to_judge(outlook: Outlook) -> list[int]:
    """The worst known cards, and the worst unknown one."""
    slots = worst_first(outlook, outlook.own)
    known = [slot for slot in slots if outlook.own.cards[slot].group != NO_GROUP]
    return [*known[:_MOST_KNOWN], *[slot for slot in slots if slot not in known][:1]]
