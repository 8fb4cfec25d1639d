"""Whatever the house rules, the words say them truly and fit Telegram's limits."""

from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.bot import methods
from cambio_tg.chat.screens import settings
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.match.house import CHOICES, NUMBERS, PRESETS, House, choose, value_of, word_for
from cambio_tg.match.state import Stage
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, words
from cambio_tg.words.rulebook import differences, rulebook, sections
from cambio_tg.words.settings import matters
from tests.game.notation import Game
from tests.game.random_play import random_action
from tests.harness.house_rules import random_house
from tests.sandbox.scene import Scene
from tests.screens.tables import changed, fullest, help_of, screen_of, table_of

ENGLISH = words("en")


def count_of(deal, house, **fields):
    table = table_of(deal, house, **fields)
    for seat in table.match.seats:
        seat.tally.deals = 1
    return screen_of(changed(table, stage=Stage.COUNT)).text


def longest(rng, language):
    """Of some random house rules, those that take the most words."""
    w, houses = words(language), [random_house(rng) for _ in range(30)]
    return max(houses, key=lambda house: len(rulebook(w, house) + "".join(differences(w, house))))


@pytest.mark.parametrize("language", LANGUAGES)
async def test_telegram_accepts_every_screen_that_tells_the_rules(language):
    scene, w, house = Scene(), words(language), longest(Random(language), language)
    table = fullest(house, language)
    lobby = changed(table, stage=Stage.LOBBY, seats=table.match.seats[:10])
    inline = replace(lobby, id=TableId.of_inline("message"))
    in_force = settings.InForce(house, language, scope=settings.Scope.TABLE, playing=House())
    for screen in (
        *map(screen_of, [table, lobby, inline, fullest(house, language, Stage.OVER)]),
        Screen(rulebook(w, house)),
        settings.menu(w, in_force, table.id, "", "powers"),
    ):
        method, params = methods.show(screen, TableId(scene.group.id))
        assert "{" not in (await scene.ok(method, **params))["text"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_help_is_never_cut_under_random_rules(language):
    rng = Random(language)
    for house in (random_house(rng) for _ in range(6)):
        table = table_of(game.new_deal(house.rules, 3, rng), house, language)
        for _ in range(60):
            deal = table.match.deal
            if deal.phase is not game.Phase.COUNTED:
                text = help_of(table, deal.turn + 1).text
                assert text == Popup(text).text and not text.endswith("…")
                with suppress(game.Refused):
                    table.match.deal = game.play(deal, random_action(deal, rng), rng).deal


@pytest.mark.parametrize("preset", ["italian", "cabo"])
def test_every_change_of_a_rule_changes_the_rulebook_and_is_listed_in_the_lobby(preset):
    usual = PRESETS[preset]
    for field, values in (CHOICES | NUMBERS).items():
        if field == "preset" or not matters(usual, field):
            continue
        houses = [choose(usual, field, word_for(value)) for value in values]
        assert len({str(sections(ENGLISH, house)) for house in houses}) == len(houses), field
        for house in houses:
            listed = len(differences(ENGLISH, house)) > 1
            assert listed == (value_of(house, field) != value_of(usual, field)), field


@pytest.mark.parametrize(
    ("hands", "lines"),
    [
        ("2s 3s / 9h", ["2♠️ 3♠️ −5 = <b>0</b>", "9♥️ +5 = <b>14</b>", "holds scores 0", "+5 for everyone"]),
        ("Kh / 9h", ["K♥️ +1 = <b>0</b>", "+5 for everyone"]),
        ("9s / 9h", ["9♠️ +20 = <b>29</b>", "+20: the price"]),
    ],
)
def test_the_count_shows_the_arithmetic_of_the_rules_in_force(hands, lines):
    rules = replace(game.ITALIAN, caller_scores_zero=True, caller_wins_tie=False, added_when_call_fails=20)
    deal = Game(f"{hands} | 4c", rules).play("A call, B skip, count").deal
    text = count_of(deal, House(rules=rules))
    assert [line for line in lines if line not in text] == []


def test_the_count_of_a_match_to_a_target_names_it_and_says_whose_total_was_halved():
    deal = Game("2s / 9h | 4c", game.CABO).play("A call, B skip, count").deal
    text = count_of(deal, PRESETS["cabo"], halved=[1])
    assert "Deal 1 · to 100" in text and "🐼: a total of exactly 100 falls to 50." in text
