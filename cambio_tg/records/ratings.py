"""How strong a player is among those of one chat, by Weng and Lin's Bradley-Terry rule for full pairs.

A match is a duel with each rival. A player's step is the mean of those duels' steps, not their sum, so that
one match at a large table weighs no more than one at a small table.
"""

from collections.abc import Sequence
from math import exp, hypot, sqrt
from statistics import fmean

from msgspec import Struct

# The standard deviation of luck in one match. The cards decide a lot, so it equals a newcomer's deviation.
_LUCK = 200
# Uncertainty that is added before each match, so that the rating of a regular player can still move.
_DRIFT = 10


class Rating(Struct, frozen=True, array_like=True):
    """The estimate, and its standard deviation."""

    mean: float = 1_000.0
    deviation: float = 200.0

    @property
    def shown(self) -> int:
        """The mean alone, so that a winner never falls and the last never rises."""
        return round(self.mean)


def rate(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """The ratings after a match. A lower place is a better one, and equal places are a tie."""
    drifted = [Rating(each.mean, hypot(each.deviation, _DRIFT)) for each in ratings]
    rated = []
    for player, own in enumerate(drifted):
        duels = [
            _duel(own, rival, 0.5 if place == places[player] else float(places[player] < place))
            for other, (rival, place) in enumerate(zip(drifted, places, strict=True))
            if other != player
        ]
        step, learnt = map(fmean, zip(*duels, strict=True))
        rated.append(Rating(round(own.mean + step, 2), round(own.deviation * sqrt(1 - learnt), 2)))
    return rated


def _duel(own: Rating, rival: Rating, score: float) -> tuple[float, float]:
    """The change of the mean, and the share by which the variance shrinks."""
    spread = hypot(own.deviation, rival.deviation, _LUCK, _LUCK)
    expected = 1 / (1 + exp((rival.mean - own.mean) / spread))
    weight = own.deviation / spread
    return own.deviation * weight * (score - expected), weight**3 * expected * (1 - expected)
