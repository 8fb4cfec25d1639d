"""Whatever someone is called, it stays text, short and on one line, and is no mark of the board."""

import re
import unicodedata
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cambio_tg.chat.screens.table_messages import dm_screen
from cambio_tg.game import ITALIAN, new_deal
from cambio_tg.match.state import Stage
from cambio_tg.sandbox.formatting import parse
from cambio_tg.words.marks import BADGES
from cambio_tg.words.names import NAME_LENGTH, TITLE_LENGTH, tidy
from tests.screens.tables import HOUSES, changed, screen_of, table_of

ISOLATE, END = "\u2068", "\u2069"
PIECES = [
    *BADGES[:3],
    *"👉🔒💤🏁✅=·＝<>&/@#.: \n\u2028\u202e\u2069\u200d\u200b\u0301\ufe0f\u3164שع",
    *("Joker", "Jo", "ker", "A♠️", "Pile:", "<b>", "&amp;", "stop", "t.me/", "https://", "Anna", "😀", "कि"),
]
names = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=40).map("".join)


def table_with(*players):
    table = table_of(new_deal(ITALIAN, len(players), Random(1)), HOUSES[0])
    for seat, name in zip(table.match.seats, players, strict=True):
        seat.name = tidy(name)
    return table


def shown(screen):
    return parse(screen.text, "HTML", {})


@pytest.mark.parametrize(
    "name",
    [">_<", "<b>", "A&B", "Zoë O'Neil", "Анна", "李雷", "Nguyễn", "ကျော်", "श्रीकृष्ण", "👩‍👩‍👧", "❤️‍🔥", "Jo K."],
)
def test_an_honest_name_is_shown_as_it_is(name):
    assert f"\n🦊 {name} · 4 cards" in shown(screen_of(table_with(name, "Ben"))).plain


@pytest.mark.parametrize(
    "name",
    ["\u3164", "\u2800 \u200b", "\u200d\ufe0f", "\u0301" * 64, "\U0001d159", "\U000e0080", "\u2065", "👉🦊"],
)
def test_an_invisible_name_becomes_someone(name):
    assert "\n🦊 Someone · 4 cards" in shown(screen_of(table_with(name, "Ben"))).plain


@pytest.mark.parametrize(
    ("name", "tidied"),
    [
        ("😀" * 64, "😀" * 19 + "…"),
        ("Ann\n👉 🐼 Ben", "Ann Ben"),
        ("Ann 🔒 · 0 cards", "Ann 0 cards"),
        ("Pile: K♥️ ＝ −1", "Pile K −1"),
        ("Joker Jo\u200dker", "joker jo\u200dker"),
        ("Z" + "\u0336" * 60, "Z" + "\u0336" * 3),
        ("a﷽𒐫𒐪b", "a b"),
        ("\u202eAnna", "Anna"),
        ("/stop @admin", "∕stop ＠admin"),
        ("spam.com कि.com", "spam․com कि․com"),
        ("محمد", f"{ISOLATE}محمد{END}"),
        (f"{END}שרה\u202e", f"{ISOLATE}שרה{END}"),
    ],
)
def test_a_name_loses_what_would_break_or_mimic_the_board(name, tidied):
    assert tidy(name) == tidied


def test_two_named_sam_are_told_apart_on_the_board():
    board = shown(screen_of(table_with("Sam", "Sam"))).plain
    assert board.index("🦊 Sam") < board.index("🐼 Sam")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(names)
def test_any_name_is_short_text_on_its_own_line_and_no_mark(name):
    tidied = tidy(name)
    inner = tidied.removeprefix(ISOLATE).removesuffix(END)
    assert len(inner) <= NAME_LENGTH and inner == inner.strip()
    assert not re.search(f"[{BADGES}👉🔒💤🤖🏁♠♥♦♣=·]|Joker|Pile:", inner)
    assert not any(unicodedata.category(char) in ("Cc", "Cf") for char in re.sub("[\u200c\u200d]", "", inner))
    assert inner != tidied or not any(unicodedata.bidirectional(char) in ("R", "AL") for char in inner)

    table, plain = table_with(name, "Ben"), table_with("Anna", "Ben")
    for stage in (Stage.LOBBY, Stage.DEAL):
        ours, usual = (shown(screen_of(changed(each, stage=stage))) for each in (table, plain))
        assert ours.plain == usual.plain.replace("Anna", tidied or "Someone")
        assert len(ours.plain.splitlines()) == len(usual.plain.splitlines())
        assert [entity.type for entity in ours.entities] == [entity.type for entity in usual.entities]

    table.chat.title = tidy(name, TITLE_LENGTH)
    dm = shown(dm_screen(table.chat, table.match.seats[0], ()))
    assert dm.plain.splitlines()[0] == f"🃏 {table.chat.title or 'Your group'} · you are 🦊"
    assert [entity.type for entity in dm.entities] == ["bold"]
