"""Every screen and every answer, in every language and at its longest, is within Telegram's limits."""

import re
from dataclasses import astuple
from functools import cache
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.bot import methods
from cambio_tg.chat.buttons import read_button
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.screens import about
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import ANSWER_LENGTH, Popup, say
from cambio_tg.chat.screens.table_messages import dm_screen
from cambio_tg.computer import Level
from cambio_tg.game import Card, Phase, Reason, Refused
from cambio_tg.game.deck import DECK
from cambio_tg.match import lesson
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.house import CHOICES, choose, word_for
from cambio_tg.match.state import IN_HAND, FaceUp, Stage
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, units, words
from cambio_tg.words.answers import POPUPS, TOASTS
from cambio_tg.words.marks import card_mark
from cambio_tg.words.rulebook import rulebook, short_powers
from tests.game.random_play import random_action
from tests.sandbox.scene import Scene
from tests.screens.tables import (
    HOUSES,
    changed,
    fullest,
    help_of,
    screen_of,
    table_of,
    view_of,
)

BOT = "b" * 32
CARDS = sorted(set(DECK))
SLAP_SIGNS = {
    "✅": {Code.WON, Code.WON_GIVE},
    "🐢": {Code.BEATEN, Code.TOO_SLOW, Code.SLOW_OLD_RACE, Reason.SLAPS_CLOSED},
    "❌": {Code.WRONG, Code.WRONG_NO_PENALTY},
}
every_language = pytest.mark.parametrize("language", LANGUAGES)


def table_screens(language, house):
    for stage in set(Stage) - {Stage.LOBBY}:
        for card in ("Joker", "10h"):
            yield screen_of(fullest(house, language, stage, card=card), BOT)
    yield screen_of(fullest(house, language, cards=(100, *[4] * 9)), BOT)
    table = fullest(house, language)
    yield dm_screen(
        table.chat,
        table.match.seats[0],
        (FaceUp(0, IN_HAND, Card("Joker"), 1), *[FaceUp(15, 15, Card("Joker"), 1)] * 8),
    )
    yield dm_screen(table.chat, table.match.seats[0], ())
    for chat in (-1, 1):
        for seats in (0, 1, 2, 10):
            computers = [replace(seat, level=Level.MEDIUM) for seat in table.match.seats[1:seats]]
            lobby = changed(
                table, chat=chat, stage=Stage.LOBBY, seats=table.match.seats[: min(1, seats)] + computers
            )
            yield screen_of(lobby, BOT)


def lesson_screens(language):
    table = table_of(lesson.DEAL, lesson.HOUSE, language=language)
    for table.match.lesson_step in range(len(lesson.SCRIPT) + 1):
        yield screen_of(table, BOT)
    yield screen_of(changed(table, stage=Stage.OVER, deal=replace(lesson.DEAL, phase=Phase.COUNTED)), BOT)


def rulebooks(language):
    for preset in HOUSES:
        for house in (
            choose(preset, field, word_for(value))
            for field in CHOICES
            if field != "halves"
            for value in CHOICES[field]
        ):
            yield Screen(rulebook(words(language), house))


@cache
def answers(language):
    w, command = words(language), about.command("cambio", BOT, private=False)
    return [(answer.code, say(w, answer, view, command)) for answer, view in every_answer()]


@cache
def every_answer():
    """Each code that has words, with every card if it shows one."""
    found = []
    public = {Code.WRONG, Code.WRONG_NO_PENALTY, Code.PILE}
    in_hand = {Code.HOLDING, Code.TAKEN}
    seen = {Code.OPENING_LOOK, Code.LOOK, Code.POWER_DONE, Code.CHOOSE_FIRST}
    for what in {*Code, *ChatCode, *Reason} - {ChatCode.HELP, ChatCode.MAINTENANCE, Code.PENDING, Code.OK}:
        slot = 15, IN_HAND if what in in_hand else 15
        steps = range(len(lesson.SCRIPT) + 1) if what == Code.HINT else [None]
        levels = Level if what == Code.LEVEL_SET else [None]
        cards = CARDS if what in public | in_hand | seen else [None]
        for house, step, level, card in product(HOUSES, steps, levels, cards):
            view = view_of(table_of(lesson.DEAL, house, lesson_step=step))
            own = (FaceUp(*slot, card, 1),) if what in in_hand | seen else ()
            answer = Answer(what, 15, 15, (), own, card if what in public else None, level=level)
            found.append((answer, view))
    return found


