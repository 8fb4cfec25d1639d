"""One worker's life: it takes updates until it is cancelled, and then winds down within 5 s."""

import asyncio
import errno
import gc
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from cambio_tg.bot.api import Api
from cambio_tg.bot.worker import Worker
from cambio_tg.chat.links import Links
from cambio_tg.live.app import LiveApp
from cambio_tg.problem import Problem
from cambio_tg.store.store import Store, Unavailable

from . import metrics
from .app import App
from .lifetime import in_background
from .limits import BACKLOG, serving
from .polling import Poller, when_the_store_answers
from .publishing import refresh_profile
from .settings import Settings
from .watch import Watch

log = logging.getLogger(__name__)

# With the 3 s that the bot takes at most to give up its leases, these add up to under 5 s.
_FINISH_UPDATES = 1
_LAST_FLUSH = 0.2
# A decoded table is hundreds of objects and has no cycle, so Python's 700 would collect at every other tap.
_COLLECT_EVERY = 20_000


def listen(host: str, port: int) -> socket.socket:
    """Connections wait in the socket's backlog until a worker serves them."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, TypeError) as error:
        raise cannot_listen(error, host, port) from None


def cannot_listen(error: Exception, host: str, port: int) -> Problem:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return Problem(f"Port {port} is taken. Stop the program that uses it, or set PORT to another.")
    if number == errno.EACCES:
        return Problem(f"This user may not listen on port {port}. Set PORT to one above 1023.")
    return Problem(f"HOST {host!r} is not an address of this machine. Set it to 0.0.0.0, or leave it out.")


@asynccontextmanager
async def working(
    settings: Settings, api: Api, store: Store, links: Links, listener: socket.socket
) -> AsyncIterator[asyncio.Task[None]]:
    """Yields the task that brings updates in, which ends only if something is broken."""
    worker = Worker(api, store, links, contact=settings.privacy_contact)
    async with AsyncExitStack() as stack:
        await when_the_store_answers(worker.start)
        stack.callback(log.info, "worker stopped")
        stack.push_async_callback(_last_flush, store)
        stack.push_async_callback(worker.stop)
        await stack.enter_async_context(in_background(metrics.keep_flushing(store)))
        await stack.enter_async_context(in_background(refresh_profile(api, store)))
        watch = Watch(settings, api)
        await stack.enter_async_context(in_background(watch.run()))
        live = None
        if links.page_url:
            live = LiveApp(worker.service, links, settings.token, worker.members)
            await stack.enter_async_context(in_background(live.feed.run()))
        app = App(settings, store, worker.handle, watch, live)
        intake = await stack.enter_async_context(serving(app, listener, finish_within=_FINISH_UPDATES))
        if not settings.public_url:
            poller = Poller(api, worker.handle, store.meter)
            stack.push_async_callback(poller.finish, _FINISH_UPDATES)
            intake = await stack.enter_async_context(in_background(poller.run()))
        # What is loaded by now lives for ever, and the collector need not look at it again.
        gc.freeze()
        gc.set_threshold(_COLLECT_EVERY)
        log.info("worker started")
        yield intake


async def _last_flush(store: Store) -> None:
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(_LAST_FLUSH):
            await metrics.flush(store)
