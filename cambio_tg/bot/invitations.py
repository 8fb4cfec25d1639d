"""`🔔 Tell me of the next game`: the button, the DM, and the DM's own button."""

import asyncio
from functools import partial

from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.delivery import Result
from cambio_tg.chat.priority import Priority
from cambio_tg.chat.screens import about
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.ids import User
from cambio_tg.match.state import Stage
from cambio_tg.service import lobbies, next_game
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.submit import Saved, Tables
from cambio_tg.store.transaction import Transaction
from cambio_tg.table_id import TableId
from cambio_tg.words import words

from . import methods
from .handling import Bot

_LOBBIES_REMEMBERED = 1_000


async def tell_me_button(bot: Bot, origin: Origin, tap: Tap) -> Popup | None:
    if origin.private:
        return await bot.popup(origin, CommandCode.GROUPS_ONLY)

    def decide(tables: Tables) -> tuple[CommandCode, bool]:
        return next_game.add(tables, origin), tables.records.player(origin.user).takes_dms

    code, takes_dms = await bot.service.transact(origin.chat, decide)
    if takes_dms or code is not CommandCode.WILL_TELL:
        return await bot.popup(origin, code)
    # A bot cannot write first, so the answer opens its private chat, where one tap on Start lets it.
    answer = {"callback_query_id": tap.query, "url": f"https://t.me/{bot.username}?start={about.TELL_ME}"}
    await bot.replies.call(origin.user, methods.Call("answerCallbackQuery", answer))
    return None


async def accept_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    """A basic group has no links, so its invitation has a Join of its own."""
    if not (origin.private and tap.button.arg.isdecimal() and tap.button.arg.strip("0")):
        return await bot.popup(origin, ChatCode.UNKNOWN_BUTTON)
    there = Origin(origin.update, TableId(-int(tap.button.arg)), origin.person)

    def is_open(tables: Tables) -> bool:
        match = tables.get(there.table).match
        return match.id == tap.button.seen.match and match.stage is Stage.LOBBY

    def join(tables: Tables) -> Popup:
        answer = Answer(CommandCode.LOBBY_GONE)
        if is_open(tables):
            answer = lobbies.join_lobby(tables, there, tap.person)
        if answer.code in (Code.JOINED, Code.ALREADY_SEATED):
            answer = Answer(CommandCode.SEATED_FROM_AFAR, answer.badge)
        return say_beside_table(chat_words(tables, there), answer)

    if await bot.service.transact(there.chat, is_open) and await bot.is_member(there) is False:
        return await bot.popup(there, CommandCode.NOT_A_MEMBER)
    return await bot.service.transact(there.chat, join)


class Invitations:
    """Sends the DMs one by one, with calls that no table wants.

    A name leaves the list in a commit before its DM is sent, so a crash can lose that one but double none.
    Any worker that sees the lobby takes up the rest.
    """

    def __init__(self, bot: Bot) -> None:
        self._bot, self._store = bot, bot.service.store
        self._seen: dict[str, None] = {}

    def take(self, saved: list[Saved], _send_at: float) -> None:
        for table in (each.table for each in saved):
            match = table.match
            posted = match.stage is Stage.LOBBY and table.chat.board.message
            if posted and not table.id.private and match.id not in self._seen:
                self._seen[match.id] = None
                if len(self._seen) > _LOBBIES_REMEMBERED:
                    del self._seen[next(iter(self._seen))]
                self._bot.replies.running.start(self._tell_all(table.id))

    async def _tell_all(self, id: TableId) -> None:
        def anybody(tables: Tables) -> bool:
            return tables.get(id).match.active and next_game.next_to_tell(tables.chat(id.chat)) is not None

        while await self._bot.service.transact(id.chat, anybody):
            async with self._bot.service.queue.place(Priority.BULK):
                await self._bot.service.restrictions.current()  # a block may have come during the wait
                taken, send_at = await self._store.transact(id.chat, partial(self._take_one, id))
            if taken is None:
                return
            user, asked_at, call = taken
            if await self._bot.replies.call(user, call, send_at) is Result.FLOOD:
                await self._put_back(id, user, asked_at)

    def _take_one(self, id: TableId, records: Transaction) -> tuple[User, int, methods.Call] | None:
        tables = self._bot.service.tables(records)
        table, chat = tables.get(id), tables.chat(id.chat)
        chat.waiting = {
            user: at for user, at in chat.waiting.items() if user not in tables.restrictions.blocked
        }
        user = next_game.next_to_tell(chat)
        if user is None or not table.match.active:
            return None
        records.sends += 1
        records.new_messages += 1
        screen = about.invitation(words(table.chat.language), table.id, table.chat, table.match.id)
        return user, chat.waiting.pop(user), methods.show(screen, TableId(user))

    async def _put_back(self, id: TableId, user: User, asked_at: int) -> None:
        """Telegram refused the DM for now, so it has surely not been sent."""

        def decide(tables: Tables) -> int:
            if tables.records.player(user).chats:
                tables.chat(id.chat).waiting.setdefault(user, asked_at)
            return tables.records.budget(user).paused_until - tables.now

        await asyncio.sleep(max(0, await self._bot.service.transact(id.chat, decide)) / 1_000)
