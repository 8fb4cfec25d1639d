"""Pausing a table that a bug has stopped. This runs none of the game's code, which may be at fault."""

from random import Random

from cambio_tg.chat.stored import Chat, PauseNotice
from cambio_tg.match.state import Match
from cambio_tg.store.format import encode_body, with_header
from cambio_tg.store.paused import PausedTable
from cambio_tg.store.transaction import Transaction
from cambio_tg.table import Table
from cambio_tg.table_id import TableId

# A bug that strikes every new game in a chat must not fill the store.
_MOST_KEPT = 10


def pause(records: Transaction, id: TableId, error: Exception, rng: Random) -> bool:
    """Keep the table whole, and leave a notice in its place. False if there was no match to keep."""
    table = records.table(id)
    if table.chat.notice or not table.exists:
        # Even the notice fails. It is given up, or it would fail again at every sweep.
        table.chat = Chat(title=table.chat.title, language=table.chat.language, notice=table.chat.notice)
        records.wake_table_at(id, None)
        return False
    keep(records, id, as_paused(table, type(error).__name__, records.now))
    put_up_notice(records, table, PauseNotice(table.match.id), rng)
    records.counts.append("tables_failed")
    return True


def as_paused(table: Table, error: str, since: int) -> PausedTable:
    stored = with_header(encode_body(table)).decode()
    return PausedTable(stored=stored, match=table.match.id, since=since, error=error)


def keep(records: Transaction, id: TableId, kept: PausedTable) -> None:
    paused = records.paused(id)
    # A restore can bring back a match that is paused already. Two copies could be played, and rated, twice.
    others = [each for each in paused.tables if each.match != kept.match]
    paused.tables = sorted([*others[1 - _MOST_KEPT :], kept], key=lambda each: each.since)


def put_up_notice(records: Transaction, table: Table, notice: PauseNotice, rng: Random) -> None:
    """An empty, closed match takes the table. Its chat's state stays, to post the notice and clear DMs."""
    old, chat = table.match, table.chat
    table.match = Match(
        id=f"{rng.getrandbits(32):08x}",
        version=old.version + 1,
        shown=old.shown,
        watched_until=old.watched_until,
    )
    if table.id.can_post:
        if chat.notice:
            chat.clean_up(chat.board.message)
        chat.board.retire()
    chat.notice, chat.story, chat.menu, chat.last_totals = notice, [], None, []
    chat.confirming, chat.slap_queries, chat.recent_taps = {}, {}, []
    chat.board.quiet, chat.board.countdown = False, 0
    chat.board.outdate(records.now, loud=True)
    records.wake_table_at(table.id, records.now)
    records.announce(table.id)
