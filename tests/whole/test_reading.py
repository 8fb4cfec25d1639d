"""Scripted players and the referee read by the marks, whatever the words around them."""

import pytest

from cambio_tg.sandbox import Button, Message
from tests.harness import reading
from tests.harness.reading import DEAL, DRAW, Kind


def read(text, buttons):
    keyboard = (tuple(Button(label, data) for label, data in buttons.items()),)
    return reading.read(Message(1, None, None, 0, text, keyboard=keyboard))


def test_a_board_is_read_among_other_lines_that_name_its_players():
    board = read(
        "🐼 Ben threw 4♣️\n🦊 Anna 🔒 (7)\n👉 🐼 Ben (12)\n🦊 Anna called.\nPile: now 10♥️, after 4♣️",
        {DRAW: "1r::abc:2::", "🦊1": "1s::abc:2:tok:00", "🐼3": "1s::abc:2:tok:12"},
    )

    assert (board.kind, board.stamp) == (Kind.BOARD, ("abc", 2, "tok"))
    assert (board.mover, board.caller, board.pile, board.slots) == ("🐼", "🦊", "10♥️", ["🦊1", "🐼3"])


def test_a_count_is_read_wherever_its_totals_stand():
    count = read(
        "🏁\n🦊 Anna went low\n🦊 Anna: K♥️ Joker = −1\nStandings\n1. 🦊 Anna 23", {DEAL: "1d::abc:2::"}
    )

    assert (count.counted("🦊"), count.score("🦊")) == (["K♥️", "Joker"], -1)
    assert 23 in count.figures("🦊")


@pytest.mark.parametrize(
    ("answer", "card"),
    [
        ("You drew 8♠️, unlike 2♦️", "8♠️"),
        ("🦊1 7♣️\nIn hand: Joker", "Joker"),
        ("🦊1 7♣️", None),
        ("Not yet", None),
    ],
)
def test_the_held_card_is_the_first_that_is_in_no_slot(answer, card):
    assert reading.held(answer) == card
