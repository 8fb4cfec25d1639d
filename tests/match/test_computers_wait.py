"""Computers leave people time to play."""

import pytest

from cambio_tg.game import Called, Discarded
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
