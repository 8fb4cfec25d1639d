"""Bringing back a table that an error paused, and what else can be done with one while it waits."""

from typing import Any

import msgspec

from cambio_tg.chat.budget import Budget
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.context import Surroundings
from cambio_tg.chat.stored import ONLY_MESSAGE, PauseNotice
from cambio_tg.match import inputs
from cambio_tg.match.answers import Answer
from cambio_tg.match.apply import apply
from cambio_tg.match.clocks import EXPIRY
from cambio_tg.match.ids import User
from cambio_tg.store.format import HEADER, TABLE, Unreadable, encode_body
from cambio_tg.store.paused import PausedTable
from cambio_tg.table import Table, step
from cambio_tg.table_id import TableId

from .pausing import put_up_notice
from .results import strike
from .submit import Tables

# Some bugs strike only one move, so a table may pass its trial and fail again. This limits how often.
_RETRY_AFTER = 30_000
# After a longer pause the players have probably gone, so no clock starts until one of them taps.
_PLAYERS_WAIT = 10 * 60_000


def tap_on_paused(tables: Tables, table: Table, match: str, user: User) -> Answer | None:
    """The answer to a tap on a button of that match, or None if it is not paused.

    A player's tap brings the match back if it can. It is never a move: it was aimed at an old board.
    """
    paused = None if match == table.match.id else tables.records.paused(table.id).with_match(match)
    if paused is None:
        return None
    if table.match.active:
        return Answer(ChatCode.PAUSED_BEHIND_ANOTHER)
    may_retry = paused.offered_at or tables.now >= paused.since + _RETRY_AFTER
    old = read(paused)
    if may_retry and old and old.match.present_seat_of(user) and _can_play(tables, table, paused):
        _resume(tables, table, paused)
        return Answer(ChatCode.PLAYS_ON)
    return Answer(ChatCode.PAUSED)


def look_after(tables: Tables, id: TableId, started_at: int) -> None:
    """Resumes, offers or drops the tables that are paused here, the latest first. At most one returns."""
    table, record = tables.get(id), tables.records.paused(id)
    for paused in reversed(record.tables):
        old, notice = read(paused), table.chat.notice
        displaced = table.exists and not (notice and notice.match == paused.match)
        if old is None:
            continue
        due = _is_due(tables, table, paused, started_at, displaced=displaced)
        if paused.match == table.match.id or (displaced and not old.match.running):
            # A restore has put the match back, or it is a lobby or a last count that nobody waits for.
            record.tables.remove(paused)
        elif due and _can_play(tables, table, paused):
            if paused.offered_at:
                # It expires as any idle match does, and so is recorded on its counted deals.
                _resume(tables, table, paused)
                tables.submit(table, inputs.Close())
            elif old.match.running and (displaced or tables.now > paused.since + _PLAYERS_WAIT):
                _offer(tables, table, paused, old)
            else:
                _resume(tables, table, paused)
            return


def forget(tables: Tables, id: TableId, user: User) -> None:
    """Erase a person from the paused tables here. It works on plain JSON, since stepping them may fail."""
    record = tables.records.paused(id)
    if id.chat == user:
        record.tables = []
    for paused in record.tables:
        alias = User(-2 - len(paused.forgotten))
        header, before = paused.stored[:HEADER], msgspec.json.decode(paused.stored[HEADER:])
        if (after := _disguised(before, user, alias)) != before:
            paused.stored = header + encode_body(after).decode()
            paused.forgotten.append(alias)


def _disguised(value: Any, user: User, alias: User) -> Any:
    """The JSON with the alias in place of the user's id, and without their name or entries."""
    if isinstance(value, list):
        return [_disguised(each, user, alias) for each in value]
    if not isinstance(value, dict):
        return alias if value == user else value
    if value.get("user") == user and "name" in value:
        value = value | {"name": ""}
    return {key: _disguised(each, user, alias) for key, each in value.items() if key != str(user)}


def read(paused: PausedTable) -> Table | None:
    try:
        return TABLE.decode(paused.stored.encode())
    except Unreadable:
        return None


def _is_due(tables: Tables, table: Table, paused: PausedTable, started_at: int, *, displaced: bool) -> bool:
    if table.match.active or tables.now < table.match.moved_at + _PLAYERS_WAIT:
        return False  # another game is on, or its last count is still being read
    if paused.offered_at:
        return tables.now > paused.offered_at + EXPIRY
    if displaced:
        return not (table.chat.notice and table.chat.notice.may_play_on)
    # Only a worker that started after the error can be a corrected release.
    return paused.since < started_at


def _can_play(tables: Tables, table: Table, paused: PausedTable) -> bool:
    """A trial on a copy: step it once, and draw it for every front end."""
    copy = msgspec.json.decode(encode_body(table), type=Table)
    try:
        _put_back(tables, copy, paused)
        step(copy, inputs.Reachable(), Surroundings(tables.now, tables.rng, Budget()))
    except Exception:
        return False
    return tables.can_draw(copy)


def _offer(tables: Tables, table: Table, paused: PausedTable, old: Table) -> None:
    if not table.exists:
        _take_over_chat(table, old)
    paused.offered_at = tables.now
    put_up_notice(tables.records, table, PauseNotice(paused.match, may_play_on=True), tables.rng)
    tables.submit(table, inputs.Tick())


def _resume(tables: Tables, table: Table, paused: PausedTable) -> None:
    tables.records.paused(table.id).tables.remove(paused)
    _put_back(tables, table, paused)
    chat = tables.chat(table.id.chat)
    if table.id.within not in chat.topics:
        chat.topics.append(table.id.within)
    tables.submit(table, inputs.Reachable())
    for alias in paused.forgotten:
        tables.submit(table, inputs.Forget(alias))
    # When one of them left, the match may have ended and entered a result for another.
    for alias in paused.forgotten:
        strike(tables.records, table.id.chat, alias)
    tables.records.warn("tables_resumed", table.id, "a table that an error had paused plays on")


def _put_back(tables: Tables, table: Table, paused: PausedTable) -> None:
    """The match returns as if its chat had been unreachable, so `Reachable` restarts its clock."""
    old, chat, newer = TABLE.decode(paused.stored.encode()), table.chat, table.match
    if not table.exists:
        _take_over_chat(table, old)
    table.match, table.receipts = old.match, old.receipts | table.receipts
    table.match.version = max(old.match.version, newer.version)
    table.match.watched_until = newer.watched_until
    apply(table.match, inputs.Unreachable(), tables.now, tables.rng)
    if table.id.can_post:
        chat.clean_up(chat.board.message, keep=chat.notice is None)
        if table.id == old.id:
            chat.clean_up(old.chat.board.message)
        chat.board.retire()
    chat.notice, chat.story = None, old.chat.story
    chat.board.outdate(tables.now, loud=True, always=True)


def _take_over_chat(table: Table, old: Table) -> None:
    """The notice has expired, so the chat's title and language are copied from the paused table."""
    table.chat.title, table.chat.language = old.chat.title, old.chat.language
    table.chat.board.edition = table.chat.board.shown = old.chat.board.edition
    if table.id.inline:
        table.id, table.chat.board.message = old.id, ONLY_MESSAGE
