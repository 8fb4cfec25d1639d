"""One worker's life: it takes updates until it is cancelled, and then winds down within 5 s."""

import asyncio
import gc
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from cambio_tg.bot.api import Api
from cambio_tg.bot.worker import Worker
from cambio_tg.live.app import LiveApp
from cambio_tg.live.site import Site
from cambio_tg.store.store import Store, Unavailable

from . import metrics
from .app import make_app
from .connections import accepting
from .monitor import Monitor
from .polling import Poller, when_the_store_answers
from .process import in_background
from .publishing import refresh_profile
from .registration import Introduction, keep_registering
from .settings import Settings

log = logging.getLogger(__name__)

# The bot needs up to 3 s more to give up its leases, and the whole stop must take under 5 s.
_FINISH_UPDATES = 1
_LAST_FLUSH = 0.2
# Python collects garbage after 700 new objects. A decoded table has hundreds, and no cycles to collect.
_COLLECT_EVERY = 20_000


@asynccontextmanager
async def run_worker(
    settings: Settings, api: Api, store: Store, introduction: Introduction, listener: socket.socket
) -> AsyncIterator[asyncio.Future[None]]:
    """Runs a worker until the block is left. Yields a future that ends only if polling breaks."""
    links = introduction.links
    worker = Worker(api, store, links, contact=settings.privacy_contact)
    async with AsyncExitStack() as stack:
        if introduction.unresolved:
            await stack.enter_async_context(in_background(keep_registering(settings, api)))
        await when_the_store_answers(worker.start)
        stack.callback(log.info, "worker stopped")
        stack.push_async_callback(_last_flush, store)
        stack.push_async_callback(worker.stop)
        await stack.enter_async_context(in_background(metrics.keep_flushing(store)))
        await stack.enter_async_context(in_background(refresh_profile(api, store)))
        monitor = Monitor(settings, api)
        await stack.enter_async_context(in_background(monitor.run()))
        site = None
        if links.page_url:
            live = LiveApp(worker.service, links, settings.token, worker.members)
            await stack.enter_async_context(in_background(live.feed.run()))
            site = Site(links.page_url, live.serve, live.looking_back.answer)
        app = make_app(settings, store, worker.handle, monitor, site)
        await stack.enter_async_context(accepting(app, listener, _FINISH_UPDATES))
        intake: asyncio.Future[None] = asyncio.Future()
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
