"""Where tables are stepped and committed. Whatever a step starts is handed on only after its commit."""

import logging
from collections.abc import Callable, Iterator
from copy import copy
from random import Random
from typing import NamedTuple, TypeVar

from cambio_tg.chat.context import Surroundings
from cambio_tg.chat.delivery import Lease, VerdictsLease, posts_message
from cambio_tg.chat.priority import Priority
from cambio_tg.chat.signals import Signal
from cambio_tg.match.answers import Answer
from cambio_tg.match.changes import Change, Ended
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Input, Rate
from cambio_tg.receipts import RequestId
from cambio_tg.store.format import DAY, NewerFormat
from cambio_tg.store.records import ChatRecord
from cambio_tg.store.restrictions import RestrictionsCache
from cambio_tg.store.store import Store
from cambio_tg.store.transaction import Transaction
from cambio_tg.table import Table, step
from cambio_tg.table_id import TableId

from . import reviews
from .pausing import pause
from .results import enter_results, note_chat
from .send_queue import SendQueue
from .usage import counted

log = logging.getLogger(__name__)
T = TypeVar("T")

# It draws a table as one front end would, and raises if it cannot.
Drawer = Callable[[Table], None]


class Saved(NamedTuple):
    """A table as it was committed, the calls that this worker leased, its next due time and what changed."""

    table: Table
    leases: list[Lease]
    due: int | None
    changes: list[Change]
    waits_with: Priority | None = None  # it has a call of this priority that found no room


class _StepFailed(Exception):
    def __init__(self, table: TableId, error: Exception, *, pauses: bool) -> None:
        self.table, self.error, self.pauses = table, error, pauses


class Tables:
    """The tables, during one attempt at a commit."""

    def __init__(self, records: Transaction, service: "Service") -> None:
        self.restrictions = service.restrictions.latest
        self.records = records
        self.now = records.now
        self.saved: list[Saved] = []
        self.backlog = service.queue.backlog(records)
        self.rng, self._drawers = service.rng, service.drawers
        self._may_send, self._keeps_reviews = service.may_send, service.store.keeps_reviews

    def chat_id(self, chat: int) -> int:
        """The chat's id today: a group that became a supergroup has a new one."""
        return self.records.chat(chat).moved_to or chat

    def chat(self, chat: int) -> ChatRecord:
        return self.records.chat(self.chat_id(chat))

    def get(self, id: TableId) -> Table:
        table = self.records.table(id)
        return table if table.exists else self.records.table(TableId(self.chat_id(id.chat), id.within))

    def in_chat(self, chat: int) -> Iterator[Table]:
        return (table for topic in self.chat(chat).topics if (table := self.get(TableId(chat, topic))).exists)

    def submit(self, table: Table, given: Input | Signal, request: RequestId | None = None) -> Answer:
        """An error pauses the table, unless the request came from someone who has no seat at it."""
        bystander = request is not None and table.match.present_seat_of(request.user) is None
        try:
            return self._step(table, given, request)
        except (NewerFormat, _StepFailed):
            raise
        except Exception as error:
            raise _StepFailed(table.id, error, pauses=not bystander) from error

    def _step(self, table: Table, given: Input | Signal, request: RequestId | None) -> Answer:
        records = self.records
        backlog = copy(self.backlog)
        around = Surroundings(self.now, self.rng, records.budget(table.id.chat), backlog, self._may_send)
        was_unreachable = table.match.unreachable
        stranger = request.user if request and request.user > 0 and not table.knows(request.user) else None
        answer, changes, leases, due = step(table, given, around, request)
        if table.match.unreachable and not was_unreachable:
            records.warn("tables_barred", table.id, "a table is paused, since the bot may not write there")
        if stranger and table.knows(stranger):
            self.note_table(stranger, table)
        records.counts += counted(table.match, changes)
        if self.now < table.match.watched_until:
            records.announce(table.id)
        records.wake_table_at(table.id, due)
        records.sends += sum(not isinstance(lease, VerdictsLease) for lease in leases)
        records.new_messages += sum(map(posts_message, leases))
        self.saved.append(Saved(table, leases, due, changes, backlog.wanted))
        for change in changes:
            if isinstance(change, Ended):
                self._enter(table, change)
        return answer

    def _enter(self, table: Table, ended: Ended) -> None:
        """A count goes into the chat's history, and a result into its records, in the same commit."""
        records, chat = self.records, table.id.chat
        if ended.review and (self._keeps_reviews or not ended.deal):
            for user in sorted(reviews.keep(records, table, ended)):
                note_chat(records, user, chat)
        if ended.result and ended.result.recorded and (ratings := enter_results(records, chat, ended.result)):
            self.submit(table, Rate(ratings))

    def can_draw(self, table: Table) -> bool:
        """Whether every front end can draw the table without an error."""
        try:
            for draw in self._drawers:
                draw(table)
        except Exception:
            return False
        return True

    def note_table(self, user: User, table: Table) -> None:
        """Lists the table in the player's record, so that /forget finds it."""
        player = self.records.player(user)
        player.active_day = self.now // DAY
        if table.id not in player.tables:
            player.tables.append(table.id)


