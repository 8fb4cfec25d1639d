"""House rules at a table: changing them, and playing by any of them."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg.game import DUTCH, ITALIAN, OutOfRange, Phase, Place, Slaps, cards, stacked_deal
from cambio_tg.match import inputs
from cambio_tg.match.answers import Code
from cambio_tg.match.house import MOST_DEALS, PRESETS, BadChoice, House, NoGame, Preset, choose, choose_all
from cambio_tg.match.state import Stage
from tests.game.random_play import all_cards
from tests.harness.house_rules import random_house
from tests.match.kitchen_table import ANNA, BEN, CILI, Evening, KitchenTable, under_way


def set_clock(table, field, seconds, *, impartial=False):
    table.give(inputs.SetHouse(replace(table.match.house, **{field: seconds}), (field,), impartial))
    assert getattr(table.match.own_house, field) == seconds
    return getattr(table.match.house, field)


@pytest.mark.parametrize(
    ("field", "began", "chosen", "holds"),
    [
        *(("turn_seconds", 60, each, True) for each in (120, 600, 0)),
        *(("turn_seconds", 60, each, False) for each in (30, 3600, 86400)),
        *(("turn_seconds", 3600, each, False) for each in (600, 0, 86400)),
        *(("turn_seconds", 0, each, False) for each in (600, 3600)),
        ("slap_seconds", 5, 12, True),
        ("slap_seconds", 5, 3, False),
    ],
)
def test_in_mid_match_a_player_can_only_add_time_and_only_up_to_ten_minutes(field, began, chosen, holds):
    table = under_way(ANNA, BEN, **{field: began})
    assert set_clock(table, field, chosen) == (chosen if holds else began)
    assert set_clock(table, field, chosen, impartial=True) == chosen


def test_adding_time_does_not_start_the_turns_clock_again():
    table = under_way(ANNA, BEN)
    mover = table.match.seat_at(table.match.mover)
    for waited, seconds in (50, 120), (60, 600):
        table.wait(waited)
        set_clock(table, "turn_seconds", seconds)
    table.wait(490)
    assert not mover.asleep
    table.wait(10)
    assert mover.asleep


def test_a_deal_waits_for_new_rules_to_be_shown_and_needs_no_second_tap():
    table = KitchenTable(ANNA, BEN)
    table._apply(inputs.SetHouse(PRESETS[Preset.DUTCH]))
    table._apply(inputs.Ready(BEN, inputs.Seen(table.match.id)))
    table.now += 20_000
    table._apply(inputs.Tick())
    assert table.match.stage is Stage.LOBBY
    table.give(inputs.Tick())
    assert table.match.stage is Stage.LOBBY
    table.wait(2)
    assert table.match.dealt.rules == DUTCH


def test_a_deal_that_waits_is_dropped_if_one_player_is_left():
    table = KitchenTable(ANNA, BEN)
    table.give(inputs.SetHouse(PRESETS[Preset.DUTCH]))
    table.ask(BEN, inputs.Ready)
    table.ask(BEN, inputs.Leave)
    table.wait(5)
    table.ask(CILI, inputs.Join)
    table.wait(5)
    assert table.match.stage is Stage.LOBBY


def after_a_discard_of_a_five(rules):
    table = Evening(ANNA, BEN, rules=rules).deal()
    hands = [cards("5s 5h 9c"), cards("5d 2c 3c")]
    first = stacked_deal(rules, hands, "Qc", cards("5c 4h 4d 4s"), dealer=1)
    table.match.deal = replace(first, phase=Phase.DRAW)
    table.ask(ANNA, inputs.Draw)
    table.ask(ANNA, inputs.Discard)
    return table


def test_a_slapped_card_starts_a_race_with_its_own_time_once_the_gift_is_made():
    table = after_a_discard_of_a_five(replace(ITALIAN, slap_starts_race=True))
    table.wait(4)
    first = inputs.Seen(table.match.id, 1, table.match.race.token)
    table.ask(BEN, inputs.Slap, Place(0, 0), 1)
    table.wait(1)
    table.ask(BEN, inputs.Give, Place(1, 2))
    assert table.give(inputs.Slap(ANNA, first, Place(0, 2), 2)).code == Code.SLOW_OLD_RACE
    table.wait(4)
    assert table.ask(BEN, inputs.Draw).code == Code.WAIT_FOR_SLAPS
    table.ask(BEN, inputs.Slap, Place(1, 0), 3)
    table.wait(1)
    table.ask(ANNA, inputs.Slap, Place(0, 1), 4)
    table.wait(6)
    assert table.match.dealt.pile == cards("Qc 5c 5s 5d 5h") and table.match.turn_number == 1
    assert table.ask(BEN, inputs.Draw).code == Code.HOLDING


def test_without_slaps_the_next_player_draws_at_once():
    table = after_a_discard_of_a_five(replace(ITALIAN, slaps=Slaps.NONE))
    assert table.ask(BEN, inputs.Draw).code == Code.HOLDING


@pytest.mark.parametrize("seed", range(25))
def test_a_match_by_random_rules_ends_and_loses_no_card(seed):
    rng = Random(seed)
    house = random_house(rng)
    house = replace(house, deals=min(house.deals, 3))
    table = KitchenTable(ANNA, seed=seed, rules=house.rules, deals=house.deals, target=house.target)
    for _ in range(rng.randint(1, 3)):
        table.ask(ANNA, inputs.AddComputer)
    for _ in range(400):
        match = table.match
        if match.stage is Stage.OVER:
            return
        if match.stage is not Stage.DEAL:
            table.ask(ANNA, inputs.Ready)
            continue
        assert all_cards(match.deal) == Counter(house.rules.deck * house.rules.decks(len(match.order)))
        table.wait(rng.random() * 3)
        table.ask(ANNA, inputs.Look)
        table.ask(ANNA, inputs.Call, sure=match.turn_number > 30)
        table.ask(ANNA, inputs.Draw)
        table.ask(ANNA, inputs.Discard)
    raise AssertionError(f"no end under {house}")


def test_a_preset_brings_its_length_unless_somebody_chose_one_and_leaves_the_clocks():
    cabo = choose(House(turn_seconds=30), "preset", "cabo")
    assert (cabo.target, cabo.deals, cabo.halves, cabo.turn_seconds) == (100, MOST_DEALS, True, 30)
    assert choose(cabo, "preset", "italian") == House(turn_seconds=30)
    assert choose(House(deals=5), "preset", "cabo") == House(preset="cabo", rules=cabo.rules, deals=5)


@pytest.mark.parametrize(
    ("words", "error"),
    [
        *(({"queen_points": each}, OutOfRange) for each in ("51", "-6", "", "1.5", "twelve")),
        ({"halves": "yes", "deals": "3"}, NoGame),
        ({"deals": "4"}, BadChoice),
        ({"rules": "x"}, BadChoice),
        ({"extra_deck_from": "2"}, BadChoice),
    ],
)
def test_a_choice_that_is_not_offered_is_refused(words, error):
    with pytest.raises(error):
        choose_all(House(), words)


def test_a_number_reads_the_same_however_a_phone_writes_it():
    assert {choose(House(), "ace_points", each).rules.ace_points for each in ("-2", " −2 ", "–2", "-02")} == {
        -2
    }
