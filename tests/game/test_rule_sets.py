"""A worked deal for each published rule set, scored by hand from its description, and the single choices."""

from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg.game import (
    CABO,
    DUTCH,
    INTERNATIONAL,
    ITALIAN,
    Discarded,
    Drew,
    Missed,
    OutOfRange,
    Phase,
    Power,
    Reason,
    Slaps,
    new_deal,
    pick_targets,
    view,
)
from tests.game.notation import Game, place
from tests.game.random_play import all_cards

STOCK = "| 4c 4c 4c 4c 4c 4c 4c 4c"

CAMBIA = replace(
    INTERNATIONAL,
    jack_points=11,
    queen_points=12,
    black_king_points=13,
    swap_takes_own=True,
    black_king_power=Power.LOOK_TWO_SWAP,
    red_king_power=Power.LOOK_TWO_SWAP,
    penalty_cards=2,
)
AGUIRRE = replace(INTERNATIONAL, swap_takes_own=True, black_king_power=Power.LOOK_ANY_SWAP)
METASYN = replace(INTERNATIONAL, queen_power=Power.LOOK_ANY_SWAP, black_king_power=Power.LOOK_ANY_SWAP)
DOMS = replace(INTERNATIONAL, black_king_power=Power.LOOK_TWO_SWAP, jokers=False)


def test_a_deal_of_cambia():
    game = Game("Qs 2h Ks 5d / As Joker Jh 9c | Kh 7s 3c 4d Jd 6s", CAMBIA, upcard="3h")
    game.play("A draw use")
    assert game.refusal("A pick B1") is Reason.PICK_OWN
    assert game.play("A pick A3 pick B1").seen == ["A Ks", "A As"]
    assert game.refusal("A pick A1") is Reason.PICK_SEEN
    game.play("A pick B1 pick A3, B draw swap 4")
    game.play("A slap A4")
    assert game.hands == "Qs 2h As 5d 3c 4d / Ks Joker Jh 7s"
    game.play("A draw use pick A1")
    assert game.refusal("A pick A2") is Reason.PICK_OTHER
    game.play("A pick B2, B take swap 1, A call")
    game.play("B draw swap 2")
    assert game.refusal("A slap A1") is Reason.MAY_NOT_SLAP
    assert game.play("count").hands == "Joker 2h As 5d 3c 4d / Jd 6s Jh 7s"
    assert game.scores == [0 + 2 + 1 + 5 + 3 + 4, 11 + 6 + 11 + 7]


def test_a_deal_by_josh_aguirres_rules():
    game = Game("Qs 2h 8d 5d / Kd 8c Jh 9c | Kc 8h 3c", AGUIRRE)
    assert game.play("A draw use pick B1 pick B1").seen == ["A Kc", "A Kd"]
    assert game.refusal("A pick B2") is Reason.PICK_OWN
    game.play("A pick A1, B draw use pick B2, B slap B2")
    assert game.refusal("A slap A3") is Reason.SLAPS_CLOSED
    game.play("A call, B draw swap 4, count")
    assert game.hands == "Kd 2h 8d 5d / Qs _ Jh 3c"
    assert game.scores == [-1 + 2 + 8 + 5, 10 + 10 + 3]


def test_a_deal_by_metasyns_rules():
    game = Game("9s 2h / As 6c / Kh 4d | Js Qd Ks 7c 10d", METASYN)
    assert game.play("A draw use pick B1 pick C2").seen == ["A Js"]
    assert game.play("B draw use pick B2 pick B2 pick C1").seen == ["B Qd", "B 6c"]
    assert game.play("C draw use pick A2 pick A2 pick C1").seen == ["C Ks", "C 2h"]
    game.play("A draw swap 1, B call, C draw discard")
    assert game.hands == "7c 6c / 4d Kh / 2h As"
    game.play("A take swap 1, count")
    assert game.scores == [10 + 6, 4 - 1, 2 + 1]


def test_a_deal_by_doms_rules():
    assert "Joker" not in all_cards(new_deal(DOMS, 4, Random(1)))
    game = Game("Qs 2h / As Jc | Kc Ks Jd", DOMS)
    game.play("A draw use pick B1")
    assert game.refusal("A pick B1") is Reason.ALREADY_PICKED
    assert game.play("A pick B2 discard").hands == "Qs 2h / As Jc"
    assert game.play("B draw use pick A2 pick B2 pick A2 pick B2").hands == "Qs Jc / As 2h"
    game.play("A draw use pick A1 pick A2")
    assert game.refusal("A call") is Reason.CALL_ON_YOUR_TURN
    game.play("B call, A take swap 2, count")
    assert game.scores == [10 + 10, 1 + 2]


