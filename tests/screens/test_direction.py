"""Persian runs from the right, and its slots, cards and numbers from the left."""

import json
import re
import unicodedata

import pytest

from cambio_tg.bot import methods
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import ANSWER_LENGTH, Popup
from cambio_tg.live.socket import encode
from cambio_tg.match.state import Stage
from cambio_tg.table_id import TableId
from cambio_tg.words import units, words
from cambio_tg.words.direction import directed
from cambio_tg.words.marks import plain_name
from cambio_tg.words.names import tidy
from tests.screens.tables import HOUSES, fullest, screen_of

# « » stand for an isolate from the left, ‹ › for a name's isolate, and ^ for the mark that turns a line.
MARKS = str.maketrans({"«": "\u2066", "»": "\u2069", "‹": "\u2068", "›": "\u2069", "^": "\u200f"})


@pytest.mark.parametrize(
    "marked",
    [
        "✅ گرفتی!",
        "مجموع «−12» از 30",
        "^🦊 ‹Anna 2› روی «🐼3 10♥️» کوبید",
        "دست\n\n^🦊 ‹A &amp; B› «7♣️ Joker K♥️ +10 = <b>16</b> (−4)»",
        "<blockquote><i>^«🦊1» رفت</i></blockquote>",
        "^«/cambio@a_bot» · شروع",
        "^«2026-12-29» · 3 دست",
        "^«J/Q/K♠️♣️ = 10» · 2 تا 10",
        'پایان: <tg-time unix="1" format="r">5 ثانیه</tg-time>',
        "کارت {n}: {card}",
        "دست\nNot translated yet, so 🦊2 stays.",
        "🦊 ‹علی› slapped 🐼3: −1 → 2",
        "‹گروه · 🦊1 −1",
        "K♥️ = −1",
    ],
)
def test_rows_of_signs_are_isolated_and_a_line_is_turned_only_where_it_must_be(marked):
    expected = marked.translate(MARKS)
    assert directed(re.sub("[«»^]", "", marked).translate(MARKS)) == expected == directed(expected)


def test_an_arrow_points_to_what_comes_next():
    assert directed("دیدن → تعویض") == "دیدن ← تعویض"


def test_a_name_is_isolated_once_in_persian_and_a_latin_one_never_in_english():
    persian, english = words("fa"), words("en")
    assert [plain_name(persian, tidy(name)) for name in ("Anna", "علی")] == ["\u2068Anna\u2069", tidy("علی")]
    assert plain_name(english, "Anna") == "Anna"


@pytest.mark.parametrize("stage", [Stage.DEAL, Stage.COUNT, Stage.OVER])
def test_every_line_that_telegram_gets_in_persian_begins_from_the_right(stage):
    table = fullest(HOUSES[0], "fa", stage, cards=(4,) * 10, card="Kh")
    for seat in table.match.seats:
        seat.name = "Anna"
    text = re.sub("<[^>]*>", "", methods.show(screen_of(table), table.id).params["text"])
    for line in filter(None, text.split("\n")):
        strong = (kind for kind in map(unicodedata.bidirectional, line) if kind in ("L", "R", "AL"))
        assert next(strong) != "L", line


def test_buttons_popups_and_the_pages_frames_are_directed_too():
    plain, marked = "مجموع −1", "مجموع «−1»".translate(MARKS)
    keys = [[{"text": plain, "callback_data": "x"}, {"text": "🦊1", "callback_data": "y"}]]
    shown = methods.show(Screen("x", keys), TableId(1)).params["reply_markup"]["inline_keyboard"]
    assert [key["text"] for key in shown[0]] == [marked, "🦊1"]
    assert methods.answer("1", Popup(plain)).params["text"] == marked
    assert json.loads(encode({"a": [{"b": plain}, "10h", -1]})) == {"a": [{"b": marked}, "10h", -1]}


def test_the_marks_count_towards_a_popups_length():
    text = methods.answer("1", Popup("و 🦊1 " * 33)).params["text"]
    assert ANSWER_LENGTH - 4 <= units(text) <= ANSWER_LENGTH and text.endswith("…")
