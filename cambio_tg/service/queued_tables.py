"""Holding a place in the send queue for each table that has a call for which there was no room."""

import asyncio
from collections.abc import Awaitable, Callable

from cambio_tg.chat.priority import Priority
from cambio_tg.table_id import TableId

from .background import Background
from .send_queue import SendQueue
from .submit import Saved


class QueuedTables:
    def __init__(self, queue: SendQueue, wake: Callable[[TableId, Priority], Awaitable[None]]) -> None:
        self.running = Background()
        self._queue, self._wake = queue, wake
        self._waiting: dict[TableId, tuple[Priority, asyncio.Task[object]]] = {}

    def after_commit(self, saved: list[Saved], _send_at: float) -> None:
        """A table keeps its place for as long as it waits with the same priority."""
        for each in saved:
            id, priority = each.table.id, each.waits_with
            if id in self._waiting and self._waiting[id][0] is not priority:
                self._waiting.pop(id)[1].cancel()
            if priority and id not in self._waiting:
                self._waiting[id] = priority, self.running.start(self._wait(id, priority))

    async def _wait(self, id: TableId, priority: Priority) -> None:
        async with self._queue.place(priority):
            del self._waiting[id]
            await self._wake(id, priority)
