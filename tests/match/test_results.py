"""Nobody dodges a result, and nobody is robbed of one."""

import pytest

from cambio_tg.computer import Level
from cambio_tg.match import inputs
from cambio_tg.match.answers import Code
from cambio_tg.match.consent import Stopping, stopping
from cambio_tg.match.house import House
from cambio_tg.match.inputs import Unless
from cambio_tg.match.offers import Act, offers
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Lobby, Stage
from cambio_tg.words import words
from cambio_tg.words.results import leave_question
from tests.match.kitchen_table import ANNA, BEN, CILI, DANI, Evening, under_way

ADMIN = Person(9, "Ada")
WEEK = 7 * 86_400


def test_until_all_have_had_a_turn_the_opener_may_call_the_match_off():
    table = Evening(ANNA, BEN, CILI).deal()
    table.turn(), table.turn()
    assert table.stop(ANNA) == Code.STOPPED and not table.result.recorded


def test_a_question_that_promised_no_record_is_asked_again_once_the_match_counts():
    table = under_way(ANNA, BEN)
    assert table.stop(ANNA, Unless.NOTHING) == Code.ASK_AGAIN
    assert len(table.match.players) == 2


@pytest.mark.parametrize(
    "dodge",
    [
        lambda table: table.stop(ANNA),
        lambda table: table.stop(ANNA, admin=True),
        lambda table: table.ask(ANNA, inputs.Leave, sure=True),
        lambda table: table.give(inputs.Depart(ANNA.user)),
        lambda table: table.remove(ANNA, ANNA),
        lambda table: (table.stop(ANNA), table.stop(ANNA, admin=True)),
    ],
)
def test_every_way_out_is_leaving_and_the_last_player_left_wins(dodge):
    table = under_way(ANNA, BEN)
    dodge(table)
    assert table.finish("As|Ks").places == "1.Ben* 2.Anna"


def test_a_forgotten_loser_is_still_beaten_and_cannot_come_back_as_an_admin_to_erase_it():
    table = under_way(ANNA, BEN)
    table.give(inputs.Forget(ANNA.user))
    assert table.stop(ANNA, admin=True) == Code.STOPPED
    assert table.places == "1.Ben* 2."


def test_whoever_leaves_is_placed_below_those_who_stayed_longer():
    table = under_way(ANNA, BEN, CILI, DANI).finish("As|2s|3s|Ks").deal()
    for person in ANNA, BEN, CILI:
        table.ask(person, inputs.Leave, sure=True)
    assert table.finish().places == "1.Dani* 2.Cili 3.Ben 4.Anna"


def test_the_last_to_leave_wins_though_no_deal_was_counted():
    table = under_way(ANNA, BEN)
    for person in BEN, ANNA:
        table.ask(person, inputs.Leave, sure=True)
    assert (table.match.stage, table.places) == (Stage.DESERTED, "1.Anna* 2.Ben")


def test_someone_who_comes_back_before_the_count_is_placed_by_their_total():
    table = under_way(ANNA, BEN, deals=1)
    table.ask(ANNA, inputs.Leave, sure=True)
    table.ask(ANNA, inputs.Join)
    assert table.finish("As|Ks").places == "1.Anna* 2.Ben"


def test_a_match_goes_unrecorded_when_all_agree_and_a_sleeper_must_agree_too():
    table = Evening(ANNA, BEN, CILI).deal(looking=[ANNA, BEN]).lap()
    assert table.match.seat_of(CILI.user).asleep
    assert [table.stop(each, Unless.WAIT) for each in (ANNA, BEN)] == [Code.PROPOSED] * 2
    assert table.stop(CILI, Unless.WAIT) == Code.STOPPED and not table.result.recorded


def test_an_offer_to_stop_lapses_when_its_player_plays_on():
    table = under_way(ANNA, BEN)
    table.stop(ANNA, Unless.WAIT)
    assert table.lap().stop(BEN) == Code.LEFT


def test_an_admin_who_is_not_playing_stops_it_with_no_record_and_a_bystander_cannot():
    table = under_way(ANNA, BEN).finish()
    table.ask(DANI, inputs.Join)
    assert [table.stop(DANI), table.stop(CILI)] == [Code.NOT_ALLOWED] * 2
    assert table.stop(ADMIN, admin=True) == Code.STOPPED and not table.result.recorded


@pytest.mark.parametrize(
    "end",
    [
        lambda table: table.give(inputs.Open(Lobby(House(), DANI))),
        lambda table: table.wait(WEEK),
        lambda table: table.give(inputs.Close()),
    ],
)
def test_a_match_that_is_replaced_or_expires_is_recorded_on_its_counted_deals(end):
    table = under_way(ANNA, BEN).finish("Ks|As").deal()
    table.wait(600)
    assert table.match.all_asleep
    end(table)
    assert table.places == "1.Ben* 2.Anna"


