"""The targets, and the table that sets the figures against them."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from .figures import Carried, Load, Results, Surge, Trial, growth, percentile

KB, MB = 1_000, 1_000_000
CPU_SHARE, WORKERS_SHARE = 0.4, 1.25
VERDICT_WITHIN, ROUND_TRIPS, TABLE_BYTES = 0.05, 3, 8 * KB
WORKER_BYTES, FLAT_WITHIN, MEMORY_MINUTES = 100 * MB, 2 * MB, 30
QUEUE_GROWTH, RECOVERY_WITHIN = 1.5, 20
CARRIED_SHARE = 0.98
CROWD, CROWD_WITHIN = 2_000, 3


class Verdict(StrEnum):
    MET = "met"
    MISSED = "NOT MET"
    TOO_SHORT = "too short to tell"
    UNSOUND = "unsound: see the warnings"


class Row(NamedTuple):
    figure: str
    measured: str
    target: str
    verdict: Verdict


def rows(results: Results) -> Iterator[Row]:
    """A row appears only if all that it compares was measured."""
    small, large = results.small, results.large
    if small and results.baseline:
        yield from _against_baseline(small, results.baseline)
    if small and large:
        yield Row(
            f"CPU per tap, {large.tables:,} tables",
            f"{ms(large.cpu_per_tap, 2)}, pace {large.pace:g} s",
            f"≤ {ms(small.cpu_per_tap, 2)}, as at {small.tables:,}",
            _judge(large.cpu_per_tap <= small.cpu_per_tap, small, large),
        )
    if small:
        yield from _of_play(small)
    if sized := [load for load in (small, large) if load and load.table_bytes]:
        yield _table_memory(sized)
    if large:
        yield _worker_memory(large)
    if idle := results.idle:
        in_five = idle.commands * 5 / idle.seconds
        figure = f"An idle worker, {idle.tables:,} paused tables"
        yield Row(figure, f"{in_five:.2f} commands in 5 s", "< 1", _judge(in_five < 1))
    if results.by_workers:
        yield _workers(results.by_workers)
    if results.surge:
        yield from _surge(results.surge)
    if results.carried:
        yield from _carried(results.carried)
    if results.crowd:
        yield _crowd(results.crowd)


def warnings(results: Results) -> Iterator[str]:
    for name, load in results.loads.items():
        if not load.kept_pace:
            yield f"{name}: the driver could not keep the pace. Use a quieter machine or a slower pace."
        if load.other_cpu > 0.25 * load.seconds:
            yield f"{name}: other programs used {load.other_cpu / load.seconds:.1f} cores meanwhile."
        yield from (f"{name}: {trouble}" for trouble in load.trouble)


def report(results: Results) -> str:
    heads = ["Load", "Seconds", "Taps/s", "Calls/tap", "Bot CPU/tap", "Redis CPU/tap", "Trips/tap"]
    heads += ["Answer p50", "Answer p99", "Driver busy", "Driver lag p99"]
    loads = [_details(name, load) for name, load in results.loads.items()]
    parts = [
        table([heads, *loads]) if loads else "",
        table([("Figure", "Measured", "Target", "Result"), *rows(results)]),
        "\n".join(f"Warning, {warning}" for warning in warnings(results)),
    ]
    return "\n\n".join(filter(None, parts))


def table(lines: Sequence[Sequence[str]]) -> str:
    """In Markdown, aligned so that it reads well in a terminal too."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def ms(seconds: float, digits: int = 1) -> str:
    return f"{seconds * 1_000:.{digits}f} ms"


def _judge(met: bool, *loads: Load) -> Verdict:
    if any(load.trouble or not load.kept_pace for load in loads):
        return Verdict.UNSOUND
    return Verdict.MET if met else Verdict.MISSED


def _against_baseline(load: Load, baseline: Load) -> Iterator[Row]:
    share = load.cpu_per_tap / baseline.cpu_per_tap
    yield Row(
        f"CPU per tap, {load.tables:,} tables",
        f"{ms(load.cpu_per_tap, 2)}, {share:.2f} of the baseline",
        f"≤ {CPU_SHARE} of {ms(baseline.cpu_per_tap, 2)}",
        _judge(share <= CPU_SHARE, load, baseline),
    )
    ours, theirs = percentile(load.answers, 99), percentile(baseline.answers, 99)
    figure, target = f"A tap's answer, {load.tables:,} tables, p99", f"≤ the baseline's {ms(theirs)}"
    yield Row(figure, f"{ms(ours)}, of {len(load.answers):,}", target, _judge(ours <= theirs, load, baseline))


