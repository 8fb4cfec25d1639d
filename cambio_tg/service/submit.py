"""Where tables are stepped and committed. Whatever a step starts is handed on only after its commit."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple, TypeVar

from cambio_tg.chat.context import Surroundings
from cambio_tg.chat.delivery import Backlog, Lease, VerdictsLease, posts_message
from cambio_tg.chat.signals import Signal
from cambio_tg.match.answers import Answer
from cambio_tg.match.changes import Change, Ended
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Input, Rate
from cambio_tg.match.state import Stage
from cambio_tg.receipts import RequestId
from cambio_tg.store.format import DAY
from cambio_tg.store.records import ChatRecord
from cambio_tg.store.restrictions import Restrictions, RestrictionsCache
from cambio_tg.store.store import Store
from cambio_tg.store.transaction import Transaction
from cambio_tg.table import Table, step
from cambio_tg.table_id import TableId

from .results import enter_results
from .usage import counted

T = TypeVar("T")


class Saved(NamedTuple):
    """A table as it was committed, the calls that this worker leased, its next due time and what changed."""

    table: Table
    leases: list[Lease]
    due: int | None
    changes: list[Change]


class Tables:
    """The tables, during one attempt at a commit."""

    def __init__(
        self, records: Transaction, rng: Random, restrictions: Restrictions, *, may_send: bool
    ) -> None:
        self.restrictions = restrictions
        self.records = records
        self.now = records.now
        self.saved: list[Saved] = []
        self._rng = rng
        self._may_send = may_send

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
        records = self.records
        backlog = Backlog(records.backlog, records.message_backlog)
        around = Surroundings(self.now, self._rng, records.budget(table.id.chat), backlog, self._may_send)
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
        if backlog.waits:
            records.join_waiting_list(table.id)
        records.sends += sum(not isinstance(lease, VerdictsLease) for lease in leases)
        records.new_messages += sum(map(posts_message, leases))
        self.saved.append(Saved(table, leases, due, changes))
        over = any(isinstance(change, Ended) and change.stage is Stage.OVER for change in changes)
        if over and (ratings := enter_results(records, table)):
            self.submit(table, Rate(ratings))
        return answer

    def note_table(self, user: User, table: Table) -> None:
        """Say that this table may hold the user, so that they can be forgotten."""
        player = self.records.player(user)
        player.active_day = self.now // DAY
        if table.id not in player.tables:
            player.tables.append(table.id)


class Service:
    def __init__(self, store: Store, rng: Random) -> None:
        self.store = store
        self.restrictions = RestrictionsCache(store)
        self.may_send = True
        # Each hears of every commit: its tables, and when the first of its sends may start.
        self.listeners: list[Callable[[list[Saved], float], None]] = []
        self._rng = rng

    async def submit(self, id: TableId, given: Input | Signal) -> Answer:
        return await self.transact(id.chat, lambda tables: tables.submit(tables.get(id), given))

    async def transact(self, chat: int, decide: Callable[[Tables], T]) -> T:
        """For what reads or changes more than one table's record. `decide` may run several times."""

        def attempt(records: Transaction) -> tuple[T, list[Saved]]:
            tables = self.tables(records)
            return decide(tables), tables.saved

        (result, saved), send_at = await self.store.transact(chat, attempt)
        for listener in self.listeners:
            listener(saved, send_at)
        return result

    def tables(self, records: Transaction) -> Tables:
        return Tables(records, self._rng, self.restrictions.latest, may_send=self.may_send)
