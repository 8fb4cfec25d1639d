"""One admitted socket: moves come in, and views and answers go out. It holds no state that matters."""

import asyncio
from functools import partial

from cambio_tg.chat.codes import CommandCode
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.offers import Act
from cambio_tg.service.choices import NEEDS_AN_ADMIN
from cambio_tg.service.submit import Service
from cambio_tg.service.usage import time_slap
from cambio_tg.store.shield import shielded
from cambio_tg.table import Table
from cambio_tg.words import words

from .admission import Door
from .answers import MALFORMED
from .frames import AskForWays, Hello, Here, MalformedMove, Move, React
from .moves import OPENING, make_move
from .outgoing import Outgoing
from .presence import Leases
from .reactions import Reactions
from .socket import Close, Closed, Socket, until_one_ends
from .ways import Ways

# How soon a watcher who has been put out of the group loses the view, in milliseconds.
CONFIRM_EVERY = 300_000
# Finding the ways reads all of a person's tables, so a page that asks more often than this gets no answer.
_WAYS_EVERY = 1_000


class Visit:
    def __init__(
        self,
        service: Service,
        door: Door,
        ways: Ways,
        reactions: Reactions,
        socket: Socket,
        outgoing: Outgoing,
        table: Table,
    ) -> None:
        self._store, self._door = service.store, door
        self._ways, self._reactions = ways, reactions
        self._socket, self._outgoing = socket, outgoing
        self._person, self._user = outgoing.person, outgoing.person.user
        self._table, self._gone = table, False
        self._leases = Leases(service, socket, self._user, table)
        self._confirm_at = self._store.now() + CONFIRM_EVERY
        self._ways_at = 0
        self._news = asyncio.Event()

    def changed(self, table: Table | None) -> None:
        if table is None or table.chat.notice:
            self._gone = True
        else:
            self._table = table
            self._leases.changed(table)
        self._news.set()

    async def run(self) -> None:
        restarting = False
        try:
            await until_one_ends(
                self._listen(),
                self._tell(),
                self._pass_on_reactions(),
                self._socket.keep_pinging(),
                self._leases.keep(),
            )
        except Closed as closed:
            restarting = closed.code == Close.RESTARTING
            raise
        finally:
            # In a deploy the page is back within a second, so its lease may as well run on.
            if not restarting:
                await self._leases.end()

    async def _listen(self) -> None:
        while True:
            frame = await self._socket.receive()
            await self._check_rights(frame.act if isinstance(frame, Move) else None)
            match frame:
                case Hello():
                    raise Closed(Close.BROKE_A_RULE)
                case Here(shown):
                    self._leases.page_is(shown=shown)
                case React(sign):
                    if seat := self._table.match.present_seat_of(self._user):
                        await self._reactions.send(self._table.id, seat.badge, sign)
                case AskForWays():
                    await self._send_ways()
                case MalformedMove():
                    self._answer(frame.id, MALFORMED)
                case Move():
                    self._answer(frame.id, await self._move(frame))
                    self._leases.moved()
                case _:
                    self._leases.heard()

    async def _check_rights(self, act: Act | None) -> None:
        await self._door.refuse_the_blocked(self._user, self._table)
        if act is Act.JOIN or act in OPENING or self._store.now() >= self._confirm_at:
            self._confirm_at = self._store.now() + CONFIRM_EVERY
            await self._door.confirm(self._person, self._table)

    async def _move(self, move: Move) -> Answer:
        id, full = self._table.id, move.act in OPENING and await self._store.nearly_full()
        decide = partial(make_move, id=id, person=self._person, move=move, store_full=full)
        # If it were cancelled during its commit, it would never hand the chat's calls to the sender.
        answer = await shielded(self._leases.commit_with(decide))
        refused = NEEDS_AN_ADMIN if move.act is Act.SAVE_RULES else (CommandCode.ADMINS_OPEN,)
        if answer.code in refused and await self._door.is_admin(self._person, self._table):
            answer = await shielded(self._leases.commit_with(partial(decide, admin=True)))
        if answer.code == Code.PENDING:
            time_slap(self._store.meter, "live_slap", move.reaction)
        return answer

    async def _send_ways(self) -> None:
        if self._store.now() >= self._ways_at:
            self._ways_at = self._store.now() + _WAYS_EVERY
            w = words(self._outgoing.language(self._table))
            ways = await self._ways.of(self._user, w, besides=self._table.id)
            await self._socket.send({"type": "ways", "ways": ways})

    async def _pass_on_reactions(self) -> None:
        """Only each seat's latest reaction waits for a slow reader."""
        owed, news = dict[int, str](), asyncio.Event()

        def hear(badge: int, sign: str) -> None:
            owed[badge] = sign
            news.set()

        with self._reactions.following(self._table.id, hear):
            while await news.wait():
                news.clear()
                while owed:
                    badge, sign = owed.popitem()
                    await self._socket.send({"type": "reaction", "seat": badge, "sign": sign})

    def _answer(self, id: str, answer: Answer) -> None:
        self._outgoing.answers[id] = answer
        self._news.set()

    async def _tell(self) -> None:
        """Each round sends the table as it is by then, so no frames pile up for a slow reader."""
        loop, timer = asyncio.get_running_loop(), None
        try:
            while True:
                await self._news.wait()
                self._news.clear()
                if self._gone:
                    raise Closed(Close.TRY_AGAIN)  # the next hello finds where it has moved, or says why not
                now = self._store.now()
                frames = self._outgoing.frames(self._table, now)
                if timer:
                    timer.cancel()
                if (stale_at := self._outgoing.stale_at) is not None:
                    timer = loop.call_later((stale_at - now + 1) / 1_000, self._news.set)
                for frame in frames:
                    await self._socket.send(frame)
        finally:
            if timer:
                timer.cancel()
