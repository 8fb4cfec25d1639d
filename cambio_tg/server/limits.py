"""The HTTP server, with the limits that uvicorn lacks: on a request's head, its time, and connections."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from time import monotonic
from typing import Any, ClassVar

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from cambio_tg.live.socket import MAX_FRAME

from .app import Asgi
from .lifetime import in_background

MAX_HEAD = 65_536
SOCKET_BYTES_AT_ONCE, SOCKET_BYTES_A_SECOND = 32_768, 4_096
REQUEST_WITHIN = 25.0
BACKLOG = 1_024

_MAX_CONNECTIONS = 10_000
_MAX_PIPELINED = 16
# For calls to Telegram, Redis and files.
_SPARE_DESCRIPTORS = 320
_LOOK_EVERY = 1.0
# Longer than any platform's router keeps an idle connection, or it would send a request into a closed one.
_KEEP_ALIVE = 620
_PING_EVERY = 20.0
_HEAD_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
)


class _OneWrite:
    """Keeps a 200's head until its body. uvicorn writes them apart, and a write is dear."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._write, self.close, self.is_closing = transport.write, transport.close, transport.is_closing
        self._head = b""

    def write(self, data: bytes) -> None:
        if not self._head and data.startswith(b"HTTP/1.1 200"):
            self._head = data
        else:
            self._write(self._head + data)


class _Connection(HttpToolsProtocol):
    # Those that owe a request or the rest of one, and since when, the oldest first.
    awaited: ClassVar[dict["_Connection", float]] = {}
    most: ClassVar[int] = _MAX_CONNECTIONS
    # Every byte of this request that is not its body, since trailers are kept as headers are.
    _head = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > self.most:
            self._least_useful().drop()
        self.awaited[self] = monotonic()

    def connection_lost(self, exc: Exception | None) -> None:
        self.awaited.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing() and self in self.connections:
            room = MAX_HEAD - self._head
            if not room or len(self.pipeline) > _MAX_PIPELINED:
                self.transport.write(_HEAD_TOO_LARGE)
                self.transport.close()
                return
            part, data = data[:room], data[room:]
            self._head += len(part)
            self.awaited.setdefault(self, monotonic())
            super().data_received(part)

    def on_headers_complete(self) -> None:
        earlier = self.cycle
        super().on_headers_complete()
        if self.cycle is not earlier and self.scope["method"] == "POST":
            self.cycle.transport = _OneWrite(self.transport)  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._head = max(0, self._head - len(body))
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head = 0
        self.awaited.pop(self, None)
        super().on_message_complete()

    def on_message_begin(self) -> None:
        self.awaited.setdefault(self, monotonic())
        super().on_message_begin()

    def drop(self) -> None:
        self.awaited.pop(self, None)
        self.connections.discard(self)
        self.transport.abort()

    def _least_useful(self) -> "_Connection":
        """A newcomer may be Telegram, so it displaces one that is silent, or else one that is idle."""
        idle = (
            each
            for each in self.connections
            if isinstance(each, _Connection) and each.timeout_keep_alive_task
        )
        return next(iter(self.awaited), None) or next(idle, self)


class _WebSocket(WebSocketsSansIOProtocol):
    """The app never sees a flood of the protocol's own pings or of empty fragments, so bytes are counted."""

    _credit, _credited_at = float(SOCKET_BYTES_AT_ONCE), 0.0

    def data_received(self, data: bytes) -> None:
        if self.handshake_initiated:
            earned = (monotonic() - self._credited_at) * SOCKET_BYTES_A_SECOND
            self._credit = min(SOCKET_BYTES_AT_ONCE, self._credit + earned) - len(data)
        self._credited_at = monotonic()
        if self._credit < 0:
            self.transport.abort()
        else:
            super().data_received(data)

    async def send(self, message: Any) -> None:
        # A polite close would wait for ever for a peer that does not read.
        if message["type"] == "websocket.close" and self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            await super().send(message)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to `lifetime`, since more than this server has to wind down."""
        yield


@asynccontextmanager
async def serving(
    app: Asgi, listener: socket.socket, *, finish_within: int
) -> AsyncIterator[asyncio.Task[Any]]:
    _Connection.most = _room_for_connections()
    config = uvicorn.Config(
        app,
        http=_Connection,
        ws=_WebSocket,
        ws_max_size=MAX_FRAME,
        ws_per_message_deflate=False,
        ws_ping_interval=_PING_EVERY,
        ws_ping_timeout=_PING_EVERY,
        lifespan="off",
        interface="asgi3",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=BACKLOG,
        workers=1,  # or uvicorn would read WEB_CONCURRENCY itself
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=finish_within,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        async with in_background(_drop_the_slow()):
            yield task
    finally:
        server.should_exit = True
        await task


async def _drop_the_slow() -> None:
    """One look a second costs less than a timer for every request."""
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        too_early = monotonic() - REQUEST_WITHIN
        for connection in [each for each, since in _Connection.awaited.items() if since < too_early]:
            connection.drop()


def _room_for_connections() -> int:
    """Raises this process's limit on open files, which is often 1,024, as far as it may and needs to."""
    if sys.platform == "win32":
        return _MAX_CONNECTIONS
    import resource

    wanted = _MAX_CONNECTIONS + _SPARE_DESCRIPTORS
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, possible = (wanted if each == resource.RLIM_INFINITY else min(each, wanted) for each in limits)
    if allowed < possible:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (possible, limits[1]))
            allowed = possible
    return max(allowed // 2, allowed - _SPARE_DESCRIPTORS)
