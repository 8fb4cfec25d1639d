"""Calling the tables that wait for the whole bot's budget, oldest first, as the queue has room for them."""

import asyncio
from collections.abc import Awaitable, Callable

from cambio_tg.store.store import Store
from cambio_tg.table_id import TableId

from .background import Background
from .submit import Saved

# The queue is kept this long. One that ran dry would waste the budget, and a longer one sends stale boards.
KEPT_QUEUE = 1_000
_MOST_AT_ONCE, _CALL_EVERY = 100, 0.2


class WaitingList:
    """A call that is lost with its worker does no harm, since the table is also due a little later."""

    def __init__(self, store: Store, call: Callable[[TableId], Awaitable[None]]) -> None:
        self._store, self._call = store, call
        self._running = Background()
        self._stopped = False

    def hear(self, _saved: list[Saved], _send_at: float) -> None:
        if self._store.sends.waiting and not self._running and not self._stopped:
            self._running.start(self._serve())

    async def stop(self) -> None:
        self._stopped = True
        await self._running.finish(0)

    async def _serve(self) -> None:
        queue = self._store.sends
        while queue.waiting and not self._stopped:
            room = int((KEPT_QUEUE - queue.booked(self._store.now())) / queue.gap) + 1
            if room > 0:
                called = await self._store.call_waiting(min(room, _MOST_AT_ONCE))
                await asyncio.gather(*(self._call(TableId.parse(each)) for each in called))
            await asyncio.sleep(_CALL_EVERY)
