"""Several worker processes on one socket, under gunicorn, which replaces one that dies or hangs."""

import asyncio
import logging
import os
import signal
import socket
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.workers.base import Worker

from cambio_tg.store.connect import connect
from cambio_tg.store.store import Store

from . import process
from .registration import Introduction, open_api
from .settings import Settings
from .worker import run_worker

# gunicorn counts whole seconds, and the manual promises an exit within five.
_KILL_AFTER = 4
_SHARED_MEMORY = Path("/dev/shm")


class Pool(BaseApplication):  # type: ignore[misc]
    """`run` takes over the listener, and ends the process when it is told to stop."""

    def __init__(self, settings: Settings, introduction: Introduction, listener: socket.socket) -> None:
        self._settings, self._introduction = settings, introduction
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "workers": settings.workers,
            "worker_class": _Worker,
            "timeout": process.HUNG_AFTER,
            "graceful_timeout": _KILL_AFTER,
            # A worker shows that it lives by touching a file, and a container's disk may be read-only.
            "worker_tmp_dir": str(_SHARED_MEMORY) if os.access(_SHARED_MEMORY, os.W_OK) else None,
            "control_socket_disable": True,
            "loglevel": "warning",
            "on_starting": _log_as_json,
            # gunicorn would take a closed terminal for an order to reload.
            "when_ready": lambda _: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> "Pool":
        return self

    async def work(self, listener: socket.socket, *, first: bool) -> None:
        # One worker is enough to register a webhook whose host did not resolve at the start.
        settings, (links, unresolved) = self._settings, self._introduction
        introduction = Introduction(links, unresolved and first)
        assert settings.redis
        async with open_api(settings) as api, connect(settings.redis) as redis:
            store = Store(redis, settings.bot_id, settings.sends_per_second)
            async with run_worker(settings, api, store, introduction, listener) as intake:
                await asyncio.shield(intake)


def _log_as_json(_: Any) -> None:
    logger = logging.getLogger("gunicorn.error")
    logger.handlers.clear()
    logger.propagate = True


class _Worker(Worker):  # type: ignore[misc]
    """A custom worker, as gunicorn's manual describes. aiohttp's own has no place for our limits."""

    def run(self) -> None:
        process.run_until_stopped(self._work())

    async def _work(self) -> None:
        async with process.in_background(self._keep_in_touch()):
            await self.wsgi.work(self.sockets[0].sock, first=self.age == 1)

    async def _keep_in_touch(self) -> None:
        """The worker stops if its parent is gone, since it would keep the port from the next start."""
        while self.alive and os.getppid() == self.ppid:
            self.notify()
            await asyncio.sleep(0.5)
        signal.raise_signal(signal.SIGTERM)
