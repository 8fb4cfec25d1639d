"""The table as a computer reckons it, in expected points."""

from functools import cache
from statistics import fmean

from cambio_tg.game import Card, Place, Rules, Slaps, View

from .memory import ANY_POINTS, Memory

# In points: what it is worth to know one's own card, and to be one card nearer to the prize for going out.
KNOWING = 5.0
SHEDDING = 2.0


@cache
def mean_points(rules: Rules, at_most: int = ANY_POINTS) -> float:
    return fmean(points for points in map(rules.points, rules.deck) if points <= at_most)


class Outlook:
    def __init__(self, memory: Memory, view: View) -> None:
        if view.seat is None:
            raise ValueError("a computer needs the view of its own seat, not an onlooker's")
        self.view, self.rules, self.seat = view, view.rules, view.seat
        self.laps = memory.turns / len(view.rows)
        self.known: dict[Place, Card] = {}
        self.points: dict[Place, float] = {}
        for seat, row in enumerate(view.rows):
            for place in (Place(seat, slot) for slot, there in enumerate(row) if there):
                belief = memory.at(place)
                if isinstance(belief, str):
                    self.known[place] = belief
                    self.points[place] = self.rules.points(belief)
                else:
                    self.points[place] = mean_points(self.rules, ANY_POINTS if belief is None else belief)
        self.own = [place for place in self.points if place.seat == self.seat]
        safe = view.caller if self.rules.caller_is_safe else None
        self.others = [place for place in self.points if place.seat not in (self.seat, safe)]
        self.totals = [behind * mean_points(self.rules) for behind in view.behind]
        for place, points in self.points.items():
            self.totals[place.seat] += points

    def unknown(self, places: list[Place]) -> list[Place]:
        return [place for place in places if place not in self.known]

    def burden(self, place: Place) -> float:
        """What an own card costs. An unknown one cannot be slapped, which matters until the last lap."""
        blind = place not in self.known and self.view.caller is None
        return self.points[place] + KNOWING * blind

    def burdens(self) -> dict[Place, float]:
        return {place: self.burden(place) for place in self.own}

    def best_slap(
        self, top: Card, burdens: dict[Place, float], known: dict[Place, Card]
    ) -> tuple[float, Place | None]:
        """The slap on `top` that gains most for a hand with those burdens, and its gain."""
        best: tuple[float, Place | None] = (0.0, None)
        if self.rules.slaps is Slaps.NONE:
            return best
        last_card = len(burdens) + self.view.behind[self.seat] == 1
        prize = -self.rules.going_out_score
        bonus = (SHEDDING if prize else 0.0) + prize * last_card
        worst = max(burdens.values())
        for place, card in known.items():
            if not self.rules.match(card, top):
                continue
            if place.seat == self.seat:
                gain = bonus + self.rules.points(card)
            elif self.rules.slaps is Slaps.ANY and place in self.others:
                gain = bonus + worst + (worst - self.rules.points(card)) / (len(self.view.rows) - 1)
            else:
                continue
            if gain > best[0]:
                best = (gain, place)
        return best
