"""The levels share one strategy. They differ in memory, in nerve and in how soon they slap."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@dataclass(frozen=True, slots=True)
class Traits:
    """`forgets_*` is the chance of losing one card's memory in a lap of the table.

    `misremembers` is the share of those lapses that leave a wrong card in the memory, instead of none.
    A level that `keeps_count` remembers the pile, and which cards a player has failed to slap.
    `caution` is how much better than playing on a call must look, in the values of `Kinds`.
    """

    forgets_own: float
    forgets_others: float
    misremembers: float
    keeps_count: bool
    caution: float
    chat_reflex_ms: range
    live_reflex_ms: range


TRAITS = {
    Level.EASY: Traits(0.3, 0.8, 0.25, False, 1.6, range(3200, 4700), range(1800, 2800)),
    Level.MEDIUM: Traits(0.1, 0.35, 0.25, False, 0.7, range(2200, 3600), range(1200, 2000)),
    Level.HARD: Traits(0.0, 0.0, 0.0, True, 0.0, range(1500, 2500), range(750, 1300)),
}


def reflex(level: Level, rng: Random, *, live: bool = False) -> int:
    """Milliseconds from a discard being shown to the slap. `live` means that nobody waits for the chat."""
    traits = TRAITS[level]
    return rng.choice(traits.live_reflex_ms if live else traits.chat_reflex_ms)
