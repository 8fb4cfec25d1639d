"""Running aiohttp's server, with the limits that it lacks: on time, on a request's head and on connections.

Each connection's bytes pass through a `_Guard`, an asyncio protocol that wraps aiohttp's own.
"""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from .process import in_background

MAX_HEAD = 65_536
SOCKET_BYTES_AT_ONCE, SOCKET_BYTES_A_SECOND = 32_768, 4_096
REQUEST_WITHIN = 25.0
BACKLOG = 1_024

_MAX_CONNECTIONS = 10_000
# This many file descriptors stay free for calls to Telegram, for Redis and for the disk.
_RESERVED_DESCRIPTORS = 320
_LOOK_EVERY = 1.0
# This is longer than any platform's router keeps an idle connection, so none sends into a closed one.
_KEEP_ALIVE = 620
_HEAD_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
)

# Anyone can send what is not HTTP, or hang up early, and aiohttp would log each such request as an error.
logging.getLogger("aiohttp.server").addFilter(
    lambda record: (
        not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
    )
)


class _Connections:
    """One worker's connections. Both dicts have the oldest first."""

    def __init__(self) -> None:
        self.most = _room_for_connections()
        self.all: set[_Guard] = set()
        self.silent: dict[_Guard, float] = {}  # since when each has owed a request, or the rest of one
        self.idle: dict[_Guard, None] = {}
        self.busy: set[_Guard] = set()

    def forget(self, guard: "_Guard") -> None:
        self.all.discard(guard)
        self.silent.pop(guard, None)
        self.idle.pop(guard, None)

    async def keep_dropping_the_slow(self) -> None:
        """One look a second costs less than a timer for every request."""
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            too_early = monotonic() - REQUEST_WITHIN
            for guard in [each for each, since in self.silent.items() if since < too_early]:
                guard.drop()


class _Guard(asyncio.Protocol):
    def __init__(self, inner: asyncio.Protocol, connections: _Connections) -> None:
        self._inner, self._connections = inner, connections
        self._head: int | None = 0  # bytes of a request's line and headers, until their end has come
        self._credit: float | None = None  # bytes that a WebSocket may still send
        self._credited_at = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport, others = cast(asyncio.Transport, transport), self._connections
        self._inner.connection_made(transport)
        others.all.add(self)
        # The new connection may be Telegram's, so it displaces a silent one, or else an idle one.
        least_useful = next(iter(others.silent or others.idle), self)
        others.silent[self] = monotonic()
        if len(others.all) > others.most:
            least_useful.drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.forget(self)
        self._inner.connection_lost(exc)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()

    def data_received(self, data: bytes) -> None:
        if self._credit is not None:
            # The app never sees a flood of the protocol's own pings or of empty fragments, so bytes count.
            earned, self._credited_at = (monotonic() - self._credited_at) * SOCKET_BYTES_A_SECOND, monotonic()
            self._credit = min(SOCKET_BYTES_AT_ONCE, self._credit + earned) - len(data)
            if self._credit < 0:
                return self.drop()
        elif self._head is not None:
            self._connections.idle.pop(self, None)
            self._connections.silent.setdefault(self, monotonic())
            # HTTP allows empty lines before a request, and they do not end its head.
            head, end, _ = (data if self._head else data.lstrip(b"\r\n")).partition(b"\r\n\r\n")
            if self._head + len(head) > MAX_HEAD:
                self._transport.write(_HEAD_TOO_LARGE)
                return self._transport.close()
            self._head = None if end else self._head + len(head)
        return self._inner.data_received(data)

    def drop(self) -> None:
        self._connections.forget(self)
        self._transport.abort()

    async def handle(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        others, self._head = self._connections, None
        others.idle.pop(self, None)
        others.busy.add(self)
        request.content.on_eof(self._request_complete)
        try:
            return await handler(request)
        finally:
            others.busy.discard(self)
            request.content.on_eof(self._await_next_request)

    def upgrade(self) -> None:
        self._connections.busy.discard(self)
        self._credit, self._credited_at = SOCKET_BYTES_AT_ONCE, monotonic()

    def _request_complete(self) -> None:
        self._connections.silent.pop(self, None)

    def _await_next_request(self) -> None:
        self._head = 0
        if self in self._connections.all:
            self._connections.idle[self] = None


def _guard_of(request: web.Request) -> _Guard:
    if request.transport is None or request.transport.is_closing():
        raise web.HTTPBadRequest  # nobody is left to answer
    return cast(_Guard, request.transport.get_protocol())


@web.middleware
async def _follow_requests(request: web.Request, handler: Handler) -> web.StreamResponse:
    return await _guard_of(request).handle(request, handler)


async def _follow_upgrades(request: web.Request, response: web.StreamResponse) -> None:
    if response.status == 101:
        _guard_of(request).upgrade()


@asynccontextmanager
async def accepting(
    app: web.Application, listener: socket.socket, finish_within: float
) -> AsyncIterator[None]:
    """Serves the app. On leaving, requests that have begun get `finish_within` seconds."""
    app.middlewares.append(_follow_requests)
    app.on_response_prepare.append(_follow_upgrades)
    runner = web.AppRunner(
        app, access_log=None, keepalive_timeout=_KEEP_ALIVE, auto_decompress=False, shutdown_timeout=0.05
    )
    await runner.setup()
    connections, new_protocol = _Connections(), runner.server
    assert new_protocol is not None
    server = await asyncio.get_running_loop().create_server(
        lambda: _Guard(new_protocol(), connections), sock=listener, backlog=BACKLOG
    )
    try:
        async with in_background(connections.keep_dropping_the_slow()):
            yield
    finally:
        server.close()
        # aiohttp's own shutdown reads no more bytes, so it would lose an update whose body is on its way.
        deadline = monotonic() + finish_within
        while connections.busy and monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await runner.cleanup()


def _room_for_connections() -> int:
    """Raises this process's limit on open files, which is often 1,024, as far as it may and needs to."""
    if sys.platform == "win32":
        return _MAX_CONNECTIONS
    import resource

    wanted = _MAX_CONNECTIONS + _RESERVED_DESCRIPTORS
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, possible = (wanted if each == resource.RLIM_INFINITY else min(each, wanted) for each in limits)
    if allowed < possible:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (possible, limits[1]))
            allowed = possible
    return max(allowed // 2, allowed - _RESERVED_DESCRIPTORS)
