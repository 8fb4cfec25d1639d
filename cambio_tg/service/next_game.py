"""Who is waiting to be told of a group's next game."""

from cambio_tg.chat.codes import CommandCode
from cambio_tg.match.ids import User
from cambio_tg.store.records import ChatRecord

from .origin import Origin
from .results import note_chat, tidy_stats
from .submit import Tables

MOST_WAITING = 100


def add(tables: Tables, origin: Origin) -> CommandCode:
    chat_id = tables.chat_id(origin.chat)
    chat = tables.chat(chat_id)
    if origin.user not in chat.waiting and len(chat.waiting) >= MOST_WAITING:
        return CommandCode.TOO_MANY_WAITING
    if chat.first_time(origin.update):
        chat.waiting[origin.user] = max(tables.now, chat.opened_at)
        note_chat(tables.records, origin.user, chat_id)
        tidy_stats(tables.records, chat_id)
    return CommandCode.WILL_TELL


def lobby_opened(chat: ChatRecord, opener: User, now: int) -> None:
    chat.waiting.pop(opener, None)
    if chat.waiting:
        chat.opened_at = now + 1


def next_to_tell(chat: ChatRecord) -> User | None:
    return next((user for user, at in chat.waiting.items() if at < chat.opened_at), None)
