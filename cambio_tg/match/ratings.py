"""How strong a player is among those of one chat, by the Plackett-Luce model of Weng and Lin."""

from collections.abc import Sequence

from msgspec import Struct
from openskill.models import PlackettLuce

# The cards decide much, so luck (beta) weighs as much as all that is unknown of a newcomer (sigma).
# The drift (tau) keeps an old hand's rating moving.
_MODEL = PlackettLuce(mu=1_000, sigma=200, beta=200, tau=10)


class Rating(Struct, frozen=True, array_like=True):
    """The estimate, and its standard deviation."""

    mean: float = _MODEL.mu
    deviation: float = _MODEL.sigma

    @property
    def shown(self) -> int:
        """The mean alone, so that a winner never falls and the last never rises."""
        return round(self.mean)


def rate(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """The ratings after a match. A lower place is a better one, and equal places are a tie."""
    teams = [[_MODEL.rating(each.mean, each.deviation)] for each in ratings]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [Rating(round(each.mu, 2), round(each.sigma, 2)) for (each,) in rated]
