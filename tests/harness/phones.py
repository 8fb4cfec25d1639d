"""The live table's page, in Python: it speaks the same protocol, and reconnects and resends as the page does.

    async with Phone(over_websocket(lambda: worker.url), tg.launch_data(user), start) as phone:
        await phone.until(lambda view: "draw" in view["may"])
        answer = await phone.move("draw")

With `in_process` in place of `over_websocket` it needs no socket, and so runs in virtual time.
"""

import asyncio
import itertools
import json
import math
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import aiohttp

from cambio_tg.live.socket import Closed
from cambio_tg.sandbox.chats import Signal

_HEARTBEAT = 5
_FIRST_RETRY, _LONGEST_RETRY = 0.25, 2
# The page does not wait for a worker to agree that the socket is closed.
_NO_GOODBYE = aiohttp.ClientWSTimeout(ws_close=0.05)

_move_ids = itertools.count(1)


class Waits(NamedTuple):
    """Seconds until a phone gives up on a socket."""

    first_view: float
    longest_view: float
    answer: float
    silence: float


AS_THE_PAGE = Waits(first_view=3, longest_view=12, answer=3, silence=8)
# For a test in real time that counts sockets: on a busy machine the page would open more.
PATIENT = Waits(60, 60, 60, 60)


class Hangup(ConnectionError):
    """The socket has closed, with this code."""

    def __init__(self, code=1006):
        super().__init__(code)
        self.code = code


class Pipe:
    """A socket to a worker's `LiveApp.serve`. A frame takes `delay` seconds. At most `buffer` lie unread."""

    def __init__(self, serve, delay=0, buffer=1_000):
        self._up, self._down, self._delay = asyncio.Queue(), asyncio.Queue(buffer), delay
        self.code = None  # with which the worker closed it
        self._closed = False
        wire = SimpleNamespace(receive=self._take, send=self._put, close=self._hang_up)
        self.served = asyncio.create_task(serve(wire))
        self.served.add_done_callback(lambda _: self._down.full() or self._down.put_nowait(self._later(None)))

    async def send(self, text):
        self._up.put_nowait(self._later(text))

    async def receive(self):
        if (text := await self._next(self._down)) is None:
            raise Hangup(self.code or 1006)
        return text

    async def close(self, code=1000):
        self._closed = True
        self._up.put_nowait(self._later(Closed(code)))

    def _later(self, item):
        return asyncio.get_running_loop().time() + self._delay, item

    async def _next(self, queue):
        at, item = await queue.get()
        if (wait := at - asyncio.get_running_loop().time()) > 0:
            await asyncio.sleep(wait)
        return item

    async def _take(self):
        if isinstance(text := await self._next(self._up), Closed):
            raise text
        return text

    async def _put(self, text):
        if not self._closed:
            await self._down.put(self._later(text.decode()))

    async def _hang_up(self, code):
        self.code = code


def in_process(choose_app, delay=0):
    """`choose_app` gives a worker's `LiveApp.serve` for each new socket, or raises `ConnectionError`."""

    @asynccontextmanager
    async def connect():
        pipe = Pipe(choose_app(), delay)
        try:
            yield pipe
        finally:
            await pipe.close()

    return connect


class _WebSocket:
    def __init__(self, socket):
        self._socket, self.send, self.close = socket, socket.send_str, socket.close

    async def receive(self):
        message = await self._socket.receive()
        if message.type is not aiohttp.WSMsgType.TEXT:
            raise Hangup(self._socket.close_code)
        return message.data


def over_websocket(choose_url):
    """`choose_url` gives a worker's `http://host:port` for each new socket, or raises `ConnectionError`."""

    @asynccontextmanager
    async def connect():
        url = f"{choose_url()}/app/socket"
        async with aiohttp.ClientSession() as session, session.ws_connect(url, timeout=_NO_GOODBYE) as ws:
            yield _WebSocket(ws)

    return connect


def start_parameter(message):
    """From the button of a lobby, board, count or DM that leads to the live table."""
    for button in message.buttons:
        query = parse_qs(urlsplit(button.url or (button.web_app.url if button.web_app else "")).query)
        for value in query.get("startapp", []) + query.get("start", []):
            if len(value) > 20:
                return value
    raise LookupError(f"No button leads to the live table under:\n{message.text}")


