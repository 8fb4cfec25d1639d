"""The routes, as a bare ASGI app: every tap passes through here."""

import logging
from collections.abc import Awaitable, Callable
from hmac import compare_digest
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from cambio_tg.problem import Problem
from cambio_tg.service.census import RecentCensus
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.store.trial import try_commit

from . import metrics
from .settings import LIVE_PATH, WEBHOOK_PATH, Settings
from .watch import Watch

log = logging.getLogger(__name__)

MAX_BODY = 1_000_000
# Telegram has at most 100 deliveries under way, so more than this are ones that it has given up on.
MAX_IN_FLIGHT = 200
_WARN_EVERY = 10.0

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Asgi = Callable[[Any, Any, Any], Awaitable[None]]
Handle = Callable[[bytes], Awaitable[bytes | None]]


class Response(NamedTuple):
    status: int
    body: bytes = b""
    content_type: bytes = b"text/plain"
    headers: tuple[tuple[bytes, bytes], ...] = ()


Route = Callable[[dict[bytes, bytes], Receive], Awaitable[Response]]

_TAKEN = Response(200)
_TOO_LARGE = Response(413, b"an update is at most 1 MB\n")
_NOT_FOUND = Response(404, b"not found\n")
# Without this header Telegram doubles its pause after each refusal, to a minute or two.
_SOON = ((b"retry-after", b"1"),)
_BUSY = Response(503, b"too many updates at once\n", headers=_SOON)
_NO_STORE = Response(503, b"the store is unavailable\n", headers=_SOON)


class App:
    def __init__(
        self, settings: Settings, store: Store, handle: Handle, watch: Watch, live: Asgi | None = None
    ) -> None:
        """`live` gets every request and socket at or under `/app`."""
        self._store, self._handle, self._watch, self._live = store, handle, watch, live
        self._secret = settings.secret_token.encode()
        self._metrics_token = (settings.metrics_token or "").encode(errors="replace")
        self._census = RecentCensus(store)
        self._in_flight = 0
        self._warned_at: dict[str, float] = {}
        routes: dict[str, tuple[list[str], Route]] = {"/healthz": (["GET", "HEAD"], self._health)}
        if settings.metrics_token:
            routes["/metrics"] = ["GET"], self._metrics
        if settings.public_url:
            routes[WEBHOOK_PATH] = ["POST"], self._update
        # A reverse proxy may pass the public URL's path on, or strip it.
        self._prefixes = unquote(urlsplit(settings.public_url or "").path), ""
        self._routes = {prefix + path: route for prefix in self._prefixes for path, route in routes.items()}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] in self._routes:
            methods, route = self._routes[scope["path"]]
            if scope["method"] in methods:
                response = await route(dict(scope["headers"]), receive)
            else:
                response = Response(405, headers=((b"allow", ", ".join(methods).encode()),))
        elif self._live and (path := self._live_path(scope["path"])):
            return await self._live(scope | {"path": path}, receive, send)
        elif scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        else:
            response = _NOT_FOUND
        headers = [(b"content-type", response.content_type), (b"content-length", b"%d" % len(response.body))]
        headers += response.headers
        await send({"type": "http.response.start", "status": response.status, "headers": headers})
        await send({"type": "http.response.body", "body": response.body})
        return None

    def _live_path(self, path: str) -> str | None:
        under = (prefix for prefix in self._prefixes if f"{path}/".startswith(f"{prefix}{LIVE_PATH}/"))
        return next((path.removeprefix(prefix) for prefix in under), None)

    async def _update(self, headers: dict[bytes, bytes], receive: Receive) -> Response:
        if not compare_digest(headers.get(b"x-telegram-bot-api-secret-token", b""), self._secret):
            return Response(403, b"wrong secret\n")
        if int(headers.get(b"content-length", 0)) > MAX_BODY:
            return _TOO_LARGE
        began = perf_counter()
        # A body that never ends must not take the place of an update.
        body = await _read_body(receive)
        if isinstance(body, Response):
            return body
        if self._in_flight >= MAX_IN_FLIGHT:
            return self._refuse(_BUSY, "too many at once")
        self._in_flight += 1
        try:
            answer = await self._handle(body)
        except Unavailable as why:
            return self._refuse(_NO_STORE, f"the store is unavailable ({why})")
        finally:
            self._in_flight -= 1
        self._store.meter.observe("response", perf_counter() - began)
        return Response(200, answer, b"application/json") if answer else _TAKEN

    def _refuse(self, response: Response, why: str) -> Response:
        self._store.meter.count("refused")
        self._warn("refusing updates: %s", why)
        return response

    def _warn(self, message: str, why: object) -> None:
        now = perf_counter()
        if message not in self._warned_at or now - self._warned_at[message] >= _WARN_EVERY:
            self._warned_at[message] = now
            log.warning(message, why)

    async def _health(self, headers: dict[bytes, bytes], receive: Receive) -> Response:
        try:
            await try_commit(self._store)
        except Problem as problem:
            self._warn("unhealthy: %s", problem)
            return _NO_STORE
        return Response(200, b"ok\n")

    async def _metrics(self, headers: dict[bytes, bytes], receive: Receive) -> Response:
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer" or not compare_digest(token.strip(), self._metrics_token):
            hint = b"send Authorization: Bearer <METRICS_TOKEN>\n"
            return Response(401, hint, headers=((b"www-authenticate", b"Bearer"),))
        try:
            text = await metrics.render(self._store, self._watch, await self._census.get())
            return Response(200, text, metrics.CONTENT_TYPE)
        except Unavailable:
            return _NO_STORE


async def _read_body(receive: Receive) -> bytes | Response:
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            return Response(400)
        body += message.get("body", b"")
        if len(body) > MAX_BODY:
            return _TOO_LARGE
        if not message.get("more_body"):
            return bytes(body)