@pytest.mark.parametrize(("drawn", "scores"), [("9s", [0, 13 + 9]), ("Kh", [0, 13]), ("As", [0, 14])])
def test_a_call_that_holds_scores_nothing_in_cabo(drawn, scores):
    game = Game(f"Kd 5h / Ks Qd | {drawn}", CABO).play("A call, B draw swap 2, count")
    assert game.scores == scores


def test_a_failed_call_costs_five_in_cabo():
    assert Game("Jd 5h / 2s Qd | 3c", CABO).play("A call, B draw swap 2, count").scores == [21, 5]


def test_a_deal_of_dutch():
    game = Game("5s 5h Ks Kd / 5d Qs 2c Jh | 5c Qh 8d 9d", DUTCH)
    game.play("A draw discard")
    assert game.refusal("B slap A1") is Reason.SLAP_OWN
    game.play("A slap A1, B slap B1, A slap A2")
    assert game.refusal("B take") is Reason.CANNOT_TAKE
    assert game.play("B draw use pick A3, B slap B2").seen == ["B Qh", "B Ks"]
    game.play("B call, A draw swap 3, count")
    assert game.hands == "_ _ 8d Kd / _ _ 2c Jh"
    assert game.scores == [8 + 0, 2 + 11 + 10]


def under(line, **rules):
    return Game(line if "|" in line else f"{line} {STOCK}", replace(ITALIAN, **rules))


def test_the_race_that_a_slap_starts_waits_for_its_gift_and_gives_everyone_a_new_try():
    game = under("2s 3s / 4d 4h 9s / 7s", slap_starts_race=True).play("A draw discard, C slap C1, A slap B1")
    assert game.refusal("B slap B2") is Reason.SLAPS_CLOSED
    assert game.play("A give 1, C slap B2 give 1").hands == "_ 3s / 2s 7s 9s / _ 4c"


def test_without_slaps_no_discard_starts_a_race():
    game = under("4s / 4h", slaps=Slaps.NONE).play("A draw discard")
    assert game.refusal("B slap B1") is Reason.SLAPS_CLOSED


def test_a_penalty_of_two_takes_what_cards_there_are():
    game = under("2s / 3s | 5h 6h", penalty_cards=2).play("A draw discard, B slap B1")
    assert (game.hands, game.events[-1].penalty_slots) == ("2s / 3s 6h Qc", (1, 2))
    game = under("2s / 3s | 5h", penalty_cards=2).play("A draw discard, B slap B1")
    assert game.events[-1] == Missed(1, place("B1"), "3s", True, 1)


def test_nobody_calls_before_the_lap_that_the_rules_name():
    game = under("2s / 3s", call_from_lap=3).play("A skip, B skip, A skip, B draw")
    assert game.refusal("A call") is Reason.CALL_TOO_EARLY
    assert game.play("B discard, B call").deal.caller == 1


@pytest.mark.parametrize(("wins", "scores"), [(True, [3, 8]), (False, [13, 3])])
def test_the_rules_say_who_wins_a_tie(wins, scores):
    assert under("3s / 3h", caller_wins_tie=wins).play("A call, B skip, count").scores == scores


def test_a_caller_who_is_not_safe_can_be_robbed():
    game = under("As / 9h | 10c", caller_is_safe=False).play("A call, B draw use pick A1 pick B1, count")
    assert game.scores == [19, 1]


def test_a_call_ends_a_power_whose_two_cards_can_no_longer_be_swapped():
    game = under("As 2s / 9h / 3h | 8c", eight_power=Power.LOOK_TWO_SWAP).play("A draw use pick A1 pick B1")
    assert pick_targets(view(game.deal, 0)) == [place("A1"), place("B1")]
    assert game.play("B call").events[-1] == Discarded(0, "8c", after_power=True)


def test_a_skipped_turn_shows_nobody_a_card_and_leaves_the_opening_look():
    game = under("As 2s / 9h 3h").play("A skip")
    assert (game.events, game.looks) == ([Drew(0), Discarded(0, "4c", after_power=False)], [])
    assert game.deal.phase is Phase.DRAW and game.play("A look").seen == ["A As", "A 2s"]


@pytest.mark.parametrize(
    ("field", "value", "allowed"),
    [
        ("ace_points", -6, "-5 to 50"),
        ("added_when_call_fails", 51, "0 to 50"),
        ("penalty_cards", 0, "1 to 2"),
    ],
)
def test_a_number_out_of_range_is_refused_with_its_range(field, value, allowed):
    with pytest.raises(OutOfRange, match=f"{field} must be a whole number from {allowed}"):
        replace(ITALIAN, **{field: value})
