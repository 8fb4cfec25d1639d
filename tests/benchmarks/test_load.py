"""The benchmark's arithmetic and its verdicts, on made-up figures."""

import math
from dataclasses import replace

import pytest

from benchmarks.load.figures import (
    Beside,
    Carried,
    Duels,
    Held,
    Idle,
    LivePace,
    Load,
    PageSize,
    Races,
    Results,
    Surge,
    Trial,
    growth,
    percentile,
    recovery,
    verdict_delays,
)
from benchmarks.load.plot import plot
from benchmarks.load.report import report, rows
from benchmarks.load.verdicts import KB, MB, Verdict

SMALL = Load(
    tables=200,
    pace=2,
    seconds=50,
    taps=4_000,
    round_trips=12_000,
    cpu={"bot": 7, "redis": 1},
    answers=[0.004] * 100,
    verdicts=[0.01] * 100,
    table_bytes=[5_000, 7_999],
    driver_cpu=10,
    lags=[0.001] * 100,
)
BASELINE = replace(SMALL, taps=2_000, cpu={"bot": 11}, answers=[0.02] * 100, verdicts=[], table_bytes=[])
LARGE = replace(SMALL, tables=2_000, seconds=1_800, rss=[(at, 70 * MB) for at in range(100)])
SURGE = Surge(900, 100, failed=0, early=0.2, late=0.25, recovery=3, overdue=0, rss_before=MB, rss_after=MB)
TRIAL = Trial(40, boards=0.98, dms=0.98, turns_a_minute=6, sends_a_second=20, slowest=2.9, welcomed=2_000)
CARRIED = Carried(TRIAL, TRIAL._replace(tables=150, dms=0), TRIAL._replace(tables=300))
LIVE = replace(SMALL, seconds=300, answers=[0.049] * 100, rss=[(at, 199 * MB) for at in range(100)])
RACES = Races(Duels(0.06, 0.5), *[Duels(0.2, 0.5)] * 4)
GOOD = Results(
    SMALL,
    BASELINE,
    LARGE,
    {1: SMALL, 2: SMALL, 4: replace(SMALL, cpu={"bot": 18, "redis": 1})},
    idle=Idle(10_000, 60, 11),
    surge=SURGE,
    carried=CARRIED,
    crowd=TRIAL,
    earlier=[Beside("then", 1.1, replace(SMALL, cpu={"bot": 7.3}), SMALL)],
    live={1: LIVE, 2: replace(LIVE, tables=100)},
    live_pace=LivePace(turns_a_minute=12, calls_a_minute=3),
    page=PageSize(70 * KB, 9 * KB),
    races={"mostly good links": RACES, "any links": RACES._replace(live=Duels(0.09, 0.5))},
)


def figures(results, verdict):
    return [row.figure for row in rows(results) if row.verdict is verdict]


def test_a_percentile_is_the_value_of_the_nearest_rank():
    assert percentile(range(200, 0, -1), 99) == 198
    assert percentile([3, 1, 2], 50) == 2
    assert percentile([1, math.inf], 99) == math.inf
    assert math.isnan(percentile([], 99))


def test_cpu_per_tap_adds_redis_to_the_bot():
    assert SMALL.cpu_per_tap == 0.002
    assert SMALL.rate == 80


def test_every_slap_of_a_race_is_timed_from_the_end_of_the_first_ones_grace():
    first, rival = Held(1, 10.0, 10.01, 10.32), Held(1, 10.2, 10.21, 10.33)
    next_race, elsewhere = Held(1, 12.0, 12.01, 12.34), Held(2, 10.1, 10.11, 10.45)
    delays = verdict_delays([elsewhere, rival, next_race, first], grace=0.3)
    assert delays == pytest.approx([0.02, 0.03, 0.04, 0.05])


def test_memory_that_settles_in_the_first_half_is_flat_and_a_leak_is_not():
    assert growth([(at, min(at, 40)) for at in range(100)]) == 0
    assert growth([(at, at) for at in range(100)]) == 45


def test_recovery_ends_with_the_last_slow_tap_and_needs_a_prompt_one_after_it():
    assert recovery([(9, 5), (12, 2), (13, 0.1)], since=10, prompt=1) == 2
    assert recovery([(9, 5), (11, 0.1)], since=10, prompt=1) == 0
    assert recovery([(11, 0.1), (12, math.inf)], since=10, prompt=1) == math.inf
    assert recovery([], since=10, prompt=1) == math.inf


