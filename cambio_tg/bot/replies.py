"""Replies to commands. They share a chat's flood budget with its game, which always comes first.

Unlike a table's messages they are not stored: a worker that dies with one in hand loses it.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from zlib import crc32

from telegram.error import ChatMigrated

from cambio_tg.chat.delivery import Result
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.service.background import Background
from cambio_tg.service.origin import Origin, chat_language
from cambio_tg.service.spare import Rank, SpareSends
from cambio_tg.service.submit import Service, Tables
from cambio_tg.service.supergroups import move_chat
from cambio_tg.store.transaction import Transaction
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, words

from . import methods
from .api import Api

_TWINS_WAIT = 10_000
# During a game, players get one prompt reply in this time, and onlookers one reply at all.
_ASKERS_WAIT = 30_000
_MOST_REPLIES = 24
_TRIES = 3
_PATIENCE = 70_000
_DM_RATHER_THAN_WAIT = 3_000
_NEW, _PLAYER, _ONLOOKER = "send", "player", "onlooker"


@dataclass(frozen=True)
class Reply:
    """`render` runs when the budget allows, so it shows the latest state. Without it, `message` is deleted.

    Those who run the table set `managing`. `by_dm` is for what reads just as well in private, and
    `insist` for what even an onlooker must get.
    """

    origin: Origin
    render: Callable[[Tables, Words], Screen] | None
    message: int = 0
    managing: bool = False
    by_dm: bool = False
    insist: bool = False
    rank: Rank | None = None


class Route(NamedTuple):
    chat: int


class Replies:
    def __init__(self, api: Api, service: Service) -> None:
        self.running = Background()
        self._api, self._service, self._store = api, service, service.store
        self._spare = SpareSends(self._store)
        self._unmetered_at = 0

    async def post(self, reply: Reply) -> None:
        if route := await self._service.transact(reply.origin.chat, partial(_admit, reply=reply)):
            self.running.start(self._send(reply, route))

    def post_unmetered(self, origin: Origin, screen: Screen) -> None:
        """For when Redis is too full even to count the call."""
        if self._store.now() >= self._unmetered_at + _DM_RATHER_THAN_WAIT:
            self._unmetered_at = self._store.now()
            self.running.start(self._call(origin.chat, methods.show(screen, origin.table)))

    async def _send(self, reply: Reply, route: Route) -> None:
        target = route.chat
        give_up_at, tries = self._store.now() + _PATIENCE, _TRIES
        while tries and self._store.now() < give_up_at:
            usual = Rank.BULK if reply.origin.private else Rank.REPLY
            if not await self._spare.wait(usual if reply.rank is None else reply.rank):
                return
            (call, free_at), send_at = await self._store.transact(target, partial(self._spend, reply, route))
            await asyncio.sleep(max(0, (send_at if call else free_at + 1) - self._store.now()) / 1_000)
            if call is not None:
                tries = 0 if await self._call(target, call) else tries - 1

    def _spend(self, reply: Reply, route: Route, records: Transaction) -> tuple[methods.Call | None, int]:
        target = route.chat
        tables, origin, budget = self._service.tables(records), reply.origin, records.budget(target)
        at_home = target == origin.chat
        free_at = budget.free_at()
        if free_at > records.now:
            return None, min(free_at, records.now + _PATIENCE)
        budget.spend(records.now + records.backlog)
        records.sends += 1
        records.new_messages += not reply.message
        if reply.render is None:
            return methods.clear_away(target, reply.message), 0
        if reply.message:
            # A choice made from now on is not in this edit, and needs one of its own.
            budget.replies.pop(_key(tables, reply), None)
        personal = None if at_home or origin.person is None else origin.person.language
        screen = reply.render(tables, words(personal or chat_language(tables, origin)))
        if not at_home:
            return methods.show(Screen(screen.text), TableId(target)), 0
        return methods.show(screen, origin.table, reply.message), 0

    async def _call(self, chat: int, call: methods.Call) -> bool:
        """Whether trying again would be of no use."""
        try:
            report = await methods.attempt(self._api, self._store.meter, call)
        except ChatMigrated as moved:
            await self._service.transact(chat, partial(move_chat, old=chat, new=moved.new_chat_id))
            return True
        if report.result is not Result.FLOOD:
            return report.result is not Result.UNKNOWN

        def pause(records: Transaction) -> None:
            records.budget(chat).paused_until = records.now + report.wait

        await self._store.transact(chat, pause)
        return False


def _admit(tables: Tables, reply: Reply) -> Route | None:
    """Where it goes, or None if it would only repeat another, or crowd the game."""
    origin, now, key = reply.origin, tables.now, _key(tables, reply)
    budget = tables.records.budget(origin.chat)
    recent = budget.replies = {each: until for each, until in budget.replies.items() if until > now}
    if key in recent or len(recent) >= _MOST_REPLIES:
        return None
    asker = _asker(tables, origin) if not reply.managing else None
    crowding = asker in recent
    if asker is not None:
        recent.setdefault(asker, now + _ASKERS_WAIT)
    free_at = max(now, budget.free_at())
    recent[key] = free_at + (_ASKERS_WAIT if asker == _ONLOOKER else _TWINS_WAIT)
    if reply.render is None:
        # What is being dismissed may be asked for again at once.
        budget.replies = {each: until for each, until in recent.items() if not each.startswith(_NEW)}

    unwelcome = asker == _ONLOOKER and crowding and reply.render is not None and not reply.insist
    slow = asker is not None and free_at > now + _DM_RATHER_THAN_WAIT
    if (unwelcome or slow) and reply.by_dm and _has_dm(tables, origin):
        return Route(origin.user)
    return None if unwelcome else Route(origin.chat)


def _key(tables: Tables, reply: Reply) -> str:
    """Replies with the same key are twins, of which one is enough."""
    origin = reply.origin
    if reply.render is None:
        return f"delete {reply.message}"
    if reply.message:
        return f"edit {reply.message}"
    if origin.private:
        return f"reply {origin.update}"
    screen = reply.render(tables, words(chat_language(tables, origin)))
    return f"{_NEW} {origin.table.topic} {crc32(repr(screen).encode())}"


def _asker(tables: Tables, origin: Origin) -> str | None:
    """Who asks, if a game in this chat needs the budget."""
    matches = [table.match for table in tables.in_chat(origin.chat) if table.match.in_play]
    if origin.private or not matches:
        return None
    playing = any(match.present_seat_of(origin.user) for match in matches)
    return _PLAYER if playing else _ONLOOKER


def _has_dm(tables: Tables, origin: Origin) -> bool:
    player = origin.person and tables.records.player(origin.user)
    return bool(player and player.reachable and player.active_day)
