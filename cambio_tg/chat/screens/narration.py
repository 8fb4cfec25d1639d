"""The story's lines in words."""

from cambio_tg import game
from cambio_tg.chat.stored import Line, SeatNews
from cambio_tg.game import Place
from cambio_tg.match.changes import News
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words, later, units
from cambio_tg.words.marks import BADGES, card_mark, slot_mark

_NEWS = {
    News.JOINED: later("{who} joined, and plays from the next deal"),
    News.LEFT: later("{who} left the table"),
    News.BACK: later("{who} is back"),
    News.ASLEEP: later("{who} ran out of time, and sleeps until they tap"),
}


def tell(w: Words, view: SeatView, line: Line) -> str:
    event = line.what
    if isinstance(event, SeatNews):
        return w(_NEWS[event.news], who=BADGES[event.badge])
    who = BADGES[view.order[event.seat]]

    def at(place: Place) -> str:
        return slot_mark(view.order[place.seat], place.slot)

    def own(slot: int) -> str:
        return at(Place(event.seat, slot))

    match event:
        case game.Swapped():
            return w("{who} swapped the drawn card into {slot}", who=who, slot=own(event.slot))
        case game.Discarded():
            return w("{who} discarded the drawn card", who=who)
        case game.Looked():
            return w("{who} looked at {slot}", who=who, slot=at(event.place))
        case game.Exchanged():
            return w("{who} swapped {one} and {other}", who=who, one=at(event.one), other=at(event.other))
        case game.Slapped() if line.rivals:
            rivals = " ".join(BADGES[badge] for badge in line.rivals)
            return w(
                "{who} slapped {slot}, just ahead of {rivals}", who=who, slot=at(event.place), rivals=rivals
            )
        case game.Slapped():
            return w("{who} slapped {slot}", who=who, slot=at(event.place))
        case game.Missed():
            slot = at(event.place) + ("" if line.covered else f" ({card_mark(w, event.card)})")
            if event.penalised:
                return w("{who} missed with {slot} and took a card", who=who, slot=slot)
            return w("{who} missed with {slot}", who=who, slot=slot)
        case game.Gave():
            return w("{who} gave {slot}, which is now {gap}", who=who, slot=own(event.slot), gap=at(event.to))
        case game.MovedUp():
            return w("A waiting card moved up into {slot}", slot=own(event.slot))
        case game.Took():
            face = "" if line.covered else f" ({card_mark(w, event.card)})"
            return w("{who} took the top discard", who=who) + face
        case game.Called():
            return w("{who} called Cambio!", who=who)
        case game.WentOut():
            return w("{who} has no cards left", who=who)
        case game.Reshuffled():
            return w("The pile was shuffled into a new stock")
        case game.Drew():
            return w("{who} drew a card", who=who)


def story(w: Words, view: SeatView, told: list[Line], room: int) -> list[str]:
    """As many of the latest lines as fit into `room` characters."""
    lines: list[str] = []
    for line in reversed(told):
        lines.append(tell(w, view, line))
        room -= units(lines[-1]) + 1
        if room < 0:
            lines[-1] = "…"
            break
    return lines[::-1]
