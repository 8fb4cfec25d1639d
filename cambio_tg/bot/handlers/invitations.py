"""`🔔 Tell me of the next game`: the button, the DMs that it brings, and their buttons."""

import asyncio
import re
from functools import partial

from cambio_tg.bot import methods
from cambio_tg.bot.replies import Reply
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.delivery import CallResult
from cambio_tg.chat.links import BELL
from cambio_tg.chat.priority import Priority
from cambio_tg.chat.screens import about, bell
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.ids import User
from cambio_tg.match.state import Stage
from cambio_tg.service import bells, lobbies
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.submit import Saved, Tables
from cambio_tg.store.records import Bell
from cambio_tg.store.transaction import Transaction
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, words

from .handling import Bot

_LOBBIES_REMEMBERED = 1_000
# A group's id without its minus sign, and then perhaps a topic.
_PLACE = re.compile(r"([1-9]\d*)(?:-(\d+))?", re.ASCII)


async def tell_me_button(bot: Bot, origin: Origin, tap: Tap) -> Popup | None:
    if origin.private:
        return await bot.popup(origin, CommandCode.GROUPS_ONLY)

    def decide(tables: Tables) -> Popup | None:
        w = chat_words(tables, origin)
        if not bells.turn_on(tables, origin):
            return say_beside_table(w, Answer(CommandCode.TOO_MANY_WAITING))
        return bell.turned_on(w, bells.QUIET_HOURS) if tables.records.player(origin.user).takes_dms else None

    if popup := await bot.service.transact(origin.chat, decide):
        return popup
    # A bot cannot write first, so the answer opens its private chat, where one tap on Start lets it.
    answer = {"callback_query_id": tap.query, "url": bot.links.start(BELL, str(-origin.chat))}
    await bot.replies.call(origin.user, methods.Call("answerCallbackQuery", answer))
    return None


async def greet(bot: Bot, origin: Origin, place: str) -> None:
    """`/start` by the link above. Someone else who follows that link gets the usual greeting."""
    group = _in_group(origin, place)

    def render(tables: Tables, w: Words) -> Screen:
        if group and origin.user in tables.chat(group.chat).bells:
            return bell.greeting(chat_words(tables, group), group.chat, bells.QUIET_HOURS)
        return about.start(w, bot.links)

    await bot.replies.post(Reply(origin, render))


async def off_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    if (group := _in_group(origin, tap.button.arg)) is None:
        return await bot.popup(origin, ChatCode.UNKNOWN_BUTTON)

    def decide(tables: Tables) -> Popup:
        bells.turn_off(tables, group)
        return bell.turned_off(chat_words(tables, group))

    return await bot.service.transact(group.chat, decide)


async def accept_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    """An invitation's own Join."""
    if (group := _in_group(origin, tap.button.arg)) is None:
        return await bot.popup(origin, ChatCode.UNKNOWN_BUTTON)

    def is_open(tables: Tables) -> bool:
        match = tables.get(group.table).match
        return match.id == tap.button.seen.match and match.stage is Stage.LOBBY

    def join(tables: Tables) -> Popup:
        answer = Answer(CommandCode.LOBBY_GONE)
        if is_open(tables):
            answer = lobbies.join_lobby(tables, group, tap.person)
        if answer.code in (Code.JOINED, Code.ALREADY_SEATED):
            answer = Answer(CommandCode.SEATED_FROM_AFAR, answer.badge)
        return say_beside_table(chat_words(tables, group), answer)

    if await bot.service.transact(group.chat, is_open) and await bot.is_member(group) is False:
        return await bot.popup(group, CommandCode.NOT_A_MEMBER)
    return await bot.service.transact(group.chat, join)


def _in_group(origin: Origin, place: str) -> Origin | None:
    """A request from a private chat, as if it were made in the group that it names."""
    found = _PLACE.fullmatch(place) if origin.private else None
    if found is None:
        return None
    return Origin(origin.update, TableId(-int(found[1]), int(found[2] or 0)), origin.person)


class Invitations:
    """Sends the DMs one by one, at the lowest priority.

    A commit notes that a bell has rung before its DM is sent, so a crash can lose that DM, but never
    sends one twice. Any worker that sees the lobby sends the rest.
    """

    def __init__(self, bot: Bot) -> None:
        self._replies, self._service = bot.replies, bot.service
        self._seen: dict[str, None] = {}

    def after_commit(self, saved: list[Saved], _send_at: float) -> None:
        for table in (each.table for each in saved):
            match = table.match
            posted = match.stage is Stage.LOBBY and table.chat.board.message
            if posted and not table.id.private and match.id not in self._seen:
                self._seen[match.id] = None
                if len(self._seen) > _LOBBIES_REMEMBERED:
                    del self._seen[next(iter(self._seen))]
                self._replies.running.start(self._tell_all(table.id))

    async def _tell_all(self, id: TableId) -> None:
        service = self._service
        while await service.transact(id.chat, lambda tables: bells.any_due(tables, tables.get(id))):
            async with service.queue.place(Priority.BULK):
                await service.restrictions.current()  # a block may have come during the wait
                booked, send_at = await service.store.transact(id.chat, partial(self._book, id))
            if booked is None:
                return
            user, rung, call = booked
            if await self._replies.call(user, call, send_at) is CallResult.FLOOD:
                await self._put_back(id, user, rung)

    def _book(self, id: TableId, records: Transaction) -> tuple[User, Bell, methods.Call] | None:
        tables = self._service.tables(records)
        table = tables.get(id)
        if not table.match.active or (next_bell := bells.ring_next(tables, table)) is None:
            return None
        (user, rung), chat = next_bell, table.chat
        records.sends += 1
        records.new_messages += 1
        if table.id.supergroup:
            chat.board.linked = chat.board.message
        screen = bell.invitation(words(chat.language), table.id, chat, table.match.id, once=rung.once)
        return user, rung, methods.show(screen, TableId(user))

    async def _put_back(self, id: TableId, user: User, rung: Bell) -> None:
        """Telegram refused the DM for now, so it has surely not been sent."""

        def decide(tables: Tables) -> int:
            standing = tables.chat(id.chat).bells
            if user in standing or (rung.once and tables.records.player(user).chats):
                standing.setdefault(user, rung).due = True
            return tables.records.budget(user).paused_until - tables.now

        await asyncio.sleep(max(0, await self._service.transact(id.chat, decide)) / 1_000)
