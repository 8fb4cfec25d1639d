"""What the benchmark measures of the live table is what it says."""

import asyncio
from functools import partial

import pytest

from benchmarks.load.duels import NETWORKS, Attempt, Screen, Track, duels
from benchmarks.load.live import FrameWatch, LiveParty
from benchmarks.load.play import staggered
from tests.harness.live_club import live_club
from tests.harness.players import Style
from tests.harness.virtual_time import simulated

NEAR = Attempt(reaction=900, arrives=950, round_trip=40, claims=900)


@pytest.mark.parametrize(
    ("rival", "wins"),
    [
        (Attempt(800, arrives=1_200, round_trip=400, claims=800), True),
        (Attempt(800, arrives=1_200, round_trip=40, claims=800), False),
        (Attempt(910, arrives=930, round_trip=20, claims=910), False),
        (Attempt(800, arrives=1_200, reaches_telegram=1_140), True),
        (Attempt(800, arrives=1_300, reaches_telegram=1_240), False),
    ],
)
def test_a_duel_is_judged_by_reaction_within_each_ones_allowance(rival, wins):
    assert Track().winner([NEAR, NEAR, rival, rival]) == int(wins)


def test_pages_make_fewer_wrong_winners_than_the_chat_and_a_lie_pays():
    run = partial(duels, network=NETWORKS["mostly good links"], count=200)
    honest = run(Screen.PAGE, Screen.PAGE)
    assert honest.wrong < run(Screen.CHAT, Screen.CHAT).wrong / 2
    assert honest.first_wins < run(Screen.LYING_PAGE, Screen.PAGE).first_wins


@simulated
async def test_a_move_is_timed_until_the_slowest_other_phone_has_it():
    async with live_club() as here:
        watch = FrameWatch()
        party = LiveParty(here.tg, lambda seat: here.connect(seat, 0.2 if seat else 0), Style(), 1, watch)
        async with staggered([party.play], warm_up=20):
            watch.running, turns = True, party.turns
            await asyncio.sleep(40)
            turns = party.turns - turns
            await watch.stop()
    assert {round(wait, 2) for wait in watch.waits} == {0.2, 0.4}
    assert len(watch.waits) >= turns > 3
