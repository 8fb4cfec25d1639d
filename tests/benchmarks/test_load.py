"""The arithmetic behind the benchmark's figures."""

import math

import pytest

from benchmarks.load.figures import Held, growth, percentile, recovery, verdict_delays


def test_a_percentile_is_the_value_of_the_nearest_rank():
    assert percentile(range(200, 0, -1), 99) == 198
    assert percentile([3, 1, 2], 50) == 2
    assert percentile([1, math.inf], 99) == math.inf
    assert math.isnan(percentile([], 99))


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
