"""The frames to send on one socket. All that they say about a match comes from `seat_view`."""

import msgspec
from msgspec.structs import replace

from cambio_tg import receipts
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens.keyboard import Where
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.race import CHAT_CREDIT
from cambio_tg.match.seat_view import SeatView, seat_view
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Match, Stage
from cambio_tg.receipts import RequestId
from cambio_tg.table import Table
from cambio_tg.words import Words, words

from .answers import answer_frame
from .events import Events
from .review_views import ways_back
from .rules_form import describe_form
from .texts import texts_frame
from .views import Json, page_view

_encode = msgspec.json.Encoder().encode


class Outgoing:
    """`stale_at` is when a look or a wait ends. A new frame is then due, even if the table is unchanged."""

    def __init__(self, person: Person, links: Links, since: int | None) -> None:
        self.answers: dict[str, Answer] = {}  # by the move's id, until they are sent
        self.stale_at: int | None = None
        self.person, self._links, self._events = person, links, Events(since)
        self._last_view = b""
        self._texts_of: object = None
        self._made_from: object = None

    def language(self, table: Table) -> str:
        """The app's language, except in a private chat, whose language is the person's own choice."""
        return (not table.id.private and self.person.language) or table.chat.language

    def frames(self, table: Table, now: int) -> list[Json]:
        """An answer follows the view that shows its move."""
        user, frames = self.person.user, list[Json]()
        view = seat_view(table.match, user, now)
        if now < (held_until := _held_until(table.match, view)):
            self.stale_at = held_until
            return []
        ends = [*(look.until for look in view.looks), (view.wait and view.wait.until) or 0]
        self.stale_at = min((end for end in ends if end > now), default=None)
        language = self.language(table)
        w = words(language)
        lobby = view.stage is Stage.LOBBY and (table.chat.language, view.opener)
        if (language, view.house, lobby) != self._texts_of:
            self._texts_of = language, view.house, lobby
            frames.append(texts_frame(language, view.house) | {"form": describe_form(w, table, user)})

        # Half of all commits are a lease or someone else's pass, which leave this seat's view as it was.
        if (made_from := (replace(view, now=0), language, table.chat.title)) != self._made_from:
            self._made_from = made_from
            frames += self._view_frames(w, view, table)

        for id, answer in list(self.answers.items()):
            if answer.code == Code.PENDING:
                answer = receipts.first_answer(table.receipts, RequestId(user, id)) or Answer(Code.TOO_SLOW)
            if answer.code != Code.PENDING:
                del self.answers[id]
                frames.append(answer_frame(w, id, answer, view))
        return frames

    def _view_frames(self, w: Words, view: SeatView, table: Table) -> list[Json]:
        where = Where(table.id, self._links)
        past = ways_back(view, self._links.parameter(table.id))
        shown = _encode(page_view(w, view, self.person.user, table.chat, where) | {"past": past})
        events = self._events.take(view)
        # A frame with nothing new would still give away that someone has passed, or slapped.
        if shown == self._last_view and not events:
            return []
        self._last_view = shown
        frame = {"type": "view", "version": view.version, "now": view.now}
        return [frame | {"view": msgspec.Raw(shown), "events": events}]


def _held_until(match: Match, view: SeatView) -> int:
    """A player who would get the chat's credit for a slap sees the discard that much later here."""
    race = match.race
    if view.me is None or race is None or race.shown_at is None or view.me.user in race.seen_live:
        return 0
    return race.shown_at + CHAT_CREDIT