def test_figures_within_their_targets_are_all_met():
    assert len(figures(GOOD, Verdict.MET)) == 23
    assert "Warning" not in report(GOOD)


@pytest.mark.parametrize(
    ("change", "missed"),
    [
        ({"baseline": replace(BASELINE, cpu={"bot": 9.9})}, "CPU per tap, 200 tables"),
        ({"large": replace(LARGE, cpu={"bot": 7, "redis": 1.1})}, "CPU per tap, 2,000 tables"),
        ({"small": replace(SMALL, answers=[0.004] * 98 + [0.021] * 2)}, "A tap's answer"),
        ({"small": replace(SMALL, verdicts=[0.05])}, "A slap's verdict"),
        ({"small": replace(SMALL, verdicts=[])}, "A slap's verdict"),
        ({"small": replace(SMALL, round_trips=12_001)}, "Redis round trips"),
        ({"large": replace(LARGE, table_bytes=[8_000])}, "Redis memory"),
        ({"large": replace(LARGE, rss=[(0, 100 * MB)], seconds=60)}, "A worker's memory"),
        ({"large": replace(LARGE, rss=[(at, at * MB // 10) for at in range(100)])}, "A worker's memory"),
        ({"idle": Idle(10_000, 60, 12)}, "An idle worker"),
        ({"earlier": [Beside("then", 1.1, replace(SMALL, cpu={"bot": 7.2}), SMALL)]}, "CPU per tap with"),
        ({"live": {2: replace(LIVE, answers=[0.001] * 98 + [0.05] * 2)}}, "A move's frames"),
        ({"live": {1: replace(LIVE, rss=[(0, 200 * MB)])}}, "A worker's memory, 200 live"),
        ({"live_pace": LivePace(11.9, 3)}, "Turns a minute"),
        ({"live_pace": LivePace(12, 3.1)}, "Bot API calls"),
        ({"page": PageSize(70 * KB, 10 * KB)}, "The page"),
        ({"races": {"mostly good links": RACES._replace(live=Duels(0.061, 0.5))}}, "Wrong winner, both live"),
        ({"surge": SURGE._replace(refused=0)}, "Beyond capacity: updates"),
        ({"surge": SURGE._replace(failed=1)}, "Beyond capacity: updates"),
        ({"surge": SURGE._replace(late=0.31)}, "Beyond capacity: the wait"),
        ({"surge": SURGE._replace(recovery=math.inf)}, "Beyond capacity: recovery"),
        ({"surge": SURGE._replace(overdue=1)}, "Beyond capacity: recovery"),
        ({"carried": CARRIED._replace(with_dms=TRIAL._replace(dms=0.979))}, "40 tables"),
        ({"carried": CARRIED._replace(shed=CARRIED.shed._replace(boards=0.979))}, "150 tables"),
        ({"carried": CARRIED._replace(unlimited=CARRIED.unlimited._replace(dms=0.979))}, "300 tables"),
        ({"crowd": TRIAL._replace(slowest=3)}, "The slowest discard"),
        ({"crowd": TRIAL._replace(welcomed=1_999)}, "The slowest discard"),
    ],
)
def test_a_figure_just_past_its_target_fails_its_own_row_alone(change, missed):
    (figure,) = figures(replace(GOOD, **change), Verdict.MISSED)
    assert figure.startswith(missed)


def test_a_short_run_cannot_meet_the_memory_target():
    results = replace(GOOD, large=replace(LARGE, seconds=120))
    assert figures(results, Verdict.TOO_SHORT) == ["A worker's memory, 2,000 tables, 2 min"]


@pytest.mark.parametrize("change", [{"driver_cpu": 45}, {"lags": [0.06]}, {"trouble": ["3 taps were lost."]}])
def test_a_load_that_went_wrong_supports_no_verdict(change):
    results = Results(SMALL, replace(BASELINE, **change))
    assert figures(results, Verdict.UNSOUND) == ["CPU per tap, 200 tables", "A tap's answer, 200 tables, p99"]
    assert "Warning, baseline: " in report(results)


def test_a_part_that_did_not_run_has_no_row():
    assert [row.figure for row in rows(Results(idle=GOOD.idle))] == ["An idle worker, 10,000 paused tables"]


def test_the_plot_shows_the_figures(tmp_path):
    assert plot(GOOD, tmp_path / "images" / "bench.svg")
    assert ">5.50<" in (tmp_path / "images" / "bench.svg").read_text()
