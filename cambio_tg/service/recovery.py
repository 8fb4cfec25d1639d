"""An hourly search for paused tables and set-aside records that this release can bring back."""

import asyncio
import logging
from functools import partial

from msgspec import Struct

from cambio_tg.match.ids import User
from cambio_tg.records.past import PastMatch
from cambio_tg.store.format import CHAT, HISTORY, KINDS, PAST, PAUSED, PLAYER, TABLE, NewerFormat, Unreadable
from cambio_tg.store.paused import PausedTable
from cambio_tg.store.records import ChatRecord, PlayerRecord
from cambio_tg.store.store import Unavailable
from cambio_tg.store.transaction import ASIDE
from cambio_tg.table_id import TableId

from . import pausing, resuming
from .results import forget_in_chat
from .submit import Service, Tables

log = logging.getLogger(__name__)

_LOOK_EVERY, _RETRY_AFTER = 3_600, 10


class Recovery:
    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.store
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True

    async def run(self) -> None:
        started_at = self._store.now()
        # redis-py can swallow a cancellation while it connects, so that alone would not end this loop.
        while not self._stopped:
            try:
                await self._look(started_at)
                await asyncio.sleep(_LOOK_EVERY)
            except Unavailable:
                await asyncio.sleep(_RETRY_AFTER)

    async def _look(self, started_at: int) -> None:
        # Players come first, since their records say who has asked to be forgotten.
        for name in sorted(
            await self._store.names_of(ASIDE), key=lambda name: f":{PLAYER.name}:" not in name
        ):
            await self._try(name, partial(_bring_back, name=name))
        for name in await self._store.names_of(PAUSED.name):
            await self._try(name, partial(_look_after, name=name, started_at=started_at))

    async def _try(self, name: str, decide: partial[None]) -> None:
        try:
            await self._service.transact(0, decide)
        except Unavailable:
            raise
        except Exception:
            log.exception("a record cannot be brought back", extra={"record": name})


def _look_after(tables: Tables, name: str, started_at: int) -> None:
    resuming.look_after(tables, TableId.parse(name.partition(":")[2]), started_at)


def _bring_back(tables: Tables, name: str) -> None:
    """`name` is `aside:<kind>:<id>:<when it was set aside>`."""
    records = tables.records
    _, kind, rest = name.split(":", 2)
    id, _, since = rest.rpartition(":")
    if kind not in KINDS or not (stored := records.aside(name)):
        return
    try:
        old = KINDS[kind].decode(stored)
    except (Unreadable, NewerFormat):
        return
    records.drop_aside(name)
    if kind == TABLE.name:
        _table_returns(tables, old.id, pausing.as_paused(old, "Unreadable", int(since)))
    elif kind == CHAT.name:
        _chat_returns(tables, old, tables.chat_id(int(id)))
    elif kind == PLAYER.name:
        _player_returns(records.player(User(int(id))), old)
    elif kind == PAUSED.name:
        for paused in old.tables:
            _table_returns(tables, TableId.parse(id), paused)
    elif kind == HISTORY.name:
        records.list_past(tables.chat_id(int(id)), old.matches)
        for match in old.matches:
            _erase_the_forgotten(tables, records.past(match))
    elif kind == PAST.name:
        _past_match_returns(tables, old, records.past(id))


def _forgotten(tables: Tables, users: set[User]) -> list[User]:
    """Those who asked to be forgotten while their name could not be reached, and have not played since."""
    return [user for user in sorted(users) if user > 0 and not tables.records.player(user).active_day]


def _table_returns(tables: Tables, id: TableId, paused: PausedTable) -> None:
    """It joins the paused tables of its chat, which may have become a supergroup meanwhile."""
    id = tables.get(id).id
    pausing.keep(tables.records, id, paused)
    if (old := resuming.read(paused)) is None:
        return
    forgotten = _forgotten(tables, old.people)
    for user in sorted(old.people):
        if user in forgotten:
            resuming.forget(tables, id, user)
        elif user > 0:
            tables.note_table(user, old)


def _chat_returns(tables: Tables, old: ChatRecord, id: int) -> None:
    """The chat may have a new record by now. Its newer settings win, and so do stats with more matches."""
    chat = tables.records.chat(id)
    _fill_in(chat, old, ChatRecord())
    for new, earlier in ((chat.stats, old.stats), (chat.practice, old.practice)):
        for user, stats in earlier.items():
            if user not in new or stats.matches > new[user].matches:
                new[user] = stats
    chat.bells = old.bells | chat.bells
    for user in _forgotten(tables, old.people):
        forget_in_chat(tables.records, id, user)


def _past_match_returns(tables: Tables, old: PastMatch, past: PastMatch) -> None:
    """If the match went on meanwhile, its new record has only the later deals."""
    if past.deals:
        past.deals[:0] = old.deals
        return
    _fill_in(past, old, PastMatch())
    _erase_the_forgotten(tables, past)


def _erase_the_forgotten(tables: Tables, past: PastMatch) -> None:
    for user in _forgotten(tables, past.people):
        past.forget(user)


def _fill_in(new: Struct, old: Struct, blank: Struct) -> None:
    """Each field of `new` that still has its default takes the value from `old`."""
    for name in blank.__struct_fields__:
        if getattr(new, name) == getattr(blank, name):
            setattr(new, name, getattr(old, name))


def _player_returns(player: PlayerRecord, old: PlayerRecord) -> None:
    if player == PlayerRecord():
        player.reachable, player.started, player.active_day = old.reachable, old.started, old.active_day
    player.tables = list(dict.fromkeys(old.tables + player.tables))
    player.chats = list(dict.fromkeys(old.chats + player.chats))
