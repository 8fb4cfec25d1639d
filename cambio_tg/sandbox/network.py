"""The simulated Telegram's two ends on real sockets, both on loopback only."""

import ipaddress
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Protocol, Self
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web

from .errors import ReplyLost

LOOPBACK = "127.0.0.1"


class BotApi(Protocol):
    async def request(self, path: str, content_type: str, body: bytes) -> tuple[int, bytes]: ...

    async def close(self) -> None: ...


class RetryAfter(tuple[int, bytes]):
    """A webhook's response, as its status and an empty body, that has a `Retry-After` header."""

    seconds: int

    def __new__(cls, status: int, seconds: int) -> Self:
        response = super().__new__(cls, (status, b""))
        response.seconds = seconds
        return response


class HttpPost:
    """Posts updates to a webhook, over connections that stay open."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._local: set[str] = set()

    async def __call__(self, url: str, headers: dict[str, str], body: bytes) -> tuple[int, bytes]:
        if url not in self._local:
            if not is_loopback(urlsplit(url).hostname or ""):
                raise ConnectionRefusedError("The simulated Telegram delivers to loopback only")
            self._local.add(url)
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
            )
        try:
            async with self._session.post(url, data=body, headers=headers, allow_redirects=False) as response:
                answer, pause = await response.read(), response.headers.get("Retry-After", "")
                if pause.isdecimal() and response.status >= 300:
                    return RetryAfter(response.status, int(pause))
                return response.status, answer
        except aiohttp.ClientConnectorError as error:
            raise ConnectionRefusedError("Connection refused") from error
        except aiohttp.ClientError as error:
            raise ConnectionResetError("Connection reset by peer") from error

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@asynccontextmanager
async def listen(
    handler: Callable[[web.BaseRequest], Awaitable[web.StreamResponse]], port: int
) -> AsyncIterator[str]:
    # There is no access log, since the token is part of every path.
    server = web.Server(handler, access_log=None, handler_cancellation=True)
    runner = web.ServerRunner(server, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, LOOPBACK, port, backlog=1024).start()
        yield f"http://{LOOPBACK}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def serve(telegram: BotApi, port: int = 0) -> AsyncIterator[str]:
    """Serves the Bot API, and gives the address for `BOT_API_URL`. Leaving closes the simulation."""

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        content_type = request.headers.get("Content-Type", "")
        try:
            status, body = await telegram.request(request.path_qs, content_type, await request.read())
        except ReplyLost:
            if request.transport:
                request.transport.abort()
            return web.Response()
        return web.Response(status=status, body=body, content_type="application/json")

    try:
        async with listen(handle, port) as url:
            yield url
    finally:
        await telegram.close()
