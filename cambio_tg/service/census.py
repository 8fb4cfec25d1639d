"""What the store holds, summed up for the operator. It never looks at a card."""

import asyncio
import logging
from time import monotonic

from msgspec import Struct, field

from cambio_tg.store import backup, restrictions
from cambio_tg.store.backup import MATCHES, Backup
from cambio_tg.store.format import DAY, KINDS, PAUSED, PLAYER, TABLE, NewerFormat, Unreadable
from cambio_tg.store.paused import PausedTable
from cambio_tg.store.restrictions import RESTRICTIONS, Restrictions
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.store.transaction import ASIDE, DUE
from cambio_tg.table import Table
from cambio_tg.table_id import INLINE

log = logging.getLogger(__name__)

STALLED_AFTER = 60_000
WEEK = 7
_FRESH_FOR = 10.0
# A worker spends at most a twentieth of its time on this.
_REST_PER_CENSUS = 20
_SCRAPE_WAITS = 2.0


class TableRow(Struct):
    table: str
    chat: int
    title: str
    stage: str
    deal: int
    players: int
    mover: str | None
    last_move: int | None  # in seconds since 1970
    paused: str | None
    stalled: bool


class PausedRow(Struct):
    """A table that an error paused. `may_play_on` says that it now only waits for a player's tap."""

    table: str
    chat: int
    title: str
    error: str
    since: int  # in seconds since 1970
    may_play_on: bool


class Span(Struct):
    """A day is UTC's, and the week is the last seven."""

    today: int = 0
    week: int = 0

    def add(self, days_ago: int, count: int = 1) -> None:
        self.today += count * (days_ago <= 0)
        self.week += count * (days_ago < WEEK)


class Census(Struct):
    """Of the whole bot, or with `chat` only of that chat's tables. `late` names tables that nobody wakes."""

    now: int
    chat: int | None = None
    late: set[str] = set()
    tables: list[TableRow] = []
    players: Span = field(default_factory=Span)
    matches: Span = field(default_factory=Span)
    restrictions: Restrictions = Restrictions()
    queued_sends: int = 0
    unreadable: int = 0
    paused: list[PausedRow] = []
    set_aside: list[str] = []

    @property
    def failed(self) -> list[PausedRow]:
        return [row for row in self.paused if not row.may_play_on]

    @property
    def stalled(self) -> set[str]:
        return self.late | {row.table for row in self.tables if row.stalled}

    def add(self, name: str, stored: bytes) -> None:
        kind, _, member = name.partition(":")
        try:
            if kind == TABLE.name:
                self._add_table(TABLE.decode(stored))
            elif kind == PLAYER.name:
                player = PLAYER.decode(stored)
                if player.tables or player.chats:
                    self.players.add(self.now // DAY - player.active_day)
            elif kind == PAUSED.name:
                for paused in PAUSED.decode(stored).tables:
                    self._add_paused(paused)
            elif kind == ASIDE:
                self.set_aside.append(name)
            elif kind == MATCHES:
                self.matches.add(self.now // DAY - int(member), int(stored))
            elif kind == RESTRICTIONS:
                self.restrictions = restrictions.decode(stored)
        except (Unreadable, NewerFormat, ValueError):
            self.unreadable += 1

    def wants(self, name: str) -> bool:
        if self.chat is not None:
            # The name of a table on an inline message does not tell its chat.
            kinds = TABLE.name, PAUSED.name
            chats = [f"{kind}:{place}" for kind in kinds for place in (f"{self.chat}:", INLINE)]
            chats += [f"{ASIDE}:{kind}:{self.chat}:" for kind in KINDS]
            return name == RESTRICTIONS or name.startswith(tuple(chats))
        return name.partition(":")[0] in (TABLE.name, PLAYER.name, PAUSED.name, ASIDE, MATCHES, RESTRICTIONS)

    def _add_paused(self, paused: PausedTable) -> None:
        table = TABLE.decode(paused.stored.encode())
        if self.chat in (None, table.id.chat):
            place = str(table.id), table.id.chat, table.chat.title
            self.paused.append(
                PausedRow(*place, paused.error, paused.since // 1_000, bool(paused.offered_at))
            )

    def _add_table(self, table: Table) -> None:
        if self.chat not in (None, table.id.chat):
            return
        match, board = table.match, table.chat.board
        owes_board = board.behind and not match.unreachable
        self.queued_sends += owes_board + len(table.chat.verdicts)
        if not match.active and (self.chat is None or not table.exists):
            return
        unshown = owes_board and _owed_before(table, self.now - STALLED_AFTER)
        self.tables.append(
            TableRow(
                table=str(table.id),
                chat=table.id.chat,
                title=table.chat.title,
                stage=match.stage.value,
                deal=match.deal_number,
                players=len(match.present),
                mover=None if match.mover is None else match.seat_at(match.mover).name,
                last_move=match.moved_at // 1_000 or None,
                paused=_why_paused(table),
                stalled=unshown or str(table.id) in self.late,
            )
        )


def _owed_before(table: Table, time: int) -> bool:
    """Whether the board has been out of date since before this time.

    Only a move's time is stored. Any other change, such as a join, is late once its call fails or waits.
    """
    moved_at, board = table.match.moved_at, table.chat.board
    if max(board.shown_at, moved_at) >= time:
        return False
    return moved_at > board.shown_at or board.failures > 0 or 0 < board.due_at < time


def _why_paused(table: Table) -> str | None:
    if table.match.active and table.match.unreachable:
        return "the bot may not write there"
    return "everyone is away" if table.match.all_asleep else None


async def of_store(store: Store, chat: int | None = None) -> Census:
    now = store.now()
    late = await store.ask(store.redis.zrangebyscore(store.prefix + DUE, "-inf", now - STALLED_AFTER))
    census = Census(now, chat, {member.decode(errors="replace") for member in late})
    wanted = {name async for name in backup.names(store) if census.wants(name)}
    async for name, stored in backup.read_records(store, sorted(wanted)):
        census.add(name, stored)
    return census


def of_file(saved: Backup | None, now: int, chat: int | None = None) -> Census:
    census = Census(now, chat)
    for entry in saved.entries if saved else ():
        if census.wants(entry.name):
            if entry.due is not None and entry.due < now - STALLED_AFTER:
                census.late.add(entry.name.partition(":")[2])
            census.add(entry.name, entry.content)
    return census


class RecentCensus:
    """For `/metrics`. One is taken only when asked for, and a scrape never waits long for it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._latest: Census | None = None
        self._fresh_until = 0.0
        self._taking: asyncio.Task[None] | None = None

    async def get(self) -> Census | None:
        if monotonic() >= self._fresh_until:
            if self._taking is None or self._taking.done():
                self._taking = asyncio.create_task(self._take())
            await asyncio.wait([self._taking], timeout=_SCRAPE_WAITS)
        return self._latest

    async def _take(self) -> None:
        began = monotonic()
        try:
            self._latest = await of_store(self._store)
        except Unavailable as why:
            self._latest = None
            log.warning("cannot count the tables (%s)", why)
        self._fresh_until = monotonic() + max(_FRESH_FOR, _REST_PER_CENSUS * (monotonic() - began))
