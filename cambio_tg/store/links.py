"""A player's record lists the tables and chats that name them, and a chat lists its tables and past matches.

`/forget` and `block` follow these links. A commit keeps them true, but a restore puts old records beside
newer ones, so it ends by adding the links that are missing.
"""

from collections import defaultdict
from collections.abc import AsyncIterator
from functools import partial
from typing import TypeVar

from cambio_tg.match.ids import User
from cambio_tg.table_id import TableId

from .backup import names, read_records
from .format import CHAT, DAY, PAST, PAUSED, PLAYER, TABLE, Kind, NewerFormat, Unreadable
from .store import Store
from .transaction import Transaction

T = TypeVar("T")


async def mend_links(store: Store) -> None:
    """Only a record that lacks a link is written. One that cannot be read is left as it is."""
    # The links that should exist. Those that do are taken out again below.
    tables: defaultdict[User, set[TableId]] = defaultdict(set)
    chats: defaultdict[User, set[int]] = defaultdict(set)
    open_tables: defaultdict[int, set[int | str]] = defaultdict(set)
    past_matches: defaultdict[int, list[str]] = defaultdict(list)
    found = {name async for name in names(store)}

    async for _, table in _read_all(store, TABLE, found):
        if table is None:
            continue
        for user in table.people:
            tables[user].add(table.id)
        if table.exists and table.match.active:
            open_tables[table.id.chat].add(table.id.within)
    async for _, record in _read_all(store, PAUSED, found):
        for paused in record.tables if record else ():
            if table := _decode(TABLE, paused.stored.encode()):
                for user in table.people - set(paused.forgotten):
                    tables[user].add(table.id)
    async for id, past in _read_all(store, PAST, found):
        if past:
            past_matches[past.table.chat].append(id)
            for user in past.people:
                chats[user].add(past.table.chat)
    async for id, chat in _read_all(store, CHAT, found):
        if chat is None:
            open_tables.pop(int(id), None)
            continue
        for user in chat.people:
            chats[user].add(int(id))
        open_tables[int(id)] -= set(chat.topics)
    async for id, player in _read_all(store, PLAYER, found):
        user = User(int(id))
        if player is None:
            tables[user], chats[user] = set(), set()
            continue
        tables[user] -= set(player.tables)
        chats[user] -= set(player.chats)

    for chat_id, topics in open_tables.items():
        if topics:
            await store.transact(chat_id, partial(_list_in_chat, chat_id, topics))
    for chat_id, ids in past_matches.items():
        await store.transact(chat_id, partial(_list_in_history, chat_id, ids))
    for user in sorted(tables.keys() | chats.keys()):
        if user > 0 and (tables[user] or chats[user]):  # a message sent as a chat has a negative id
            await store.transact(user, partial(_list_in_player, user, tables[user], chats[user]))


async def _read_all(store: Store, kind: Kind[T], found: set[str]) -> AsyncIterator[tuple[str, T | None]]:
    """Each record of this kind, with its id. The record is None if it cannot be read."""
    prefix = f"{kind.name}:"
    async for name, stored in read_records(store, sorted(each for each in found if each.startswith(prefix))):
        yield name.removeprefix(prefix), _decode(kind, stored)


def _decode(kind: Kind[T], stored: bytes) -> T | None:
    try:
        return kind.decode(stored)
    except (Unreadable, NewerFormat):
        return None


def _list_in_chat(chat_id: int, topics: set[int | str], records: Transaction) -> None:
    chat = records.chat(chat_id)
    chat.topics += sorted(topics - set(chat.topics), key=str)


def _list_in_history(chat_id: int, ids: list[str], records: Transaction) -> None:
    chat_id = records.chat(chat_id).moved_to or chat_id
    if not set(ids) <= set(records.history(chat_id).matches):
        records.list_past(chat_id, ids)


def _list_in_player(user: User, tables: set[TableId], chats: set[int], records: Transaction) -> None:
    player = records.player(user)
    player.tables += sorted(tables - set(player.tables), key=str)
    player.chats += sorted(chats - set(player.chats))
    player.active_day = player.active_day or records.now // DAY
