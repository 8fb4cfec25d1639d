"""The updates that wait for the bot, and how long polling takes them."""

import asyncio
import contextlib
import math
from dataclasses import dataclass

import msgspec

from .chats import Signal
from .errors import ApiError, conflict
from .faults import Faults
from .parameters import GetUpdates
from .shapes import Json

TAP_LIFETIME = 150
MESSAGE_LIFETIME = 24 * 3600
MAX_POLL = 50
# A poll that repeats the last one's offset so soon gets one update only.
SAME_OFFSET_WITHIN = 0.5


@dataclass(frozen=True, slots=True)
class Update:
    id: int
    kind: str
    chat_id: int
    queue: tuple[str, int]
    body: bytes
    expires: float

    def decoded(self) -> Json:
        return msgspec.json.decode(self.body, type=dict)


class Updates:
    def __init__(self, first_id: int, faults: Faults) -> None:
        self.next_id = first_id  # Telegram starts again at a random id after an idle week; so may a test.
        self.allowed: list[str] = []
        self.expired = 0
        self.pending: dict[int, Update] = {}
        self.queued: Signal[Update] = Signal()
        self._faults = faults
        self._emptied: Signal[None] = Signal()
        self._poll: asyncio.Future[ApiError | None] | None = None
        self._repeats: list[Update] = []
        self._last_offset, self._last_polled = 0, -math.inf

    def make(self, kind: str, content: Json, chat_id: int, person: int | None = None) -> Update:
        """Taps and inline queries queue per `person`, across chats. All else queues per chat."""
        id, self.next_id = self.next_id, self.next_id + 1
        try:
            expires = asyncio.get_running_loop().time() + (TAP_LIFETIME if person else MESSAGE_LIFETIME)
        except RuntimeError:  # A fixture sets the scene before there is a loop, and so a clock.
            expires = math.inf
        queue = ("user", person) if person else ("chat", chat_id)
        return Update(
            id, kind, chat_id, queue, msgspec.json.encode({"update_id": id, kind: content}), expires
        )

    def add(self, update: Update) -> None:
        if update.kind in self.allowed if self.allowed else update.kind != "chat_member":
            self.pending[update.id] = update
            self.queued.emit(update)
            self.end_poll(None)

    def discard(self, update: Update) -> None:
        self.pending.pop(update.id, None)
        if not self.pending:
            self._emptied.emit(None)

    def clear(self) -> None:
        for update in list(self.pending.values()):
            self.discard(update)

    def is_due(self, update: Update) -> bool:
        """Whether the update still waits. One that has waited too long is dropped."""
        if update.id in self.pending and update.expires <= asyncio.get_running_loop().time():
            self.expired += 1
            self.discard(update)
        return update.id in self.pending

    def due(self) -> list[Update]:
        return [update for update in list(self.pending.values()) if self.is_due(update)]

    async def taken(self) -> None:
        while self.pending:
            await self._emptied.next()

    async def poll(self, request: GetUpdates) -> list[msgspec.Raw]:
        self.end_poll(
            conflict(
                "terminated by other getUpdates request; make sure that only one bot instance is running"
            )
        )
        now = asyncio.get_running_loop().time()
        hasty = request.offset == self._last_offset and now < self._last_polled + SAME_OFFSET_WITHIN
        limit = 1 if hasty else request.limit
        self._last_offset, self._last_polled = request.offset, now
        waiting = self.due()
        confirmed = waiting[: request.offset] if request.offset < 0 else []
        for update in confirmed or [update for update in waiting if update.id < request.offset]:
            if self._faults.strikes("repeat", update.kind, update.chat_id) is not None:
                self._repeats.append(update)
            self.discard(update)
        if request.timeout and not self.pending and not self._repeats:
            self._poll = poll = asyncio.get_running_loop().create_future()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(request.timeout, MAX_POLL)):
                    if error := await poll:
                        raise error
        batch = (self._repeats + self.due())[:limit]
        del self._repeats[:limit]
        return [msgspec.Raw(update.body) for update in batch]

    def end_poll(self, error: ApiError | None) -> None:
        if self._poll and not self._poll.done():
            self._poll.set_result(error)
