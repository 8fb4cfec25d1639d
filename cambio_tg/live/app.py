"""The live table on one worker: each socket, from its first frame to its last."""

import asyncio
import logging
from contextlib import ExitStack
from functools import partial

from cambio_tg.chat.links import Links
from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.service.submit import Saved, Service
from cambio_tg.store.feed import Feed
from cambio_tg.store.store import Unavailable
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import DEFAULT_LANGUAGE, words

from . import refusals
from .admission import Door, Members
from .frames import Hello
from .launch import Forged, launch_key, read_launch
from .looking_back import LookingBack
from .outgoing import Outgoing
from .reactions import Reactions
from .refusals import Refusal
from .room import Guest, Room
from .socket import HELLO_WITHIN, Close, Closed, Socket, Wire, until_one_ends
from .visit import Visit
from .ways import Ways, way_out

log = logging.getLogger(__name__)


class LiveApp:
    def __init__(self, service: Service, links: Links, token: str, members: Members) -> None:
        self.feed = Feed(service.store)
        self._service, self._links, self._key = service, links, launch_key(token)
        self._meter = service.store.meter
        self._room = Room()
        self._door = Door(service, links, members)
        self.looking_back = LookingBack(service, self._door, self._key)
        self._ways, self._reactions = Ways(service, links), Reactions(self.feed)
        service.listeners.append(self._after_commit)
        service.drawers.append(self._try_to_show)

    def _after_commit(self, saved: list[Saved], _send_at: float) -> None:
        for each in saved:
            self.feed.committed(each.table.id)

    def _try_to_show(self, table: Table) -> None:
        for seat in table.match.present:
            if seat.user:
                outgoing = Outgoing(Person(seat.user, seat.name), self._links, None)
                outgoing.frames(table, self._service.store.now())

    async def serve(self, wire: Wire, outdated: bool = False) -> None:
        """`outdated` says that the page is of another release than this worker."""
        socket = Socket(wire)
        visitor, code = _Visitor(socket), int(Close.NORMAL)
        try:
            try:
                await until_one_ends(self._attend(visitor, outdated), visitor.evicted())
            except Refusal as refusal:
                await self._refuse(visitor, refusal)
        except Closed as closed:
            code = closed.code
        except Unavailable:
            # The page comes back by itself, and sends its unanswered moves again.
            code = Close.TRY_AGAIN
        except Exception:
            self._meter.count("errors")
            log.exception("a socket failed")
            code = Close.BROKEN
        if code in (Close.BROKE_A_RULE, Close.TOO_LARGE):
            self._meter.count("sockets_cut")
        await wire.close(code)

    async def _refuse(self, visitor: "_Visitor", refusal: Refusal) -> None:
        w = words(visitor.language)
        if refusal.text != refusals.NO_LINK:
            self._meter.count("sockets_refused")
        frame = {
            "type": "refused",
            "text": refusal.say(w),
            "language": visitor.language,
            "retry": refusal.text in refusals.PASSING,
            "ways": await self._ways.of(visitor.user, w) if visitor.user else [way_out(w)],
        }
        await visitor.socket.send(frame | ({"reload": True} if refusal.text == refusals.OUTDATED else {}))

    async def _attend(self, visitor: "_Visitor", outdated: bool) -> None:
        room = self._room
        with room.unidentified.held(partial(visitor.evict, Closed(Close.TRY_AGAIN))):
            hello = await _hello(visitor.socket)
        try:
            launch = read_launch(hello.launch, self._key)
        except Forged:
            raise Refusal(refusals.FORGED) from None
        user, visitor.language = launch.person.user, launch.person.language or DEFAULT_LANGUAGE
        if launch.expired(self._service.store.now()):
            raise Refusal(refusals.TOO_OLD)
        if outdated:
            raise Refusal(refusals.OUTDATED)
        visitor.user = user
        with ExitStack() as places:
            places.enter_context(room.by_user.held(partial(visitor.evict, Refusal(refusals.ELSEWHERE)), user))
            if hello.opens:
                await self._ways.start(launch.person, *hello.opens)
            table = await self._door.admit(launch.person, hello.start, returning=hello.since is not None)
            guest = Guest(table.id, table.match.present_seat_of(user) is None, visitor.evict)
            places.enter_context(room.admitting(guest))
            self._meter.count("sockets")
            outgoing = Outgoing(launch.person, self._links, hello.since)
            visit = Visit(
                self._service, self._door, self._ways, self._reactions, visitor.socket, outgoing, table
            )

            def changed(table: Table | None) -> None:
                guest.watching = table is None or table.match.present_seat_of(user) is None
                visit.changed(table)

            with self.feed.following(table.id, changed):
                try:
                    await visit.run()
                except (Closed, Refusal, Unavailable):
                    raise
                except Exception as error:
                    raise await self._visit_failed(table.id, user, error) from None

    async def _visit_failed(self, id: TableId, user: User, error: Exception) -> Refusal:
        """A player's table is paused. The page is refused, or it would come back to fail again and again."""
        table = await self._service.transact(id.chat, lambda tables: tables.get(id))
        if table.match.running and table.match.present_seat_of(user):
            await self._service.pause(table.id, error)
            return Refusal(refusals.PAUSED)
        if table.chat.notice:
            return Refusal(refusals.PAUSED)
        self._meter.count("errors")
        log.error("a live table cannot be shown", exc_info=error, extra={"table": str(id)})
        return Refusal(refusals.FAILED)


class _Visitor:
    """Whoever is at the other end of a socket."""

    def __init__(self, socket: Socket) -> None:
        self.socket, self.language = socket, DEFAULT_LANGUAGE
        self.user: User | None = None  # once their launch data has been accepted
        self._why: asyncio.Queue[Exception] = asyncio.Queue()

    def evict(self, why: Exception) -> None:
        self._why.put_nowait(why)

    async def evicted(self) -> None:
        raise await self._why.get()


async def _hello(socket: Socket) -> Hello:
    try:
        async with asyncio.timeout(HELLO_WITHIN):
            frame = await socket.receive()
    except TimeoutError:
        raise Closed(Close.BROKE_A_RULE) from None
    if not isinstance(frame, Hello):
        raise Closed(Close.BROKE_A_RULE)
    return frame
