"""The chaos run: scripted players at many tables, while workers, Redis and Telegram all fail.

    python -m benchmarks.chaos                # 3,000 deals
    python -m benchmarks.chaos --sentinel 2   # a failover to replicas that are 2 s behind, and no other fault
    python -m benchmarks.chaos --embedded     # one worker with no Redis, killed again and again
    python -m benchmarks.chaos --broken       # with a broken commit, which the run must catch

It exits with 1 if a promise was broken. The seed sets the players' choices and the faults' timing, but
neither the decks nor the way in which real processes interleave.
"""

import gc
import sys
from argparse import ArgumentParser
from functools import partial

import uvloop

from tests.harness import virtual_time

from .report import report
from .run import Plan, run
from .virtual import UNCHECKED, run_virtual


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__.partition("\n")[0])
    parser.add_argument("--deals", type=int, default=Plan.deals, help="stop after so many (%(default)s)")
    parser.add_argument("--tables", type=int, default=Plan.tables, help="that play at once (%(default)s)")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--sentinel",
        type=int,
        choices=range(6),
        metavar="LAG",
        help="a failover instead, to replicas 0 to 5 s behind",
    )
    kind.add_argument("--embedded", action="store_true", help="only kills, of one worker with no Redis")
    kind.add_argument(
        "--broken", action="store_true", help="break the commit's revision check, in virtual time"
    )
    options = vars(parser.parse_args())
    broken, plan = options.pop("broken"), Plan(**options)
    if min(plan.deals, plan.tables) < 1:
        parser.error("--deals and --tables must be at least 1")
    # The history only grows, and a full collection of it would stall every table.
    gc.set_threshold(50_000, 20, 1_000)
    progress = partial(print, file=sys.stderr)
    if broken:
        result = virtual_time.run(run_virtual(plan, progress, unchecked=UNCHECKED))
    else:
        result = uvloop.run(run(plan, progress))
    print(report(result))
    if plan.sentinel is None and result.audit.seen["deals"] < plan.deals:
        sys.exit(f"Play stalled before {plan.deals:,} deals were counted.")
    sys.exit(1 if result.audit.findings else 0)


if __name__ == "__main__":
    main()
