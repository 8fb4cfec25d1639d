"""How strong and how quick the computer players are: `python -m benchmarks.strength`.

The exit status is 1 if a target is missed. docs/computers.md explains the method.
"""

import argparse
import platform
import sys
from statistics import fmean, quantiles

from cambio_tg.computer import Level
from cambio_tg.game import (
    INTERNATIONAL,
    ITALIAN,
)

from .matches import PAIRINGS, deal_lengths, wilson, wins
from .players import Stopwatch

DECISION_LIMIT_MS = 5


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.strength", description="Measure the computer players."
    )
    parser.add_argument("--matches", type=int, default=2000, help="matches a pairing (default: 2000)")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed (default: 1000000)")
    args = parser.parse_args()
    if args.matches < 1:
        parser.error("--matches must be at least 1")
    seeds, clock, met = range(args.seed, args.seed + args.matches), Stopwatch(), True
    print(f"Python {platform.python_version()} on {platform.machine()}, seeds {seeds[0]} to {seeds[-1]}")
    for preset, rules in (("italian", ITALIAN), ("international", INTERNATIONAL)):
        for first, second, target in PAIRINGS:
            won = wins(first, second, rules, seeds, clock)
            low, high = wilson(won, len(seeds))
            reached = won / len(seeds) >= target
            met &= reached
            print(
                f"{preset}: {first} beats {second} in {won / len(seeds):.1%} ({low:.1%} to {high:.1%}),"
                f" target {target:.0%} {'met' if reached else 'MISSED'}",
                flush=True,
            )
        for seats in (2, 4, 10):
            turns = deal_lengths(Level.MEDIUM, rules, seats, seeds[:100], clock)
            print(
                f"{preset}: {seats} medium players take {fmean(turns):.0f} turns a deal, at most {max(turns)}"
            )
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
