"""The targets for tables that play in the chat."""

from collections.abc import Iterator

from .figures import Beside, Carried, Embedded, Load, Results, Reviews, Surge, Trial, percentile
from .verdicts import KB, MB, Row, Verdict, judge, ms, reported, sound, worker_memory

CPU_SHARE = 0.4
EMBEDDED_GROWTH = 1.5
REVIEWS_COST, DEAL_BYTES = 1.05, 2 * KB
VERDICT_WITHIN, ROUND_TRIPS, TABLE_BYTES = 0.05, 3, 8 * KB
WORKER_BYTES, MEMORY_MINUTES = 100 * MB, 30
QUEUE_GROWTH, RECOVERY_WITHIN = 1.5, 20
CARRIED_SHARE = 0.98
CROWD, CROWD_WITHIN = 2_000, 3


def chat_rows(results: Results) -> Iterator[Row]:
    small, large = results.small, results.large
    if small and results.baseline:
        yield from _against_baseline(small, results.baseline)
    if small and large:
        yield Row(
            f"CPU per tap, {large.tables:,} tables",
            f"{ms(large.cpu_per_tap, 2)}, pace {large.pace:g} s",
            f"≤ {ms(small.cpu_per_tap, 2)}, as at {small.tables:,}",
            judge(large.cpu_per_tap <= small.cpu_per_tap, small, large),
        )
    yield from map(_beside, results.beside)
    if results.reviews:
        yield from _reviews(results.reviews)
    if results.embedded:
        yield from _embedded(*results.embedded)
    if small:
        yield from _of_play(small)
    if sized := [load for load in (small, large) if load and load.table_bytes]:
        yield _table_memory(sized)
    if large:
        yield worker_memory("tables", large, WORKER_BYTES, MEMORY_MINUTES)
    if idle := results.idle:
        in_five = idle.commands * 5 / idle.seconds
        figure = f"An idle worker, {idle.tables:,} paused tables"
        yield Row(figure, f"{in_five:.2f} commands in 5 s", "< 1", judge(in_five < 1))
    if results.by_workers:
        yield _workers(results.by_workers)
    if results.surge:
        yield from _surge(results.surge)
    if results.carried:
        yield from _carried(results.carried)
    if results.crowd:
        yield _crowd(results.crowd)


def _against_baseline(load: Load, baseline: Load) -> Iterator[Row]:
    share = load.cpu_per_tap / baseline.cpu_per_tap
    yield Row(
        f"CPU per tap, {load.tables:,} tables",
        f"{ms(load.cpu_per_tap, 2)}, {share:.2f} of the baseline",
        f"≤ {CPU_SHARE} of {ms(baseline.cpu_per_tap, 2)}",
        judge(share <= CPU_SHARE, load, baseline),
    )
    ours, theirs = percentile(load.answers, 99), percentile(baseline.answers, 99)
    figure, target = f"A tap's answer, {load.tables:,} tables, p99", f"≤ the baseline's {ms(theirs)}"
    yield Row(figure, f"{ms(ours)}, of {len(load.answers):,}", target, judge(ours <= theirs, load, baseline))


def _beside(beside: Beside) -> Row:
    here, there = beside.here.cpu_per_tap, beside.there.cpu_per_tap
    row = reported(
        f"CPU per tap, beside {beside.name}", f"{ms(here, 2)}, {here / there:.3f} of its {ms(there, 2)}"
    )
    return row if sound(beside.here, beside.there) else row._replace(verdict=Verdict.UNSOUND)


def _reviews(reviews: Reviews) -> Iterator[Row]:
    kept, unkept, deals, size = reviews
    share = kept.cpu_per_tap / unkept.cpu_per_tap
    measured = f"{ms(kept.cpu_per_tap, 2)}, {share:.3f} of that without"
    yield Row(
        "CPU per tap with reviews", measured, f"≤ {REVIEWS_COST}", judge(share <= REVIEWS_COST, kept, unkept)
    )
    measured = f"{size / deals / KB:.2f} KB, over {deals} deals"
    yield Row("A kept deal in Redis", measured, f"≤ {DEAL_BYTES // KB} KB", judge(size / deals <= DEAL_BYTES))


