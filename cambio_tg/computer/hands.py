"""Cards and hands as a computer estimates them. A value is points on the scale of `Kinds`."""

from typing import NamedTuple

# The group of a card whose kind is not known.
NO_GROUP = -1


class Guess(NamedTuple):
    """One face-down card. `value` is its expected value, and `chances` has the chance of each kind.

    `seen_by` has a bit for each seat that knows the card. `slap_chance` is the chance that the next card
    from the stock matches it.
    """

    value: float
    variance: float
    group: int
    slap_chance: float
    seen_by: int
    chances: tuple[float, ...] = ()


class Hand:
    """The cards of one seat by their slots, and the sums that `features` needs. It is never changed.

    `viewer` is the computer's seat. A card is `blind` if its owner does not know it, `seen` if the viewer
    does, and `exposed` if some third seat does. `sheds` is the chance that the next card from the stock lets
    the owner slap, and `sheds_value` is what they can expect to lose by that. `pair` is above 0 if two seen
    cards match each other.
    """

    __slots__ = (
        "behind", "best", "blind", "cards", "count", "exposed", "exposed_groups", "exposed_value", "groups",
        "pair", "seat", "seen", "sheds", "sheds_value", "total", "variance", "viewer", "worst",
    )  # fmt: skip

    def __init__(self, seat: int, viewer: int, cards: dict[int, Guess], behind: tuple[Guess, ...]) -> None:
        self.seat, self.viewer, self.cards, self.behind = seat, viewer, cards, behind
        # The slot of the worst seen card of each group.
        self.groups: dict[int, int] = {}
        self.exposed_groups: list[int] = []
        owner_bit, viewer_bit = 1 << seat, 1 << viewer
        total = variance = sheds = sheds_value = exposed_value = pair = 0.0
        blind = seen = exposed = 0
        values = []
        for slot, (value, spread, group, slap_chance, seen_by, _) in cards.items():
            values.append(value)
            total += value
            variance += spread
            if seen_by & owner_bit:
                sheds += slap_chance
                sheds_value += slap_chance * value
            else:
                blind += 1
            if seen_by & ~(owner_bit | viewer_bit):
                exposed += 1
                exposed_value += value
                self.exposed_groups.append(group)
            if seen_by & viewer_bit:
                seen += 1
            if group in self.groups:
                pair = max(pair, 1 + value)
                if value > cards[self.groups[group]].value:
                    self.groups[group] = slot
            elif group != NO_GROUP:
                self.groups[group] = slot
        for card in behind:
            total += card.value
            variance += card.variance
        self.total, self.variance, self.pair = total, variance, pair
        self.count, self.blind, self.seen = len(cards) + len(behind), blind + len(behind), seen
        self.sheds, self.sheds_value = sheds, sheds_value
        self.exposed, self.exposed_value = exposed, exposed_value
        self.best, self.worst = (min(values), max(values)) if values else (0.0, 0.0)

    def put(self, slot: int, card: Guess) -> "Hand":
        return Hand(self.seat, self.viewer, {**self.cards, slot: card}, self.behind)

    def shed(self, slot: int) -> "Hand":
        if self.behind:
            return Hand(self.seat, self.viewer, {**self.cards, slot: self.behind[0]}, self.behind[1:])
        cards = dict(self.cards)
        del cards[slot]
        return Hand(self.seat, self.viewer, cards, ())


Hands = tuple[Hand, ...]


def with_hand(hands: Hands, hand: Hand) -> Hands:
    return (*hands[: hand.seat], hand, *hands[hand.seat + 1 :])