def test_a_player_who_sits_on_their_turn_until_they_may_replace_the_match_has_left_it():
    table = under_way(ANNA, BEN, turn_seconds=0)
    staller, rival = (ANNA, BEN) if table.match.mover == 0 else (BEN, ANNA)
    table.wait(31 * 60)
    assert table.match.gives_way
    table.give(inputs.Open(Lobby(House(), staller)))
    assert table.places == f"1.{rival.name}* 2.{staller.name}"


def test_a_match_that_is_replaced_before_any_count_leaves_no_record():
    table = under_way(ANNA, BEN)
    table.wait(600)
    table.give(inputs.Open(Lobby(House(), DANI)))
    assert table.match.stage is Stage.LOBBY and not table.result.recorded


def test_someone_who_comes_to_a_table_of_sleepers_changes_nothing_and_is_offered_a_new_game():
    table = under_way(ANNA, BEN)
    table.wait(600)
    deal = table.match.deal
    assert table.ask(DANI, inputs.Join).code == Code.ALL_ASLEEP
    table.wait(600)
    assert table.match.deal == deal and table.match.gives_way


def test_a_bystander_cannot_keep_a_match_going_that_one_player_has_won():
    table = under_way(ANNA, BEN)
    table.ask(BEN, inputs.Leave, sure=True)
    assert table.ask(DANI, inputs.Join).code == Code.JOINED_REMATCH
    assert table.finish().places == "1.Anna* 2.Ben"


def test_the_opener_turns_a_latecomer_away_and_the_result_stands():
    table = under_way(ANNA, BEN, deals=1)
    table.ask(DANI, inputs.Join)
    assert table.remove(ANNA, DANI) == Code.REMOVED
    assert table.finish("Ks|As").places == "1.Ben* 2.Anna"


def test_a_bystander_has_no_break_and_cannot_end_one():
    table = under_way(ANNA, BEN)
    table.ask(DANI, inputs.Join)
    assert table.ask(DANI, inputs.Break).code == Code.WAIT_FOR_NEXT_DEAL
    table.ask(ANNA, inputs.Break)
    table.wait(8)
    assert table.ask(DANI, inputs.EndBreak).code == Code.WAIT_FOR_NEXT_DEAL
    table.ask(DANI, inputs.Leave)
    assert table.view(ANNA).wait.by == 0


def test_leaving_and_coming_back_earns_no_second_break():
    table = under_way(ANNA, BEN, CILI)
    for request in inputs.Break, inputs.EndBreak:
        table.ask(ANNA, request)
    table.ask(ANNA, inputs.Leave, sure=True)
    table.ask(ANNA, inputs.Join)
    assert table.ask(ANNA, inputs.Break).code == Code.ONE_BREAK


def test_it_takes_all_the_other_people_to_remove_a_player_who_then_has_no_place():
    table = under_way(ANNA, BEN, CILI, deals=2).finish("Ks|As|5s")
    assert [table.remove(ANNA, BEN), table.remove(ANNA, BEN)] == [Code.PROPOSED] * 2
    assert table.remove(CILI, BEN) == Code.REMOVED
    assert table.match.seat_of(BEN.user).removed_by == [ANNA, CILI]
    assert table.deal().finish("Ks|As").places == "1.Cili* 2.Anna"


def test_a_vote_to_remove_lapses_at_the_next_count():
    table = under_way(ANNA, BEN, CILI)
    table.remove(ANNA, BEN)
    assert table.finish().remove(CILI, BEN) == Code.PROPOSED


def test_nobody_removes_their_only_rival_but_an_admin_and_that_wins_nothing():
    table = under_way(ANNA, BEN)
    table.ask(DANI, inputs.Join)
    assert [table.remove(ANNA, BEN), table.remove(DANI, BEN)] == [Code.NOT_ALLOWED] * 2
    assert table.remove(ADMIN, BEN, admin=True) == Code.REMOVED
    assert not table.finish().result.recorded


def test_the_opener_alone_cannot_remove_a_computer_that_is_dealt_in():
    table = Evening(ANNA, BEN)
    table.ask(ANNA, inputs.AddComputer)
    table.ask(ANNA, inputs.SetLevel, 2, Level.HARD)
    assert table.deal().ask(ANNA, inputs.Remove, False, 2, 0).code == Code.PROPOSED


@pytest.mark.parametrize("deals", [1, 3])
def test_someone_who_joined_and_did_nothing_else_cannot_win(deals):
    table = Evening(ANNA, BEN, DANI, deals=deals)
    for _ in range(deals):
        table.deal(looking=[ANNA, BEN]).lap().finish("2s|Ks Qs|As")
    assert table.places == "1.Anna* 2.Ben 3.Dani"


