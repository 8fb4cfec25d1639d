"""A table is a match and its chat. A step applies an input, runs due timers and leases Telegram calls."""

from typing import NamedTuple

from msgspec import Struct, field

from cambio_tg import receipts
from cambio_tg.chat import outbox, reports
from cambio_tg.chat.context import Surroundings, TableContext
from cambio_tg.chat.delivery import Lease
from cambio_tg.chat.dispatch import dispatch
from cambio_tg.chat.signals import Signal
from cambio_tg.chat.stored import Chat
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.changes import Change, Forgotten, Judged
from cambio_tg.match.ids import NOBODY, User
from cambio_tg.match.inputs import Input, Tick
from cambio_tg.match.seat_view import with_cards
from cambio_tg.match.state import Match
from cambio_tg.receipts import Receipts, RequestId
from cambio_tg.table_id import TableId

# A request that was refused for lack of rights comes again, once Telegram has said who is an admin.
_NO_RECEIPT = (Code.OK, Code.NOT_ALLOWED)


class Table(Struct, omit_defaults=True):
    id: TableId
    match: Match = field(default_factory=Match)
    chat: Chat = field(default_factory=Chat)
    receipts: Receipts = {}

    @property
    def exists(self) -> bool:
        return bool(self.match.id)

    @property
    def people(self) -> set[User]:
        """Everyone about whom the table stores anything."""
        match = self.match
        removers = (person for seat in match.seats for person in seat.removed_by)
        named = (*match.missing, *removers, *filter(None, [match.stopped_by]))
        users = {seat.user for seat in match.seats} | {each.user for each in named}
        return {*self.receipts, *self.chat.dms, *match.removed, *users} - {NOBODY}

    def knows(self, user: User) -> bool:
        return user in self.receipts or user in self.people


class Stepped(NamedTuple):
    """`leases` are the calls that this worker must now make, and `due` is when to step again."""

    answer: Answer
    changes: list[Change]
    leases: list[Lease]
    due: int | None


def step(
    table: Table, given: Input | Signal, around: Surroundings, request: RequestId | None = None
) -> Stepped:
    """Changes `table` in place. The input comes first, so a move that arrives with its deadline counts."""
    context = TableContext(table.id, table.match, table.chat, around)
    answer = receipts.first_answer(table.receipts, request) if request else None
    if answer is None:
        answer = dispatch(context, given)
        if request and answer.looked_at:
            answer = with_cards(answer, table.match, request.user, around.now)
        # An onlooker's refusal is not stored, so onlookers cannot push out the players' receipts.
        if request and (
            context.changes or (table.match.seat_of(request.user) and answer.code not in _NO_RECEIPT)
        ):
            receipts.keep(table.receipts, request, answer)
    reports.expire_leases(context)
    if context.needs_tick:
        context.apply(Tick())
    for change in context.changes:
        if isinstance(change, Judged):
            receipts.settle(table.receipts, change.user, change.answer)
        elif isinstance(change, Forgotten):
            table.receipts.pop(change.user, None)
    if table.match.active:
        table.chat.notice = None
    leases, due = outbox.lease_what_is_owed(context)
    times = [at for at in (due, table.match.due) if at is not None]
    return Stepped(answer, context.changes, leases, min(times, default=None))
