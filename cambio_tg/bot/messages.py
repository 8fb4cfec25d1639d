"""Messages, and what happens to a chat: people and the bot come and go, and groups are upgraded."""

from functools import partial

from cambio_tg.chat.screens import about
from cambio_tg.chat.signals import Chatter
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Depart, Reachable, Unreachable
from cambio_tg.service import players
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.service.supergroups import move_chat
from cambio_tg.store.format import DAY
from cambio_tg.table_id import TableId

from .commands import COMMANDS
from .handling import Bot
from .replies import Reply
from .updates import MemberChange, Message


async def read_message(bot: Bot, update: int, message: Message) -> None:
    chat, service = message.chat.id, bot.service
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old, new = message.migrate_from_chat_id or chat, message.migrate_to_chat_id or chat
        await service.transact(old, partial(move_chat, old=old, new=new))
    elif message.left_chat_member is not None:
        await service.transact(chat, partial(_member_left, chat=chat, user=message.left_chat_member.user))
    elif message.forum_topic_reopened is not None:
        await service.submit(message.table, Reachable())
    else:
        await _said(bot, _origin(update, message), message)


async def member_changed(bot: Bot, change: MemberChange) -> None:
    chat, member = change.chat.id, change.new_chat_member
    if not member.in_chat:
        await bot.service.transact(chat, partial(_member_left, chat=chat, user=member.user.user))


async def bot_changed(bot: Bot, update: int, change: MemberChange) -> None:
    chat, member = change.chat.id, change.new_chat_member
    if change.chat.type == "private":
        note = players.dm_opened if member.in_chat else players.dm_blocked
        await bot.service.transact(chat, partial(note, user=User(chat)))
    added = member.in_chat and not change.old_chat_member.in_chat and change.chat.type != "private"

    def decide(tables: Tables) -> bool:
        active = [table for table in tables.in_chat(chat) if table.match.active]
        for table in active:
            tables.submit(
                table, Reachable() if member.in_chat and member.can_send_messages else Unreachable()
            )
        if added:
            record = tables.chat(chat)
            record.language = record.language or change.sender.person().language
            record.active_day = tables.now // DAY
        return added and not active

    if await bot.service.transact(chat, decide):
        await bot.replies.post(Reply(Origin(update, TableId(chat)), lambda _, w: about.welcome(w, 0)))


def _origin(update: int, message: Message) -> Origin:
    """An anonymous admin or a channel posts under a fake user that all of them share."""
    sender, posing = message.sender, message.sender_chat
    person = sender.person() if sender and not sender.is_bot and posing is None else None
    anonymous = posing is not None and posing.id == message.chat.id
    return Origin(update, message.table, person, message.title, anonymous)


async def _said(bot: Bot, origin: Origin, message: Message) -> None:
    name, payload = message.command(bot.username) or ("", "")
    if name in COMMANDS and (origin.person or not origin.private):
        await COMMANDS[name](bot, origin, payload)
    if name == "cambio":
        return

    def hear(tables: Tables) -> bool:
        table = tables.get(origin.table)
        tables.submit(table, Chatter(message.message_id))
        return table.match.active

    playing = await bot.service.transact(origin.chat, hear)
    if origin.private and origin.person and message.text and name not in COMMANDS and not playing:
        await COMMANDS["help"](bot, origin, "")


def _member_left(tables: Tables, chat: int, user: User) -> None:
    for table in tables.in_chat(chat):
        tables.submit(table, Depart(user))
