"""A player's record lists the tables and chats that name them, and a chat lists its tables and past matches.

`/forget` and `block` follow these links. A commit keeps them true, but a restore puts old records beside
newer ones, so it ends by adding the links that are missing.
"""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from cambio_tg.match.ids import User
from cambio_tg.table_id import TableId

from .backup import names, read_records
from .format import CHAT, DAY, PAST, PAUSED, PLAYER, TABLE, NewerFormat, Unreadable
from .store import Store
from .transaction import Transaction


async def mend_links(store: Store) -> None:
    """Only a record that lacks a link is written. One that cannot be read is left as it is."""
    tables: defaultdict[User, set[TableId]] = defaultdict(set)
    chats: defaultdict[User, set[int]] = defaultdict(set)
    open_tables: defaultdict[int, set[int | str]] = defaultdict(set)
    found = {name async for name in names(store)}

    async for _, stored in read_records(store, _of_kind(TABLE.name, found)):
        with suppress(Unreadable, NewerFormat):
            table = TABLE.decode(stored)
            for user in table.people:
                tables[user].add(table.id)
            if table.exists and table.match.active:
                open_tables[table.id.chat].add(table.id.within)

    async for _, stored in read_records(store, _of_kind(PAUSED.name, found)):
        with suppress(Unreadable, NewerFormat):
            for paused in PAUSED.decode(stored).tables:
                table = TABLE.decode(paused.stored.encode())
                for user in table.people - set(paused.forgotten):
                    tables[user].add(table.id)

    past_matches: defaultdict[int, list[str]] = defaultdict(list)
    async for name, stored in read_records(store, _of_kind(PAST.name, found)):
        with suppress(Unreadable, NewerFormat):
            past = PAST.decode(stored)
            past_matches[past.table.chat].append(name.partition(":")[2])
            for user in past.people:
                chats[user].add(past.table.chat)

    async for name, stored in read_records(store, _of_kind(CHAT.name, found)):
        chat_id = int(name.partition(":")[2])
        unlisted = open_tables.pop(chat_id, set())
        with suppress(Unreadable, NewerFormat):
            chat = CHAT.decode(stored)
            for user in chat.people:
                chats[user].add(chat_id)
            open_tables[chat_id] = unlisted - set(chat.topics)

    async for name, stored in read_records(store, _of_kind(PLAYER.name, found)):
        user = User(int(name.partition(":")[2]))
        unlisted_tables, unlisted_chats = tables.pop(user, set()), chats.pop(user, set())
        with suppress(Unreadable, NewerFormat):
            player = PLAYER.decode(stored)
            tables[user] = unlisted_tables - set(player.tables)
            chats[user] = unlisted_chats - set(player.chats)

    for chat_id, topics in open_tables.items():
        if topics:
            await store.transact(chat_id, partial(_list_in_chat, chat_id, topics))
    for chat_id, ids in past_matches.items():
        await store.transact(chat_id, partial(_list_in_history, chat_id, ids))
    for user in sorted(tables.keys() | chats.keys()):
        if user > 0 and (tables[user] or chats[user]):  # a message sent as a chat has a negative id
            await store.transact(user, partial(_list_in_player, user, tables[user], chats[user]))


def _of_kind(kind: str, found: set[str]) -> list[str]:
    return sorted(name for name in found if name.startswith(f"{kind}:"))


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
