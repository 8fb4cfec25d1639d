from collections import Counter
from contextlib import suppress
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cambio_tg.game import (
    Call,
    Deal,
    Discard,
    Draw,
    Event,
    Give,
    Logged,
    OpeningLook,
    Phase,
    Pick,
    Refused,
    Reshuffled,
    Slap,
    Swap,
    Take,
    Use,
    legal_moves,
    new_deal,
    play,
    replay,
    scores,
    view,
)
from tests.game.notation import Game
from tests.game.random_play import HOUSE_RULES, all_cards, legal_action, places, random_action, twin
from tests.harness.house_rules import random_rules

QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32)


@st.composite
def deals(draw):
    players = draw(st.integers(2, 10))
    return new_deal(
        draw(
            st.sampled_from(HOUSE_RULES)
            | seeds.map(Random).map(random_rules)
            | seeds.map(Random).map(random_rules)
        ),
        players,
        Random(draw(seeds)),
        dealer=draw(st.integers(0, players - 1)),
        room=draw(st.sampled_from([None, 5 * players, 5 * players + 3])),
    )


def attempts(deal, rng, limit, call_chance=0.02):
    """Each deal, the action tried on it, and its outcome or None."""
    for _ in range(limit):
        if deal.phase is Phase.COUNTED:
            return
        action, outcome = random_action(deal, rng, call_chance), None
        with suppress(Refused):
            outcome = play(deal, action, Random(0))
        yield deal, action, outcome
        deal = outcome.deal if outcome else deal


@QUICK
@given(deals(), seeds, st.sampled_from([0, 0.02]))
def test_no_move_loses_or_doubles_a_card_or_outgrows_the_room(deal, seed, call_chance):
    whole = Counter(deal.rules.deck * deal.rules.decks(len(deal.hands)))
    for _, _, outcome in attempts(deal, Random(seed), 300, call_chance):
        if outcome:
            assert all_cards(outcome.deal) == whole
            assert deal.room is None or sum(len(hand.slots) for hand in outcome.deal.hands) <= deal.room


@QUICK
@given(deals(), seeds, st.integers(0, 200))
def test_from_anywhere_a_call_leads_to_a_count_within_one_lap(deal, seed, length):
    rng = Random(seed)
    for _, _, outcome in attempts(deal, rng, length):
        deal = outcome.deal if outcome else deal
    # The longest turn is a draw, a use and four picks. One may have to finish before the call.
    laps = 1 + max(0, deal.rules.call_from_lap - deal.lap)
    for _ in range(6 * (laps * len(deal.hands) + 1) + 3):
        with suppress(Refused):
            deal = play(deal, Call(deal.turn), rng).deal
        if deal.phase is not Phase.COUNTED:
            deal = play(deal, legal_action(deal, rng), rng).deal
    assert [score.cards for score in scores(deal)] == [hand.cards for hand in deal.hands]


@QUICK
@given(deals(), seeds)
def test_a_refusal_changes_nothing_not_even_the_dice(deal, seed):
    dice = Random(0)
    for before, action, outcome in attempts(deal, Random(seed), 100):
        if outcome is None:
            stored = msgspec.json.encode(before)
            with suppress(Refused):
                play(before, action, dice)
            assert msgspec.json.encode(before) == stored
    assert dice.getstate() == Random(0).getstate()


@QUICK
@given(deals(), seeds)
def test_deals_and_events_come_back_from_json_as_they_were(deal, seed):
    for _, _, outcome in attempts(deal, Random(seed), 100):
        if outcome:
            value = (outcome.deal, outcome.events)
            assert (
                msgspec.json.decode(msgspec.json.encode(value), type=tuple[Deal, tuple[Event, ...]]) == value
            )


@QUICK
@given(deals(), seeds, st.integers(0, 6))
def test_the_first_deal_and_its_stored_log_give_every_outcome_again(first, seed, stock):
    first, rng = replace(first, stock=first.stock[:stock]), Random(seed)
    deal, played = first, []
    while deal.phase is not Phase.COUNTED and len(played) < 150:
        with suppress(Refused):
            action = random_action(deal, rng, 0.005)
            outcome = play(deal, action, rng)
            played.append((action, outcome))
            deal = outcome.deal
    stored = msgspec.json.encode((first, [entry for _, outcome in played for entry in outcome.log]))
    assert list(replay(*msgspec.json.decode(stored, type=tuple[Deal, list[Logged]]))) == played


def test_a_log_without_its_reshuffle_is_refused():
    game = Game("As 2s / 3s 4s | 5h 6h").play("A skip, B skip")
    assert Reshuffled(0) in play(game.deal, Draw(0), Random(0)).events
    with pytest.raises(ValueError, match="reshuffle"):
        list(replay(game.deal, [Draw(0)]))


@QUICK
@given(deals(), seeds)
def test_the_legal_moves_of_a_view_are_exactly_those_that_are_accepted(deal, seed):
    rng = Random(seed)
    for before, _, _ in attempts(deal, rng, 50):
        seat = rng.choice([before.turn, before.turn, rng.randrange(len(before.hands))])
        moves = [kind(seat) for kind in (OpeningLook, Draw, Take, Use, Discard, Call)]
        moves += [kind(seat, slot) for kind in (Swap, Give) for slot in range(len(before.hands[seat].slots))]
        moves += [kind(seat, place) for kind in (Pick, Slap) for place in places(before)]
        accepted = set()
        for move in moves:
            with suppress(Refused):
                play(before, move, rng)
                accepted.add(move)
        assert set(legal_moves(view(before, seat))) == accepted


def told(deal, actions, seat):
    """All that a seat is told while the actions are tried: views, events, looks and refusals."""
    story = [view(deal, seat)]
    for action in actions:
        try:
            outcome = play(deal, action, Random(0))
        except Refused as refused:
            story.append(refused.reason)
        else:
            deal = outcome.deal
            story += [view(deal, seat), outcome.events, [look for look in outcome.looks if look.seat == seat]]
    return story


@QUICK
@given(deals(), seeds, st.integers(1, 150), st.sampled_from([None, 0, 1]))
def test_with_every_card_redrawn_that_a_seat_cannot_know_it_is_told_the_same(deal, seed, length, seat):
    rng = Random(seed)
    # Another player's refused actions are between them and the host.
    actions = [
        action
        for _, action, outcome in attempts(deal, rng, length)
        if outcome or getattr(action, "seat", seat) == seat
    ]
    other = twin(deal, actions, seat, rng)
    assert all_cards(other) == all_cards(deal)
    assert told(other, actions, seat) == told(deal, actions, seat)
