"""Replies to commands, and changes to them. They share a chat's flood budget with its game.

Unlike a table's messages they are not stored: a worker that dies with one in hand loses it.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from telegram.error import ChatMigrated

from cambio_tg.chat.delivery import Result
from cambio_tg.chat.screens.folding import folded
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.service.background import Background
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.spare import Rank, SpareSends
from cambio_tg.service.submit import Service, Tables
from cambio_tg.service.supergroups import move_chat
from cambio_tg.store.transaction import Transaction
from cambio_tg.table_id import TableId
from cambio_tg.words import Words

from . import methods, reply_limits
from .api import Api
from .reply_limits import Admission

_TRIES = 3
_PATIENCE = 70_000
_DM_RATHER_THAN_WAIT = 8_000
_UNMETERED_EVERY = 3_000
# A message that went or changed at once would put another button under the second half of a double tap,
# and the desktop app drops the answer to a tap whose message is gone.
_THUMB_LIFTS = 1_500

Render = Callable[[Tables, Words], Screen]


@dataclass(frozen=True)
class Reply:
    """`render` runs when the budget allows, to show the latest state. Without it, `message` is deleted."""

    origin: Origin
    render: Render | None
    message: int = 0
    managing: bool = False  # the asker runs the table or the chat
    refusal: bool = False  # it says why no table opened, which matters most when the bot is busy
    by_dm: bool = False  # it reads just as well in private
    for_all: bool = False  # one answers everybody who asks


class _Job(NamedTuple):
    reply: Reply
    chat: int
    since: int


class Replies:
    def __init__(self, api: Api, service: Service) -> None:
        self.running = Background()
        self._api, self._service, self._store = api, service, service.store
        self._spare = SpareSends(self._store)
        self._unmetered_at = 0

    async def post(self, reply: Reply) -> None:
        chat = await self._service.transact(
            reply.origin.chat, partial(_admit_change if reply.message else _admit, reply=reply)
        )
        if chat is not None:
            self.running.start(self._send(_Job(reply, chat, self._store.now())))

    def post_unmetered(self, origin: Origin, screen: Screen) -> None:
        """For when Redis is too full even to count the call."""
        if self._store.now() >= self._unmetered_at + _UNMETERED_EVERY:
            self._unmetered_at = self._store.now()
            self.running.start(self.call(origin.chat, _quoting(methods.show(screen, origin.table), origin)))

    async def call(self, chat: int, call: methods.Call) -> Result:
        """Make a call that the budget has been charged for."""
        try:
            report = await methods.attempt(self._api, self._store.meter, call)
        except ChatMigrated as moved:
            await self._service.transact(chat, partial(move_chat, old=chat, new=moved.new_chat_id))
            return Result.GONE

        def pause(records: Transaction) -> None:
            records.budget(chat).paused_until = records.now + report.wait

        if report.result is Result.FLOOD:
            await self._store.transact(chat, pause)
        return report.result

    async def _send(self, job: _Job) -> None:
        if job.reply.message:
            await asyncio.sleep(_THUMB_LIFTS / 1_000)
        tries, patience = _TRIES, _PATIENCE
        while tries and patience > 0 and await self._spare.wait(_rank(job)):
            (step, free_at), send_at = await self._store.transact(job.chat, partial(self._spend, job))
            if isinstance(step, _Job):
                wait = min(max(0, free_at + 1 - self._store.now()), patience)
                job, patience = step, patience - wait
                await asyncio.sleep(wait / 1_000)
                continue
            await asyncio.sleep(max(0, send_at - self._store.now()) / 1_000)
            tries = tries - 1 if await self.call(job.chat, step) in (Result.FLOOD, Result.UNKNOWN) else 0

    def _spend(self, job: _Job, records: Transaction) -> tuple[methods.Call | _Job, int]:
        """The call to make now, or else the job to try again, and when."""
        tables, budget = self._service.tables(records), records.budget(job.chat)
        reply, origin = job.reply, job.reply.origin
        if (free_at := budget.free_at()) > records.now:
            if free_at > job.since + _DM_RATHER_THAN_WAIT and _may_go_by_dm(tables, reply):
                return _Job(replace(reply, by_dm=False), origin.user, job.since), 0
            return job, free_at
        budget.spend(records.now + records.backlog)
        records.sends += 1
        records.new_messages += not reply.message
        if reply.render is None:
            return methods.clear_away(job.chat, reply.message), 0
        # A choice made from now on is not in this edit, and needs one of its own.
        budget.edits.pop(_change_key(reply), None)
        screen = reply.render(tables, chat_words(tables, origin))
        if job.chat != origin.chat:
            return methods.show(Screen(screen.text), TableId(job.chat)), 0
        if tables.get(origin.table).match.active:
            screen = folded(screen)
        call = methods.show(screen, origin.table, reply.message)
        return call if reply.message else _quoting(call, origin), 0


def _admit(tables: Tables, reply: Reply) -> int | None:
    """The chat that a new message goes to, or None for a flood or a repeat."""
    origin, records = reply.origin, tables.records
    asker, content = 0 if reply.for_all else origin.user, _content(tables, reply)
    admission = reply_limits.admit(
        records.budget(origin.chat), tables.now, asker, content, _limit(tables, reply)
    )
    if admission is Admission.FLOOD and _may_go_by_dm(tables, reply):
        admission = reply_limits.admit(
            records.budget(origin.user), tables.now, asker, content, reply_limits.IN_PRIVATE
        )
        return origin.user if admission is Admission.ADMITTED else None
    return origin.chat if admission is Admission.ADMITTED else None


def _admit_change(tables: Tables, reply: Reply) -> int | None:
    """An edit that is still to be made will show this change too."""
    budget, key = tables.records.budget(reply.origin.chat), _change_key(reply)
    budget.edits = {each: until for each, until in budget.edits.items() if until > tables.now}
    if key in budget.edits:
        return None
    budget.edits[key] = max(tables.now, budget.free_at()) + _DM_RATHER_THAN_WAIT
    if reply.render is None:
        reply_limits.allow_repeats(budget)
    return reply.origin.chat


def _change_key(reply: Reply) -> str:
    return f"{'edit' if reply.render else 'delete'} {reply.message}"


def _content(tables: Tables, reply: Reply) -> object:
    origin = reply.origin
    if reply.for_all:
        return origin.table.topic
    if origin.private or reply.render is None:
        return origin.update
    return origin.table.topic, origin.command, reply.render(tables, chat_words(tables, origin))


def _limit(tables: Tables, reply: Reply) -> reply_limits.Limit:
    if reply.origin.private:
        return reply_limits.IN_PRIVATE
    if reply.managing:
        return reply_limits.FOR_MANAGERS
    playing = any(table.match.in_play for table in tables.in_chat(reply.origin.chat))
    return reply_limits.DURING_PLAY if playing else reply_limits.BETWEEN_GAMES


def _rank(job: _Job) -> Rank:
    reply = job.reply
    if reply.refusal or (reply.managing and not reply.origin.private):
        return Rank.NOTICE
    return Rank.BULK if TableId(job.chat).private else Rank.REPLY


def _may_go_by_dm(tables: Tables, reply: Reply) -> bool:
    origin = reply.origin
    if not reply.by_dm or origin.private or origin.person is None:
        return False
    return tables.records.player(origin.user).takes_dms


def _quoting(call: methods.Call, origin: Origin) -> methods.Call:
    """In a group, a reply shows whose command it answers."""
    if origin.private or not origin.message:
        return call
    quote = {"message_id": origin.message, "allow_sending_without_reply": True}
    return methods.Call(call.method, call.params | {"reply_parameters": quote})
