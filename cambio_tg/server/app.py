"""The routes: Telegram's updates, health, metrics and the live table."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from hmac import compare_digest
from time import perf_counter
from urllib.parse import unquote, urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError

from cambio_tg.live.site import Site
from cambio_tg.problem import Problem
from cambio_tg.service.census import RecentCensus
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.store.trial import try_commit

from . import metrics
from .monitor import Monitor
from .settings import WEBHOOK_PATH, Settings

log = logging.getLogger(__name__)

MAX_BODY = 1_000_000
# Telegram has at most 100 deliveries under way, so any beyond this are ones that it has given up on.
MAX_IN_FLIGHT = 200
_WARN_EVERY = 10.0
_SHORTEST_REST, _REST_PER_REQUEST, _LONGEST_REST = 0.1, 0.001, 2.0

Handle = Callable[[bytes], Awaitable[bytes | None]]


def make_app(
    settings: Settings, store: Store, handle: Handle, monitor: Monitor, site: Site | None = None
) -> web.Application:
    app, handlers = web.Application(client_max_size=MAX_BODY), _Handlers(settings, store, handle, monitor)
    routes = [web.get("/healthz", handlers.health)]
    if settings.metrics_token:
        routes.append(web.get("/metrics", handlers.metrics))
    if settings.public_url:
        routes.append(web.post(WEBHOOK_PATH, handlers.update))
    if site:
        routes += site.routes()
        app.on_shutdown.append(site.close_sockets)
    # A reverse proxy may pass the public URL's path on, or strip it.
    for prefix in dict.fromkeys([unquote(urlsplit(settings.public_url or "").path), ""]):
        app.add_routes(web.route(each.method, prefix + each.path, each.handler) for each in routes)
    return app


class _Handlers:
    def __init__(self, settings: Settings, store: Store, handle: Handle, monitor: Monitor) -> None:
        self._store, self._handle, self._monitor = store, handle, monitor
        self._secret, self._metrics_token = settings.secret_token, settings.metrics_token or ""
        self._census, self._trials = RecentCensus(store), _SharedTrials(store)
        self._in_flight = 0
        self._warned_at: dict[str, float] = {}

    async def update(self, request: web.Request) -> web.Response:
        if not _is_secret(request.headers.get("X-Telegram-Bot-Api-Secret-Token", ""), self._secret):
            return web.Response(status=403, text="wrong secret\n")
        if (request.content_length or 0) > MAX_BODY:
            return web.Response(status=413, text="an update is at most 1 MB\n")
        began = perf_counter()
        # The body is read first, since one that never ends must not take the place of an update.
        try:
            body = await request.read()
        except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
            return web.Response(status=400)
        if self._in_flight >= MAX_IN_FLIGHT:
            return self._refuse(_try_again("too many updates at once"), "too many at once")
        self._in_flight += 1
        try:
            answer = await self._handle(body)
        except Unavailable as why:
            return self._refuse(_try_again(), f"the store is unavailable ({why})")
        finally:
            self._in_flight -= 1
        self._store.meter.observe("response", perf_counter() - began)
        return web.Response(body=answer, content_type="application/json" if answer else "text/plain")

    async def health(self, _: web.Request) -> web.Response:
        if problem := await self._trials.next_problem():
            self._warn("unhealthy: %s", problem)
            return _try_again()
        return web.Response(text="ok\n")

    async def metrics(self, request: web.Request) -> web.Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not _is_secret(token.strip(), self._metrics_token):
            hint = "send Authorization: Bearer <METRICS_TOKEN>\n"
            return web.Response(status=401, text=hint, headers={"WWW-Authenticate": "Bearer"})
        try:
            text = await metrics.render(self._store, self._monitor, await self._census.get())
        except Unavailable:
            return _try_again()
        return web.Response(body=text, headers={"Content-Type": metrics.CONTENT_TYPE})

    def _refuse(self, response: web.Response, why: str) -> web.Response:
        self._store.meter.count("refused")
        self._warn("refusing updates: %s", why)
        return response

    def _warn(self, message: str, why: object) -> None:
        now = perf_counter()
        if message not in self._warned_at or now - self._warned_at[message] >= _WARN_EVERY:
            self._warned_at[message] = now
            log.warning(message, why)


class _SharedTrials:
    """Anyone may ask for /healthz, so all who ask at about the same time share one trial commit.

    Each gets a trial that began after they asked. The more have asked, the longer the rest before the next
    trial. That slows a flood down, and leaves both Redis and the worker's CPU to the players.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._one_at_a_time = store, asyncio.Lock()
        self._next: asyncio.Task[Problem | None] | None = None
        self._waiting, self._rest_until = 0, 0.0

    async def next_problem(self) -> Problem | None:
        self._waiting += 1
        self._next = self._next or asyncio.create_task(self._try())
        return await asyncio.shield(self._next)

    async def _try(self) -> Problem | None:
        now = asyncio.get_running_loop().time
        async with self._one_at_a_time:
            await asyncio.sleep(self._rest_until - now())
            rest = min(_SHORTEST_REST + _REST_PER_REQUEST * self._waiting, _LONGEST_REST)
            self._next, self._waiting, self._rest_until = None, 0, now() + rest
            try:
                await try_commit(self._store)
            except Problem as problem:
                return problem
            return None


def _try_again(why: str = "the store is unavailable") -> web.Response:
    # Without this header Telegram doubles its pause after each refusal, up to a minute or two.
    return web.Response(status=503, text=f"{why}\n", headers={"Retry-After": "1"})


def _is_secret(given: str, secret: str) -> bool:
    return compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
