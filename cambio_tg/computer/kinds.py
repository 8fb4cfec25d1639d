"""What the rules make of each kind of card, worked out once for each set of rules."""

from functools import lru_cache
from statistics import fmean, pstdev

from cambio_tg.game import DECK, Rules, kind

# One card of each kind. Stored memories refer to kinds by their number here, so the order must not change.
SAMPLES = tuple({kind(card): card for card in DECK}.values())
KIND = {card: [*map(kind, SAMPLES)].index(kind(card)) for card in DECK}


class Kinds:
    """Each list has one entry for each kind. A set of kinds is an integer with one bit for each.

    `values` are points divided by `unit`, the deck's standard deviation. The computers work in values,
    so that what they learnt under one set of points holds under another. Kinds that may be slapped on each
    other share a `group`.
    """

    def __init__(self, rules: Rules) -> None:
        in_deck = [rules.points(card) for card in rules.deck]
        self.mean_points, self.unit = fmean(in_deck), pstdev(in_deck)
        self.points = [rules.points(card) for card in SAMPLES]
        self.values = [points / self.unit for points in self.points]
        self.copies = [sum(KIND[card] == KIND[sample] for card in rules.deck) for sample in SAMPLES]
        self.groups = [[rules.match(card, other) for other in SAMPLES].index(True) for card in SAMPLES]
        self.low = sum(1 << KIND[card] for card in SAMPLES if rules.points(card) < self.mean_points)
        self.with_power = sum(1 << KIND[card] for card in SAMPLES if rules.power(card))
        # Nobody is eager to slap away a card that costs nothing.
        self.slapped_on = [
            sum(1 << KIND[other] for other in SAMPLES if rules.match(card, other) and rules.points(other) > 0)
            for card in SAMPLES
        ]


@lru_cache(maxsize=256)
def kinds_of(rules: Rules) -> Kinds:
    return Kinds(rules)
