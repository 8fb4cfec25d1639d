"""How strong and how quick the computer players are: `python -m benchmarks.strength`.

The exit status is 1 if a target is missed. docs/computers.md explains the method.
"""

import argparse
import platform
import sys
from statistics import fmean, quantiles

from cambio_tg.computer import Level
from cambio_tg.game import CABO, DUTCH, INTERNATIONAL, ITALIAN

from .matches import deal_lengths, wilson, wins
from .players import Stopwatch

PRESETS = {"italian": ITALIAN, "international": INTERNATIONAL, "cabo": CABO, "dutch": DUTCH}
DECISION_LIMIT_MS = 5
LEVEL_WINS_AT_LEAST = 0.65
SIMPLE_WINS_AT_MOST = 0.42


def measure(preset: str, seeds: range, clock: Stopwatch) -> bool:
    """Print the figures of one preset, and return whether all of its targets are met."""
    rules, verdicts = PRESETS[preset], []

    def report(what: str, count: int, played: int, least: float = 0, most: float = 1) -> None:
        low, high = wilson(count, played)
        verdicts.append(least <= count / played <= most)
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}"
        print(
            f"{preset}: {what} in {count / played:.1%} ({low:.1%} to {high:.1%}) of {played:,} matches,"
            f" target {target} {'met' if verdicts[-1] else 'MISSED'}",
            flush=True,
        )

    for first, second in ("medium", "easy"), ("hard", "medium"):
        won = wins(first, second, rules, seeds, clock).won
        report(f"{first} beats {second}", won, len(seeds), least=LEVEL_WINS_AT_LEAST)
    lost = wins("hard", "simple", rules, seeds, clock).lost
    report("the simple player beats hard", lost, len(seeds), most=SIMPLE_WINS_AT_MOST)
    half = seeds[: (len(seeds) + 1) // 2]
    won = wins("hard", "simple", rules, half, clock, seats=4).won
    report("hard beats three simple players", won, len(half), least=1 / 4)
    for seats in (2, 4, 10):
        turns = deal_lengths(Level.MEDIUM, rules, seats, seeds[:50], clock)
        print(f"{preset}: {seats} medium players take {fmean(turns):.0f} turns a deal, at most {max(turns)}")
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.strength", description="Measure the computer players."
    )
    parser.add_argument("--matches", type=int, default=1000, help="matches a pairing (default: 1000)")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed (default: 1000000)")
    parser.add_argument("--preset", action="append", choices=PRESETS, help="only this one (default: all)")
    args = parser.parse_args()
    if args.matches < 1:
        parser.error("--matches must be at least 1")
    seeds, clock, met = range(args.seed, args.seed + args.matches), Stopwatch(), True
    print(f"Python {platform.python_version()} on {platform.machine()}, seeds {seeds[0]} to {seeds[-1]}")
    for preset in args.preset or PRESETS:
        met &= measure(preset, seeds, clock)
    percentiles, slowest = quantiles(clock.times, n=100), max(clock.times)
    met &= slowest < DECISION_LIMIT_MS
    print(
        f"{len(clock.times):,} decisions: median {percentiles[49]:.3f} ms, 99th percentile"
        f" {percentiles[98]:.3f} ms, slowest {slowest:.2f} ms, limit {DECISION_LIMIT_MS} ms"
    )
    print(
        f"{len(clock.repeated)} were timed again, after taking up to {max(clock.repeated, default=0):.1f} ms"
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
