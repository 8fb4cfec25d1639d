"""What has happened since a socket's last view, for the page to set cards moving."""

import re
from typing import get_args

from cambio_tg import game
from cambio_tg.game import Event, Place
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import News, SeatNews

from .views import Json, place_of

_KINDS = {each: re.sub(r"\B([A-Z])", r"_\1", each.__name__).lower() for each in get_args(Event)}


class Events:
    """`since` is the version that the page had before this socket, if it had any."""

    def __init__(self, since: int | None) -> None:
        self._told, self._first = since, True

    def take(self, view: SeatView) -> list[Json]:
        """What a page missed while away comes without its cards, which are face down again by now."""
        told, missed = self._told, self._first
        self._told, self._first = max((version for version, _ in view.log), default=0), False
        if told is None:
            return []
        self._told = max(self._told, min(told, view.version))
        return [_event(view, what, with_card=not missed) for version, what in view.log if version > told]


def _event(view: SeatView, what: Event | SeatNews, *, with_card: bool) -> Json:
    if isinstance(what, SeatNews):
        return {"kind": News.LEFT if what.news is News.REMOVED else what.news, "seat": what.badge}
    event: Json = {"kind": _KINDS[type(what)], "seat": view.order[what.seat]}
    for name in ("slot", "place", "one", "other", "to"):
        if (where := getattr(what, name, None)) is not None:
            event[name] = place_of(view, where) if isinstance(where, Place) else where
    if isinstance(what, game.Took | game.Discarded | game.Slapped | game.Missed):
        event["card"] = (with_card and what.card) or None
    if isinstance(what, game.Missed):
        event["penalties"] = what.penalty_slots
    return event
