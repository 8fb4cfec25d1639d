"""Random deals, and twins of them that one seat cannot tell apart."""

from collections import Counter
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from cambio_tg.game import (
    INTERNATIONAL,
    ITALIAN,
    Call,
    Count,
    Discard,
    Draw,
    Give,
    LastLap,
    OpeningLook,
    Pick,
    Place,
    Refused,
    SkipTurn,
    Slap,
    SlapMatch,
    Start,
    Swap,
    Take,
    Use,
    play,
)

HOUSE_RULES = [
    replace(preset, slap_match=slap_match, last_lap=last_lap)
    for preset in (ITALIAN, INTERNATIONAL)
    for slap_match in SlapMatch
    for last_lap in LastLap
]


def all_cards(deal):
    in_hands = (card for hand in deal.hands for card in hand.cards)
    return Counter([*in_hands, *deal.stock, *deal.pile, *filter(None, [deal.drawn])])


def places(deal):
    return [Place(seat, slot) for seat, hand in enumerate(deal.hands) for slot in range(len(hand.slots))]


def moves_that_go_on(deal):
    """Candidates for whatever the deal is waiting for. They include no slap and no call."""
    seat = deal.turn if deal.giver is None else deal.giver
    at_slots = [kind(seat, slot) for kind in (Swap, Give) for slot in range(len(deal.hands[seat].slots))]
    picks = [Pick(seat, place) for place in places(deal)]
    return [Start(), Count(), Draw(seat), Take(seat), Use(seat), Use(seat), Discard(seat), *at_slots, *picks]


def any_move(deal, rng):
    """Mostly nonsense: anyone, at any time, at slots that need not exist."""
    seats = range(-1, len(deal.hands) + 1)
    seat, slot = rng.choice([deal.turn, *seats]), rng.randrange(-1, 7)
    place = Place(rng.choice(seats), slot)
    bare = [kind(seat) for kind in (OpeningLook, Draw, Take, Use, Discard, SkipTurn)]
    return rng.choice([*bare, Swap(seat, slot), Give(seat, slot), Pick(seat, place), Slap(seat, place)])


def random_action(deal, rng, call_chance=0.02):
    seat, chance = rng.randrange(len(deal.hands)), rng.random()
    if chance < call_chance:
        return Call(rng.choice([seat, deal.turn]))
    if chance < 0.3:
        return any_move(deal, rng)
    if chance < 0.6 and deal.slaps_open:
        held = [place for place in places(deal) if deal.card_at(place)]
        right = [place for place in held if deal.rules.match(deal.card_at(place), deal.pile[-1])]
        return Slap(seat, rng.choice(rng.choice([right or held, held])))
    return legal_action(deal, rng)


def legal_action(deal, rng):
    candidates = moves_that_go_on(deal)
    rng.shuffle(candidates)
    for action in candidates:
        with suppress(Refused):
            play(deal, action, Random(0))
            return action
    raise AssertionError(f"nobody can move in {deal}")


class Marked(str):
    """A card with an identity, so that it can be told from its copy in another deck."""


def repaint(deal, paint):
    """The deal with `paint(card)` in place of every card. It must not have started."""
    hands = tuple(replace(hand, slots=tuple(map(paint, hand.slots))) for hand in deal.hands)
    return replace(deal, hands=hands, stock=tuple(map(paint, deal.stock)), pile=tuple(map(paint, deal.pile)))


def twin(deal, actions, seat, rng):
    """The deal with every card redrawn that the seat does not see while the actions are played.

    What it sees is worked out from the rules, not from the views under test. Play the actions with a
    fresh `Random(0)` each, as here, so that new stocks come in the same order.
    """
    first = deal = repaint(deal, Marked)
    seen = [*deal.pile]
    for action in actions:
        with suppress(Refused):
            before, deal = deal, play(deal, action, Random(0)).deal
            seen += [*deal.pile[-1:], *_shown(before, deal, action, seat)]
    seen_ids, hidden = set(map(id, seen)), []
    repaint(first, lambda card: id(card) in seen_ids or hidden.append(str(card)))
    rng.shuffle(hidden)
    return repaint(first, lambda card: str(card) if id(card) in seen_ids else hidden.pop())


def _shown(before, after, action, seat):
    match action:
        case Slap(place=place):
            return [before.card_at(place)]
        case OpeningLook() if action.seat == seat:
            return [before.hands[seat].slots[slot] for slot in before.hands[seat].unseen]
        case Pick(place=place) if action.seat == seat and not before.steps[0].startswith("swap"):
            return [before.card_at(place)]
        case Draw() if action.seat == seat:
            return [after.drawn]
        # Using a card shows its power, and it lands on the pile in any case.
        case Use():
            return [before.drawn]
    return []
