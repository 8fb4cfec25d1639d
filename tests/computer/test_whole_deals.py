from collections import Counter
from contextlib import suppress
from random import Random

import msgspec
import pytest

from benchmarks.strength.matches import play_out, wilson, wins
from benchmarks.strength.players import Computer, Stopwatch
from benchmarks.strength.simple import Simple
from cambio_tg.computer import Level, Memory
from cambio_tg.computer.kinds import KIND
from cambio_tg.game import (
    CABO,
    DUTCH,
    INTERNATIONAL,
    ITALIAN,
    Discard,
    Discarded,
    Draw,
    Missed,
    Phase,
    Refused,
    Slapped,
    legal_moves,
    new_deal,
    play,
    slap_is_right,
    view,
)
from tests.game.random_play import places, random_action, twin
from tests.harness.house_rules import random_rules

PRESETS = pytest.mark.parametrize("rules", [ITALIAN, INTERNATIONAL], ids=["italian", "international"])
LEVELS = pytest.mark.parametrize("level", Level)


class Passive(Computer):
    def move(self, seen):
        return Draw(seen.seat) if seen.phase is Phase.DRAW else Discard(seen.seat)

    def slap(self, seen):
        return None

    def calls(self, seen):
        return False


class NeverAsked(Computer):
    """At a quick table there may never be a moment to call out of turn."""

    def calls(self, seen):
        return False


def events_of(deal, players, rng):
    """The events of a whole deal. It fails if the deal outlasts 17 laps."""
    events, turns = [], 0
    for outcome in play_out(deal, players, rng):
        events += outcome.events
        turns += any(isinstance(event, Discarded) for event in outcome.events)
        assert turns <= 17 * len(players)
    assert outcome.deal.phase is Phase.COUNTED
    return events


def owes_a_move(deal, seat):
    return deal.giver == seat or (deal.giver is None and view(deal).turn == seat)


def messy_deal(seed, level):
    """Seat 0 is a computer, and the others do anything at all. Yields each action and what it left."""
    rng = Random(seed)
    seats = rng.choice([2, 2, 3, 4, 10])
    deal = new_deal(random_rules(rng), seats, rng, dealer=rng.randrange(seats), room=5 * seats)
    player = Computer(level, Random(seed))
    yield None, deal, player
    for _ in range(120):
        if deal.phase is Phase.COUNTED:
            return
        if owes_a_move(deal, 0) and rng.random() < 0.8:
            action = player.move(view(deal, 0))
            outcome = play(deal, action, Random(0))
        else:
            action, outcome = random_action(deal, rng, call_chance=0.01), None
            with suppress(Refused):
                outcome = play(deal, action, Random(0))
        if outcome:
            deal = outcome.deal
            player.watch(outcome, 0)
            yield action, deal, player


@pytest.mark.parametrize("seed", range(40))
def test_computers_finish_a_deal_under_any_rules_and_the_hard_ones_never_miss_a_slap(seed):
    rng = Random(seed)
    seats = rng.choice([2, 2, 2, 3, 3, 4, 6, 10])
    players = [Computer(rng.choice(list(Level)), rng) for _ in range(seats)]
    events = events_of(new_deal(random_rules(rng), seats, rng, room=5 * seats), players, rng)
    assert Level.HARD not in [players[event.seat].level for event in events if isinstance(event, Missed)]


@pytest.mark.parametrize("level", [Level.EASY, Level.MEDIUM])
def test_the_lower_levels_slap_wrongly_now_and_then_but_mostly_rightly(level):
    events = []
    for rng in map(Random, range(25)):
        events += events_of(new_deal(ITALIAN, 3, rng), [Computer(level, rng) for _ in range(3)], rng)
    missed, right = (sum(isinstance(event, kind) for event in events) for kind in (Missed, Slapped))
    assert 0 < missed < right / 2


@PRESETS
@LEVELS
@pytest.mark.parametrize("kind", [Computer, NeverAsked])
def test_a_deal_ends_against_a_player_who_only_draws_and_discards(rules, level, kind):
    for rng in map(Random, range(5)):
        assert events_of(new_deal(rules, 2, rng), [kind(level, rng), Passive(level, rng)], rng)


@LEVELS
def test_whatever_the_rules_and_the_others_do_its_slaps_and_calls_are_legal(level):
    """`messy_deal` itself fails on an illegal move in turn."""
    slaps = 0
    for seed in range(20):
        for _, deal, player in messy_deal(seed, level):
            seen = view(deal, 0)
            if slap := player.slap(seen):
                slaps += 1
                assert slap in legal_moves(seen) and player.slap(seen) == slap
                assert slap_is_right(deal, slap) or level is not Level.HARD
            assert seen.may_call or not player.calls(seen)
    assert slaps > 5


def test_what_the_hard_level_remembers_is_true():
    for seed in range(20, 40):
        for _, deal, player in messy_deal(seed, Level.HARD):
            for place in places(deal):
                belief = player.memory.at(place)
                assert not isinstance(belief, str) or belief == deal.card_at(place)
            counted = Counter(dict(enumerate(player.memory.pile)))
            assert not player.memory.rows or +counted == Counter(KIND[card] for card in deal.pile)


def decisions(deal, actions, level):
    player, made = Computer(level, Random(0)), []
    for action in actions:
        outcome = play(deal, action, Random(0))
        deal, seen = outcome.deal, view(outcome.deal, 0)
        player.watch(outcome, 0)
        made.append((player.memory, player.slap(seen), player.calls(seen)))
        if owes_a_move(deal, 0):
            made.append(player.move(seen))
    return made


@LEVELS
def test_with_every_card_redrawn_that_it_cannot_know_it_makes_the_same_moves(level):
    redrawn = 0
    for seed in range(15):
        (_, deal, _), *steps = messy_deal(seed, level)
        actions = [action for action, _, _ in steps][: 5 + seed * 5]
        other = twin(deal, actions, 0, Random(seed))
        redrawn += other.hands != deal.hands
        assert decisions(other, actions, level) == decisions(deal, actions, level)
    assert redrawn > 11


def test_a_memory_of_ten_players_is_under_a_kilobyte_of_json_and_comes_back_the_same():
    rng = Random(0)
    players = [Computer(Level.HARD, rng) for _ in range(10)]
    for _ in play_out(new_deal(ITALIAN, 10, rng), players, rng):
        stored = msgspec.json.encode(players[0].memory)
        assert len(stored) < 1000
        assert msgspec.json.decode(stored, type=Memory) == players[0].memory


def test_the_simple_player_finishes_deals_under_every_preset_without_a_wrong_slap():
    for rng in map(Random, range(20)):
        rules = rng.choice([ITALIAN, INTERNATIONAL, CABO, DUTCH])
        events = events_of(new_deal(rules, 2, rng), [Simple(rng), Simple(rng)], rng)
        assert not [event for event in events if isinstance(event, Missed)]


@pytest.mark.parametrize(("first", "second"), [("medium", "easy"), ("hard", "medium"), ("hard", "simple")])
def test_each_level_beats_the_one_below_and_the_top_beats_the_simple_player(first, second):
    """A sample this small shows only who is better. The benchmark checks by how much."""
    won, lost = wins(first, second, ITALIAN, range(30), Stopwatch())
    assert won > lost


def test_the_interval_of_a_win_rate_is_wilsons():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
