"""A bell is one person's wish to be told when a game opens in a group."""

from cambio_tg.match.ids import User
from cambio_tg.store.format import HOUR
from cambio_tg.store.records import Bell, ChatRecord
from cambio_tg.table import Table

from .origin import Origin
from .results import note_chat, tidy_stats
from .submit import Tables

MOST_BELLS = 100
QUIET_HOURS = 6


def turn_on(tables: Tables, origin: Origin) -> bool:
    """False if the chat has too many bells. A lobby that is already open does not ring a new one."""
    chat_id = tables.chat_id(origin.chat)
    chat = tables.chat(chat_id)
    if origin.user not in chat.bells and len(chat.bells) >= MOST_BELLS:
        return False
    if chat.first_time(origin.update):
        bell = chat.bells.setdefault(origin.user, Bell())
        bell.asked_at, bell.once = tables.now, False
        note_chat(tables.records, origin.user, chat_id)
        tidy_stats(tables.records, chat_id)
    return True


def turn_off(tables: Tables, origin: Origin) -> None:
    chat = tables.chat(origin.chat)
    if origin.user in chat.bells and chat.first_time(origin.update):
        del chat.bells[origin.user]
        tidy_stats(tables.records, tables.chat_id(origin.chat))


def lobby_opened(chat: ChatRecord, opener: User, now: int) -> None:
    for user, bell in chat.bells.items():
        bell.due = user != opener and now >= bell.rang_at + QUIET_HOURS * HOUR


def any_due(tables: Tables, table: Table) -> bool:
    return table.match.active and any(bell.due for bell in tables.chat(table.id.chat).bells.values())


def ring_next(tables: Tables, table: Table) -> tuple[User, Bell] | None:
    """Take the next bell that is due, and note that it has rung. A bell that is skipped still stands."""
    chat = tables.chat(table.id.chat)
    for user, bell in chat.bells.items():
        if not bell.due:
            continue
        bell.due = False
        unwanted = table.match.seat_of(user) or user in tables.restrictions.blocked
        if unwanted or not tables.records.player(user).reachable:
            continue
        bell.rang_at = tables.now
        if bell.once:
            del chat.bells[user]
        note_chat(tables.records, user, table.id.chat)
        return user, bell
    return None
