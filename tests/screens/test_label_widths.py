"""No button's label is cut on a small phone."""

import unicodedata
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens import about, inline, menus
from cambio_tg.chat.screens.keyboard import Where
from cambio_tg.computer import Level
from cambio_tg.game import Card, Phase
from cambio_tg.match.clock_state import Break, Clock, Lateness
from cambio_tg.match.state import Stage
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, words
from tests.screens import test_command_screens as commands
from tests.screens.tables import HOUSES, changed, screen_of, table_of, view_of
from tests.screens.test_limits import lesson_screens

GROUP, PRIVATE, INLINE = TableId(-1), TableId(1), TableId.of_inline("message")
# In px, for Roboto Medium at 15 px, in which Telegram for Android draws a label.
LETTERS = {
    2.5: "'",
    3.5: "’,",
    4: "ijlI !¡:·.ıіІ\u00a0\u202fا",
    5: "t-()",
    5.5: "frرزژ",
    6.5: "гґ",
    7.5: "?vxyzзтух",
    8: "aceksLаесэёє",
    8.5: "bdghnopquEFJ0123456789=+−ГЕбвийклнопрчья",
    9: "STYZЗТц",
    9.5: "BKPRVXБВКРУХЬЯдъ",
    10: "ACDGUАСЭ",
    10.5: "HNOQИЙЛНОПЧ",
    11: "wЦф",
    11.5: "ДЪм",
    12: "Фжыю✓",
    12.5: "ш",
    13: "mMWМЫщ",
    14: "Ю",
    14.5: "ЖШ",
    15: "Щ",
}
WIDTHS = {letter: width for width, letters in LETTERS.items() for letter in letters}
NO_ROOM = "Mn", "Cf"
EMOJI, OTHER_LETTER = 18.7, 9
# What a row gains in a private chat, where no sender's picture stands beside it.
NO_PICTURE = 20
every_language = pytest.mark.parametrize("language", LANGUAGES)


def width(label):
    """An accent or a direction mark takes no room."""
    signs = (
        each for each in unicodedata.normalize("NFD", label) if unicodedata.category(each) not in NO_ROOM
    )
    return sum(WIDTHS.get(each, OTHER_LETTER if each.isalpha() else EMOJI) for each in signs)


def room(phone, buttons):
    """As the playground draws a group: 72 px beside a row, 4 between its buttons and 6 inside each."""
    return (phone - 72 - 4 * (buttons - 1)) / buttons - 6


def cut(screens, phone):
    rows = [row for screen in screens for row in screen.keyboard or ()]
    # A button that is only a player's name is as long as they made it.
    labels = {(key["text"], len(row)) for row in rows for key in row if commands.NAME not in key["text"]}
    return {label for label, buttons in labels if width(label) > room(phone, buttons)}


def tables(language, players):
    """In every kind of chat, and every state that adds or changes a button."""
    house = HOUSES[0]
    deal = replace(game.new_deal(house.rules, players, Random(1)), phase=Phase.DRAW)
    for id, level, top in product((GROUP, PRIVATE, INLINE), (None, *Level), ("Joker", "10h")):
        table = replace(table_of(replace(deal, pile=(Card(top),)), house, language), id=id)
        table.match.private = id.private
        for seat in table.match.seats:
            seat.name, seat.level = "Alessandra", level if seat.badge else None
        yield from (changed(table, stage=stage) for stage in (Stage.LOBBY, Stage.STOPPED))
        yield changed(table, deal=replace(deal, pile=()))
        for state in {}, {"clock": Clock(lateness=Lateness.STANDSTILL)}, {"on_break": Break(0, 1)}:
            yield changed(table, **state)
            for stage in Stage.COUNT, Stage.OVER:
                yield changed(table, stage=stage, deal=replace(deal, phase=Phase.COUNTED), **state)


def other_screens(language):
    w, links = words(language), Links("bot", "https://bot.test/app", b"s", True, True)
    view = view_of(next(tables(language, 2)))
    yield from commands.screens(language)
    yield from lesson_screens(language)
    yield from (
        menus.ask_stop(w, view, 0, 1, admin=True),
        menus.ask_remove(w, view, 0, 1, admin=True),
        about.way_in(w, "https://bot.test"),
    )
    yield from (inline.pick_a_friend(w, links), inline.reminder(w, view, Where(INLINE, links), 1))


@every_language
def test_every_label_is_whole_at_320_px_with_up_to_three_players(language):
    assert cut([*map(screen_of, tables(language, 3)), *other_screens(language)], 320) == set()


@every_language
@pytest.mark.parametrize("players", [4, 10])
def test_every_label_is_whole_at_360_px_with_more_players(language, players):
    for table in tables(language, players):
        assert cut([screen_of(table)], 360 + NO_PICTURE * table.id.private) == set()


@pytest.mark.parametrize(("players", "rows"), [(2, 6), (3, 7), (4, 7), (6, 9), (10, 13)])
def test_a_board_spends_a_row_on_whole_labels_only_where_it_hides_no_seat(players, rows):
    board = next(screen_of(table) for table in tables("en", players) if table.match.stage is Stage.DEAL)
    assert len(board.keyboard) == rows
