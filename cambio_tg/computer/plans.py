"""What each way to end a turn is worth, counting the slaps that its discard allows."""

from cambio_tg.game import Place, Slaps

from .features import Risks
from .hands import NO_GROUP, Guess, Hand, Hands, with_hand
from .network import after_discard, worth
from .outlook import Outlook

# Rough values that only put choices in order, so that the network need judge just the first few: what it
# costs not to know one's own card, and what it is worth to hold one card fewer.
_BLINDNESS = 0.7
_SHEDDING = 0.2
# How many kinds of an unknown card are judged one by one. The others are judged together.
_KINDS_APART = 3


def worst_first(outlook: Outlook, hand: Hand) -> list[int]:
    """The slots of the computer's hand, beginning with the card that it would most like to be rid of."""
    blindness = _BLINDNESS if outlook.view.caller is None else 0.0
    cards, bit = hand.cards, 1 << outlook.seat
    return sorted(
        cards, key=lambda slot: -cards[slot].value - (0 if cards[slot].seen_by & bit else blindness)
    )


def slaps(outlook: Outlook, hands: Hands, group: int) -> list[tuple[float, Place]]:
    """The cards that the computer could slap on a discard of this group, each with its rough gain."""
    own, found = hands[outlook.seat], []
    if not outlook.may_slap or not own.cards:
        return []
    shedding = _SHEDDING
    if own.count == 1:
        shedding -= outlook.rules.going_out_score / outlook.kinds.unit
    if group in own.groups:
        found.append((shedding + own.cards[own.groups[group]].value, Place(own.seat, own.groups[group])))
    for seat in outlook.slap_targets:
        if (slot := hands[seat].groups.get(group)) is not None:
            card = hands[seat].cards[slot]
            # An owner who knows the card would be rid of it anyway, by a slap of their own.
            relief = 0.0 if card.seen_by >> seat & 1 and seat != outlook.view.caller else card.value
            harm = (own.worst - relief) / len(outlook.rivals)
            found.append((shedding + own.worst + harm, Place(seat, slot)))
    return sorted(found, reverse=True)


def after_slap(outlook: Outlook, hands: Hands, place: Place) -> Hands:
    own = hands[outlook.seat]
    if place.seat == outlook.seat:
        return with_hand(hands, own.shed(place.slot))
    return after_gift(outlook, hands, worst_first(outlook, own)[0], place)


def after_gift(outlook: Outlook, hands: Hands, slot: int, to: Place) -> Hands:
    own = hands[outlook.seat]
    return with_hand(with_hand(hands, hands[to.seat].put(to.slot, own.cards[slot])), own.shed(slot))


def risks_of(outlook: Outlook, hands: Hands, top: Guess, gain: float | None = None) -> Risks:
    """What discarding `top` offers the rivals. If the computer slaps it too, `gain` is what that gains."""
    exposed = outlook.rules.slaps is Slaps.ANY and top.group in hands[outlook.seat].exposed_groups
    threat = 1.0 if exposed else outlook.threat(top.group)
    if gain is not None:
        return Risks(race=threat, race_value=threat * gain)
    take = max(0.0, outlook.stock_card.value - top.value) if outlook.rules.may_take_discard else 0.0
    return Risks(threat, threat * top.value, take=take * (1 - threat), robbed=exposed)


def discarded(outlook: Outlook, hands: Hands, top: Guess) -> tuple[Hands, Risks]:
    """The position once this card is on the pile and the computer has slapped it, if that pays."""
    found = slaps(outlook, hands, top.group)
    if not found or found[0][0] <= 0:
        return hands, risks_of(outlook, hands, top)
    gain, place = found[0]
    risks, hands = risks_of(outlook, hands, top, gain), after_slap(outlook, hands, place)
    if outlook.rules.slap_starts_race and (found := slaps(outlook, hands, top.group)) and found[0][0] > 0:
        hands = after_slap(outlook, hands, found[0][1])
    return hands, risks


def judge(outlook: Outlook, hands: Hands, risks: Risks) -> float:
    return worth(outlook, hands, after_discard(outlook, hands), risks)


def discard_worth(outlook: Outlook, hands: Hands, top: Guess) -> float:
    return judge(outlook, *discarded(outlook, hands, top))


def swap_worth(outlook: Outlook, slot: int, card: Guess) -> float:
    old = outlook.own.cards[slot]
    hands = with_hand(outlook.hands, outlook.own.put(slot, card))
    if old.group != NO_GROUP:
        return discard_worth(outlook, hands, old)
    likely = _likeliest_slaps(outlook, hands, old)
    total = sum(chance * discard_worth(outlook, hands, top) for chance, top in likely.values())
    rest = slap = slap_value = take = 0.0
    for kind, chance in enumerate(old.chances):
        if chance and outlook.kinds.groups[kind] not in likely:
            risks = risks_of(outlook, hands, outlook.seen_kind(kind))
            rest += chance
            slap += chance * risks.slap
            slap_value += chance * risks.slap_value
            take += chance * risks.take
    return total + rest * judge(outlook, hands, Risks(slap / rest, slap_value / rest, take=take / rest))


def look_worth(outlook: Outlook, place: Place, top: Guess) -> float:
    """The worth of looking at a card that the computer does not know, and then discarding `top`."""
    card, kinds = outlook.card_at(place), outlook.kinds
    in_hand = sorted(outlook.own.groups, key=lambda group: -kinds.values[group])
    apart = [top.group, *in_hand][:_KINDS_APART]
    # A part is a group that would make a match, or else the low or the high cards that are left.
    parts: dict[tuple[int, bool], list[float]] = {}
    for kind, chance in enumerate(card.chances):
        group, value = kinds.groups[kind], kinds.values[kind]
        key = (group, False) if group in apart else (NO_GROUP, value > card.value)
        sums = parts.setdefault(key, [0.0, 0.0, 0.0])
        sums[0] += chance
        sums[1] += chance * value
        sums[2] += chance * outlook.slap_chances[kind]
    total = 0.0
    for (group, _), (chance, value, slap_chance) in parts.items():
        if chance:
            shown = Guess(value / chance, 0.0, group, slap_chance / chance, card.seen_by | 1 << outlook.seat)
            hands = with_hand(outlook.hands, outlook.hands[place.seat].put(place.slot, shown))
            total += chance * discard_worth(outlook, hands, top)
    return total


def exchange_worth(outlook: Outlook, one: Place, other: Place, top: Guess) -> float:
    hands = with_hand(outlook.hands, outlook.hands[one.seat].put(one.slot, outlook.card_at(other)))
    hands = with_hand(hands, hands[other.seat].put(other.slot, outlook.card_at(one)))
    return discard_worth(outlook, hands, top)


def _likeliest_slaps(outlook: Outlook, hands: Hands, card: Guess) -> dict[int, tuple[float, Guess]]:
    """For the groups that promise the best slaps: the chance that the card is of one, and such a card."""
    known = {group for seat in (outlook.seat, *outlook.slap_targets) for group in hands[seat].groups}
    chances = dict.fromkeys(sorted(known), 0.0)
    for group, chance in zip(outlook.kinds.groups, card.chances, strict=True):
        if group in chances:
            chances[group] += chance
    promise = {
        group: chance * found[0][0]
        for group, chance in chances.items()
        if (found := slaps(outlook, hands, group))
    }
    best = sorted(promise, key=lambda group: -promise[group])[:_KINDS_APART]
    return {group: (chances[group], outlook.seen_kind(group)) for group in best}
