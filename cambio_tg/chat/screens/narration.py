"""The story in words. What one player did in a row shares a line."""

from itertools import groupby, pairwise

from cambio_tg import game
from cambio_tg.chat.stored import Line
from cambio_tg.game import Event, Place
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import News, SeatNews
from cambio_tg.words import Words, later, units
from cambio_tg.words.marks import called, card_mark, name_text, slot_mark

_NEWS = {
    News.JOINED: later("{who} joined"),
    News.LEFT: later("{who} left the table"),
    News.REMOVED: later("{who} was removed"),
    News.BACK: later("{who} is back"),
    News.ASLEEP: later("{who} is away, and sleeps until they tap"),
}


def story(w: Words, view: SeatView, lines: list[Line], room: int) -> list[str]:
    """As many of the latest lines as fit into `room` characters."""
    told: list[str] = []
    for text in reversed([text for _, run in groupby(lines, _actor) for text in _tell(w, view, list(run))]):
        room -= units(text) + 1
        told.append(text if room >= 0 else "…")
        if room < 0:
            break
    return told[::-1]


def _actor(line: Line) -> int | None:
    return None if isinstance(line.what, SeatNews | game.Reshuffled | game.MovedUp) else line.what.seat


def _tell(w: Words, view: SeatView, run: list[Line]) -> list[str]:
    actor = _actor(run[0])
    # A swap is told with the discard that follows it.
    texts = [
        _news(w, view, line.what)
        if isinstance(line.what, SeatNews)
        else _deed(w, view, line.what, line, before)
        for before, line in pairwise([None, *run])
        if line and not (isinstance(line.what, game.Swapped) and line is not run[-1])
    ]
    if actor is None:
        return [text for text in texts if text]
    return [w("{who} {deeds}", who=called(w, view, view.seat_at(actor)), deeds=", ".join(texts))]


def _news(w: Words, view: SeatView, news: SeatNews) -> str:
    seat = next((seat for seat in view.seats if seat.badge == news.badge), None)
    if seat is None:
        return ""  # they came and went without being dealt in
    if news.news is News.REMOVED and seat.removed_by:
        return w(
            "{who} was removed by {other}",
            who=called(w, view, seat),
            other=name_text(w, seat.removed_by[0].name) + ", …" * (len(seat.removed_by) > 1),
        )
    return w(_NEWS[news.news], who=called(w, view, seat))


def _deed(w: Words, view: SeatView, event: Event, line: Line, before: Line | None) -> str:
    def at(place: Place) -> str:
        return slot_mark(view.order[place.seat], place.slot)

    def own(slot: int) -> str:
        return at(Place(event.seat, slot))

    def face(card: game.Card) -> str:
        return "" if line.folded else f" ({card_mark(w, card)})"

    match event:
        case game.Swapped():
            return w("swapped the drawn card into {slot}", slot=own(event.slot))
        case game.Discarded() if before and isinstance(before.what, game.Swapped):
            return w(
                "discarded {card} from {slot}", card=card_mark(w, event.card), slot=own(before.what.slot)
            )
        case game.Discarded():
            return w("discarded {card}", card=card_mark(w, event.card))
        case game.Looked():
            return w("looked at {slot}", slot=at(event.place))
        case game.Exchanged():
            return w("swapped {one} and {other}", one=at(event.one), other=at(event.other))
        case game.Slapped() if line.rivals:
            rivals = ", ".join(called(w, view, view.seat_with(badge)) for badge in line.rivals)
            return w("slapped {slot} just before {rivals}", slot=at(event.place), rivals=rivals)
        case game.Slapped():
            return w("slapped {slot}", slot=at(event.place))
        case game.Missed(penalised=True):
            return w("missed with {slot}: +1 card", slot=at(event.place) + face(event.card))
        case game.Missed():
            return w("missed with {slot}", slot=at(event.place) + face(event.card))
        case game.Gave():
            return w("gave {slot} into {gap}", slot=own(event.slot), gap=at(event.to))
        case game.Took():
            return w("took the top discard") + face(event.card)
        case game.Drew():
            return w("drew a card")
        case game.Called():
            return w("called Cambio!")
        case game.WentOut():
            return w("went out")
        case game.MovedUp():
            return w("A waiting card moved up into {slot}", slot=own(event.slot))
        case game.Reshuffled():
            return w("The pile was shuffled into a new stock")