@cache
def askers():
    """Someone at a step of some random deals, for each different thing that Help tells them."""
    rng, found = Random(1), {}
    for house in HOUSES * 4:
        table = table_of(game.new_deal(house.rules, 3, rng), house)
        while table.match.deal.phase is not Phase.COUNTED:
            for user in range(5):
                found.setdefault((house, help_of(table, user).text), (changed(table), user))
            try:
                table.match.deal = game.play(table.match.deal, random_action(table.match.deal, rng), rng).deal
            except Refused:
                continue
    return list(found.values())


def helps(language):
    for table, user in askers():
        yield table.match.house, help_of(replace(table, chat=replace(table.chat, language=language)), user)


def whole(said):
    return 0 < units(said.text) <= ANSWER_LENGTH and not said.text.endswith("…") and "{" not in said.text


@every_language
async def test_telegram_accepts_every_screen_and_we_can_read_every_button(language):
    scene = Scene()
    screens = [screen for house in HOUSES for screen in table_screens(language, house)]
    for screen in [*screens, *lesson_screens(language), *rulebooks(language)]:
        method, params = methods.show(screen, TableId(scene.group.id))
        assert "{" not in (await scene.ok(method, **params))["text"]
        for key in (key for row in screen.keyboard or () for key in row):
            assert "url" in key or read_button(key["callback_data"]), key


@every_language
async def test_telegram_accepts_the_command_menu_and_the_descriptions(language):
    scene, w = Scene(), words(language)
    menu = [{"command": name, "description": w(text)} for name, text in about.COMMANDS.items()]
    await scene.ok("setMyCommands", commands=menu)
    await scene.ok("setMyDescription", description=w(about.DESCRIPTION))
    await scene.ok("setMyShortDescription", short_description=w(about.SHORT_DESCRIPTION))


@every_language
async def test_telegram_accepts_every_answer_and_none_is_cut(language):
    scene = Scene()
    message = await scene.send()
    for text, popup in {astuple(said) for _, said in answers(language)}:
        assert whole(Popup(text)), text
        tap = scene.tg.tap(scene.anna, message, data="any")
        method, params = methods.answer(tap.id, Popup(text, popup))
        await scene.ok(method, **params)


@every_language
def test_only_a_slaps_answer_starts_with_a_slaps_sign(language):
    for what, said in answers(language):
        for sign, verdicts in SLAP_SIGNS.items():
            assert said.text.startswith(sign) == (what in verdicts), said


@every_language
def test_a_toast_can_be_read_at_a_glance(language):
    most = 35 if language == "en" else 42
    toasts = {said.text for _, said in answers(language) if not said.alert}
    assert len(toasts) > 60
    assert [text for text in toasts if len(text) > most] == []


def test_no_answer_is_both_a_toast_and_a_popup():
    assert not TOASTS.keys() & POPUPS.keys()


@every_language
@pytest.mark.parametrize("what", [Code.CHOOSE_OTHER, Code.CHOOSE_FIRST, Code.CHOOSE_SECOND])
def test_a_repeated_look_in_mid_jack_shows_every_card_before_any_advice(language, what):
    w, joker = words(language), Card("Joker")
    for looks in range(9):
        cards = [FaceUp(15, IN_HAND, Card("Js"), 1), *[FaceUp(15, 15, joker, 1)] * looks]
        said = say(w, Answer(what, cards=tuple(cards)), view_of(table_of(lesson.DEAL, HOUSES[0])))
        assert whole(said) and said.text.count(card_mark(w, joker)) == looks
        assert looks > 3 or w({**TOASTS, **POPUPS}[what]) in said.text


@every_language
def test_help_gives_advice_and_the_powers_in_every_phase(language):
    told = {(house, said.text) for house, said in helps(language)}
    assert len({text.partition("\n")[0] for _, text in told}) >= 18
    for house, text in told:
        assert whole(Popup(text))
        # Advice about a power names that power, and leaves no room for the list of them.
        in_power = text.startswith(words(language)(POPUPS[Code.CHOOSE_FIRST])) or "✨" in text.splitlines()[0]
        assert in_power or text.endswith("\n".join(short_powers(words(language), house.rules))), text


@pytest.mark.parametrize("text", ["a" * 201, "🦊" * 101, "a" + "🦊" * 100])
def test_an_answer_that_is_too_long_all_the_same_is_cut_between_characters(text):
    assert re.fullmatch("a*🦊*…", Popup(text).text)
    assert ANSWER_LENGTH - 1 <= units(Popup(text).text) <= ANSWER_LENGTH
