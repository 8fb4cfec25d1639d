"""Where a computer aims a power, and what it expects from it."""

from cambio_tg.game import Place, Step, pick_targets

from .hands import NO_GROUP, Guess
from .outlook import Outlook
from .plans import discard_worth, exchange_worth, look_worth, worst_first


def power_gain(outlook: Outlook, steps: tuple[Step, ...], top: Guess, plain: float) -> float:
    """What the power adds to `plain`, the worth of discarding its card unused. Steps are judged apart."""
    own, others = _own_places(outlook), _rivals_places(outlook)
    looks = []
    if Step.LOOK_OWN in steps or Step.LOOK_ANY in steps:
        looks += _unknown(outlook, own)[:1]
    if Step.LOOK_OTHER in steps or Step.LOOK_ANY in steps:
        looks += _unknown(outlook, others)[:1]
    gains = sorted((max(0.0, look_worth(outlook, place, top) - plain) for place in looks), reverse=True)
    gain = sum(gains[: sum(not step.swaps for step in steps)])
    if steps[-1].swaps:
        trades = [exchange_worth(outlook, *pair, top) for pair in _trades(outlook, own, others, top)]
        gain += max([plain, *trades]) - plain
    return gain


def aim(outlook: Outlook, top: Guess) -> Place | None:
    """The next pick of the power in use, or None to stop."""
    view = outlook.view
    allowed = {*pick_targets(view), *filter(None, [view.picked])}
    own = [place for place in _own_places(outlook) if place in allowed]
    others = [place for place in _rivals_places(outlook) if place in allowed]
    if view.steps[0].swaps:
        return _aim_swap(outlook, own, others, top)
    if Step.SWAP_SEEN in view.steps:
        # Only these two cards can be swapped, so one must be the worst own card and one a rival's best.
        has_own = any(place.seat == outlook.seat for place in view.looked)
        return [*others, *own][0] if has_own else [*own, *others][0]
    unknown = _unknown(outlook, others)
    # A card that nobody has seen can be slapped without a race.
    secret = [place for place in unknown if not outlook.card_at(place).seen_by]
    places = list(dict.fromkeys([*_unknown(outlook, own)[:1], *unknown[:1], *secret[:1]]))
    if not places:
        # A step cannot be skipped on the way to the next one.
        return [*own, *others][0] if view.steps[1:] else None
    if len(places) == 1:
        return places[0]
    return max(places, key=lambda place: look_worth(outlook, place, top))


def _aim_swap(outlook: Outlook, own: list[Place], others: list[Place], top: Guess) -> Place | None:
    picked = outlook.view.picked
    if picked is not None:
        own, others = ([picked], others) if picked.seat == outlook.seat else (own, [picked])
    best, choice = discard_worth(outlook, outlook.hands, top), None
    for mine, theirs in _trades(outlook, own, others, top):
        if (found := exchange_worth(outlook, mine, theirs, top)) > best:
            best, choice = found, theirs if picked == mine else mine
    return choice


def _trades(outlook: Outlook, own: list[Place], others: list[Place], top: Guess) -> list[tuple[Place, Place]]:
    """The few trades worth judging. An own card that matches `top` can still be slapped in a rival's hand."""
    matching = [place for place in own if outlook.card_at(place).group == top.group]
    known = [place for place in own if outlook.card_at(place).group != NO_GROUP]
    given = list(dict.fromkeys([*own[:1], *matching[:1], *known[:1], *own[1:2]]))[:3]
    seen = [place for place in others if outlook.card_at(place).group != NO_GROUP]
    taken = list(dict.fromkeys([*others[:1], *seen[:1], *others[1:2]]))[:2]
    return [(mine, theirs) for mine in given for theirs in taken]


def _own_places(outlook: Outlook) -> list[Place]:
    return [Place(outlook.seat, slot) for slot in worst_first(outlook, outlook.own)]


def _rivals_places(outlook: Outlook) -> list[Place]:
    """The likely lowest card comes first. Among equals, that of the rival who is doing best."""
    hands = outlook.hands
    cards = [
        (card.value, hands[seat].total, Place(seat, slot))
        for seat in outlook.within_reach
        for slot, card in hands[seat].cards.items()
    ]
    return [place for _, _, place in sorted(cards)]


def _unknown(outlook: Outlook, places: list[Place]) -> list[Place]:
    return [place for place in places if outlook.card_at(place).group == NO_GROUP]
