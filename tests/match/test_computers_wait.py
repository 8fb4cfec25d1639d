"""Computers leave people time to play."""

import pytest
from msgspec.structs import replace

from cambio_tg.computer import Memory
from cambio_tg.game import ITALIAN, Called, Discarded, Missed, Phase, Slapped, cards, stacked_deal
from cambio_tg.match import inputs
from cambio_tg.match.changes import Played
from cambio_tg.match.house import Preset
from cambio_tg.match.state import Stage
from tests.match.kitchen_table import ANNA, KitchenTable


@pytest.mark.parametrize("preset", Preset)
def test_no_computer_calls_before_the_person_has_had_two_turns(preset):
    turns_before_a_call = set()
    for seed in range(60):
        table = KitchenTable(ANNA, seed=seed, preset=preset)
        for request in inputs.AddComputer, inputs.AddComputer, inputs.Ready:
            table.ask(ANNA, request)
        for _ in range(3):
            if table.match.stage is Stage.DEAL:
                table.ask(ANNA, inputs.Draw)
                table.ask(ANNA, inputs.Discard)
        events = [event for change in table.changes if isinstance(change, Played) for event in change.events]
        for at in (at for at, event in enumerate(events) if isinstance(event, Called)):
            turns_before_a_call.add(
                sum(isinstance(each, Discarded) and each.seat == 0 for each in events[:at])
            )
    assert min(turns_before_a_call) == 2


def discarded_a_five(*, live, first_card="5s"):
    """Anna discards a 5, and a medium computer believes that its first card is one. Returns the table."""
    table = KitchenTable(ANNA)
    for request in inputs.AddComputer, inputs.Ready:
        table.ask(ANNA, request)
    match = table.match
    anna = match.position_of(match.seats[0])
    hands = [cards("2c Qs"), cards(f"{first_card} 6d 7d")][:: -1 if anna else 1]
    match.deal = replace(
        stacked_deal(ITALIAN, hands, "6s", cards("5d 2d 3c"), dealer=1 - anna), phase=Phase.DRAW
    )
    match.memories[match.seats[1].badge] = Memory(rows=((), ("5s",))[:: -1 if anna else 1])
    if live:
        table.give(inputs.Present(ANNA.user, 100))
    table.ask(ANNA, inputs.Draw)
    table.ask(ANNA, inputs.Discard)
    table.changes.clear()
    return table


def happened(table, kind):
    return any(
        isinstance(event, kind) for each in table.changes if isinstance(each, Played) for event in each.events
    )


@pytest.mark.parametrize(("live", "not_before", "by"), [(False, 2.1, 4), (True, 1.1, 2.1)])
def test_a_computer_slaps_sooner_when_nobody_waits_for_the_chat(live, not_before, by):
    table = discarded_a_five(live=live)
    table.wait(not_before)
    assert not happened(table, Slapped)
    table.wait(by - not_before)
    assert happened(table, Slapped)


def test_a_computer_that_misremembers_pays_for_its_wrong_slap_and_play_goes_on():
    table = discarded_a_five(live=False, first_card="4s")
    table.wait(4)
    assert happened(table, Missed) and table.match.seats[1].tally.slaps_missed == 1
    table.wait(10)
    assert happened(table, Discarded)
