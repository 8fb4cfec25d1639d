"""The race by reaction, and a table at which everyone is live."""

import pytest
from msgspec.structs import replace

from cambio_tg.game import ITALIAN, Phase, Place, cards, stacked_deal
from cambio_tg.match import inputs
from cambio_tg.match.answers import Code
from cambio_tg.match.apply import apply
from cambio_tg.match.race import allowance
from tests.match.kitchen_table import ANNA, BEN, CILI, KitchenTable

PLAYERS = ANNA, BEN, CILI
HANDS = [cards("5c Qs"), cards("5s 6d"), cards("5h 9d")]


def holding_a_five(live):
    """Everyone has a 5 in their first slot, and Anna has drawn another. `live` has each allowance."""
    table = KitchenTable(*PLAYERS)
    table.ask(ANNA, inputs.Ready)
    table.match.deal = replace(
        stacked_deal(ITALIAN, HANDS, "6s", cards("5d 2c 3c"), dealer=2), phase=Phase.DRAW
    )
    for person, each in live.items():
        table.give(inputs.Present(person.user, each))
    table.ask(ANNA, inputs.Draw)
    return table


def race(live, *slaps):
    """Each slap is (who, its arrival, its reaction if live). Returns the winner and the verdict's time."""
    table = holding_a_five(live)
    table.ask(ANNA, inputs.Discard)
    shown = table.now
    for sequence, (person, arrival, reaction) in enumerate(slaps):
        table.wait((shown + arrival - table.now) / 1_000)
        table.ask(person, inputs.Slap, Place(PLAYERS.index(person), 0), sequence, reaction)
    while table.match.verdict is None:
        table.wait(0.001)
    return PLAYERS[table.match.verdict.winner], table.match.moved_at - shown


ALL = {ANNA: 150, BEN: 500, CILI: 150}


@pytest.mark.parametrize(
    ("live", "slaps", "verdict"),
    [
        pytest.param(
            ALL, [(ANNA, 950, 900), (BEN, 1_200, 800)], (BEN, 1_200), id="the quicker hand, on a slow link"
        ),
        pytest.param(ALL, [(BEN, 1_200, 800)], (BEN, 1_200), id="at once, when nobody could beat it"),
        pytest.param(ALL, [(ANNA, 950, 900)], (ANNA, 1_400), id="a slow link is waited for"),
        pytest.param(
            ALL, [(BEN, 1_000, 700), (CILI, 1_000, 0)], (BEN, 1_000), id="a lie gains the allowance"
        ),
        pytest.param(
            ALL, [(ANNA, 900, 5_000), (BEN, 1_300, 950)], (ANNA, 1_300), id="no later than it arrived"
        ),
        pytest.param(
            {ANNA: 150}, [(ANNA, 900, 850), (BEN, 1_150, None)], (BEN, 1_450), id="the chat's credit"
        ),
        pytest.param({ANNA: 150}, [(ANNA, 900, 750), (BEN, 1_099, None)], (BEN, 1_399), id="just in time"),
        pytest.param({ANNA: 150}, [(ANNA, 900, 750), (BEN, 1_101, None)], (ANNA, 1_100), id="just too late"),
        pytest.param(
            ALL, [(ANNA, 900, 850), (BEN, 1_000, None)], (ANNA, 1_300), id="no credit after a live view"
        ),
        pytest.param({}, [(CILI, 900, None), (ANNA, 1_000, None)], (CILI, 1_200), id="nobody live"),
    ],
)
def test_the_slap_that_counts_as_earliest_wins_as_soon_as_nobody_could_beat_it(live, slaps, verdict):
    assert race(live, *slaps) == verdict


def test_an_allowance_is_the_round_trip_and_a_tenth_of_a_second_up_to_a_limit():
    assert [allowance(trip) for trip in (0, 80.4, 500, 9_000)] == [100, 180, 600, 600]


@pytest.mark.parametrize(("live", "top"), [(ALL, "5d"), ({ANNA: 150, BEN: 150}, None)])
def test_a_discard_is_covered_until_the_chat_has_it_too(live, top):
    table = holding_a_five(live)
    for given in inputs.Discard(ANNA, inputs.Seen(table.match.id, 1)), inputs.Tick():
        apply(table.match, given, table.now, table.rng)
    view = table.view(BEN)
    assert view.deal.top == top and bool(view.race) == bool(top) and ("5d" in repr(view)) == bool(top)


def test_the_time_for_slaps_ends_once_every_live_person_has_passed_or_missed():
    table = holding_a_five(ALL)
    table.ask(ANNA, inputs.Discard)
    table.ask(ANNA, inputs.Pass)
    table.ask(BEN, inputs.Pass)
    table.wait(1)
    assert table.ask(BEN, inputs.Draw).code == Code.WAIT_FOR_SLAPS
    assert table.ask(CILI, inputs.Slap, Place(2, 1), reaction=900).code == Code.WRONG
    assert table.ask(BEN, inputs.Draw).code == Code.HOLDING


def test_presence_runs_out_after_15_seconds_and_the_chats_pace_holds_again():
    table = holding_a_five(ALL)
    table.give(inputs.HoldDraws(table.now + 20_000))
    table.ask(ANNA, inputs.Discard)
    table.wait(14)
    assert table.view(BEN).draw_at < table.now
    table.wait(1)
    assert table.ask(BEN, inputs.Draw).code == Code.WAIT_FOR_CHAT
