"""Sending what no table owes, such as a reply to a command, in the room that the tables leave."""

import asyncio
from collections import deque
from enum import IntEnum

from cambio_tg.store.store import Store

_PATIENCE = 300
_MOST_WAITING = 10_000
# The longer nothing has gone out, the longer a queue the next may join: in the end ahead of a look's DM,
# but never one in which a board or the removal of a card would have to wait its turn.
_EMPTY_QUEUE, _LONGEST_QUEUE = 50, 500
# A notice goes out behind any queue, but a worker's notices take only one place in so many.
_NOTICE_EVERY = 10
_LOOK_AGAIN = 100


class Rank(IntEnum):
    NOTICE = 0  # must be heard even in an overload, such as that the bot is busy
    REPLY = 1
    BULK = 2  # can come by the thousand: a welcome, or an invitation


class SpareSends:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: dict[Rank, deque[asyncio.Future[None]]] = {rank: deque() for rank in Rank}
        self._timer: asyncio.TimerHandle | None = None
        self._last_at = self._next_at = 0.0

    async def wait(self, rank: Rank) -> bool:
        """Until there is room for one call, which the caller then books. False if none came in time."""
        waiting, loop = self._waiting[rank], asyncio.get_running_loop()
        if len(waiting) < _MOST_WAITING:
            if not any(self._waiting.values()):
                self._last_at = max(self._last_at, self._store.now() - _NOTICE_EVERY * self._store.sends.gap)
            waiting.append(room := loop.create_future())
            self._admit()
            try:
                async with asyncio.timeout(_PATIENCE):
                    await room
                return True
            except TimeoutError:
                pass
        self._store.meter.count("replies_dropped")
        return False

    def _admit(self) -> None:
        if self._timer:
            self._timer.cancel()
        while (rank := self._first()) is not None:
            queue, now = self._store.sends, self._store.now()
            if (wait := self._next_at - now) < 1:
                wait = 0 if self._has_room(rank, now) else min(_LOOK_AGAIN, queue.message_backlog(now))
            if wait:
                self._timer = asyncio.get_running_loop().call_later(wait / 1_000, self._admit)
                return
            self._waiting[rank].popleft().set_result(None)
            # Its place shows in the queue only after its commit.
            self._last_at, self._next_at = now, now + max(queue.gap, queue.message_gap)

    def _first(self) -> Rank | None:
        for waiting in self._waiting.values():
            while waiting and waiting[0].cancelled():
                waiting.popleft()
        return next((rank for rank, waiting in self._waiting.items() if waiting), None)

    def _has_room(self, rank: Rank, now: int) -> bool:
        queue, idle = self._store.sends, now - self._last_at
        if rank is Rank.NOTICE and idle >= _NOTICE_EVERY * queue.gap:
            return True
        return queue.message_backlog(now) <= min(_LONGEST_QUEUE, _EMPTY_QUEUE + idle)
