"""The replies to commands, at their longest and in every language."""

from random import Random

import pytest

from cambio_tg.bot import methods
from cambio_tg.chat.buttons import read_button
from cambio_tg.chat.codes import CommandCode
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens import about, bell, inline, menus, ranking, settings
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.keyboard import Where, folded
from cambio_tg.chat.stored import Chat
from cambio_tg.match.answers import Answer
from cambio_tg.match.house import CHOICES, NUMBERS, PRESETS, House, value_of, word_for
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import Person, Tally
from cambio_tg.match.state import Match
from cambio_tg.records.ratings import Rating
from cambio_tg.records.stats import MOST_PLAYERS, Champion, Stats
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, words
from cambio_tg.words.settings import matters
from tests.harness.house_rules import random_house
from tests.sandbox.scene import Scene

BOT, USER, NAME = "B" * 29 + "bot", 2**52, "<&" + "🎉" * 18
GROUP, PRIVATE = TableId(-(2**52), 2**31 - 1), TableId(USER)
FIELDS = [*CHOICES, *NUMBERS, settings.LANGUAGE, *settings.RESERVABLE]
every_language = pytest.mark.parametrize("language", LANGUAGES)


def fullest_records():
    """Everybody ties for the title."""
    stats = Stats(NAME, 0, 99_999, 99_999, Tally(*[99_999] * 8), Rating())
    players = dict.fromkeys(range(USER, USER + MOST_PLAYERS), stats)
    return ranking.Records(players, players, 999, [Champion(n // 4, USER + n, NAME, 0) for n in range(12)])


def menu_pages(language):
    """Every page that buttons lead to, each with the settings that it shows."""
    w, rng = words(language), Random(1)
    houses = [House(), PRESETS["cabo"], random_house(rng, turn_seconds=0)]
    for house, table, scope in zip(houses, (GROUP, PRIVATE, GROUP), reversed(settings.Scope), strict=True):
        in_force, pages = settings.InForce(house, language, settings.RESERVABLE, scope, House()), [""]
        for page in pages:
            screen = settings.menu(w, in_force, table, str(USER), page)
            yield screen, in_force
            turns = (each.removeprefix("page-") for each in arguments(screen) if each.startswith("page-"))
            pages += [each for each in dict.fromkeys(turns) if each not in pages]


def arguments(screen):
    return [read_button(key["callback_data"]).arg for row in screen.keyboard for key in row]


def screens(language):
    w, topic, full = words(language), GROUP.topic, fullest_records()
    yield from (about.welcome(w, topic), about.was_away(w, topic), menus.ask_lesson(w, "12345678", USER))
    yield menus.ask_forget(w, Person(USER, NAME), topic)
    yield from (
        about.start(w, Links(BOT)),
        about.cards_by_dm(w),
        bell.greeting(w, GROUP.chat, 6),
        bell.signpost(w, 0),
    )
    yield from (bell.invitation(w, id, Chat(title=NAME), "12345678") for id in (GROUP, TableId(-(10**11))))
    for table in (GROUP, PRIVATE):
        where = Where(table, Links(BOT))
        yield from (about.no_game(w, where), about.help_page(w, BOT, topic, private=table.private))
        yield about.privacy(w, BOT, NAME, private=table.private)
    for records in (full, full._replace(stats={}), ranking.Records({}, {})):
        yield from (ranking.stats(w, records, asker, Where(GROUP, Links(BOT))) for asker in (USER, 1, None))
        yield from (ranking.ask_season(w, records, topic), ranking.list_names(w, records, 99, topic))
        yield ranking.ask_strike(w, records, USER, topic)
    yield ranking.season_closed(w, full)
    yield from (page for page, _ in menu_pages(language))


@every_language
async def test_telegram_accepts_every_reply_whole_and_folded_and_we_can_read_its_buttons(language):
    scene = Scene()
    for screen in screens(language):
        for shown in (screen, folded(screen)):
            method, params = methods.show(shown, TableId(scene.group.id))
            assert "{" not in (await scene.ok(method, **params))["text"]
        assert all(
            "url" in key or read_button(key["callback_data"]) for row in screen.keyboard or () for key in row
        )


@every_language
def test_no_answer_beside_the_table_is_cut(language):
    w, in_force = words(language), settings.InForce(House(turn_seconds=30), language, playing=House())
    popups = [say_beside_table(w, Answer(code)) for code in CommandCode]
    popups += [settings.chosen(w, in_force, field) for field in FIELDS]
    assert not any(popup.text.endswith("…") or "{" in popup.text for popup in popups)


def test_the_settings_open_on_eight_rows_and_no_page_has_over_ten_even_with_thirty_languages(monkeypatch):
    thirty = [f"l{number}" for number in range(30)]
    monkeypatch.setattr(settings, "LANGUAGES", thirty)
    screens = [screen for screen, _ in menu_pages("en")]
    assert len(screens[0].keyboard) == 8 and max(len(screen.keyboard) for screen in screens) <= 10
    assert {f"language-{each}" for each in thirty} <= {
        each for screen in screens for each in arguments(screen)
    }


def test_every_value_of_every_setting_that_matters_is_in_force_or_has_a_button():
    offered = {}
    for screen, in_force in menu_pages("en"):
        offered.setdefault(in_force.house, set()).update(arguments(screen))
    for house, found in offered.items():
        for field, values in (CHOICES | NUMBERS).items():
            others = {f"{field}-{word_for(value)}" for value in values if value != value_of(house, field)}
            assert others <= found or not matters(house, field)


def test_the_records_tell_namesakes_apart():
    records = ranking.Records({1: Stats("Sam"), 2: Stats("Sam")}, {})
    assert "Sam #2" in ranking.stats(words("en"), records, None, Where(GROUP, Links(BOT))).text
    rows = ranking.list_names(words("en"), records, 0, 0).keyboard
    assert [key["text"] for [key] in rows] == ["Sam", "Sam #2", "Nobody"]


def test_the_records_give_the_askers_figures_once_whether_or_not_they_are_among_the_ten_best():
    records = ranking.Records({user: Stats(f"Sam {user}", matches=100 + user) for user in range(1, 13)}, {})
    for asker in records.stats:
        text = ranking.stats(words("en"), records, asker, Where(GROUP, Links(BOT))).text
        assert text.count(f"{100 + asker} matches") == 1
        assert f"<b>Sam {asker}</b>" in text.partition("You:")[2]


@pytest.mark.parametrize(
    ("page", "has_button"), [("https://bot.test/app", True), ("http://localhost/app", False)]
)
def test_a_reminder_opens_the_page_only_over_https_since_telegram_would_refuse_the_message(page, has_button):
    where = Where(TableId.of_inline("message"), Links(BOT, page, b"secret"))
    reminder = inline.reminder(words("en"), seat_view(Match(), None, 0), where, USER)
    assert "It is your move" in reminder.text
    assert bool(reminder.keyboard) == has_button
