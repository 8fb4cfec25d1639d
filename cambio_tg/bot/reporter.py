"""Telling tables how their calls ended.

A report is sent at once only if the live table waits for it. The others are gathered for a moment, so that
one table's reports share a commit.
"""

import asyncio
from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from cambio_tg.chat.delivery import CallResult, DmLease, Lease, Report, VerdictsLease
from cambio_tg.chat.signals import Reported
from cambio_tg.retry import retry
from cambio_tg.service.background import Background, until_beat
from cambio_tg.service.submit import Service, Tables
from cambio_tg.store.store import Unavailable
from cambio_tg.table_id import TableId

_LAST_CHANCE = 0.4
# Even a late report is worth making: it may name a stray message that nobody else knows of.
_RETRY_AFTER = (0.2, 0.5, 1.0, 2.0, 4.0, 8.0)


class Reporter:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._running = Background()
        self._gathered: defaultdict[TableId, list[tuple[Lease, Report]]] = defaultdict(list)

    def add(self, id: TableId, lease: Lease, report: Report, *, awaited: bool = False) -> None:
        if not self._gathered:
            asyncio.get_running_loop().call_later(until_beat(), self._send_all)
        self._gathered[id].append((lease, replace(report, at=self._service.store.now())))
        if awaited:
            self._running.start(self._send(id, self._gathered.pop(id)))

    async def finish(self) -> None:
        self._send_all()
        await self._running.finish(_LAST_CHANCE)

    def _send_all(self) -> None:
        while self._gathered:
            self._running.start(self._send(*self._gathered.popitem()))

    async def _send(self, id: TableId, reports: list[tuple[Lease, Report]]) -> None:
        def decide(tables: Tables) -> None:
            table = tables.get(id)
            for lease, report in reports:
                barred = report.result is CallResult.BARRED
                if barred and isinstance(lease, DmLease) and table.match.seat_of(lease.user):
                    tables.records.player(lease.user).reachable = False
            # A message's id means nothing in the supergroup that its chat has become.
            kept = (
                each for each in reports if table.id == id or isinstance(each[0], DmLease | VerdictsLease)
            )
            if table.exists:
                tables.submit(table, Reported(tuple(kept)))

        await retry(partial(self._service.transact, id.chat, decide), Unavailable, _RETRY_AFTER)
