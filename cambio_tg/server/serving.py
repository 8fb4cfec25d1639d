"""`cambio-tg serve`: check everything once, say what runs, and run it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from cambio_tg.problem import Problem
from cambio_tg.store.store import Store
from cambio_tg.store.trial import try_commit

from .lifetime import in_background
from .pulse import exit_if_hung
from .registration import calling, introduce, keep_registering
from .settings import LOOPBACK, Settings
from .stores import describe_store, open_store
from .supervisor import supervise
from .working import listen, working

log = logging.getLogger(__name__)


async def serve(settings: Settings, *, remove_webhook: bool = False) -> None:
    settings.refuse_fallbacks_on_a_platform()
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listen(settings.host, settings.port))
        api = await stack.enter_async_context(calling(settings))
        async with open_store(settings) as store:
            try:
                await try_commit(store)
            except Problem as problem:
                # It may pass by itself, and until then /healthz says so.
                log.error("%s", problem)
            links, unresolved = await introduce(settings, api, store, remove_webhook=remove_webhook)
            print(_banner(settings, links.username, listener.getsockname()[1]), flush=True)
            if unresolved:
                await stack.enter_async_context(in_background(keep_registering(settings, api)))
            if settings.workers == 1:
                if settings.redis:  # at home, nothing would start it again
                    await stack.enter_async_context(exit_if_hung())
                async with working(settings, api, store, links, listener) as intake:
                    await asyncio.shield(intake)
                return
        await supervise(settings, links, listener)


@asynccontextmanager
async def throwaway_bot(token: str, api_url: str) -> AsyncIterator[None]:
    """The whole bot behind a webhook on loopback, with a store that nothing outlives."""
    from cambio_tg.store.embedded import Memory

    with listen(LOOPBACK, 0) as listener:
        public_url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        settings = Settings(token=token, api_url=api_url, public_url=public_url)
        async with calling(settings) as api, Memory() as memory:
            store = Store(memory, settings.bot_id)
            links, _ = await introduce(settings, api, store)
            async with working(settings, api, store, links, listener):
                yield


def _banner(settings: Settings, username: str, port: int) -> str:
    mode = f"webhook at {settings.webhook_url}" if settings.public_url else "long polling"
    workers = str(settings.workers)
    if settings.workers < settings.concurrency:
        workers += " (WEB_CONCURRENCY needs both REDIS_URL and PUBLIC_URL)"
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    return (
        f"Cambio is running as @{username}\n"
        f"  Mode:     {mode}\n"
        f"  Store:    {describe_store(settings)}\n"
        f"  Workers:  {workers}, on http://{host}:{port}\n"
        f"  Add it to a group: https://t.me/{username}?startgroup=true"
    )
