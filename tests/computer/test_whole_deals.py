from contextlib import suppress
from random import Random

import msgspec
import pytest

from benchmarks.strength.matches import PAIRINGS, play_out, wilson, wins
from benchmarks.strength.players import Computer, Plain, Stopwatch
from cambio_tg.computer import Level, Memory
from cambio_tg.game import (
    INTERNATIONAL,
    ITALIAN,
    Discard,
    Discarded,
    Draw,
    Missed,
    Phase,
    Refused,
    new_deal,
    play,
    slap_is_right,
    view,
)
from tests.game.random_play import HOUSE_RULES, places, random_action, twin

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
    deal = new_deal(rng.choice(HOUSE_RULES), seats, rng, dealer=rng.randrange(seats), room=5 * seats)
    player = Computer(level, Random(seed))
    yield None, deal, player
    for _ in range(200):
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


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_computers_finish_a_deal_under_any_house_rules_and_never_miss_a_slap(rules):
    for seats in range(2, 11):
        rng = Random(seats)
        players = [Computer(rng.choice(list(Level)), rng) for _ in range(seats)]
        events = events_of(new_deal(rules, seats, rng), players, rng)
        assert not [event for event in events if isinstance(event, Missed)]


@PRESETS
@LEVELS
@pytest.mark.parametrize("kind", [Computer, NeverAsked])
def test_a_deal_ends_against_a_player_who_only_draws_and_discards(rules, level, kind):
    for rng in map(Random, range(15)):
        assert events_of(new_deal(rules, 2, rng), [kind(level, rng), Passive(level, rng)], rng)


@LEVELS
def test_whatever_the_others_do_its_moves_are_legal_and_what_it_remembers_is_true(level):
    slaps = 0
    for seed in range(60):
        for _, deal, player in messy_deal(seed, level):
            for place in places(deal):
                belief = player.memory.at(place)
                assert not isinstance(belief, str) or belief == deal.card_at(place)
            if slap := player.slap(view(deal, 0)):
                slaps += 1
                assert slap_is_right(deal, slap)
                assert player.slap(view(deal, 0)) == slap
    assert slaps > 20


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
    for seed in range(40):
        (_, deal, _), *steps = messy_deal(seed, level)
        actions = [action for action, _, _ in steps][: 5 + seed * 2]
        other = twin(deal, actions, 0, Random(seed))
        redrawn += other.hands != deal.hands
        assert decisions(other, actions, level) == decisions(deal, actions, level)
    assert redrawn > 30


def test_a_memory_of_ten_players_is_a_few_hundred_bytes_of_json_and_comes_back_the_same():
    rng = Random(0)
    players = [Computer(Level.HARD, rng) for _ in range(10)]
    for _ in play_out(new_deal(ITALIAN, 10, rng), players, rng):
        stored = msgspec.json.encode(players[0].memory)
        assert len(stored) < 400
        assert msgspec.json.decode(stored, type=Memory) == players[0].memory


def test_the_plain_player_finishes_deals_without_a_wrong_slap():
    for rng in map(Random, range(20)):
        rules = rng.choice([ITALIAN, INTERNATIONAL])
        events = events_of(new_deal(rules, 2, rng), [Plain(rng), Computer(Level.HARD, rng)], rng)
        assert not [event for event in events if isinstance(event, Missed)]


@PRESETS
@pytest.mark.parametrize(("first", "second"), [pairing[:2] for pairing in PAIRINGS])
def test_each_level_beats_the_one_below_and_the_top_beats_the_plain_player(rules, first, second):
    """A sample this small shows only who is better. The benchmark checks by how much."""
    assert wins(first, second, rules, range(60), Stopwatch()) > 30


def test_the_interval_of_a_win_rate_is_wilsons():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
