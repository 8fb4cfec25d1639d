"""Messages, and what happens to a chat: people and the bot come and go, and groups are upgraded."""

from functools import partial

from cambio_tg.bot.replies import Reply
from cambio_tg.bot.updates import MemberChange, Message
from cambio_tg.chat.screens import about
from cambio_tg.chat.signals import Chatter
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Reachable, Unreachable
from cambio_tg.service import players
from cambio_tg.service.account import Account
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.service.supergroups import move_chat
from cambio_tg.store.format import DAY
from cambio_tg.table_id import TableId

from .commands import COMMANDS, too_late
from .handling import Bot

# Telegram keeps a message for a day while the bot is down. Its own retries take two minutes at most.
_STALE_AFTER = 600_000


async def read_message(bot: Bot, update: int, message: Message) -> None:
    chat, service = message.chat.id, bot.service
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old, new = message.migrate_from_chat_id or chat, message.migrate_to_chat_id or chat
        await service.transact(old, partial(move_chat, old=old, new=new))
    elif message.left_chat_member is not None:
        await _member_left(bot, chat, message.left_chat_member, by=message.sender)
    elif message.forum_topic_reopened is not None:
        await service.submit(message.table, Reachable())
    else:
        await _said(bot, update, message)


async def member_changed(bot: Bot, change: MemberChange) -> None:
    chat, member = change.chat.id, change.new_chat_member
    if not member.in_chat:
        await _member_left(bot, chat, member.user, by=change.sender)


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
        await bot.replies.post(
            Reply(Origin(update, TableId(chat)), lambda _, w: about.welcome(w, 0), unasked=True)
        )


def _origin(update: int, message: Message, command: str) -> Origin:
    """An anonymous admin or a channel posts under a fake user that all of them share."""
    sender, posing = message.sender, message.sender_chat
    person = sender.person() if sender and not sender.is_bot and posing is None else None
    anonymous = posing is not None and posing.id == message.chat.id
    return Origin(update, message.table, person, message.title, anonymous, command, message.message_id)


async def _said(bot: Bot, update: int, message: Message) -> None:
    name, payload = message.command(bot.username) or ("", "")
    origin = _origin(update, message, name)

    def hear(tables: Tables) -> bool:
        table = tables.get(origin.table)
        if origin.private and origin.person and name == "start":
            players.dm_opened(tables, origin.user)
        players.note_name(tables, origin)
        if name != "cambio":
            tables.submit(table, Chatter(message.message_id))
        return table.match.active

    playing = await bot.service.transact(origin.chat, hear)
    handler = COMMANDS.get(name)
    if handler is None and origin.private and message.text and not (playing or message.via_bot):
        handler = COMMANDS["help"]
    if handler and (origin.person or not origin.private):
        stale = message.date * 1_000 + _STALE_AFTER < bot.service.store.now()
        await (too_late if stale else handler)(bot, origin, payload)


async def _member_left(bot: Bot, chat: int, member: Account, by: Account | None) -> None:
    removed_by = by.person() if by is not None and by.id != member.id else None
    await bot.service.transact(
        chat, partial(players.left_group, chat=chat, user=member.user, removed_by=removed_by)
    )
