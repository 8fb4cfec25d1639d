"""The settings on an inline message, where they must take the table's place."""

from cambio_tg.match.offers import Act
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words
from cambio_tg.words.marks import player

from . import settings
from .keyboard import Keys, Screen, Where, live_keys


def menu(w: Words, view: SeatView, where: Where, language: str, page: str) -> Screen:
    """The others find this where their table was, so it says why, and they can still join and deal."""
    text, rows = settings.menu(w, settings.at_table(view, language), where.table, "", page)
    if opener := view.seat_of(view.opener):
        why = w("{who} is choosing. Done brings the table back.", who=player(w, opener))
        text += f"\n\n<b>{why}</b>"
    key = Keys.of(where, view)
    return Screen(
        text, [[*live_keys(w("🎴 Live"), where), key.act(w, Act.JOIN), key.act(w, Act.DEAL)], *(rows or ())]
    )
