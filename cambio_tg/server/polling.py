"""Long polling. An update is confirmed to Telegram only after its commit, so a crash loses none."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import chain, repeat
from time import perf_counter
from typing import Any, TypeVar

import msgspec
from telegram.error import Conflict, TelegramError

from cambio_tg.bot.api import Api
from cambio_tg.bot.updates import ALLOWED_UPDATES
from cambio_tg.retry import retry
from cambio_tg.store.meter import Meter
from cambio_tg.store.store import Unavailable

from .app import Handle

log = logging.getLogger(__name__)
T = TypeVar("T")

_HOLD = 25
_LOOK_AGAIN = 0.2
# Asked for the same offset again within half a second, Telegram returns the first update alone.
_SAME_OFFSET_GAP = 0.55
_FIRST_PAUSES, _LONGEST_PAUSE = (0.5, 1.0, 2.0, 4.0, 8.0), 15.0
_RETRY_STORE = 0.25


class Poller:
    def __init__(self, api: Api, handle: Handle, meter: Meter) -> None:
        self._api, self._handle, self._meter = api, handle, meter
        self._taken: dict[int, asyncio.Task[None]] = {}
        self._asked_from = 0
        self._last_in_queue: dict[object, asyncio.Task[None]] = {}
        self._answers: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        while True:
            pauses = chain(_FIRST_PAUSES, repeat(_LONGEST_PAUSE))
            self._take(await retry(partial(self._fetch, timeout=_HOLD), TelegramError, pauses, _cannot_fetch))
            # Telegram returns an unconfirmed update at once, so a slow one would make this loop spin.
            await self._wait(_LOOK_AGAIN)
            if first := self._taken.get(self._asked_from):
                await asyncio.wait([first], timeout=_SAME_OFFSET_GAP - _LOOK_AGAIN)

    async def finish(self, within: float) -> None:
        """After `run` is cancelled: handles what was taken, and confirms it."""
        await self._wait(within / 2)
        with suppress(TelegramError, TimeoutError):
            async with asyncio.timeout(within / 2):
                if self._taken:
                    await self._fetch(timeout=0, limit=1)
                await asyncio.gather(*self._answers)
        for task in (*self._taken.values(), *self._answers):
            task.cancel()

    async def _wait(self, seconds: float) -> None:
        if self._taken:
            await asyncio.wait(self._taken.values(), timeout=seconds)

    def _offset(self) -> int:
        """The oldest unfinished update, or the next one. No older id is kept: ids restart after a week."""
        unfinished = [id for id, task in self._taken.items() if not task.done()]
        return min(unfinished, default=max(self._taken, default=-1) + 1)

    async def _fetch(self, **params: Any) -> list[dict[str, Any]]:
        self._asked_from = self._offset()
        if self._asked_from:
            params["offset"] = self._asked_from
        params["allowed_updates"] = ALLOWED_UPDATES
        updates: list[dict[str, Any]] = await self._api.call("getUpdates", params, timeout=_HOLD + 10)
        return updates

    def _take(self, updates: list[dict[str, Any]]) -> None:
        self._last_in_queue = {queue: task for queue, task in self._last_in_queue.items() if not task.done()}
        self._taken = {id: task for id, task in self._taken.items() if id >= self._asked_from}
        for update in updates:
            id, queue = update["update_id"], _queue_of(update)
            if id not in self._taken:
                work = self._handle_after(self._last_in_queue.get(queue), update)
                self._taken[id] = self._last_in_queue[queue] = asyncio.create_task(work)

    async def _handle_after(self, previous: asyncio.Task[None] | None, update: dict[str, Any]) -> None:
        began = perf_counter()
        if previous:
            await asyncio.wait([previous])
        handle = partial(self._handle, msgspec.json.encode(update))
        answer = await when_the_store_answers(handle, update=update["update_id"])
        self._meter.observe("response", perf_counter() - began)
        if answer:
            task = asyncio.create_task(self._answer(msgspec.json.decode(answer)))
            self._answers.add(task)
            task.add_done_callback(self._answers.discard)

    async def _answer(self, call: dict[str, Any]) -> None:
        # Nothing depends on this answer. By webhook, we would not even learn whether it arrived.
        with suppress(TelegramError):
            await self._api.call(call.pop("method"), call)


async def when_the_store_answers(attempt: Callable[[], Awaitable[T]], update: int | None = None) -> T:
    def warn(why: Exception) -> None:
        log.warning("waiting for the store (%s)", why, extra={"update": update})

    return await retry(attempt, Unavailable, repeat(_RETRY_STORE), warn, warn_once=True)


def _cannot_fetch(error: Exception) -> None:
    hint = " Is this token in use elsewhere?" if isinstance(error, Conflict) else ""
    log.warning("cannot fetch updates: %s.%s", error, hint)


def _queue_of(update: dict[str, Any]) -> object:
    """As Telegram does for a webhook: one user's taps stay in order, and so do one chat's messages."""
    for kind, content in update.items():
        match kind, content:
            case "callback_query", {"from": {"id": int(user)}}:
                return "user", user
            case _, {"chat": {"id": int(chat)}}:
                return "chat", chat
            case _, {"from": {"id": int(user)}}:
                return kind, user
    return None
