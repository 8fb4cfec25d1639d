"""Under any house rules, what a player is offered and told is what those rules allow."""

import re
from contextlib import suppress
from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.chat.screens.popups import say
from cambio_tg.chat.stored import Line
from cambio_tg.game import Card, Phase, Place, Refused, Slaps, Step
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.house import PRESETS, House, Preset
from cambio_tg.match.offers import Act, offers, targets
from cambio_tg.match.race_state import Race
from cambio_tg.match.state import Public
from cambio_tg.words import words
from cambio_tg.words.labels import LABELS
from cambio_tg.words.lessons import what_is_left
from cambio_tg.words.marks import plain_player
from cambio_tg.words.prompts import primer, prompt, question
from cambio_tg.words.story import latest, story
from tests.game.random_play import random_action
from tests.harness.house_rules import random_house
from tests.harness.reading import CARD
from tests.screens.tables import help_of, screen_of, table_of, view_of
from tests.screens.test_prompts import playing

w = words("en")
name = partial(plain_player, w)


def house(**rules):
    return House(rules=game.Rules(**rules))


def moments(seed):
    """One table, after each action of a random deal under random rules."""
    rng = Random(seed)
    chosen = random_house(rng)
    table = table_of(game.new_deal(chosen.rules, 3, rng), chosen)
    for seat in table.match.seats:
        seat.name = "Anna"
    for _ in range(150):
        with suppress(Refused):
            outcome = game.play(table.match.deal, random_action(table.match.deal, rng), rng)
            if outcome.deal.phase is Phase.COUNTED:
                return
            table.match.deal = outcome.deal
            table.chat.story += [Line(1, event, []) for event in outcome.events]
            if outcome.deal.slaps_open:
                table.match.race = Race("race", 0, 0, rng.choice([0, 5_000]), shown_at=1)
            yield table


def allowed(deal, move):
    try:
        return bool(game.play(deal, move, Random(0)))
    except Refused:
        return False


def test_a_prompt_names_only_offered_buttons_and_only_cards_that_may_be_tapped_are_marked():
    steps, named = set(), set()
    for table in (table for seed in range(40) for table in moments(seed)):
        deal = table.match.deal
        for seat in range(3):
            view = view_of(table, seat + 1)
            may = offers(view, seat + 1)
            told = prompt(w, view, seat + 1, may, name)
            buttons = {act for act, label in LABELS.items() if label in told}
            assert told and buttons <= set(may), (told, may)
            assert Act.SLAP in may or not re.search("slap it|can slap", told), told
            assert deal.rules.slaps is not Slaps.NONE or "slap" not in told, told
            named |= buttons
            if Act.PICK in may:
                places = [
                    Place(n, slot) for n, hand in enumerate(deal.hands) for slot in range(len(hand.slots))
                ]
                right = {place for place in places if allowed(deal, game.Pick(seat, place))}
                assert set(targets(view, Act.PICK)) == right
                steps.add(deal.steps[0])
    assert (steps, named) == (set(Step), {Act.LOOK, Act.DRAW, Act.USE, Act.DISCARD})


def test_help_and_the_board_are_whole_and_the_live_story_names_no_card():
    for seed in range(12):
        for table in list(moments(seed))[-1:]:
            view = view_of(table, 1)
            assert not help_of(table, 1).text.endswith("…") and "{" not in screen_of(table).text
            for end in range(len(table.chat.story)):
                assert not CARD.search(" ".join(latest(w, view, table.chat.story[:end], name)))


def test_the_story_gives_each_turn_a_sentence_of_its_own():
    here, there, card = Place(0, 0), Place(1, 1), Card("Js")
    events = [
        *(game.Looked(0, here), game.Looked(0, there), game.Exchanged(0, here, there)),
        game.Discarded(0, card, True),
        # The turns of the others, which came between these, have been dropped from the story.
        *(game.Swapped(0, 2), game.Discarded(0, Card("5d"), False)),
        game.Missed(0, there, card, True, 4, (5,)),
    ]
    lines = [Line(1, event, [], folded=True) for event in events]
    assert story(w, view_of(playing()), lines, lambda seat: seat.name, cards=True) == [
        "Anna looked at 🦊1 🐼2, swapped 🦊1 with 🐼2 and discarded J♠️",
        "Anna discarded 5♦️ from 🦊3",
        "Anna missed with 🐼2: +2 cards",
    ]
    lines.insert(4, Line(1, game.Reshuffled(0), []))
    assert latest(w, view_of(playing()), lines[:4], lambda seat: seat.name) == [
        "Anna looked at 🦊1 🐼2 and swapped 🦊1 with 🐼2"
    ]
    assert latest(w, view_of(playing()), lines, lambda seat: seat.name) == [
        "The pile was shuffled into a new stock",
        "Anna swapped a card into 🦊3",
        "Anna missed with 🐼2: +2 cards",
    ]


@pytest.mark.parametrize(
    ("rules", "asked"),
    [
        ({}, "Call Cambio? Your cards lock, and the last lap begins. If anyone is lower, you add 10."),
        ({"caller_is_safe": False, "added_when_call_fails": 0}, "Call Cambio? The last lap begins."),
        (
            {"caller_is_safe": False, "caller_wins_tie": False, "added_when_call_fails": 30},
            "Call Cambio? The last lap begins. If anyone is as low, you add 30.",
        ),
    ],
)
def test_both_front_ends_ask_the_same_question_before_a_call(rules, asked):
    view = view_of(playing(house(**rules)), 1)
    assert question(w, view, Act.CALL) == asked
    assert say(w, Answer(Code.CONFIRM_CALL), view).text.startswith(asked + "\n")


def test_a_wrong_slap_names_its_penalty_and_nothing_speaks_of_slaps_where_there_are_none():
    wrong = Answer(Code.WRONG, public_card=Card("2h"))
    assert say(w, wrong, view_of(playing(house(penalty_cards=2)), 1)).text.endswith("2 penalty cards.")
    table = playing(house(slaps=Slaps.NONE))
    told = [say(w, Answer(Code.DISCARDED), view_of(table, 1)).text, help_of(table, 2).text]
    assert "slap" not in " ".join([*told, *primer(w, table.match.house.rules), screen_of(table).text]).lower()


def test_the_last_turn_is_called_the_last_where_the_pile_may_be_taken_too():
    table = playing(PRESETS[Preset.INTERNATIONAL], caller=1)
    assert help_of(table, 1).text.startswith("Your last turn: tap 🃏 Draw, or the pile")


def test_the_lesson_ends_with_the_rules_of_the_pupils_next_game():
    usual = "\n".join(what_is_left(w, Public()))
    assert "A match is 3 deals" in usual and "differ" not in usual
    own = replace(PRESETS[Preset.CABO], rules=game.Rules(ace_points=7, slaps=Slaps.NONE))
    told = "\n".join(what_is_left(w, Public(own_house=own)))
    assert all(part in told for part in ("differ", "reaches 100", "A = 7", "Nobody slaps"))