def test_someone_who_times_out_in_the_last_deal_can_still_win():
    table = under_way(ANNA, BEN, deals=2).finish("Ks|As").deal(looking=[ANNA]).lap()
    assert table.match.seat_of(BEN.user).asleep
    assert table.finish("Ks|As").places == "1.Ben* 2.Anna"


def test_a_tie_shares_a_place():
    table = under_way(ANNA, BEN, CILI, DANI, deals=1)
    assert table.finish("Ks|As|Ah|5s").places == "1.Ben* 1.Cili* 3.Dani 4.Anna"


FORTY_FIVE = "Ks Qs Js 10s 2s"


def test_a_match_to_a_target_ends_with_the_deal_that_reaches_it():
    table = under_way(ANNA, BEN, deals=20, target=50).finish("As|Ks Qs")
    assert (table.match.stage, table.match.last_deal) == (Stage.COUNT, False)
    assert table.deal().finish("As|Ks Qs").places == "1.Anna* 2.Ben"


def test_hitting_the_target_exactly_halves_a_total_and_the_match_goes_on():
    table = under_way(ANNA, BEN, deals=20, target=50, halves=True).finish(f"As|{FORTY_FIVE}")
    assert (table.match.stage, [seat.total for seat in table.match.seats]) == (Stage.COUNT, [1, 25])


def test_what_missed_deals_cost_neither_ends_a_match_nor_halves():
    table = under_way(ANNA, BEN, CILI, deals=20, target=50, halves=True)
    table.ask(CILI, inputs.Leave, sure=True)
    table.finish("As|2s|Ks 9s").deal().finish("As|Ks 9s")
    assert (table.match.stage, table.match.seat_of(CILI.user).total) == (Stage.COUNT, 50)
    assert table.ask(DANI, inputs.Join).code == Code.JOINED_REMATCH
    assert table.deal().match.order == [0, 1]


def test_leaving_and_coming_back_does_not_cut_a_rivals_long_clock_short():
    table = under_way(ANNA, BEN, turn_seconds=86_400)
    slow = table.match.seat_at(table.match.mover)
    rival = BEN if slow.user == ANNA.user else ANNA
    table.ask(rival, inputs.Leave, sure=True)
    table.wait(86_000)
    assert slow.attentive
    table.wait(1_000)
    assert table.match.gives_way


@pytest.mark.parametrize("woke", [True, False])
def test_walking_out_at_a_count_loses_to_a_rival_who_slept_through_that_deal_but_is_back(woke):
    table = under_way(ANNA, BEN)
    table.idle = [BEN]
    table.finish("9s|2s").deal().finish("9s|2s")
    if woke:
        table.ask(BEN, inputs.Ready)
    assert ("you lose it" in leave_question(words("en"), table.view(ANNA))) == woke
    table.ask(ANNA, inputs.Leave, sure=True)
    assert table.places == ("1.Ben* 2.Anna" if woke else "1.Anna* 2.Ben")


def test_no_question_promises_a_record_that_there_will_not_be():
    table = under_way(ANNA, BEN)
    assert stopping(table.match, None, admin=True) is Stopping.ERASES
    assert stopping(table.finish().match, None, admin=True) is Stopping.ABANDONS

    table = Evening(ANNA)
    table.ask(ANNA, inputs.AddComputer)
    table.deal().lap()
    assert table.match.counts and "no record" in leave_question(words("en"), table.view(ANNA))
    table.ask(ANNA, inputs.Leave, sure=True)
    assert not table.result.recorded


def test_only_if_all_agree_never_stops_a_match_by_an_admins_or_an_openers_right():
    table = Evening(ANNA, BEN).deal()
    assert table.stop(DANI, Unless.WAIT, admin=True) == Code.NOT_SEATED
    assert table.stop(ANNA, Unless.WAIT) == Code.PROPOSED
    assert table.stop(BEN, Unless.WAIT) == Code.STOPPED


def test_under_a_long_clock_nobody_can_replace_a_match_sooner_at_a_count_that_waits():
    table = under_way(ANNA, BEN, turn_seconds=86_400)
    table.match.counts_wait = True
    table.finish().wait(86_000)
    assert not table.match.gives_way
    table.wait(1_000)
    assert table.match.gives_way


def test_a_table_of_sleepers_offers_no_join_that_it_would_refuse():
    table = under_way(ANNA, BEN, CILI)
    table.ask(CILI, inputs.Leave, sure=True)
    table.finish().wait(600)
    assert offers(table.view(CILI), CILI.user) == [Act.NEW_TABLE]
    assert table.ask(CILI, inputs.Join).code == Code.ALL_ASLEEP
