"""Before anyone is timed out, asking Telegram whether their taps have been getting through."""

import asyncio
from functools import partial

from telegram.error import RetryAfter, TelegramError, TimedOut

from cambio_tg.match.changes import TimeRunningOut
from cambio_tg.match.inputs import Outage
from cambio_tg.service.background import Background
from cambio_tg.service.submit import Saved, Service, Tables
from cambio_tg.table import Table

from .api import Api

_FRESH_FOR = 1_000
_LAST_LOOK = 2_000
_ASK_WITHIN, _LOOK_AGAIN = 3.0, 0.5
# Telegram tries a failed delivery again within two minutes, so a tap may wait that long behind an error.
ERROR_LASTS = 150
# More than Telegram ever has under way at once.
_BACKED_UP = 100


class Outages:
    """`updates` counts those that reach this worker."""

    def __init__(self, api: Api, service: Service) -> None:
        self.running = Background()
        self.updates = 0
        self._api, self._service, self._store = api, service, service.store
        self._asking = asyncio.Lock()
        self._trouble, self._asked_at = "", 0

    def after_commit(self, saved: list[Saved], _send_at: float) -> None:
        for each in saved:
            if any(isinstance(change, TimeRunningOut) for change in each.changes):
                self.running.start(self._watch(each.table))

    async def _watch(self, table: Table) -> None:
        """Asks at once, in case this worker dies, and again just before the deadline."""
        id, since, deadline = table.id, table.match.clock.since, table.match.due or 0

        def forgive(tables: Tables, trouble: str) -> None:
            if (table := tables.get(id)).match.clock.since == since:
                tables.submit(table, Outage())
                tables.records.warn("outages", id, f"a turn clock starts again, since {trouble}")

        for at in (0, deadline - _LAST_LOOK):
            await asyncio.sleep(max(0, at - self._store.now()) / 1_000)
            if trouble := await self._latest_trouble():
                await self._service.transact(id.chat, partial(forgive, trouble=trouble))
                return

    async def _latest_trouble(self) -> str:
        async with self._asking:
            if self._store.now() >= self._asked_at + _FRESH_FOR:
                self._trouble = await self._ask()
                self._asked_at = self._store.now()
            return self._trouble

    async def _ask(self) -> str:
        """What keeps taps from arriving, if anything."""
        updates = self.updates
        for again in (False, True):
            try:
                info = await self._api.get_webhook_info(read_timeout=_ASK_WITHIN)
            except (TimedOut, RetryAfter):
                return ""  # If this counted as trouble, no clock would ever run out on a slow line.
            except TelegramError:
                return "Telegram cannot be reached"
            if not info.pending_update_count:
                return ""
            failed_at = info.last_error_date
            if failed_at and self._store.now() / 1_000 < failed_at.timestamp() + ERROR_LASTS:
                return "deliveries are failing"
            if info.pending_update_count > _BACKED_UP:
                return "deliveries are backed up"
            if not again:
                await asyncio.sleep(_LOOK_AGAIN)
            if self.updates > updates:
                return ""
        # Telegram reports a hung delivery only after a minute, and never one that goes to another copy.
        return "updates wait, and none arrives"
