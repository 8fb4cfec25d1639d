"""The computers in their seats, and the timing of their decisions."""

from array import array
from random import Random
from time import thread_time

from cambio_tg import computer
from cambio_tg.computer import Level, Memory
from cambio_tg.game import Move, Outcome, Slap, View, view

TIME_AGAIN_MS = 2.5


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
