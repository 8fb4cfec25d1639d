"""What the bot costs to run: real workers and a real Redis, against the simulated Telegram over HTTP.

Tables have four players with DMs on. Each pauses for the pace, give or take 30%, before every tap.
From a pace of 4 s on, their turn clock is 10 minutes, so that slowness alone earns no reminders.
On real workers only each chat's limits stay, and not the bot's. A whole run takes about an hour.

parts:
  cpu      200 tables, then the baseline at the same tap rate (2 min)
  beside   100 tables here, and at the same time in each checkout that --beside names (2.5 min)
  reviews  100 tables here, and at the same time in a copy that keeps no reviews (3.5 min)
  embedded 10 tables on an embedded store of 200 records, and at the same time on one of 20,000 (2 min)
  workers  200 tables on 1, 2 and 4 workers, each tap to a random one (3 min after cpu)
  live     200 live tables on one worker, and 100 with seats on each of two (7.5 min)
  memory   2,000 tables at the slow pace, for CPU and for memory (33 min)
  idle     one worker and 10,000 paused tables (1.5 min)
  surge    more updates at once than a worker takes (1 min)
  carried  40 and 150 tables if Telegram takes 30 calls a second in all, and 300 if it limits only new
           messages. In virtual time, with SENDS_PER_SECOND unset (9 min)
  crowd    20 tables while 2,000 newcomers send /start in 30 s, in virtual time (1 min)
  page     the page's size, and the turns and calls of four quick live players, in virtual time (30 s)
  races    who wins a slap race, by the match's own rule over made-up networks (1.5 min)

how it measures:
  CPU          The system's account of the bot's processes and Redis, after a warm-up, over all taps.
  Answer       From the tap to its answer, in the simulated Telegram. A right slap waits for its
               grace by design, so it is timed as a verdict instead.
  Verdict      To the slap's answer, from one grace after Telegram began to deliver the race's first.
  Round trips  Redis's own count of its reads from clients. A pipeline counts once.
  A table      MEMORY USAGE of its keys and its players', with a share of all others, in a last lap.
  Recovery     From the surge's end to the last tap of a player that waits over 1 s for its answer.
  Carried      98% of discards are on the board within 1.5 s, when a call takes 50 ms. With every DM,
               98% of looks are in the player's DM within 1.5 s too.
  Frames       From when a phone sends a draw, swap, discard or gift, until the last of the other
               three has its event. Both trips over loopback are in it. Each turn also has a reaction.
  Flat         The mean of the last tenth of a run's samples, less that of the middle tenth.
  Races        Two of four seats slap, 0.6 to 1.5 s after they see the card. A phone's link takes 20
               to 400 ms each way: evenly for "any", and evenly on a log scale for "mostly good".
               Each packet varies by 20%, and one in 50 stalls for 100 to 600 ms.

Each part prints the pid of its workers, for `py-spy record --nonblocking --pid PID`.
"""

import argparse
import gc
import math
import os
import platform
import resource
import shutil
import traceback
from collections.abc import Callable
from pathlib import Path

import uvloop

from .beside import measure_beside
from .carried import measure_carried, measure_crowd
from .chat_targets import MEMORY_MINUTES
from .duels import measure_races
from .embedded import measure_embedded, one_group
from .extremes import measure_idle, measure_surge, paused_table
from .figures import Load, Results
from .gauges import tell
from .live import measure_live, measure_live_pace, page_size
from .live_targets import LIVE_MINUTES
from .play import measure_baseline, measure_bot
from .plot import plot
from .report import report
from .reviews import measure_reviews

SMALL, LARGE = 200, 2_000
# Three bots and their players must fit on two cores.
BESIDE = 100
_OPEN_FILES = 4_096
_WITHOUT_REDIS = {"embedded", "page", "races", "carried", "crowd"}


