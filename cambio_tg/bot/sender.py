"""Making the calls that a commit leased, and reporting back to the table."""

import asyncio
from functools import partial
from typing import NamedTuple

from telegram.error import ChatMigrated

from cambio_tg.chat.delivery import (
    BoardLease,
    CallResult,
    CleanupLease,
    DmLease,
    Lease,
    ReminderLease,
    Report,
    VerdictsLease,
)
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens.bell import signpost
from cambio_tg.chat.screens.inline import reminder
from cambio_tg.chat.screens.keyboard import Where
from cambio_tg.chat.screens.popups import say
from cambio_tg.chat.screens.table_messages import dm_screen, table_screen
from cambio_tg.chat.signals import Renew
from cambio_tg.chat.stored import Cleanup
from cambio_tg.match.seat_view import seat_view
from cambio_tg.service.background import Background, until_beat
from cambio_tg.service.submit import Saved, Service, Tables
from cambio_tg.service.supergroups import move_chat
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import words

from . import methods
from .api import Api
from .reporter import Reporter

_RENEW_EVERY = 1.5
_NO_QUEUE = 0.002
# A call is made only if its lease has this much time left.
_TIME_TO_ARRIVE = 500


class _Rendered(NamedTuple):
    """One lease's calls. If there is a `metric`, it records the time from `since` to their end.

    `awaited` means that the live table keeps a discard face down until these calls are reported.
    """

    calls: list[methods.Call]
    metric: str = ""
    since: int = 0
    awaited: bool = False


class Sender:
    def __init__(self, api: Api, service: Service, links: Links) -> None:
        self._running = Background()
        self._api, self._service, self._links = api, service, links
        self._store = service.store
        self._reporter = Reporter(service)
        self._renewals: dict[str, asyncio.TimerHandle] = {}

    async def finish(self, patience: float) -> None:
        await self._running.finish(patience)
        await self._reporter.finish()

    def after_commit(self, saved: list[Saved], send_at: float) -> None:
        """The commit has booked a time for each call, from `send_at` on. An answer to a tap needs none."""
        for table, leases, *_ in saved:
            # One commit's calls stay together, so that they share a report.
            hurried = any(_hurried(lease) for lease in leases)
            for lease in leases:
                wait = 0.0
                if not isinstance(lease, VerdictsLease):
                    wait = (send_at - self._store.now()) / 1_000
                    send_at += self._store.sends.gap
                if not hurried and wait <= _NO_QUEUE:
                    wait = until_beat()
                self._running.start(self._deliver(table.id, lease, self._render(table, lease), wait))

    def try_to_show(self, table: Table) -> None:
        """Raises if its board cannot be drawn."""
        self._render(table, BoardLease(0, 0, 0))

    async def _deliver(self, table: TableId, lease: Lease, rendered: _Rendered, wait: float) -> None:
        self._renew_later(table, lease)
        report = Report(CallResult.UNSENT)
        try:
            if wait > _NO_QUEUE:
                await asyncio.sleep(wait)
            # A worker that was frozen, or cut off from Redis, may have lost its lease to another.
            if self._store.now() + _TIME_TO_ARRIVE <= lease.until:
                report = Report(CallResult.UNKNOWN)
                report = await self._send(table, rendered)
        except ChatMigrated as moved:
            await self._service.transact(
                table.chat, partial(move_chat, old=table.chat, new=moved.new_chat_id)
            )
        finally:
            # This runs when the worker stops too, so that another can take over without waiting.
            self._renewals.pop(lease.id).cancel()
            self._reporter.add(table, lease, report, awaited=rendered.awaited)

    def _renew_later(self, table: TableId, lease: Lease) -> None:
        loop = asyncio.get_running_loop()
        self._renewals[lease.id] = loop.call_later(_RENEW_EVERY, self._renew, table, lease)

    def _renew(self, table: TableId, lease: Lease) -> None:
        self._renew_later(table, lease)
        self._running.start(self._extend(table, lease))

    async def _extend(self, id: TableId, lease: Lease) -> None:
        def decide(tables: Tables) -> int:
            table = tables.get(id)
            tables.submit(table, Renew(lease.id))
            return next((each.until for each in table.chat.leases if each.id == lease.id), 0)

        lease.until = await self._service.transact(id.chat, decide)

    async def _send(self, table: TableId, rendered: _Rendered) -> Report:
        meter = self._store.meter
        attempts = [methods.attempt(self._api, meter, call, table) for call in rendered.calls]
        # A single call sets out at once, with no other task between it and the check of its lease.
        reports = await asyncio.gather(*attempts) if len(attempts) > 1 else [await attempts[0]]
        report = next((report for report in reports if report.result is not CallResult.DONE), reports[0])
        if rendered.metric and report.result is CallResult.DONE:
            meter.observe(rendered.metric, (self._store.now() - rendered.since) / 1_000)
        return report

    def _render(self, table: Table, lease: Lease) -> _Rendered:
        match, chat = table.match, table.chat
        match lease:
            case CleanupLease(message):
                keep = Cleanup(message, keep=True) in chat.cleanups
                if message == chat.board.linked and not keep:
                    screen = signpost(words(chat.language), table.id.topic)
                    return _Rendered([methods.show(screen, table.id, message)])
                return _Rendered([methods.clear_away(table.id.chat, message, keep_text=keep)])
            case DmLease(user, message, cards):
                rivals = [seat for seat in match.seats if seat.user != user] if table.id.inline else []
                dm = dm_screen(chat, match.seat_of(user), cards, rivals)
                options = {"protect_content": True, "disable_notification": True}
                return _Rendered([methods.show(dm, TableId(user), message, **options)])
            case ReminderLease(user):
                view, where = seat_view(match, None, self._store.now()), Where(table.id, self._links)
                dm = reminder(words(chat.language), view, where, user)
                return _Rendered([methods.show(dm, TableId(user))])
            case VerdictsLease(count):
                calls = [
                    methods.answer(each.query, say(words(chat.language), each.answer))
                    for each in chat.verdicts[:count]
                ]
                return _Rendered(calls, "verdict_delay", chat.verdicts[0].at)
            case BoardLease(message):
                screen = table_screen(seat_view(match, None, self._store.now()), table.id, chat, self._links)
                silent = chat.board.loud <= chat.board.shown
                call = methods.show(screen, table.id, message, disable_notification=silent)
                shows_discard = match.race is not None and match.race.shown_at is None
                awaited = shows_discard and self._store.now() < match.watched_until
                return _Rendered([call], "board_delay" if shows_discard else "", match.moved_at, awaited)


def _hurried(lease: Lease) -> bool:
    """A DM is in no hurry, since the popup has already shown its card."""
    return isinstance(lease, BoardLease | VerdictsLease)
