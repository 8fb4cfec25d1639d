"""What the benchmark measures, and the arithmetic on it. Times are in seconds, and sizes in bytes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

# If the driver is busier or later than this, its own delays distort the figures.
DRIVER_MOST_BUSY, DRIVER_MOST_LAG = 0.85, 0.05


class Held(NamedTuple):
    """A slap that waited for its verdict: when its delivery began and ended, and when it was answered."""

    chat: int
    began: float
    ended: float
    answered: float


@dataclass
class Load:
    """One measured stretch of play. `cpu` is by kind of process, and `rss` is the largest worker's.

    At live tables a tap is a move, and its answer is the frames that show it to the other seats.
    """

    tables: int
    pace: float
    seconds: float = 0
    taps: int = 0
    calls: int = 0
    round_trips: int = 0
    cpu: dict[str, float] = field(default_factory=dict)
    answers: list[float] = field(default_factory=list)
    verdicts: list[float] = field(default_factory=list)
    rss: list[tuple[float, int]] = field(default_factory=list)
    table_bytes: list[int] = field(default_factory=list)
    driver_cpu: float = 0
    other_cpu: float = 0
    lags: list[float] = field(default_factory=list)
    trouble: list[str] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return self.taps / self.seconds

    @property
    def cpu_per_tap(self) -> float:
        return self.per_tap(sum(self.cpu.values()))

    @property
    def kept_pace(self) -> bool:
        busy = self.driver_cpu / self.seconds
        return busy <= DRIVER_MOST_BUSY and percentile(self.lags, 99) <= DRIVER_MOST_LAG

    def per_tap(self, amount: float) -> float:
        return amount / self.taps if self.taps else math.nan


class Idle(NamedTuple):
    tables: int
    seconds: float
    commands: int


class Surge(NamedTuple):
    """`early` and `late` are the median times of accepted updates in the surge's first and last third."""

    taken: int
    refused: int
    failed: int
    early: float
    late: float
    recovery: float
    overdue: int
    rss_before: int
    rss_after: int


class Trial(NamedTuple):
    """So many tables under Telegram's limits. `boards` and `dms` are the shares that came in time."""

    tables: int
    boards: float
    dms: float
    turns_a_minute: float
    sends_a_second: float
    slowest: float
    welcomed: int = 0


class Carried(NamedTuple):
    """Two trials at 30 calls a second in all, and one with no overall limit on edits."""

    with_dms: Trial
    shed: Trial
    unlimited: Trial


class Duels(NamedTuple):
    """The shares of races that the slower hand won, and that the first of the two racers won."""

    wrong: float
    first_wins: float


class Races(NamedTuple):
    """By who races. `mixed` is a page against the chat, and the last two a cheating page against another."""

    live: Duels
    chat: Duels
    mixed: Duels
    lying: Duels
    stalling: Duels


class LivePace(NamedTuple):
    turns_a_minute: float
    calls_a_minute: float


class PageSize(NamedTuple):
    files: int
    texts: int


class Beside(NamedTuple):
    """The load of another checkout, and that of this one at the same time."""

    name: str
    there: Load
    here: Load


class Reviews(NamedTuple):
    """The same play with reviews kept and without, and what the kept deals take in Redis."""

    kept: Load
    unkept: Load
    deals: int
    size: int


class Embedded(NamedTuple):
    """Play on an embedded store of so many records, and how long the bot took to start on it."""

    records: int
    start: float
    load: Load


@dataclass
class Results:
    """A part that did not run leaves its figures empty."""

    small: Load | None = None
    baseline: Load | None = None
    large: Load | None = None
    by_workers: dict[int, Load] = field(default_factory=dict)
    beside: list[Beside] = field(default_factory=list)
    reviews: Reviews | None = None
    embedded: list[Embedded] = field(default_factory=list)  # the small store, and then the large one
    live: dict[int, Load] = field(default_factory=dict)  # by the number of workers
    live_pace: LivePace | None = None
    page: PageSize | None = None
    races: dict[str, Races] = field(default_factory=dict)  # by the kind of link
    idle: Idle | None = None
    surge: Surge | None = None
    carried: Carried | None = None
    crowd: Trial | None = None

    @property
    def loads(self) -> dict[str, Load]:
        named = {f"{load.tables:,} tables": load for load in (self.small, self.large) if load}
        named |= {f"{count} workers": load for count, load in self.by_workers.items() if count > 1}
        for count, load in self.live.items():
            named[f"{load.tables:,} live tables" + f", {count} workers" * (count > 1)] = load
        return ({"baseline": self.baseline} if self.baseline else {}) | named

    @property
    def all_loads(self) -> dict[str, Load]:
        """With those that ran side by side, which compare only with each other."""
        named = self.loads
        for name, there, here in self.beside:
            named |= {f"{here.tables} tables, here": here, f"{there.tables} tables, {name}": there}
        if self.reviews:
            named |= {"with reviews": self.reviews.kept, "without reviews": self.reviews.unkept}
        return named | {f"embedded, {each.records:,} records": each.load for each in self.embedded}


def percentile(values: Iterable[float], rank: float) -> float:
    """By nearest rank. Of no values it is NaN, which meets no target."""
    ordered = sorted(values)
    return ordered[max(0, math.ceil(len(ordered) * rank / 100) - 1)] if ordered else math.nan


def verdict_delays(slaps: Iterable[Held], grace: float) -> list[float]:
    """How long after its race's grace each slap was answered.

    The grace starts while the race's first slap is being delivered. Counting from the start of that
    delivery can only overstate the delay.
    """
    delays, first = [], None
    for slap in sorted(slaps):
        if first is None or slap.chat != first.chat or slap.began > first.ended + grace:
            first = slap
        delays.append(slap.answered - first.began - grace)
    return delays


def growth(samples: Sequence[tuple[float, int]]) -> float:
    """Over the second half: the mean of the last tenth of the samples, less that of the middle tenth."""
    sizes, tenth = [size for _, size in samples], max(1, len(samples) // 10)
    middle = (len(sizes) - tenth) // 2
    return fmean(sizes[-tenth:]) - fmean(sizes[middle : middle + tenth])


def recovery(taps: Sequence[tuple[float, float]], since: float, prompt: float) -> float:
    """From `since` to the last slow one of the (time, wait) taps. Infinite unless a prompt one follows."""
    last_slow = max([since, *(at for at, wait in taps if wait > prompt)])
    return last_slow - since if any(at > last_slow for at, _ in taps) else math.inf
