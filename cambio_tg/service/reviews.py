"""Keeping past matches for review. A deal is entered in the commit that counts it."""

from cambio_tg.match.changes import Ended
from cambio_tg.match.ids import User
from cambio_tg.records.past import KEPT_FOR, PastMatch
from cambio_tg.store.transaction import Transaction
from cambio_tg.table import Table


def keep(records: Transaction, table: Table, ended: Ended) -> set[User]:
    """Gives the people whom the chat's history now holds for the first time in this match."""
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
    history = records.history(chat)
    for id in history.matches:
        records.drop_past(id)
    history.matches, history.changed_at = [], 0


def move(records: Transaction, old: int, new: int) -> None:
    """A past match keeps its table's old id, which leads to the supergroup as any old id does."""
    if moved := records.history(old).matches:
        records.list_past(new, moved)
    records.history(old).matches, records.history(old).changed_at = [], 0
