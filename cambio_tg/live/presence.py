"""The two leases that a socket keeps on its table: that somebody watches, and that its player is there."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress

from cambio_tg.match import race
from cambio_tg.match.answers import Answer
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Away, Present, Watch
from cambio_tg.match.presence import PRESENCE_LASTS, WATCH_LASTS
from cambio_tg.service.submit import Service, Tables
from cambio_tg.store.shield import shielded
from cambio_tg.store.store import Unavailable
from cambio_tg.table import Table

from .socket import Socket

# The page speaks every five seconds, so the lease is renewed at every second heartbeat.
_RENEW_AFTER = 8_000
# Renewing in a move's commit is much cheaper than a commit of its own, so it is done earlier.
_RIDE_ALONG_AFTER = 3_000
# A lease is only renewed just after the page has spoken, so that it runs out if the phone loses its network.
_HEARD_WITHIN = 1_000
# A change of the allowance by this many milliseconds is worth a commit.
_ALLOWANCE_STEP = 25


class Leases:
    def __init__(self, service: Service, socket: Socket, user: User, table: Table) -> None:
        self._service, self._now, self._socket, self._user = service, service.store.now, socket, user
        self._table, self._id = table, secrets.randbits(31)
        self._shown, self._heard_at = False, self._now()
        # They have tapped in the chat since. A page left open behind it must not keep the board quiet.
        self._in_chat = False
        self._until, self._allowance = 0, 0  # of the lease that this socket last took
        self._news = asyncio.Event()
        self._commit: asyncio.Task[None] | None = None  # it outlives a socket that closes meanwhile

    def changed(self, table: Table) -> None:
        held = self._lease_ends(self._table) == self._until > self._now()
        if held and self._lease_ends(table) is None and table.match.present_seat_of(self._user):
            self._in_chat = True
        self._table = table
        self._news.set()

    def heard(self) -> None:
        self._heard_at = self._now()
        self._news.set()

    def page_is(self, *, shown: bool) -> None:
        self._in_chat &= shown == self._shown
        self._shown = shown
        self.heard()

    def moved(self) -> None:
        self._in_chat = False
        self.heard()

    async def commit_with(self, move: Callable[[Tables], Answer]) -> Answer:
        """Commit the move, and renew this socket's lease along with it."""

        def decide(tables: Tables) -> tuple[Answer, int]:
            answer, table = move(tables), tables.get(self._table.id)
            if self._lease_ends(table) != self._until or self._age(tables.now) < _RIDE_ALONG_AFTER:
                return answer, 0
            tables.submit(table, Present(self._user, self._allowance, self._id))
            return answer, tables.now + PRESENCE_LASTS

        answer, until = await self._service.transact(self._table.id.chat, decide)
        self._until = until or self._until
        return answer

    async def keep(self) -> None:
        while True:
            await self._news.wait()
            self._news.clear()
            if self._until and not self._shown:
                self._commit = asyncio.create_task(self._give_up())
            elif due := self._due():
                self._commit = asyncio.create_task(self._take(due))
            else:
                continue
            await shielded(self._commit)

    async def end(self) -> None:
        with suppress(Unavailable):  # it runs out by itself
            if self._commit:
                await self._commit
            await self._give_up()

    def _due(self) -> Present | Watch | None:
        match, now, allowance = self._table.match, self._now(), race.allowance(self._socket.round_trip)
        here = self._shown and not self._in_chat and now < self._heard_at + _HEARD_WITHIN
        if here and match.present_seat_of(self._user):
            old = self._age(now) >= _RENEW_AFTER
            changed = abs(allowance - self._allowance) >= _ALLOWANCE_STEP
            if old or changed or not self._lease_ends(self._table):
                return Present(self._user, allowance, self._id)
        return Watch() if match.watched_until < now + WATCH_LASTS // 2 else None

    async def _take(self, given: Present | Watch) -> None:
        def decide(tables: Tables) -> int:
            if (table := tables.get(self._table.id)).exists:
                tables.submit(table, given)
            return tables.now

        now = await self._service.transact(self._table.id.chat, decide)
        if isinstance(given, Present):
            self._until, self._allowance = now + PRESENCE_LASTS, given.allowance

    async def _give_up(self) -> None:
        until, self._until = self._until, 0

        def decide(tables: Tables) -> None:
            table = tables.get(self._table.id)
            if self._lease_ends(table):
                tables.submit(table, Away(self._user, self._id))

        if until > self._now():
            await self._service.transact(self._table.id.chat, decide)

    def _age(self, now: int) -> int:
        return now - (self._until - PRESENCE_LASTS)

    def _lease_ends(self, table: Table) -> int | None:
        lease = table.match.presence.get(self._user)
        return None if lease is None else lease.sockets.get(self._id)
