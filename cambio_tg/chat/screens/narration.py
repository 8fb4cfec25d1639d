"""The story as a message tells it."""

from functools import partial

from cambio_tg.chat.stored import Line
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words, units
from cambio_tg.words.marks import name_in_sentence
from cambio_tg.words.story import story


def narration(w: Words, view: SeatView, lines: list[Line], room: int) -> list[str]:
    """As many of the latest sentences as fit into `room` characters."""
    told: list[str] = []
    for text in reversed(story(w, view, lines, partial(name_in_sentence, w, view), cards=True)):
        room -= units(text) + 1
        told.append(text if room >= 0 else "…")
        if room < 0:
            break
    return told[::-1]
