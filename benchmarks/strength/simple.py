"""The yardstick: a player with perfect recall and a few rules of thumb. It borrows no strategy."""

from random import Random

from cambio_tg.computer import Level
from cambio_tg.game import (
    Call,
    Card,
    Discard,
    Discarded,
    Draw,
    Exchanged,
    Gave,
    Give,
    Missed,
    Move,
    Outcome,
    Phase,
    Pick,
    Place,
    Slap,
    Slapped,
    Slaps,
    Step,
    Swap,
    Swapped,
    Take,
    Took,
    Use,
    View,
    pick_targets,
)

UNKNOWN_POINTS = 6.5
# Under some house rules a hand may never get down to 8.
LAST_LAP = 20


class Simple:
    """It learns its own hand first, spies with its other powers, trades its worst card for a rival's best,
    discards a card that sets up its own slap, slaps any card that it has seen, and calls at 8.
    """

    level = Level.HARD  # for its reflexes

    def __init__(self, rng: Random, calls_at: float = 8) -> None:
        self.rng, self.calls_at = rng, calls_at
        self.known: dict[Place, Card | None] = {}
        self.held: Card | None = None

    def watch(self, outcome: Outcome, seat: int) -> None:
        known = self.known = dict(self.known)
        for event in outcome.events:
            match event:
                case Took(card=card):
                    self.held = card
                case Swapped(owner, slot):
                    known[Place(owner, slot)] = self.held
                case Discarded():
                    self.held = None
                case Exchanged(_, one, other):
                    known[one], known[other] = known.get(other), known.get(one)
                case Slapped(place=place):
                    known[place] = None
                case Missed(place=place, card=card):
                    known[place] = card
                case Gave(owner, slot, to):
                    known[to] = known.pop(Place(owner, slot), None)
        for look in outcome.looks:
            if look.seat == seat and look.place is None:
                self.held = look.card
            elif look.seat == seat:
                known[look.place] = look.card

    def move(self, seen: View) -> Move:
        seat, own = seen.seat, self._own(seen)
        worst = max(own, key=own.get)
        if seen.giver == seat:
            return Give(seat, worst.slot)
        if seen.phase is Phase.POWER:
            place, allowed = self._target(seen, seen.steps[0]), pick_targets(seen)
            if place in allowed:
                return Pick(seat, place)
            return Pick(seat, self.rng.choice(allowed)) if seen.steps[1:] else Discard(seat)
        if seen.phase is Phase.HOLD:
            return self._place_card(seen, worst, own[worst])
        if self.calls(seen):
            return Call(seat)
        may_take = seen.rules.may_take_discard and not seen.slapped
        points = seen.rules.points(seen.top)
        return Take(seat) if may_take and points <= 4 and points < own[worst] else Draw(seat)

    def slap(self, seen: View) -> Slap | None:
        place = self._match(seen, seen.top) if seen.may_slap else None
        return place and Slap(seen.seat, place)

    def calls(self, seen: View) -> bool:
        return seen.may_call and (sum(self._own(seen).values()) <= self.calls_at or seen.lap > LAST_LAP)

    def _place_card(self, seen: View, worst: Place, worst_points: float) -> Move:
        seat, points, power = seen.seat, seen.rules.points(seen.drawn), seen.rules.power(seen.drawn)
        unknown = self._unknown(self._own(seen)) if seen.caller is None else []
        useful = any(self._target(seen, step) for step in power)
        if not seen.must_swap:
            if unknown and Step.LOOK_OWN in power:
                return Use(seat)
            if self._match(seen, seen.drawn) and points > worst_points - points:
                return Use(seat) if useful else Discard(seat)
        if unknown and (seen.must_swap or not useful):
            return Swap(seat, unknown[0].slot)
        if seen.must_swap or (points < worst_points and not useful):
            return Swap(seat, worst.slot)
        return Use(seat) if useful else Discard(seat)

    def _target(self, seen: View, step: Step) -> Place | None:
        own, others = self._own(seen), self._others(seen)
        if not step.swaps:
            places = {Step.LOOK_OWN: own, Step.LOOK_OTHER: others}.get(step, own | others)
            return next(iter(self._unknown(places)), None)
        worst, best = max(own, key=own.get), min(others, key=others.get, default=None)
        if best is None or others[best] >= own[worst]:
            return None
        return best if seen.picked == worst else worst

    def _match(self, seen: View, top: Card) -> Place | None:
        """A rival's card comes first, as the gift then rids the hand of its worst card."""
        own = self._own(seen)
        shed = [place for place in own if own[place] >= 0 or len(own) == 1]
        targets = {Slaps.ANY: [*self._others(seen), *shed], Slaps.OWN: shed, Slaps.NONE: []}[seen.rules.slaps]
        places = (place for place in targets if self.known.get(place))
        return next((place for place in places if seen.rules.match(self.known[place], top)), None)

    def _own(self, seen: View) -> dict[Place, float]:
        return self._points(seen, [seen.seat])

    def _others(self, seen: View) -> dict[Place, float]:
        safe = seen.caller if seen.rules.caller_is_safe else None
        return self._points(seen, [seat for seat in range(len(seen.rows)) if seat not in (seen.seat, safe)])

    def _points(self, seen: View, seats: list[int]) -> dict[Place, float]:
        places = (Place(seat, slot) for seat in seats for slot, there in enumerate(seen.rows[seat]) if there)
        return {
            place: seen.rules.points(card) if (card := self.known.get(place)) else UNKNOWN_POINTS
            for place in places
        }

    def _unknown(self, places: dict[Place, float]) -> list[Place]:
        return [place for place in places if not self.known.get(place)]
