"""A screen says whose move it is, and asks only for what can be done."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.game import Phase
from cambio_tg.match import lesson
from cambio_tg.match.race_state import Race
from cambio_tg.match.seats import Seat
from cambio_tg.match.state import Stage
from tests.screens.tables import HOUSES, LONGEST_NAME, changed, help_of, screen_of, table_of


def playing(house=HOUSES[0], **changes):
    deal = replace(game.new_deal(house.rules, 3, Random(1), dealer=2), phase=Phase.DRAW)
    deal = replace(deal, hands=tuple(replace(hand, unseen=()) for hand in deal.hands), **changes)
    table = table_of(deal, house)
    table.match.seats[0].name = "Anna"
    return table


def lit(screen):
    return [key["text"] for row in screen.keyboard for key in row if key.get("style") == "primary"]


def advice(table, user):
    return help_of(table, user).text.partition("\n")[0]


def test_the_boards_last_lines_say_whose_move_it_is_in_words_that_outlast_a_draw():
    def last(table):
        return screen_of(table).text.partition("Pile")[2].partition("\n")[2]

    assert last(playing()).startswith("<b>⏳ 🦊 Anna's turn</b>")
    assert last(playing(phase=Phase.HOLD, drawn="2h")) == last(playing())
    assert last(playing(giver=1, gap=game.Place(2, 0))).startswith(f"<b>🎁 {LONGEST_NAME} 🐼, tap a card")


@pytest.mark.parametrize("chat", [-1, 1])
@pytest.mark.parametrize("seats", [1, 2])
def test_a_lobby_names_only_buttons_that_it_has(chat, seats):
    table = playing()
    screen = screen_of(
        changed(table, chat=chat, private=chat > 0, stage=Stage.LOBBY, seats=table.match.seats[:seats])
    )
    named = re.findall("➕ Join|▶️ Deal|🤖 Add computer", screen.text)
    assert named and set(named) <= {key["text"] for row in screen.keyboard for key in row}


def test_the_lesson_lights_the_button_that_its_lesson_names():
    table = table_of(lesson.DEAL, lesson.HOUSE)
    for table.match.lesson_step, move in enumerate(lesson.SCRIPT):
        screen = screen_of(table)
        assert len(lit(screen)) == (move.seat == lesson.PUPIL)
        assert all(label in screen.text.splitlines()[-1] for label in lit(screen))


def test_help_offers_nothing_that_would_be_refused():
    assert "Use" in advice(playing(phase=Phase.HOLD, drawn="8h"), 1)
    assert "Use" not in advice(playing(phase=Phase.HOLD, drawn="2h"), 1)
    assert advice(playing(caller=1), 1) == "Your last turn: tap 🃏 Draw."
    assert advice(playing(HOUSES[1], caller=1), 2) == "It is 🦊's turn."
    assert advice(playing(giver=1, gap=game.Place(2, 0)), 1) == "🐼 must give a card first."
    table = playing()
    table.match.seats.append(Seat(3, "Dani", user=4))
    assert advice(table, 4) == "You play from the next deal."
    assert "➕ Join" in advice(table, 5)


@pytest.mark.parametrize(
    ("phase", "labels"), [(Phase.OPENING, ["👀 Look"]), (Phase.DRAW, []), (Phase.LAST_SLAPS, [])]
)
def test_the_board_lights_only_a_button_that_is_right_until_the_next_edit(phase, labels):
    assert lit(screen_of(playing(phase=phase))) == labels


@pytest.mark.parametrize(("players", "lines", "pile"), [(6, 2, "5♦️ = 5"), (7, 1, "5♦️ ⏳🦊")])
def test_a_crowded_board_says_whose_turn_it_is_in_one_line_and_on_the_piles_button(players, lines, pile):
    deal = game.new_deal(HOUSES[0].rules, players, Random(1), dealer=players - 1)
    deal = replace(deal, phase=Phase.DRAW, pile=("5d",), slaps_open=True)
    for race in None, Race("token0", 0, 0, 5_000):
        screen = screen_of(table_of(deal, HOUSES[0], race=race))
        status = screen.text.partition("Pile")[2].splitlines()[1:]
        assert len(status) == lines and status[0].startswith("<b>⏳ 🦊")
        assert ("<tg-time" in status[-1]) == (race is not None)
        assert screen.keyboard[-2][0]["text"] == pile


def test_help_says_why_someone_cannot_join():
    table = playing()
    table.match.removed.append(9)
    assert advice(table, 9) == "You were removed from this match."
    table.match.seats += [Seat(badge, "Dani", user=badge + 10) for badge in range(3, 10)]
    assert advice(table, 5) == "The table is full, so you can only watch."
    assert advice(table, 9) == "You were removed from this match."
