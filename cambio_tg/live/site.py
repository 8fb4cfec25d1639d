"""The live table's routes: the page, its files, its socket and its questions about the past."""

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import WSMsgType, web

from cambio_tg.store.store import Unavailable

from .files import File, read_page
from .looking_back import MAX_QUESTION, TooMany
from .socket import MAX_FRAME, Close, Closed, Wire, encode

log = logging.getLogger(__name__)

PATH = "/app"
UPGRADE_DROPPED = (
    "A proxy in front of the bot must pass on the headers Upgrade and Connection, over HTTP/1.1."
)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; connect-src 'self'{sockets}; frame-ancestors {frames}"
)
_TELEGRAM_WEB = [f"https://{name}.telegram.org" for name in ("web", "webk", "weba", "webz")]
_LOOPBACK = ("127.0.0.1", "localhost")
_HOST = re.compile(r"[A-Za-z0-9.-]+(:\d+)?")
# Telegram's apps keep for ever whatever is not marked so, even an error.
_NEVER_KEPT = {"Cache-Control": "no-store"}
_ALWAYS_KEPT = {"Cache-Control": "public, max-age=31536000, immutable"}
_ON_EVERY_FILE = {
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_CLOSE_WITHIN = 0.5
_WARN_EVERY = 60.0


class Site:
    """`serve_socket` gets each new socket, and whether the page behind it is of another release."""

    def __init__(
        self,
        page_url: str,
        serve_socket: Callable[[Wire, bool], Awaitable[None]],
        look_back: Callable[[bytes], Awaitable[object]],
    ) -> None:
        self._look_back = look_back
        local = urlsplit(page_url).hostname in _LOOPBACK
        playground = [f"http://{host}:*" for host in _LOOPBACK] if local else []
        self._frames = " ".join(_TELEGRAM_WEB + playground)
        self._page, self._serve_socket = read_page(), serve_socket
        self._open: set[_WebSocket] = set()
        self._warn_at = 0.0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(PATH, self._index),
            web.get(f"{PATH}/", self._to_index),
            web.get(f"{PATH}/socket", self._socket),
            web.post(f"{PATH}/past", self._past),
            *(web.get(f"{PATH}/{self._page.version}/{name}", self._file) for name in self._page.others),
            web.get(f"{PATH}/{{version}}/{{name}}", self._no_file),
        ]

    async def close_sockets(self, _: web.Application) -> None:
        await asyncio.gather(*(each.close(Close.RESTARTING) for each in self._open))

    async def _index(self, request: web.Request) -> web.Response:
        # To older Safaris, 'self' does not cover a socket.
        host = request.headers.get("Host", "")
        sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) else ""
        policy = _POLICY.format(sockets=sockets, frames=self._frames)
        return _send(request, self._page.html, _NEVER_KEPT | {"Content-Security-Policy": policy})

    async def _to_index(self, request: web.Request) -> web.Response:
        """An operator may give BotFather the address with a last slash, which breaks relative URLs."""
        query = request.rel_url.raw_query_string
        return web.Response(status=307, headers=_NEVER_KEPT | {"Location": f"..{PATH}{query and '?'}{query}"})

    async def _file(self, request: web.Request) -> web.Response:
        return _send(request, self._page.others[request.rel_url.name], _ALWAYS_KEPT)

    async def _no_file(self, _: web.Request) -> web.Response:
        """During a deploy another worker may have this file, so nobody should remember the refusal."""
        return web.Response(status=404, text="not found\n", headers=_NEVER_KEPT)

    async def _past(self, request: web.Request) -> web.Response:
        try:
            answer = await self._look_back(await request.clone(client_max_size=MAX_QUESTION).read())
        except (TooMany, Unavailable) as error:
            return web.Response(status=429 if isinstance(error, TooMany) else 503, headers=_NEVER_KEPT)
        response = web.Response(body=encode(answer), content_type="application/json", headers=_NEVER_KEPT)
        response.enable_compression()
        return response

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        # aiohttp refuses a message that is exactly as large as its limit.
        response = web.WebSocketResponse(max_msg_size=MAX_FRAME + 1, compress=False)
        if not response.can_prepare(request):
            return self._not_upgraded()
        await response.prepare(request)
        # Only a browser sends an Origin, and only a browser can hold an old page.
        outdated = "Origin" in request.headers and request.query.get("page") != self._page.version
        socket = _WebSocket(response, request.transport)
        self._open.add(socket)
        try:
            await self._serve_socket(socket, outdated)
        finally:
            self._open.remove(socket)
        return response

    def _not_upgraded(self) -> web.Response:
        if time.monotonic() >= self._warn_at:
            self._warn_at = time.monotonic() + _WARN_EVERY
            log.warning("a request for the live table's socket came without its upgrade. %s", UPGRADE_DROPPED)
        headers = _NEVER_KEPT | {"Upgrade": "websocket"}
        return web.Response(status=426, text=f"This is a WebSocket. {UPGRADE_DROPPED}\n", headers=headers)


def _send(request: web.Request, file: File, headers: dict[str, str]) -> web.Response:
    gzipped = "gzip" in request.headers.get("Accept-Encoding", "")
    return web.Response(
        body=file.gzipped if gzipped else file.plain,
        content_type=file.content_type,
        charset="utf-8",
        headers=_ON_EVERY_FILE | headers | ({"Content-Encoding": "gzip"} if gzipped else {}),
    )


class _WebSocket:
    """aiohttp's socket as a `Wire`."""

    def __init__(self, response: web.WebSocketResponse, transport: asyncio.Transport | None) -> None:
        self._response, self._transport = response, transport
        self._code = int(Close.NORMAL)

    async def receive(self) -> str:
        message = await self._response.receive()
        if message.type is WSMsgType.TEXT:
            return str(message.data)
        if message.type is WSMsgType.BINARY:
            raise Closed(Close.BROKE_A_RULE)
        too_large = getattr(message.data, "code", None) == Close.TOO_LARGE
        raise Closed(Close.TOO_LARGE if too_large else self._code)

    async def send(self, text: bytes) -> None:
        try:
            await self._response.send_frame(text, WSMsgType.TEXT)
        except ConnectionError:
            raise Closed(self._code) from None

    async def close(self, code: int) -> None:
        self._code = code
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_WITHIN):
                await self._response.close(code=code, drain=False)
        # asyncio would keep the connection until all is written, and a peer may never read it.
        if self._transport and self._transport.get_write_buffer_size():
            self._transport.abort()
