"""Several worker processes on one socket. A dead or hung one is replaced, and none outlives this one."""

import asyncio
import logging
import multiprocessing
import signal
import socket
import time
from multiprocessing.process import BaseProcess

from cambio_tg.chat.links import Links
from cambio_tg.store.connect import connect
from cambio_tg.store.store import Store

from .lifetime import in_background, run_until_stopped
from .logs import start_logging
from .pulse import HUNG_AFTER, Pulse
from .registration import calling
from .settings import Settings
from .working import working

log = logging.getLogger(__name__)

_LOOK_EVERY = 0.1
_RESTART_GAP = 1.0
_KILL_AFTER = 4.7


async def supervise(settings: Settings, links: Links, listener: socket.socket) -> None:
    def start() -> tuple[BaseProcess, float, Pulse]:
        # A fork would copy this process's running loop.
        spawn, pulse = multiprocessing.get_context("spawn"), Pulse()
        process = spawn.Process(target=_worker_process, args=(settings, links, listener, pulse))
        process.start()
        return process, time.monotonic(), pulse

    workers = []
    try:
        for _ in range(settings.workers):
            workers.append(start())
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            for index, (process, started_at, pulse) in enumerate(workers):
                if process.exitcode is None and pulse.has_stopped(_LOOK_EVERY):
                    log.error("worker %s has hung for %.0f s, and is killed", process.pid, HUNG_AFTER)
                    process.kill()
                if process.exitcode is not None and time.monotonic() - started_at >= _RESTART_GAP:
                    log.warning(
                        "worker %s ended with status %s, and is replaced", process.pid, process.exitcode
                    )
                    process.close()
                    workers[index] = start()
    finally:
        listener.close()
        _stop([process for process, *_ in workers])


def _stop(processes: list[BaseProcess]) -> None:
    deadline = time.monotonic() + _KILL_AFTER
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        if process.is_alive():
            log.warning("worker %s did not stop in time, and is killed", process.pid)
            process.kill()
            process.join()


def _worker_process(settings: Settings, links: Links, listener: socket.socket, pulse: Pulse) -> None:
    start_logging(settings.secrets)
    run_until_stopped(_work(settings, links, listener, pulse))


async def _work(settings: Settings, links: Links, listener: socket.socket, pulse: Pulse) -> None:
    assert settings.redis
    async with (
        in_background(_stop_if_orphaned()),
        in_background(pulse.keep_beating()),
        calling(settings) as api,
        connect(settings.redis) as redis,
    ):
        store = Store(redis, settings.bot_id, settings.sends_per_second)
        async with working(settings, api, store, links, listener) as intake:
            await asyncio.shield(intake)


async def _stop_if_orphaned() -> None:
    """An orphan would keep the port, and so stop the next start."""
    supervisor = multiprocessing.parent_process()
    while supervisor and supervisor.is_alive():  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    signal.raise_signal(signal.SIGTERM)
