"""The inline queries that wait for the bot's results, and the results that Telegram remembers."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .errors import bad_request
from .parameters import AnswerInline
from .shapes import Entity, Keyboard, User
from .taps import ANSWER_WITHIN


@dataclass(frozen=True, slots=True)
class InlineResult:
    """A line in the list, and the message that choosing it posts."""

    id: str
    title: str
    description: str
    text: str
    entities: tuple[Entity, ...]
    keyboard: Keyboard


class _Open(NamedTuple):
    user: User
    query: str
    results: asyncio.Future[list[InlineResult]]


class _Cached(NamedTuple):
    expires: float
    results: list[InlineResult]


class InlineQueries:
    def __init__(self) -> None:
        self._open: dict[str, _Open] = {}
        # By query and user. Without a user they are everyone's, in whatever language they were written.
        self._cache: dict[tuple[str, int | None], _Cached] = {}

    async def ask(self, id: str, user: User, query: str, send: Callable[[], None]) -> list[InlineResult]:
        """Calls `send` to tell the bot, unless the cache has the results. There are none if it is silent."""
        loop = asyncio.get_running_loop()
        self._cache = {key: cached for key, cached in self._cache.items() if loop.time() < cached.expires}
        if cached := self._cache.get((query, user.id)) or self._cache.get((query, None)):
            return list(cached.results)
        self._open[id] = asked = _Open(user, query, loop.create_future())
        send()
        try:
            await asyncio.wait([asked.results], timeout=ANSWER_WITHIN)
        finally:
            self._open.pop(id, None)
        return list(asked.results.result()) if asked.results.done() else []

    def answer(self, call: AnswerInline, results: list[InlineResult]) -> None:
        if not (asked := self._open.pop(call.inline_query_id, None)):
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        expires = asyncio.get_running_loop().time() + call.cache_time
        self._cache[asked.query, asked.user.id if call.is_personal else None] = _Cached(expires, results)
        asked.results.set_result(results)
