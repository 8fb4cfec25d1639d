"""The public events that both front ends tell, and how long each stays."""

from cambio_tg.game import (
    Discarded,
    Drew,
    Event,
    Exchanged,
    Gave,
    Looked,
    Missed,
    Reshuffled,
    Slapped,
    Took,
)
from cambio_tg.match.changes import Played, SeatChanged
from cambio_tg.match.ids import Position
from cambio_tg.match.seats import SeatNews

from .stored import Chat, Line

_MAX_LINES = 160


def add_events(chat: Chat, played: Played) -> None:
    """Add the events to the story, marked with the edition of the board that will first show them."""
    for event in played.events:
        if isinstance(event, Drew | Took):
            chat.turn_from = chat.board.edition - isinstance(event, Took)
            for line in chat.story:
                line.waiting = [position for position in line.waiting if position != event.seat]
        if isinstance(event, Discarded):
            _fold(chat)
        # A draw is implied by what follows it.
        if not isinstance(event, Drew):
            rivals = played.rivals if isinstance(event, Slapped) else ()
            touched = [Position(seat) for seat in _touched(event)]
            chat.story.append(Line(chat.board.edition, event, touched, rivals=rivals))
    del chat.story[:-_MAX_LINES]


def add_news(chat: Chat, change: SeatChanged) -> None:
    """Only a seat's latest news matters, so coming and going cannot fill the board."""
    chat.story = [
        line
        for line in chat.story
        if not (isinstance(line.what, SeatNews) and line.what.badge == change.badge)
    ]
    chat.story.append(Line(chat.board.edition, SeatNews(change.news, change.badge), []))


def _fold(chat: Chat) -> None:
    """Fold the lines shown before this turn. Drop each once all the players in it have had a turn since."""
    past = min(chat.board.shown, chat.turn_from)
    for line in chat.story:
        line.folded = line.edition <= past
    chat.story = [line for line in chat.story if line.waiting or not line.folded]


def _touched(event: Event) -> list[int]:
    match event:
        case Looked(place=place) | Slapped(place=place) | Missed(place=place) | Gave(to=place):
            return sorted({event.seat, place.seat})
        case Exchanged():
            return sorted({event.seat, event.one.seat, event.other.seat})
        case Reshuffled():
            return []
    return [event.seat]