class Service:
    def __init__(self, store: Store, rng: Random) -> None:
        self.store = store
        self.restrictions = RestrictionsCache(store)
        self.queue = SendQueue(store)
        self.may_send = True
        # Each is called after every commit, with its tables and the time at which its sends may start.
        self.listeners: list[Callable[[list[Saved], float], None]] = []
        self.drawers: list[Drawer] = []
        self.rng = rng

    async def submit(self, id: TableId, given: Input | Signal) -> Answer:
        return await self.transact(id.chat, lambda tables: tables.submit(tables.get(id), given))

    async def transact(self, chat: int, decide: Callable[[Tables], T]) -> T:
        """For what reads or changes more than one table's record. `decide` may run several times.

        A table whose step fails is paused, and `decide` then runs again with the notice in its place.
        """

        def attempt(records: Transaction) -> tuple[T | _StepFailed, list[Saved]]:
            tables = self.tables(records)
            try:
                return decide(tables), tables.saved
            except _StepFailed as failed:
                records.start_over()
                return failed, self._pause(records, failed.table, failed.error) if failed.pauses else []

        while True:
            (result, saved), send_at = await self.store.transact(chat, attempt)
            if not isinstance(result, _StepFailed):
                await self._hand_on(saved, send_at)
                return result
            if not saved:
                raise result.error
            self._report(result.table, result.error, saved)

    async def pause(self, id: TableId, error: Exception) -> None:
        """For an error after a commit, such as a screen that cannot be drawn."""
        saved, _ = await self.store.transact(id.chat, lambda records: self._pause(records, id, error))
        self._report(id, error, saved)

    def tables(self, records: Transaction) -> Tables:
        return Tables(records, self)

    def _pause(self, records: Transaction, id: TableId, error: Exception) -> list[Saved]:
        """The table with its notice, which is due at once, or nothing if there was no match to pause."""
        return [Saved(records.table(id), [], records.now, [])] if pause(records, id, error, self.rng) else []

    def _report(self, id: TableId, error: Exception, saved: list[Saved]) -> None:
        self.store.meter.count("errors")
        what = "an error has paused a table" if saved else "a table with no match fails"
        log.error("%s", what, exc_info=error, extra={"table": str(id)})
        for listener in self.listeners:
            listener(saved, 0)

    async def _hand_on(self, saved: list[Saved], send_at: float) -> None:
        """Calls every listener. If one fails, the tables that had something to send are paused."""
        failure = None
        for listener in self.listeners:
            try:
                listener(saved, send_at)
            except Exception as error:
                failure = error
        if failure is None:
            return
        if not (undrawn := {each.table.id: None for each in saved if each.leases}):
            raise failure
        for id in undrawn:
            await self.pause(id, failure)
