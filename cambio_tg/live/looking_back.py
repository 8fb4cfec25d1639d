"""What the page asks about the past: a review with its score sheet, or a chat's records and latest matches.

It asks over HTTP, because a review outlives its table and so may have no socket.
"""

import time
from functools import partial

import msgspec
from msgspec import Struct

from cambio_tg.chat.links import ReviewId
from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.service import reviews
from cambio_tg.service.submit import Service, Tables
from cambio_tg.table import Table
from cambio_tg.words import DEFAULT_LANGUAGE, Words, words
from cambio_tg.words.review import not_available

from . import review_views
from .admission import Door
from .launch import Forged, read_launch
from .refusals import Refusal
from .views import Json

MAX_QUESTION = 8_192
# Playing a deal again takes the worker some milliseconds, so one person cannot ask without end.
_MOST_ASKED, _WITHIN = 30, 20.0


class TooMany(Exception):
    """The page asks again by itself."""


class _Question(Struct):
    """`about` is the start parameter of a review or of a table."""

    launch: str
    about: str


class LookingBack:
    def __init__(self, service: Service, door: Door, key: bytes) -> None:
        self._service, self._door, self._key = service, door, key
        self._asked: dict[User, int] = {}
        self._counted_until = 0.0

    async def answer(self, body: bytes) -> Json:
        try:
            question = msgspec.json.decode(body, type=_Question)
            launch = read_launch(question.launch, self._key)
        except (msgspec.MsgspecError, Forged):
            return {"refusal": not_available(words(DEFAULT_LANGUAGE))}
        person = launch.person
        self._count(person.user)
        language = person.language or DEFAULT_LANGUAGE
        w, found = words(language), None
        if not launch.expired(self._service.store.now()):
            if review := ReviewId.of(question.about):
                found = await self._review(w, person, review)
            else:
                found = await self._chat(w, person, question.about)
        return review_views.texts(w, language) | (found or {"refusal": not_available(w)})

    def _count(self, user: User) -> None:
        if time.monotonic() >= self._counted_until:
            self._asked, self._counted_until = {}, time.monotonic() + _WITHIN
        self._asked[user] = self._asked.get(user, 0) + 1
        if self._asked[user] > _MOST_ASKED:
            raise TooMany

    async def _review(self, w: Words, person: Person, review: ReviewId) -> Json | None:
        past = await self._door.past_match(person, review)
        return review_views.review(w, past, review, person.user) if past and past.has(review.deal) else None

    async def _chat(self, w: Words, person: Person, start: str) -> Json | None:
        try:
            table = await self._door.admit(person, start)
        except Refusal:
            return None
        return await self._service.transact(table.id.chat, partial(_records, w, table, person.user))


def _records(w: Words, table: Table, user: User, tables: Tables) -> Json:
    matches = reviews.history(tables.records, table.id.chat)
    # At an inline table, a person sees only its own matches and those that they played in.
    theirs = {
        id: past
        for id, past in matches.items()
        if not table.id.inline or past.table == table.id or user in past.people
    }
    return review_views.records(w, tables.chat(table.id.chat), theirs, user)