class Phone:
    """`frames` keeps all that came, unless `keep` is false. `received` and `sent` tell of each frame."""

    def __init__(self, connect, launch, start, *, shown=True, keep=True, waits=AS_THE_PAGE):
        self.launch, self.start, self.shown = launch, start, shown
        self.frames, self.view, self.version, self.refusal = [], None, None, None
        self.online, self.hangups = False, []
        self.received, self.sent = Signal(), Signal()
        self.news = asyncio.Event()
        self._connect, self._keep, self._waits, self._socket = connect, keep, waits, None
        self._unanswered = {}
        self._offset, self._discard = 0, (None, 0)
        self._timeout, self._frame_due, self._answer_due = None, math.inf, math.inf

    async def __aenter__(self):
        """Returns with the first view, or a refusal."""
        self._tasks = [asyncio.create_task(self._stay_connected()), asyncio.create_task(self._beat())]
        while self.view is None and self.refusal is None:
            self.news.clear()
            await self.news.wait()
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    @property
    def now(self):
        """The server's clock, in milliseconds."""
        return _clock() + self._offset

    @property
    def events(self):
        return [event for frame in self.frames for event in frame.get("events", ())]

    async def until(self, condition, within=60):
        """Waits for a view of which the condition holds, and gives it."""
        async with asyncio.timeout(within):
            while not condition(self.view):
                assert self.refusal is None, self.refusal
                self.news.clear()
                await self.news.wait()
        return self.view

    async def move(self, act, view=None, **fields):
        """The answer's frame. The move is made in `view` or the latest, and `fields` may forge any part."""
        view = view or self.view
        race = (view["deal"] or {}).get("race", "")
        frame = {"type": "move", "id": f"m{next(_move_ids)}", "act": act}
        frame |= {"match": view["match"], "deal": view["number"], "turn": view["turn"], "race": race}
        if act == "slap":
            frame["reaction"] = round(_clock() - self._discard[1])
        frame |= fields
        answer = asyncio.get_running_loop().create_future()
        self._unanswered[frame["id"]] = frame, answer
        if self.online:
            if len(self._unanswered) == 1:
                self._expect_answer()
            await self.send(frame)
        return await answer

    async def show(self, shown):
        self.shown = shown
        await self.send({"type": "here", "shown": shown})

    async def drop(self):
        """Lose the socket. Another is opened in a moment."""
        if self._socket:
            await self._socket.close()

    async def send(self, frame):
        if self._socket:
            self.sent.emit(frame)
            with suppress(ConnectionError, aiohttp.ClientError):
                await self._socket.send(json.dumps(frame))

    async def _beat(self):
        while True:
            await asyncio.sleep(_HEARTBEAT)
            if self.online and self.shown:
                await self.show(True)

    async def _stay_connected(self):
        pause, wait_for_view = _FIRST_RETRY, self._waits.first_view
        while self.refusal is None:
            self._timeout, self._answer_due = asyncio.timeout(wait_for_view), math.inf
            try:
                async with self._timeout, self._connect() as self._socket:
                    await self._converse()
            except (OSError, aiohttp.ClientError) as error:
                self.hangups.append(getattr(error, "code", None))
            finally:
                got_in, self.online, self._socket = self.online, False, None
            pause = _FIRST_RETRY if got_in else min(2 * pause, _LONGEST_RETRY)
            if got_in:
                wait_for_view = self._waits.first_view
            elif self._timeout.expired():
                wait_for_view = min(2 * wait_for_view, self._waits.longest_view)
            await asyncio.sleep(pause)

    async def _converse(self):
        await self.send({"type": "hello", "launch": self.launch, "start": self.start, "since": self.version})
        while self.refusal is None:
            frame = json.loads(await self._socket.receive())
            self._frame_due = _clock() / 1_000 + self._waits.silence
            if self._keep:
                self.frames.append(frame)
            await self._take(frame)
            self._move_timeout()
            self.received.emit(frame)

    def _expect_answer(self):
        self._answer_due = _clock() / 1_000 + self._waits.answer if self._unanswered else math.inf
        self._move_timeout()

    def _move_timeout(self):
        if self.online and not self._timeout.expired():
            self._timeout.reschedule(min(self._frame_due, self._answer_due))

    async def _take(self, frame):
        match frame["type"]:
            case "ping":
                await self.send({"type": "pong", "n": frame["n"]})
            case "answer":
                _, answer = self._unanswered.pop(frame["id"], (None, None))
                self._expect_answer()
                if answer and not answer.done():
                    answer.set_result(frame)
            case "refused":
                self.refusal = frame["text"]
                self.news.set()
            case "view":
                self.view, self.version = frame["view"], frame["version"]
                self._offset = frame["now"] - _clock()
                if (race := (self.view["deal"] or {}).get("race")) != self._discard[0]:
                    self._discard = race, _clock()
                if not self.online:
                    self.online = True
                    self._expect_answer()
                    await self.show(self.shown)
                    for move, _ in list(self._unanswered.values()):
                        await self.send(move)
                self.news.set()


def _clock():
    return asyncio.get_running_loop().time() * 1_000