def _of_play(load: Load) -> Iterator[Row]:
    delay, trips = percentile(load.verdicts, 99), load.per_tap(load.round_trips)
    yield Row(
        "A slap's verdict after its grace, p99",
        f"{ms(delay)}, of {len(load.verdicts):,}",
        f"< {ms(VERDICT_WITHIN, 0)}",
        _judge(delay < VERDICT_WITHIN, load),
    )
    yield Row(
        "Redis round trips per tap", f"{trips:.2f}", f"≤ {ROUND_TRIPS}", _judge(trips <= ROUND_TRIPS, load)
    )


def _table_memory(loads: list[Load]) -> Row:
    sizes = [size for load in loads for size in load.table_bytes]
    return Row(
        "Redis memory for a table, late in a deal",
        f"{max(sizes) / KB:.1f} KB at most, median {percentile(sizes, 50) / KB:.1f}, of {len(sizes)}",
        f"< {TABLE_BYTES // KB} KB",
        _judge(max(sizes) < TABLE_BYTES, *loads),
    )


def _worker_memory(load: Load) -> Row:
    peak, grown = max(size for _, size in load.rss), growth(load.rss)
    too_short = peak < WORKER_BYTES and load.seconds < MEMORY_MINUTES * 60
    return Row(
        f"A worker's memory, {load.tables:,} tables, {load.seconds / 60:.0f} min",
        f"{peak / MB:.1f} MB, {grown / MB:+.1f} MB in the second half",
        f"< {WORKER_BYTES // MB} MB, < +{FLAT_WITHIN // MB} MB",
        Verdict.TOO_SHORT if too_short else _judge(peak < WORKER_BYTES and grown < FLAT_WITHIN, load),
    )


def _workers(loads: dict[int, Load]) -> Row:
    shares = [load.cpu_per_tap / loads[1].cpu_per_tap for load in loads.values()]
    costs = " / ".join(f"{load.cpu_per_tap * 1_000:.2f}" for load in loads.values())
    return Row(
        f"CPU per tap, {' / '.join(map(str, loads))} workers",
        f"{costs} ms, up to {max(shares):.2f} of one",
        f"≤ {WORKERS_SHARE} of one worker's",
        _judge(all(share <= WORKERS_SHARE for share in shares), *loads.values()),
    )


def _surge(surge: Surge) -> Iterator[Row]:
    measured = f"{surge.taken:,} taken, {surge.refused:,} got 503, {surge.failed:,} failed"
    sheds = surge.taken > 0 and surge.refused > 0 and not surge.failed
    yield Row("Beyond capacity: updates", measured, "503s, and no failure", _judge(sheds))
    memory = f"{(surge.rss_after - surge.rss_before) / MB:+.1f} MB"
    yield Row(
        "Beyond capacity: the wait, median",
        f"{ms(surge.early, 0)} early, {ms(surge.late, 0)} late, {memory}",
        f"late ≤ {QUEUE_GROWTH} of early",
        _judge(surge.late <= QUEUE_GROWTH * surge.early),
    )
    yield Row(
        "Beyond capacity: recovery",
        f"{surge.recovery:.1f} s, {surge.overdue} tables overdue",
        f"≤ {RECOVERY_WITHIN} s, none overdue",
        _judge(surge.recovery <= RECOVERY_WITHIN and not surge.overdue),
    )


def _carried(carried: Carried) -> Iterator[Row]:
    for trial, limit, every_dm in (
        (carried.unlimited, "no overall limit on edits", True),
        (carried.with_dms, "30 calls a second in all", True),
        (carried.shed, "30 calls a second in all", False),
    ):
        yield Row(
            f"{trial.tables} tables, {limit}",
            f"{trial.boards:.1%} of discards, {trial.dms:.1%} of DMs, {trial.turns_a_minute:.1f} turns/min",
            f"{CARRIED_SHARE:.0%} of {'both' if every_dm else 'discards'} in time",
            _judge(trial.boards >= CARRIED_SHARE and (trial.dms >= CARRIED_SHARE or not every_dm)),
        )


def _crowd(trial: Trial) -> Row:
    return Row(
        f"The slowest discard at {trial.tables} tables, among {CROWD:,} newcomers",
        f"{trial.slowest:.1f} s, {trial.welcomed:,} welcomed",
        f"< {CROWD_WITHIN} s, and all welcomed",
        _judge(trial.slowest < CROWD_WITHIN and trial.welcomed == CROWD),
    )


def _details(name: str, load: Load) -> tuple[str, ...]:
    return (
        name,
        f"{load.seconds:.0f}",
        f"{load.rate:.1f}",
        f"{load.per_tap(load.calls):.2f}",
        *(ms(load.per_tap(load.cpu.get(kind, 0)), 2) for kind in ("bot", "redis")),
        f"{load.per_tap(load.round_trips):.2f}",
        *(ms(percentile(load.answers, rank)) for rank in (50, 99)),
        f"{load.driver_cpu / load.seconds:.0%}",
        ms(percentile(load.lags, 99)),
    )
