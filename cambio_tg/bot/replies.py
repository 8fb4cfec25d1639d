"""Replies to commands, and changes to them. They share a chat's flood budget with its game.

Unlike a table's messages they are not stored: a worker that dies with one in hand loses it.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from telegram.error import ChatMigrated

from cambio_tg.chat.budget import BROWSING, OVERDUE_AFTER
from cambio_tg.chat.delivery import CallResult
from cambio_tg.chat.priority import Priority
from cambio_tg.chat.screens.keyboard import Screen, folded
from cambio_tg.retry import retry
from cambio_tg.service.background import Background
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.submit import Service, Tables
from cambio_tg.service.supergroups import move_chat
from cambio_tg.store.store import Unavailable
from cambio_tg.store.transaction import Transaction
from cambio_tg.table_id import TableId
from cambio_tg.words import Words

from . import methods, reply_limits
from .api import Api
from .reply_limits import Decision, Question

_TRIES = 3
# A reply is given up only when the whole bot's queue, or a pause that Telegram orders, would take longer.
_PATIENCE = 300_000
_LONGEST_LINE = 10_000
# Each board changes how many calls the game needs, so a waiting reply checks the chat's budget this often.
_LOOK_EVERY = 1_000
# How long the budget remembers an unsent reply whose worker has not come back to it.
_REMEMBERED_FOR = 8_000
# Redis may be away for a moment while a reply waits.
_RETRY_AFTER = (1.0, 2.0, 4.0)
_DM_RATHER_THAN_WAIT = 8_000
_UNMETERED_EVERY = 3_000
# A message that went or changed at once would put another button under the second half of a double tap,
# and the desktop app drops the answer to a tap whose message is gone.
_BEFORE_A_CHANGE = 1_500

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
    unasked: bool = False  # it answers no command, so it counts towards no limit
    browsing: bool = False  # it only turns the page of a menu, which must never delay a draw
    to_board: bool = False  # it quotes the board in place of the command, so that a tap leads there


class _Job(NamedTuple):
    """`chat` is where the reply goes: the command's chat, or the asker's DM."""

    reply: Reply
    chat: int
    since: int


class _Later(NamedTuple):
    """The chat had no room. The job may have become a DM."""

    job: _Job
    at: int


class Replies:
    def __init__(self, api: Api, service: Service) -> None:
        self.running = Background()
        self._api, self._service, self._store = api, service, service.store
        self._unmetered_at = 0

    async def post(self, reply: Reply) -> None:
        admit = _admit_change if reply.message else _admit
        chat = await self._service.transact(reply.origin.chat, partial(admit, reply=reply))
        if chat is not None:
            self.running.start(self._send(_Job(reply, chat, self._store.now())))

    def post_unmetered(self, origin: Origin, screen: Screen) -> None:
        """For when Redis is too full even to count the call."""
        if self._store.now() >= self._unmetered_at + _UNMETERED_EVERY:
            self._unmetered_at = self._store.now()
            self.running.start(self.call(origin.chat, methods.show(screen, origin.table)))

    async def call(self, chat: int, call: methods.Call, at: float = 0) -> CallResult:
        """Make a call that needs no booking, or that was booked for this time."""
        await self._sleep_until(at)
        try:
            report = await methods.attempt(self._api, self._store.meter, call)
        except ChatMigrated as moved:
            await self._service.transact(chat, partial(move_chat, old=chat, new=moved.new_chat_id))
            return CallResult.GONE

        def pause(records: Transaction) -> None:
            records.budget(chat).paused_until = records.now + report.wait

        if report.result is CallResult.FLOOD:
            await self._store.transact(chat, pause)
        return report.result

    async def _send(self, job: _Job) -> None:
        if job.reply.message:
            await asyncio.sleep(_BEFORE_A_CHANGE / 1_000)
        tries = _TRIES
        while tries:
            booked = await retry(partial(self._book_in_order, job), Unavailable, _RETRY_AFTER)
            if booked is None:
                self._store.meter.count("replies_dropped")
                return
            outcome, send_at = booked
            if isinstance(outcome, _Later):
                job = outcome.job
                await self._sleep_until(outcome.at + 1)
            elif await self.call(job.chat, outcome, send_at) in (CallResult.FLOOD, CallResult.UNKNOWN):
                tries -= 1
            else:
                return

    async def _book_in_order(self, job: _Job) -> tuple[methods.Call | _Later, float] | None:
        """Wait in the send queue, and then try the chat's budget. None if the reply is given up."""
        queue, priority = self._service.queue, _priority(job)
        if queue.length(priority) >= _LONGEST_LINE:
            return None
        try:
            async with asyncio.timeout(_PATIENCE / 1_000), queue.place(priority):
                outcome, send_at = await self._store.transact(job.chat, partial(self._book, job))
        except TimeoutError:
            return None
        return None if outcome is None else (outcome, send_at)

    def _book(self, job: _Job, records: Transaction) -> methods.Call | _Later | None:
        tables, budget, now = self._service.tables(records), records.budget(job.chat), records.now
        reply, key = job.reply, _key(job.reply)
        budget.unsent = {each: until for each, until in budget.unsent.items() if until > now}
        ahead = 0 if reply.managing else [*budget.unsent, key].index(key)
        at = budget.unreserved_at(job.since, ahead + 1)
        if reply.browsing:
            at = max(at, min(budget.idle_at(), job.since + OVERDUE_AFTER))
        if at <= now:
            # A choice made from now on is not in this edit, and needs one of its own.
            budget.unsent.pop(key, None)
            budget.spend(now + records.backlog)
            records.sends += 1
            records.new_messages += not reply.message
            return _render(tables, job)
        if at > job.since + _DM_RATHER_THAN_WAIT and job.chat < 0 and _may_go_by_dm(tables, reply):
            budget.unsent.pop(key, None)
            return _Later(job._replace(chat=reply.origin.user), now)
        if budget.paused_until > job.since + _PATIENCE:
            return None
        at = max(budget.free_at(), min(at, now + _LOOK_EVERY))
        budget.unsent[key] = at + _REMEMBERED_FOR
        return _Later(job, at)

    async def _sleep_until(self, at: float) -> None:
        await asyncio.sleep(max(0, at - self._store.now()) / 1_000)


