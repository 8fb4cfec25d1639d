import pytest

from tests.harness.opening import measure_openings


@pytest.mark.slow
async def test_the_table_opens_in_few_round_trips_and_a_second_time_from_what_is_kept(browser, tmp_path):
    for _ in range(3):  # a busy machine can add a round trip, and can never save one
        first, second = await measure_openings(browser, tmp_path)
        if first.round_trips < 9 and second.round_trips < 5:
            break
    print(first, second)
    assert first.round_trips < 9 and first.bytes < 90_000
    assert second.round_trips < 5 and second.bytes < first.bytes / 3
