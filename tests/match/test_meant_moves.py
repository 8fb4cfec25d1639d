"""A move counts only where it was meant."""

import pytest
from msgspec.structs import replace

from cambio_tg.game import Place, Reason, cards
from cambio_tg.game.deal import Hand
from cambio_tg.match import inputs
from cambio_tg.match.answers import Code
from cambio_tg.match.state import IN_HAND
from tests.match.kitchen_table import ANNA, BEN, CILI, Evening, under_way


def mover(table):
    return next(each for each in table.awake if each.user == table.match.seat_at(table.match.mover).user)


def with_a_five_on_the_pile(*people):
    table = under_way(*people)
    deal = table.match.deal
    hands = tuple(Hand(cards("Ks Qs 9s 5h")) for _ in people)
    table.match.deal = replace(deal, hands=hands, pile=(*deal.pile, "5s"))
    return table


LATE_MOVES = [
    lambda seen: inputs.Call(ANNA, seen, sure=True),
    lambda seen: inputs.Leave(ANNA, seen, sure=True),
    lambda seen: inputs.Break(ANNA, seen),
    lambda seen: inputs.Draw(ANNA, seen),
]


@pytest.mark.parametrize("move", LATE_MOVES)
@pytest.mark.parametrize(("turns", "seconds"), [(5, 0), (1, 3)])
def test_a_move_that_has_been_overtaken_is_dropped(move, turns, seconds):
    table = under_way(ANNA, BEN, CILI)
    seen = inputs.Seen(table.match.id, 1, turn=table.match.turn_number)
    for _ in range(turns):
        table.turn()
    table.wait(seconds)
    version = table.match.version
    assert (table.give(move(seen)).code, table.match.version) == (Code.OVERTAKEN, version)


def test_a_call_that_crosses_a_discard_on_its_way_counts():
    table = under_way(ANNA, BEN)
    seen = inputs.Seen(table.match.id, 1, turn=table.match.turn_number)
    table.turn()
    assert table.give(inputs.Call(ANNA, seen, sure=True)).code == Code.CALLED


def test_a_break_lets_the_slaps_have_their_time_and_then_stops_everything():
    table = with_a_five_on_the_pile(ANNA, BEN)
    table.ask(ANNA, inputs.Break)
    assert table.ask(ANNA, inputs.Slap, Place(0, 0)).code == Code.WRONG
    table.wait(5)
    deal = table.match.deal
    assert table.ask(BEN, inputs.Slap, Place(1, 3)).code == Code.ON_BREAK
    assert table.ask(mover(table), inputs.Draw).code == Code.ON_BREAK
    assert table.match.deal == deal


def test_a_break_stops_a_turn_that_has_begun():
    table = under_way(ANNA, BEN)
    table.wait(5)
    holder = mover(table)
    table.ask(holder, inputs.Draw)
    table.ask(ANNA, inputs.Break)
    assert table.ask(holder, inputs.Swap, Place(table.match.mover, 0)).code == Code.ON_BREAK
    assert table.ask(holder, inputs.Look).code == Code.HOLDING
    table.ask(BEN, inputs.EndBreak)
    assert table.ask(holder, inputs.Swap, Place(table.match.mover, 0)).code == Code.SWAPPED


def test_a_draw_ends_the_players_earlier_looks():
    table = Evening(ANNA, BEN).deal()
    first = mover(table)
    assert len(table.view(first).looks) == 2
    table.ask(first, inputs.Draw)
    assert [look.slot for look in table.view(first).looks] == [IN_HAND]


def test_a_claim_that_waits_shows_to_nobody_and_a_free_miss_is_still_the_one_attempt():
    table = with_a_five_on_the_pile(ANNA, BEN)
    cheat, position = mover(table), table.match.mover
    honest = BEN if cheat == ANNA else ANNA
    before = table.ask(cheat, inputs.Draw), table.view(cheat)
    assert table.ask(honest, inputs.Slap, Place(1 - position, 3)).code == Code.PENDING
    assert (table.ask(cheat, inputs.Draw), table.view(cheat)) == before
    answers = [table.ask(cheat, inputs.Slap, Place(position, slot)).code for slot in range(4)]
    assert answers == [Code.TOO_SLOW, *[Reason.ALREADY_TRIED] * 3]


def test_a_draw_that_only_a_claim_holds_up_takes_its_player_out_of_the_race():
    table = with_a_five_on_the_pile(ANNA, BEN)
    table.wait(6)
    cheat, position = mover(table), table.match.mover
    table.ask(BEN if cheat == ANNA else ANNA, inputs.Slap, Place(1 - position, 3))
    assert table.ask(cheat, inputs.Draw).code == Code.WAIT_FOR_SLAPS
    assert table.ask(cheat, inputs.Slap, Place(position, 3)).code == Reason.ALREADY_TRIED
