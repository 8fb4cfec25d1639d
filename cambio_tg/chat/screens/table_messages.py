"""A table's two messages: the one in its chat, and each player's DM. A screen gets a view, never a match."""

from collections.abc import Sequence

from cambio_tg.chat.links import Links
from cambio_tg.chat.stored import Chat
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Seat
from cambio_tg.match.state import FaceUp, Stage
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, words
from cambio_tg.words.marks import BADGES, group_title, player

from .board import board, quiet_board
from .count import count
from .inline_menu import menu
from .keyboard import Screen, Where
from .lobby import closed, lobby
from .pause import pause_notice
from .popups import card_line
from .review import with_review

_RIVALS_NAMED = 3


def table_screen(view: SeatView, table: TableId, chat: Chat, links: Links) -> Screen:
    w, where = words(chat.language), Where(table, links)
    if chat.notice:
        return pause_notice(w, chat.notice, table)
    if chat.menu:
        return menu(w, view, where, chat.language, chat.menu.page)
    return with_review(w, view, where, _stage_screen(w, view, where, chat))


def _stage_screen(w: Words, view: SeatView, where: Where, chat: Chat) -> Screen:
    if view.stage is Stage.DEAL:
        return (quiet_board if chat.board.quiet else board)(w, view, where, chat)
    if view.stage is Stage.LOBBY:
        return lobby(w, view, where, chat.last_totals)
    if view.stage in (Stage.COUNT, Stage.OVER):
        return count(w, view, where, chat.story)
    return closed(w, view, where)


def dm_screen(
    chat: Chat, seat: Seat | None, cards: tuple[FaceUp, ...], rivals: Sequence[Seat] = ()
) -> Screen:
    """If the bot does not know the chat's title, the names of the `rivals` stand in for it."""
    w = words(chat.language)
    title = group_title(w, chat.title)
    if rivals:
        title = w("With {who}", who=", ".join(player(w, each) for each in rivals[:_RIVALS_NAMED]))
    heading = f"🃏 <b>{title}</b>"
    if seat is not None:
        heading += " · " + w("you are {who}", who=BADGES[seat.badge])
    drawn = w("In your hand:") + " "
    lines = [f"<b>{card_line(w, card, drawn)}</b>" for card in cards]
    return Screen(
        heading + "\n\n" + ("\n".join(lines) or w("Cards that you look at show here, for a moment."))
    )
