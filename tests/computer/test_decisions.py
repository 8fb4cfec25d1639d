"""What a computer in seat A does in a given position."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from benchmarks.strength.players import Computer
from cambio_tg.computer import Level, Memory, choose_move, reflex, wants_call
from cambio_tg.computer.kinds import KIND
from cambio_tg.computer.outlook import Outlook
from cambio_tg.game import INTERNATIONAL, ITALIAN, Power, SlapMatch, Slaps, view
from tests.game.notation import Game, actions, place


class Watched(Game):
    """A deal in which A is a hard computer that has had its opening look."""

    def __init__(self, line, rules=ITALIAN, **options):
        self.computer = Computer(Level.HARD, Random(0))
        super().__init__(line, rules, **options)
        self.play("A look")

    def act(self, action):
        self.computer.watch(super().act(action), 0)

    def moves(self, script):
        """Assert that the computer makes exactly these moves."""
        for action in actions(script):
            assert self.computer.move(view(self.deal, 0)) == action
            self.act(action)
        return self

    @property
    def slap(self):
        slap = self.computer.slap(view(self.deal, 0))
        return slap and f"{'ABC'[slap.place.seat]}{slap.place.slot + 1}"

    def chance(self, where, card):
        """The chance that the computer gives this place of holding this kind of card."""
        return Outlook(self.computer.memory, view(self.deal, 0)).card_at(place(where)).chances[KIND[card]]

    @property
    def calls(self):
        return self.computer.calls(view(self.deal, 0))


def test_it_swaps_a_low_card_for_its_worst():
    Watched("2s 7s / 5s 6s 8s | 3h").moves("A draw swap 2")


def test_it_discards_a_card_that_is_worse_than_all_of_its_own():
    Watched("2s 3s / 5s | 7h").moves("A draw discard")


def test_it_replaces_an_unknown_card_freely():
    Watched("2s 3s As / 5s | 7h").moves("A draw swap 3")


def test_it_swaps_out_one_of_a_pair_and_slaps_the_other():
    game = Watched("6s 6d / 5s | 7h").moves("A draw swap 2")
    assert game.slap == "A1"


def test_it_uses_an_8_to_find_an_8_and_slaps_it():
    assert Watched("2s 3s 8s / 5s | 8h").moves("A draw use pick A3").slap == "A3"


def test_it_uses_a_jack_to_trade_its_worst_card_for_a_low_one_that_it_saw():
    game = Watched("2s 9s 3s / Kh 5s 6s | Jh").play("A draw use pick A3 pick B1").moves("A pick A2 pick B1")
    assert game.hands == "2s Kh 3s / 9s 5s 6s"


def test_it_stops_a_power_whose_swap_would_hurt():
    Watched("As 2s 3s / 9s 5s | Jh").moves("A draw use pick A3 pick B1 discard")


def test_it_picks_again_when_a_call_takes_its_target_away():
    game = Watched("2s Qs / 3s / 4s | 10h").play("A draw use pick A2")
    game.play("B call").moves("A pick C1")


def test_it_slaps_a_card_of_another_that_it_saw_and_gives_its_worst():
    game = Watched("2s 7s / 5s | 9h 5h").moves("A draw use pick B1").play("B draw discard")
    assert game.slap == "B1"
    game.play("A slap B1").moves("A give 2")


def test_it_never_slaps_a_card_that_it_has_not_seen():
    assert Watched("2s 3s 5s / 5d | 5h").play("A draw discard").slap is None


def test_it_keeps_a_red_king_when_a_black_one_matches_by_rank():
    assert Watched("Kh 3s / 5d | Ks", INTERNATIONAL).play("A draw discard").slap is None


@pytest.mark.parametrize(("match", "slap"), [(SlapMatch.POINTS, "A1"), (SlapMatch.RANK, None)])
def test_it_slaps_by_the_rules_in_force(match, slap):
    assert Watched("Qs 3s / 5d | Ks", replace(ITALIAN, slap_match=match)).play("A draw discard").slap == slap


def test_it_leaves_the_callers_cards_alone():
    game = Watched("2s 7s / 5s / 3s | 9h 5h").play("A draw use pick B1, B call, C draw discard")
    assert game.slap is None


def test_it_does_not_slap_from_stale_memory_when_its_card_was_swapped_away():
    game = Watched("5s 2s / 3s 4s | 7h 10h 5h").play("A draw discard, B draw use pick A1 pick B2")
    assert game.play("A draw discard").slap == "B2"


def test_it_forgets_a_card_that_its_owner_replaced():
    game = Watched("2s 7s / 5s | 9h 3h").play("A draw use pick B1, B draw swap 1")
    assert game.slap is None


def test_it_forgets_a_card_that_was_slapped_away_and_does_not_guess_at_the_gift():
    game = Watched("5s 2s / 3s 4s | 5h 5d").play("A draw discard, B slap A1 give 1, B draw discard")
    assert game.slap is None


def test_it_follows_its_own_gift():
    game = Watched("2s 7s / 5s | 9h 5h 7h").play("A draw use pick B1, B draw discard, A slap B1 give 2")
    assert game.play("A draw discard").slap == "B1"


def test_it_learns_from_a_wrong_slap():
    game = Watched("2s 3s 6s / 4s | 5h 9h 6h").play("A draw discard, B slap A3, B draw discard")
    assert game.slap == "A3"


def test_it_remembers_where_a_taken_discard_went():
    game = Watched("2s 3s / 9s | 4h 4d", INTERNATIONAL).play("A draw discard, B take swap 1")
    assert game.play("A draw discard").slap == "B1"


@pytest.mark.parametrize(("upcard", "move"), [("As", "A take swap 2"), ("9s", "A draw")])
def test_it_takes_the_top_discard_only_if_it_is_good(upcard, move):
    Watched("6s Qs / 5s 6d 7s | 3h", INTERNATIONAL, upcard=upcard).moves(move)


@pytest.mark.parametrize(("hand", "calls"), [("As 2s", True), ("7s 6s", False), ("As 2s Kh Kd", False)])
def test_it_calls_on_a_low_hand_but_not_on_a_high_one_or_one_that_it_half_knows(hand, calls):
    assert Watched(f"{hand} / 5s 6s").calls is calls


def test_it_does_not_call_against_a_hand_that_it_knows_to_be_lower():
    game = Watched("2s 3s / Kh As | 9h 7h 9d").play("A draw use pick B1, B draw discard, A draw use pick B2")
    assert not game.calls


def test_it_does_not_call_before_the_lap_that_the_rules_name():
    game = Watched("As Kh / 5s 6s | 7h 7d", replace(ITALIAN, call_from_lap=2))
    assert not game.calls
    assert game.moves("A draw discard").play("B draw discard").calls


def test_a_dear_failure_makes_it_slower_to_call():
    def lowest_refused(cost):
        rules = replace(ITALIAN, added_when_call_fails=cost)
        return next(n for n in range(2, 11) if not Watched(f"{n}s 2d / 5s 6s", rules).calls)

    assert lowest_refused(40) < lowest_refused(0)


@pytest.mark.parametrize("rules", [ITALIAN, INTERNATIONAL])
def test_it_calls_instead_of_drawing_if_it_has_had_no_earlier_chance(rules):
    Watched("As 2s / 5s 6s | 7h", rules).moves("A call")


def test_it_calls_on_a_middling_hand_when_it_is_far_ahead():
    assert Watched("4s 5s / 5h 6s 7s 8s | 7h").play("A draw discard").calls


def test_the_lower_levels_want_a_better_hand_before_they_call():
    def highest_called(level):
        games = {n: Watched(f"As {n}s / 5h 6h 7h | 10h").play("A draw discard") for n in range(2, 10)}
        seen = {n: (game.computer.memory, level, view(game.deal, 0), Random(0)) for n, game in games.items()}
        return max((n for n in games if wants_call(*seen[n])), default=0)

    assert highest_called(Level.EASY) < highest_called(Level.MEDIUM) < highest_called(Level.HARD)


def test_it_values_a_card_by_the_rules_in_force():
    rules = replace(ITALIAN, ace_points=20, queen_points=0)
    Watched("As Qs / 5s 6s | 3h", rules).play("A draw").moves("A swap 1")


def test_with_a_look_at_two_cards_it_swaps_them_only_if_that_pays():
    rules = replace(ITALIAN, black_king_power=Power.LOOK_TWO_SWAP)
    game = Watched("7s 2s / As | Ks", rules).play("A draw use").moves("A pick A1 pick B1 pick A1 pick B1")
    assert game.hands == "As 2s / 7s"
    Watched("3s 2s / 9s | Ks", rules).play("A draw use").moves("A pick A1 pick B1 discard")


@pytest.mark.parametrize(("slaps", "slap"), [(Slaps.ANY, "B1"), (Slaps.OWN, None), (Slaps.NONE, None)])
def test_it_slaps_only_the_cards_that_the_rules_allow(slaps, slap):
    game = Watched("2s 7s / 5s | 9h 5h", replace(ITALIAN, slaps=slaps))
    assert game.play("A draw use pick B1, B draw discard").slap == slap


def test_it_counts_the_cards_that_it_has_seen():
    game = Watched("5s 5d 2c / 3s | 5h 5c").play("A draw discard, B draw discard")
    assert game.chance("A3", "5s") < 0.001 < game.chance("A3", "6s")


def test_a_rival_who_lets_a_discard_pass_is_unlikely_to_know_of_a_match():
    game = Watched("2s 3s / 4s 4d 4c | 7h 9h").play("A draw discard, B draw")
    assert game.chance("B1", "7s") < game.chance("B3", "7s") / 4


def test_a_rival_who_throws_a_low_card_away_is_taken_to_hold_lower_ones():
    game = Watched("2s 3s / As 2d 9c | 7h 4h 7d").play("A draw discard, B draw discard, A draw")
    assert game.chance("B1", "Qs") < game.chance("B3", "Qs") / 2


def test_it_plays_on_from_a_memory_that_version_2_stored():
    game = Watched("2s Qs / 5s 6s | 3h")
    game.computer.memory = msgspec.json.decode(b'{"rows":[["2s","Qs"],[11,7]],"turns":2}', type=Memory)
    game.play("A draw").moves("A swap 2")
    assert game.computer.memory.rows[0] == ("2s", "3h")


def test_it_needs_the_view_of_a_seat():
    with pytest.raises(ValueError, match="not an onlooker's"):
        choose_move(Memory(), Level.HARD, view(Game("As / 2s").deal), Random(0))


def test_higher_levels_slap_sooner_and_none_before_one_and_a_half_seconds():
    rng = Random(0)
    easy, medium, hard = ([reflex(level, rng) for _ in range(5000)] for level in Level)
    assert 1500 <= min(hard) < min(medium) < min(easy)
    assert max(hard) < max(medium) < max(easy) < 4800


def test_at_the_live_table_every_level_is_quicker_but_no_quicker_than_a_person_can_be():
    rng = Random(0)
    easy, medium, hard = ([reflex(level, rng, live=True) for _ in range(5000)] for level in Level)
    assert 700 <= min(hard) < min(medium) < min(easy)
    assert max(hard) < max(medium) < max(easy) < 3000
