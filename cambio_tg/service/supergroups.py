"""A group that becomes a supergroup takes its table, settings and stats along."""

from cambio_tg.chat.signals import InheritDms, MovedIn
from cambio_tg.match.result import result
from cambio_tg.table import Table
from cambio_tg.table_id import TableId

from . import pausing, reviews
from .results import enter_results, tidy_stats
from .submit import Tables


def move_chat(tables: Tables, old: int, new: int) -> None:
    """Telegram tells of the move in up to three ways, in any order. Only the first does anything."""
    records = tables.records
    before, after = records.chat(old), records.chat(new)
    if before.moved_to or old == new or after.moved_to:
        return
    topics = before.topics
    before.move_into(after, new)
    for topic in topics:
        _move_table(tables, records.table(TableId(old, topic)), records.table(TableId(new, topic)))
        paused = records.paused(TableId(old, topic))
        for each in paused.tables:
            pausing.keep(records, TableId(new, topic), each)
        paused.tables = []
    reviews.move(records, old, new)
    tidy_stats(records, old)
    tidy_stats(records, new)


def _move_table(tables: Tables, table: Table, rival: Table) -> None:
    """`rival` is what the supergroup has in the table's place. Only one of the two goes on."""
    if not table.exists:
        return
    replaced = rival.match.running or (rival.match.active and not table.match.running)
    # After a restore both can hold the same match, which then goes on and must not be recorded yet.
    ends = replaced and table.match.running and table.match.id != rival.match.id
    if ends and (stood := result(table.match)).recorded:
        enter_results(tables.records, rival.id.chat, stood)
    tables.records.put_table(Table(table.id))
    tables.records.wake_table_at(table.id, None)
    if replaced:
        tables.submit(rival, InheritDms(table.chat.dms))
        return
    table.id = rival.id
    tables.records.put_table(table)
    tables.submit(table, MovedIn(rival.chat.board.message if rival.match.active else 0))
    tables.submit(table, InheritDms(rival.chat.dms))
