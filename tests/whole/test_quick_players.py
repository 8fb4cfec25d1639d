"""Players who tap as fast as people can, in simulated time. `python -m benchmarks.pace` is the long run."""

from cambio_tg.chat.budget import Budget
from tests.harness.alone import waiting_share
from tests.harness.pace import FLAWLESS, first_minute, group_pace, share_within
from tests.harness.virtual_time import simulated

MINUTES = 8


@simulated
async def test_quick_players_get_five_turns_a_minute_and_a_prompt_board_without_a_429():
    pace = await group_pace(4, MINUTES)

    assert pace.turns_a_minute >= 5
    assert share_within(pace.discards + pace.won_slaps, 1.5) >= 0.98
    assert share_within(pace.misses + pace.gifts + pace.calls, 3) >= 0.98
    assert share_within(pace.commands, 10) == 1
    assert share_within(pace.draws, 12) >= 0.95
    assert pace.refusals == 0
    assert all((pace.won_slaps, pace.misses, pace.gifts, pace.calls, pace.commands, pace.draws))


@simulated
async def test_in_a_matchs_first_minute_slaps_and_gifts_are_prompt_and_every_command_is_answered():
    paces = [await first_minute(seed) for seed in range(1, 7)]

    for kind in ("won_slaps", "misses", "gifts"):
        assert max(delay for pace in paces for delay in getattr(pace, kind)) <= 3
    assert all(len(pace.commands) == 3 and max(pace.commands) < 60 for pace in paces)
    assert not any(pace.refusals for pace in paces)


@simulated
async def test_with_no_misses_gifts_or_commands_they_get_seven_turns_a_minute():
    pace = await group_pace(4, MINUTES, style=FLAWLESS, commands_a_minute=0)

    assert pace.turns_a_minute >= 7
    assert pace.won_slaps
    assert pace.misses == pace.gifts == []


@simulated
async def test_nothing_counts_as_shown_before_a_slow_telegram_could_show_it():
    pace = await group_pace(4, MINUTES, latency=2)

    for delays in (pace.discards, pace.won_slaps, pace.misses, pace.gifts, pace.calls, pace.commands):
        assert min(delays) > 1.99


@simulated
async def test_a_person_in_a_hurry_waits_little_in_a_match_against_two_computers():
    assert 0 <= await waiting_share(minutes=0) < 0.35


def test_after_a_burst_a_draw_waits_until_its_discard_slap_and_gift_will_find_room():
    now = 25_000
    budget = Budget(calls=[1_000 * second for second in range(1, 19)])

    opens = budget.draw_at(now, now)

    assert budget.room_at(2) == 0
    assert now + 12_000 < opens < budget.room_at(3) <= opens + 6_500
