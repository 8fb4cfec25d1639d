"""`cambio-tg serve`: check everything once, say what runs, and run it."""

import asyncio
import logging
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from cambio_tg.problem import Problem
from cambio_tg.store.store import Store
from cambio_tg.store.trial import try_commit

from .listener import listen
from .process import exit_if_hung, run_until_stopped
from .registration import Introduction, introduce, open_api
from .settings import LOOPBACK, Settings
from .stores import describe_store, open_store
from .worker import run_worker

log = logging.getLogger(__name__)


def serve(settings: Settings, *, remove_webhook: bool = False) -> None:
    settings.refuse_fallbacks_on_a_platform()
    with listen(settings.host, settings.port) as listener:
        # gunicorn forks, so it starts only after this process's own event loop has ended.
        if introduction := run_until_stopped(_start(settings, listener, remove_webhook)):
            # On import gunicorn reads this variable, and fails on the quotes that we allow around it.
            os.environ.pop("WEB_CONCURRENCY", None)
            from .pool import Pool  # gunicorn does not run on Windows

            Pool(settings, introduction, listener).run()


async def _start(settings: Settings, listener: socket.socket, remove_webhook: bool) -> Introduction:
    """Makes the checks of a start. With one worker it goes on to be that worker, and never returns."""
    async with open_api(settings) as api, open_store(settings) as store:
        try:
            await try_commit(store)
        except Problem as problem:
            # It may pass by itself, and until then /healthz says so.
            log.error("%s", problem)
        introduction = await introduce(settings, api, store, remove_webhook=remove_webhook)
        print(_banner(settings, introduction.links.username, listener.getsockname()[1]), flush=True)
        if settings.workers == 1:
            # At home, on the embedded store, nothing would start the process again.
            watchdog = exit_if_hung() if settings.redis else nullcontext()
            async with watchdog, run_worker(settings, api, store, introduction, listener) as intake:
                await asyncio.shield(intake)
        return introduction


@asynccontextmanager
async def throwaway_bot(token: str, api_url: str) -> AsyncIterator[None]:
    """The whole bot for the playground: its webhook is on loopback, and its store is never saved."""
    from cambio_tg.store.embedded import MemoryRedis

    with listen(LOOPBACK, 0) as listener:
        public_url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        settings = Settings(token=token, api_url=api_url, public_url=public_url)
        async with open_api(settings) as api, MemoryRedis() as memory:
            store = Store(memory, settings.bot_id)
            async with run_worker(settings, api, store, await introduce(settings, api, store), listener):
                yield


def _banner(settings: Settings, username: str, port: int) -> str:
    mode = f"webhook at {settings.webhook_url}" if settings.public_url else "long polling"
    workers = str(settings.workers)
    if settings.workers < settings.concurrency:
        needs = "Linux or macOS" if sys.platform == "win32" else "both REDIS_URL and PUBLIC_URL"
        workers += f" (WEB_CONCURRENCY needs {needs})"
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    return (
        f"Cambio is running as @{username}\n"
        f"  Mode:     {mode}\n"
        f"  Store:    {describe_store(settings)}\n"
        f"  Workers:  {workers}, on http://{host}:{port}\n"
        f"  Add it to a group: https://t.me/{username}?startgroup=true"
    )
