"""Waking tables when they are due. Redis holds every deadline, so any worker can meet any of them."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from cambio_tg.chat.priority import Priority
from cambio_tg.match.inputs import Tick
from cambio_tg.store.format import HOUR
from cambio_tg.store.store import Unavailable
from cambio_tg.store.transaction import DUE, TIDY
from cambio_tg.table_id import TableId

from .background import Background, until_beat
from .results import tidy_stats
from .submit import Saved, Service, Tables

log = logging.getLogger(__name__)

# A sweep serves many tables with one round trip. Only a table that is due very soon gets its own timer.
_SHORTEST_GAP = 250
_TOO_NEAR = 1_000
_BUSY_GAP, _IDLE_GAP = 2_000, 6_000
_IDLE_BEYOND = 120_000
_MOST_WAKING = 200
_MEASURE_EVERY = 30_000


class Sweeper:
    def __init__(self, service: Service) -> None:
        self.running = Background()
        self._service, self._store = service, service.store
        self._timers: dict[TableId, asyncio.TimerHandle] = {}
        self._next_due: int | None = None
        self._sooner = asyncio.Event()
        self._stopped = False
        self._measure_from = 0

    def after_commit(self, saved: list[Saved], _send_at: float) -> None:
        now = self._store.now()
        for table, _, due, *_ in saved:
            if timer := self._timers.pop(table.id, None):
                timer.cancel()
            if due is None or self._stopped:
                continue
            if due - now < _TOO_NEAR:
                # The extra millisecond keeps a timer that rounds down from finding nothing due.
                delay = (due - now + 1) / 1_000
                self._timers[table.id] = asyncio.get_running_loop().call_later(
                    delay, self._timer_ended, table.id
                )
            elif self._next_due is None or due < self._next_due:
                self._next_due = due
                self._sooner.set()

    def wake(self, id: TableId) -> None:
        self.running.start(self.tick(id))

    def stop(self) -> None:
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()

    async def sweep(self) -> None:
        tidied_at = 0
        # redis-py can swallow a cancellation while it connects, so that alone would not end this loop.
        while not self._stopped:
            try:
                await self._claim_tables()
                if self._store.clock.stale:
                    await self._store.set_clock()
                if (now := self._store.now()) > tidied_at + HOUR and not await self._tidy_chats():
                    tidied_at = now
            except Unavailable as error:
                log.warning("cannot sweep: %s", error)
                self._next_due = self._store.now() + _BUSY_GAP // 2
            except Exception:
                # Every table's clock depends on this loop, so it outlives any error.
                log.exception("a sweep failed")
                tidied_at = self._store.now()
            await self._rest()
            await asyncio.sleep(until_beat())

    async def _claim_tables(self) -> None:
        if self._next_due is None or self._next_due > self._store.now():
            self._next_due = await self._store.next_due()
        now = self._store.now()
        if self._next_due is not None and self._next_due <= now and len(self.running) < _MOST_WAKING:
            claimed, self._next_due = await self._store.claim(DUE)
            if now >= self._measure_from:
                # Running games fill the store too, so old reviews are dropped here and not only for a lobby.
                self._measure_from = now + _MEASURE_EVERY
                self.running.start(self._store.nearly_full())
            for member, due in claimed:
                # A later release may schedule other things. Their claim runs out, and its workers take them.
                with suppress(ValueError):
                    self.wake(TableId.parse(member))
                    self._store.meter.observe("overdue", (now - due) / 1_000)

    async def _tidy_chats(self) -> bool:
        claimed, _ = await self._store.claim(TIDY)
        chats = [int(member) for member, _ in claimed if member.removeprefix("-").isdecimal()]
        for chat in chats:
            await self._store.transact(chat, partial(tidy_stats, chat_id=chat))
        return bool(chats)

    async def _rest(self) -> None:
        began = self._store.now()
        await asyncio.sleep(_SHORTEST_GAP / 1_000)
        while True:
            due = self._next_due
            idle = due is None or due > began + _IDLE_BEYOND
            until = began + _IDLE_GAP if due is None or idle else min(due, began + _BUSY_GAP)
            if (wait := until - self._store.now()) <= 0:
                return
            self._sooner.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout((wait + 1) / 1_000):
                    await self._sooner.wait()

    def _timer_ended(self, id: TableId) -> None:
        del self._timers[id]
        self.wake(id)

    async def tick(self, id: TableId, admitted: Priority | None = None) -> None:
        """`admitted` is the priority with which the table has reached the front of the send queue."""

        def decide(tables: Tables) -> None:
            tables.backlog.admitted = admitted
            tables.submit(tables.records.table(id), Tick())

        await self._service.transact(id.chat, decide)
