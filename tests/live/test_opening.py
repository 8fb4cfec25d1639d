import pytest

from tests.harness.opening import measure_openings


@pytest.mark.slow
async def test_the_table_opens_in_few_round_trips_and_a_second_time_from_what_is_kept(browser):
    for _ in range(3):  # a busy machine can add a round trip, and can never save one
        first, second = await measure_openings(browser)
        if first.round_trips < 9 and second.round_trips < 5:
            break
    print(first, second)
    assert first.round_trips < 9 and first.bytes < 90_000
    assert second.round_trips < 5 and second.bytes < first.bytes / 3


@pytest.mark.slow
async def test_a_page_that_meets_another_release_loads_again_and_is_still_the_same_person(table):
    await table.page.evaluate("window.isTheOldPage = true; performance.now = () => 60_000")
    await table._socket.send_json({"type": "refused", "text": "Updated", "reload": True})
    assert (await table.sent("hello"))["launch"] == table.hello["launch"]
    assert await table.page.evaluate("window.isTheOldPage") is None