class Bench:
    """A method for each part. Each measurement has a loop, a Redis and workers of its own."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.results = Results()
        self._pace, self._slow_pace, self._minutes = options.pace, options.slow_pace, options.minutes
        self._memory_minutes, self._checkouts = options.memory_minutes, options.beside

    def cpu(self) -> None:
        self.results.small = self._small(workers=1)
        self.results.baseline = uvloop.run(measure_baseline(self.results.small, self._seconds(45) * 2 / 3))

    def memory(self) -> None:
        seconds = 60 * (self._memory_minutes or self._minutes or MEMORY_MINUTES)
        self.results.large = uvloop.run(measure_bot(LARGE, self._slow_pace, 150, seconds))

    def workers(self) -> None:
        one = self.results.small = self.results.small or self._small(workers=1)
        self.results.by_workers = {1: one} | {count: self._small(count) for count in (2, 4)}

    def beside(self) -> None:
        if self._checkouts:
            measuring = measure_beside(self._checkouts, BESIDE, self._pace, 30, self._seconds(100))
            self.results.beside = uvloop.run(measuring)

    def reviews(self) -> None:
        self.results.reviews = uvloop.run(measure_reviews(BESIDE, self._pace, 30, self._seconds(180)))

    def embedded(self) -> None:
        self.results.embedded = uvloop.run(measure_embedded(one_group(), self._pace, 20, self._seconds(90)))

    def live(self) -> None:
        for workers, usual in ((1, LIVE_MINUTES * 60), (2, 45)):
            measuring = measure_live(SMALL // workers, workers, self._pace, 45, self._seconds(usual))
            self.results.live[workers] = uvloop.run(measuring)

    def page(self) -> None:
        self.results.page = uvloop.run(page_size())
        self.results.live_pace = measure_live_pace(self._seconds(30 * 60) / 60)

    def races(self) -> None:
        self.results.races = measure_races()

    def idle(self) -> None:
        self.results.idle = uvloop.run(measure_idle(*paused_table(), self._seconds(60)))

    def surge(self) -> None:
        self.results.surge = uvloop.run(measure_surge(self._pace))

    def carried(self) -> None:
        self.results.carried = measure_carried(self._pace, self._seconds(90))

    def crowd(self) -> None:
        self.results.crowd = measure_crowd(self._pace, self._seconds(150))

    def _small(self, workers: int) -> Load:
        return uvloop.run(measure_bot(SMALL, self._pace, 45, self._seconds(45), workers))

    def _seconds(self, usual: float) -> float:
        return self._minutes * 60 if self._minutes else usual


# The parts that are compared with each other run close together, and the longest comes last.
PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (
        Bench.cpu,
        Bench.beside,
        Bench.reviews,
        Bench.embedded,
        Bench.workers,
        Bench.live,
        Bench.idle,
        Bench.surge,
        Bench.page,
        Bench.races,
        Bench.carried,
        Bench.crowd,
        Bench.memory,
    )
}


def _parts(text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in PARTS]:
        raise argparse.ArgumentTypeError(f"no part is called {unknown[0]!r}; choose from {', '.join(PARTS)}")
    return [name for name in PARTS if name in text.split(",")]


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def _checkout(text: str) -> Path:
    if not (Path(text) / "cambio_tg").is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a checkout: it has no folder cambio_tg")
    return Path(text).resolve()


def _picture(text: str) -> Path:
    if Path(text).suffix not in (".svg", ".png"):
        raise argparse.ArgumentTypeError(f"{text} ends in neither .svg nor .png")
    return Path(text)


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.load", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--only", type=_parts, default=list(PARTS), metavar="PARTS", help="such as cpu,workers")
    add("--beside", type=_checkout, nargs="+", metavar="FOLDER", help="checkouts to compare CPU per tap with")
    add("--minutes", type=positive, help="how long each part measures after its warm-up (not surge or races)")
    add("--memory-minutes", type=positive, help="the same for the part memory alone (30)")
    add("--pace", type=positive, default=2, help="seconds before each tap (2)")
    add("--slow-pace", type=positive, default=10, help="the same at 2,000 tables (10)")
    add(
        "--plot",
        type=_picture,
        nargs="?",
        default="build/bench.svg",
        const="docs/images/bench.svg",
        metavar="FILE",
        help="%(default)s without the flag, and %(const)s without a file",
    )
    options = parser.parse_args()
    if options.only == ["beside"] and not options.beside:
        parser.error("the part beside needs --beside FOLDER")
    if set(options.only) - _WITHOUT_REDIS and not shutil.which("redis-server"):
        parser.error("redis-server is not on PATH")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard), hard)
        )

    bench = Bench(options)
    unfinished = []
    for index, name in enumerate(options.only):
        tell(f"Part {index + 1} of {len(options.only)}: {name}")
        try:
            PARTS[name](bench)
        except Exception:
            # The other parts' figures are still worth having.
            traceback.print_exc()
            unfinished.append(name)
        except KeyboardInterrupt:
            unfinished += options.only[index:]
            break
        gc.collect()

    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"\n{machine}, Python {platform.python_version()}, a pace of {options.pace:g} s\n")
    print(report(bench.results))
    if plot(bench.results, options.plot):
        print(f"\nThe plot is in {options.plot}")
    if unfinished:
        print(f"\nThese parts did not finish: {', '.join(unfinished)}")
    return 1 if unfinished else 0
