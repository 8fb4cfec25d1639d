"""The computers in their seats, the yardstick that they must beat, and the timing of their decisions."""

from array import array
from random import Random
from statistics import fmean
from time import thread_time

from cambio_tg import computer
from cambio_tg.computer import Level, Memory
from cambio_tg.game import (
    DECK,
    Call,
    Card,
    Discard,
    Draw,
    Move,
    Outcome,
    Phase,
    Pick,
    Place,
    Rules,
    Slap,
    Step,
    Swap,
    Take,
    Use,
    View,
    view,
)

TIME_AGAIN_MS = 1


class Stopwatch:
    """Processor milliseconds of each decision. A stall of the machine is billed to whatever is running,
    so a slow decision is timed once more, and its first time is kept in `repeated`.
    """

    def __init__(self) -> None:
        self.times, self.repeated = array("d"), []

    def run(self, decide, memory: Memory, level: Level, seen: View, rng: Random):
        start = thread_time()
        decision = decide(memory, level, seen, rng)
        took = (thread_time() - start) * 1000
        if took >= TIME_AGAIN_MS:
            self.repeated.append(took)
            start = thread_time()
            decide(memory, level, seen, Random(0))
            took = (thread_time() - start) * 1000
        self.times.append(took)
        return decision


class Computer:
    """A computer in its seat for one deal."""

    def __init__(self, level: Level, rng: Random, clock: Stopwatch | None = None) -> None:
        self.level, self.rng, self.memory, self.clock = level, rng, Memory(), clock or Stopwatch()

    def watch(self, outcome: Outcome, seat: int) -> None:
        looks = [look for look in outcome.looks if look.seat == seat]
        seen = view(outcome.deal, seat)
        self.memory = computer.remember(self.memory, self.level, seen, outcome.events, looks, self.rng)

    def move(self, seen: View) -> Move:
        return self._timed(computer.choose_move, seen)

    def slap(self, seen: View) -> Slap | None:
        return self._timed(computer.choose_slap, seen)

    def calls(self, seen: View) -> bool:
        return self._timed(computer.wants_call, seen)

    def _timed(self, decide, seen: View):
        return self.clock.run(decide, self.memory, self.level, seen, self.rng)


class Plain(Computer):
    """The yardstick: it swaps for lower cards, slaps its own known cards and calls at 5 or less.

    It has the hard level's memory and reflexes. It first gets to know its hand, by a power's look or by
    replacing an unknown card with whatever it draws, which wins more often than waiting for a low card.
    """

    def __init__(self, rng: Random) -> None:
        super().__init__(Level.HARD, rng)

    def move(self, seen: View) -> Move:
        seat, rules, points = seen.seat, seen.rules, self._points(seen)
        unknown = [place for place, card in self._hand(seen).items() if card is None]
        worst = max(points, key=points.get)
        if seen.phase is Phase.DRAW:
            if not rules.call_at_any_moment and seen.caller is None and self.calls(seen):
                return Call(seat)
            may_take = rules.may_take_discard and not seen.slapped
            low = rules.points(seen.top) < min(points[worst], self._mean(rules))
            return Take(seat) if may_take and low else Draw(seat)
        if seen.phase is Phase.POWER:
            return Pick(seat, unknown[0]) if seen.steps[0] is Step.LOOK_OWN else Discard(seat)
        if unknown and Step.LOOK_OWN in rules.power(seen.drawn):
            return Use(seat)
        # In the last lap there is no time left to profit from knowing a card.
        if unknown and seen.caller is None:
            return Swap(seat, unknown[0].slot)
        return Swap(seat, worst.slot) if rules.points(seen.drawn) < points[worst] else Discard(seat)

    def slap(self, seen: View) -> Slap | None:
        hand = self._hand(seen)
        for place, card in hand.items():
            matches = seen.may_slap and card and seen.rules.match(card, seen.top)
            if matches and (seen.rules.points(card) >= 0 or len(hand) == 1):
                return Slap(seen.seat, place)
        return None

    def calls(self, seen: View) -> bool:
        return sum(self._points(seen).values()) <= 5

    def _hand(self, seen: View) -> dict[Place, Card | None]:
        places = [Place(seen.seat, slot) for slot, there in enumerate(seen.rows[seen.seat]) if there]
        return {place: card if isinstance(card := self.memory.at(place), str) else None for place in places}

    def _points(self, seen: View) -> dict[Place, float]:
        mean = self._mean(seen.rules)
        return {place: seen.rules.points(card) if card else mean for place, card in self._hand(seen).items()}

    @staticmethod
    def _mean(rules: Rules) -> float:
        return fmean(map(rules.points, DECK))