def count_summons(tables: Tables, origin: Origin) -> None:
    """The board itself answers this `/cambio`. Note that, so that the next one is known as a repeat."""
    question = _question(tables, Reply(origin, None, to_board=True))
    reply_limits.admit(tables.records.budget(origin.chat), tables.now, question, reply_limits.FOR_MANAGERS)


def _render(tables: Tables, job: _Job) -> methods.Call:
    reply, origin = job.reply, job.reply.origin
    if reply.render is None:
        return methods.clear_away(job.chat, reply.message)
    screen, table = reply.render(tables, chat_words(tables, origin)), tables.get(origin.table)
    if job.chat != origin.chat:
        return methods.show(Screen(screen.text), TableId(job.chat))
    call = methods.show(folded(screen) if table.match.active else screen, origin.table, reply.message)
    quoted = table.chat.board.message if reply.to_board else origin.message
    if reply.message or origin.private or not quoted:
        return call
    quote = {"message_id": quoted, "allow_sending_without_reply": True}
    return methods.Call(call.method, call.params | {"reply_parameters": quote})


def _admit(tables: Tables, reply: Reply) -> int | None:
    """The chat that a new message goes to, or None for a flood or a repeat."""
    origin, records = reply.origin, tables.records
    if reply.unasked:
        return origin.chat
    question, chat = _question(tables, reply), origin.chat
    decision = reply_limits.admit(records.budget(chat), tables.now, question, _limit(tables, reply))
    if decision is Decision.FLOOD and _may_go_by_dm(tables, reply):
        chat = origin.user
        decision = reply_limits.admit(records.budget(chat), tables.now, question, reply_limits.IN_PRIVATE)
    return chat if decision is Decision.ADMITTED else None


def _admit_change(tables: Tables, reply: Reply) -> int | None:
    """The chat of the message, or None if an edit that is still to be made will show this change too."""
    budget, key = tables.records.budget(reply.origin.chat), _key(reply)
    if budget.unsent.get(key, 0) > tables.now:
        return None
    budget.unsent[key] = tables.now + _REMEMBERED_FOR
    if reply.render is None:
        reply_limits.allow_repeats(budget)
    return reply.origin.chat


def _key(reply: Reply) -> str:
    """Its name among the chat's unsent replies."""
    if not reply.message:
        return f"send {reply.origin.update}"
    return f"{BROWSING if reply.browsing else 'edit' if reply.render else 'delete'} {reply.message}"


def _question(tables: Tables, reply: Reply) -> Question:
    origin = reply.origin
    if reply.for_all:
        return Question(0, origin.table.topic)
    if reply.to_board:
        return Question(origin.user, origin.table, origin.message, repeats_extend=True)
    if origin.private or reply.render is None:
        return Question(origin.user, origin.update)
    screen = reply.render(tables, chat_words(tables, origin))
    return Question(origin.user, (origin.table.topic, origin.command, screen), origin.message)


def _limit(tables: Tables, reply: Reply) -> reply_limits.Limit:
    if reply.origin.private:
        return reply_limits.IN_PRIVATE
    if reply.managing:
        return reply_limits.FOR_MANAGERS
    playing = any(table.match.in_play for table in tables.in_chat(reply.origin.chat))
    return reply_limits.DURING_PLAY if playing else reply_limits.BETWEEN_GAMES


def _priority(job: _Job) -> Priority:
    reply = job.reply
    if reply.refusal or (reply.managing and not reply.origin.private):
        return Priority.NOTICE
    return Priority.BULK if TableId(job.chat).private else Priority.REPLY


def _may_go_by_dm(tables: Tables, reply: Reply) -> bool:
    origin = reply.origin
    if not reply.by_dm or origin.private or origin.person is None:
        return False
    return tables.records.player(origin.user).takes_dms
