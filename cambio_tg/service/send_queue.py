"""The one queue in which tables, replies and invitations wait for room in the whole bot's budget.

It is ordered by priority, and then by age. Each worker has its own. A table that waits is also due in Redis a
little later, so it loses only its place when its worker dies.
"""

import asyncio
import math
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cambio_tg.chat.priority import Backlog, Priority
from cambio_tg.store.store import Store
from cambio_tg.store.transaction import Transaction

# Shorter than the lowest priority's limit, so that the budget is never unused while something waits.
_CHECK_EVERY = 0.04
# A bot that stays busy would never send these two priorities. So one call in ten gets a higher limit.
_HIGHER_LIMITS = {Priority.NOTICE: math.inf, Priority.BULK: Priority.REPLY.limit}
_ONE_CALL_IN = 10


class SendQueue:
    def __init__(self, store: Store) -> None:
        self._store = store
        # For each priority: those who wait, oldest first, and since when.
        self._lines: dict[Priority, OrderedDict[asyncio.Future[None], int]] = {
            priority: OrderedDict() for priority in Priority
        }
        self._admitted_at = dict.fromkeys(Priority, 0)
        self._booking = 0  # those who were admitted, and whose commit has not ended yet
        self._timer: asyncio.TimerHandle | None = None

    def length(self, priority: Priority) -> int:
        return len(self._lines[priority])

    def backlog(self, records: Transaction) -> Backlog:
        delay, queued = records.backlog, [priority for priority, line in self._lines.items() if line]
        if boards := self._lines[Priority.PLAY]:
            # The line's length leaves out other workers' lines, which show in the age of its oldest table.
            oldest = next(iter(boards.values()))
            delay += max(int(len(boards) * self._store.sends.gap), records.now - oldest)
        return Backlog(records.backlog, records.message_backlog, delay, queued)

    @asynccontextmanager
    async def place(self, priority: Priority) -> AsyncIterator[None]:
        """Wait until there is room for one call. The block makes the commit that books it."""
        line, admitted = self._lines[priority], asyncio.get_running_loop().create_future()
        line[admitted] = self._store.now()
        self._admit()
        try:
            await admitted
            yield
        finally:
            if line.pop(admitted, None) is None:
                self._booking -= 1

    def _admit(self) -> None:
        now = self._store.now()
        for priority, line in self._lines.items():
            while line and self._has_room(priority, now):
                admitted, _ = line.popitem(last=False)
                self._booking += 1
                self._admitted_at[priority] = now
                if not admitted.cancelled():
                    admitted.set_result(None)
        if self._timer is None and any(self._lines.values()):
            self._timer = asyncio.get_running_loop().call_later(_CHECK_EVERY, self._check_again)

    def _check_again(self) -> None:
        self._timer = None
        self._admit()

    def _has_room(self, priority: Priority, now: int) -> bool:
        sends, limit = self._store.sends, float(priority.limit)
        if now >= self._admitted_at[priority] + _ONE_CALL_IN * sends.gap:
            limit = _HIGHER_LIMITS.get(priority, limit)
        booked = sends.message_backlog(now) if priority.posts else sends.backlog(now)
        return booked + self._booking * sends.gap <= limit
