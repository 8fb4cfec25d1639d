"""The live table as an ASGI app: the page, and a socket from its first frame to its last."""

import asyncio
import logging
from contextlib import ExitStack
from functools import partial

from cambio_tg.chat.links import Links
from cambio_tg.match.ids import User
from cambio_tg.match.state import Person
from cambio_tg.service.submit import Saved, Service
from cambio_tg.store.feed import Feed
from cambio_tg.store.store import Unavailable
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import DEFAULT_LANGUAGE, words

from . import refusals
from .admission import Admission, Members
from .frames import Hello
from .launch import LASTS, Forged, launch_key, read_launch
from .outgoing import Outgoing
from .refusals import Refusal
from .room import Room
from .site import PATH, Site
from .socket import HELLO_WITHIN, Close, Closed, Message, Receive, Send, Socket
from .tasks import until_one_ends
from .visit import Visit

log = logging.getLogger(__name__)

SOCKET_PATH = f"{PATH}/socket"


class LiveApp:
    def __init__(self, service: Service, links: Links, token: str, members: Members) -> None:
        assert links.page_url is not None
        self.feed = Feed(service.store)
        self._service, self._links, self._key = service, links, launch_key(token)
        self._meter = service.store.meter
        self._site, self._room = Site(links.page_url), Room()
        self._admission = Admission(service, links, members)
        service.listeners.append(self._committed)
        service.drawers.append(self._try_to_show)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._site.serve(scope, send)
        elif scope["path"] == SOCKET_PATH:
            await self._serve(Socket(receive, send))
        else:
            await send({"type": "websocket.close"})

    def _committed(self, saved: list[Saved], _send_at: float) -> None:
        for each in saved:
            self.feed.committed(each.table.id)

    def _try_to_show(self, table: Table) -> None:
        for seat in table.match.present:
            if seat.user:
                outgoing = Outgoing(Person(seat.user, seat.name), self._links, None)
                outgoing.frames(table, self._service.store.now())

    async def _serve(self, socket: Socket) -> None:
        caller, code = _Caller(socket), int(Close.NORMAL)
        try:
            try:
                await socket.accept()
                await until_one_ends(self._attend(caller), caller.evicted())
            except Refusal as refusal:
                self._meter.count("sockets_refused")
                await socket.send({"type": "refused", "text": words(caller.language)(refusal.text)})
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
        await socket.close(code)

    async def _attend(self, caller: "_Caller") -> None:
        room = self._room
        with room.unidentified.held(partial(caller.evict, Closed(Close.TRY_AGAIN))):
            hello = await _hello(caller.socket)
        try:
            launch = read_launch(hello.launch, self._key)
        except Forged:
            raise Refusal(refusals.FORGED) from None
        user, caller.language = launch.person.user, launch.person.language or DEFAULT_LANGUAGE
        if launch.signed_at + LASTS < self._service.store.now() / 1_000:
            raise Refusal(refusals.TOO_OLD)
        with ExitStack() as places:
            places.enter_context(room.by_user.held(partial(caller.evict, Refusal(refusals.ELSEWHERE)), user))
            table = await self._admission.admit(launch.person, hello.start)
            watching = table.match.present_seat_of(user) is None
            if room.admitted.full() or (watching and room.watchers.full(table.id)):
                raise Refusal(refusals.CROWDED)
            crowded_out = partial(caller.evict, Refusal(refusals.CROWDED))
            places.enter_context(room.admitted.held(crowded_out))
            if watching:
                places.enter_context(room.watchers.held(crowded_out, table.id))
            self._meter.count("sockets")
            outgoing = Outgoing(launch.person, self._links, hello.since)
            visit = Visit(self._service, self._admission, caller.socket, outgoing, table)
            with self.feed.following(table.id, visit.changed):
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


class _Caller:
    """Whoever is at the other end of a socket."""

    def __init__(self, socket: Socket) -> None:
        self.socket, self.language = socket, DEFAULT_LANGUAGE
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
