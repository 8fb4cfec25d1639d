"""Keeping past matches for review. A deal is entered in the commit that counts it."""

from cambio_tg.match.changes import Ended
from cambio_tg.match.ids import User
from cambio_tg.records.past import KEPT_FOR, PastMatch
from cambio_tg.store.transaction import Transaction
from cambio_tg.table import Table


def keep(records: Transaction, table: Table, ended: Ended) -> set[User]:
    """Enters a deal or a result. Returns the people whom this adds to the past match."""
    past = records.past(ended.review)
    known = past.people
    if ended.deal:
        past.enter_deal(table.id, table.match, ended.deal, records.now)
        records.list_past(table.id.chat, [ended.review])
    if ended.result and past.deals:
        past.enter_result(ended.result)
    return past.people - known


def find(records: Transaction, id: str) -> PastMatch | None:
    past = records.past(id)
    return past if past.deals and records.now < past.counted_at + KEPT_FOR else None


def history(records: Transaction, chat: int) -> dict[str, PastMatch]:
    """The latest first."""
    found = {id: find(records, id) for id in reversed(records.history(chat).matches)}
    return {id: past for id, past in found.items() if past}


def forget(records: Transaction, chat: int, user: User) -> None:
    for id in records.history(chat).matches:
        records.past(id).forget(user)


def erase(records: Transaction, chat: int) -> None:
    for id in _clear_history(records, chat):
        records.drop_past(id)


def move(records: Transaction, old: int, new: int) -> None:
    """A past match keeps its table's old id, which leads to the supergroup as any old id does."""
    if moved := _clear_history(records, old):
        records.list_past(new, moved)


def _clear_history(records: Transaction, chat: int) -> list[str]:
    """Returns the ids that it listed."""
    history = records.history(chat)
    listed, history.matches, history.changed_at = history.matches, [], 0
    return listed