def _embedded(small: Embedded, large: Embedded) -> Iterator[Row]:
    """An answer's time includes the wait for the disk. The CPU time does not."""
    for what, at_small, at_large in (
        ("CPU per tap", small.load.cpu_per_tap, large.load.cpu_per_tap),
        ("A tap's median answer", percentile(small.load.answers, 50), percentile(large.load.answers, 50)),
    ):
        yield Row(
            f"{what}, {large.records:,} embedded records",
            f"{ms(at_large, 2)}, {at_large / at_small:.2f} of that at {small.records:,}",
            f"≤ {EMBEDDED_GROWTH} of {ms(at_small, 2)}",
            judge(at_large <= EMBEDDED_GROWTH * at_small, small.load, large.load),
        )
    for each in (small, large):
        memory = max(size for _, size in each.load.rss) / MB
        yield reported(
            f"Start and memory, {each.records:,} embedded records", f"{each.start:.1f} s, {memory:.0f} MB"
        )


def _of_play(load: Load) -> Iterator[Row]:
    delay, trips = percentile(load.verdicts, 99), load.per_tap(load.round_trips)
    yield Row(
        "A slap's verdict after its grace, p99",
        f"{ms(delay)}, of {len(load.verdicts):,}",
        f"< {ms(VERDICT_WITHIN, 0)}",
        judge(delay < VERDICT_WITHIN, load),
    )
    yield Row(
        "Redis round trips per tap", f"{trips:.2f}", f"≤ {ROUND_TRIPS}", judge(trips <= ROUND_TRIPS, load)
    )


def _table_memory(loads: list[Load]) -> Row:
    sizes = [size for load in loads for size in load.table_bytes]
    return Row(
        "Redis memory for a table, late in a deal",
        f"{max(sizes) / KB:.1f} KB at most, median {percentile(sizes, 50) / KB:.1f}, of {len(sizes)}",
        f"< {TABLE_BYTES // KB} KB",
        judge(max(sizes) < TABLE_BYTES, *loads),
    )


def _workers(loads: dict[int, Load]) -> Row:
    costs = " / ".join(f"{load.cpu_per_tap * 1_000:.2f}" for load in loads.values())
    return reported(f"CPU per tap, {' / '.join(map(str, loads))} workers", f"{costs} ms")


def _surge(surge: Surge) -> Iterator[Row]:
    measured = f"{surge.taken:,} taken, {surge.refused:,} got 503, {surge.failed:,} failed"
    sheds = surge.taken > 0 and surge.refused > 0 and not surge.failed
    yield Row("Beyond capacity: updates", measured, "503s, and no failure", judge(sheds))
    memory = f"{(surge.rss_after - surge.rss_before) / MB:+.1f} MB"
    yield Row(
        "Beyond capacity: the wait, median",
        f"{ms(surge.early, 0)} early, {ms(surge.late, 0)} late, {memory}",
        f"late ≤ {QUEUE_GROWTH} of early",
        judge(surge.late <= QUEUE_GROWTH * surge.early),
    )
    yield Row(
        "Beyond capacity: recovery",
        f"{surge.recovery:.1f} s, {surge.overdue} tables overdue",
        f"≤ {RECOVERY_WITHIN} s, none overdue",
        judge(surge.recovery <= RECOVERY_WITHIN and not surge.overdue),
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
            judge(trial.boards >= CARRIED_SHARE and (trial.dms >= CARRIED_SHARE or not every_dm)),
        )


def _crowd(trial: Trial) -> Row:
    return Row(
        f"The slowest discard at {trial.tables} tables, among {CROWD:,} newcomers",
        f"{trial.slowest:.1f} s, {trial.welcomed:,} welcomed",
        f"< {CROWD_WITHIN} s, and all welcomed",
        judge(trial.slowest < CROWD_WITHIN and trial.welcomed == CROWD),
    )
