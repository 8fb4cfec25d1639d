"""A process's life: its event loop, its signals, its background tasks, and its end if it hangs."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from cambio_tg.problem import Problem

log = logging.getLogger(__name__)
T = TypeVar("T")

HUNG_AFTER = 30
# gunicorn passes Ctrl-C on to its workers as SIGQUIT, which Windows does not have.
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGINT", "SIGQUIT")]


def run_until_stopped(work: Coroutine[Any, Any, T]) -> T | None:
    """SIGTERM or Ctrl-C cancels the work, which winds down in its `finally` clauses. Then it gives None."""

    async def run() -> T | None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

        def stop(*_: object) -> None:
            # A second signal is usual: Heroku and terminals signal every process, and so does gunicorn.
            _on_stop_signals(signal.SIG_IGN)
            loop.call_soon_threadsafe(task.cancel)

        _on_stop_signals(stop)
        try:
            return await task
        except asyncio.CancelledError:
            return None
        finally:
            _on_stop_signals(signal.SIG_IGN if task.cancelling() else signal.SIG_DFL)

    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(run())
    except Problem:
        raise
    except Exception:
        # Python's own report would print the error's text, which can quote a hidden card.
        log.exception("stopped by an error")
        raise SystemExit(1) from None


def _on_stop_signals(handler: Callable[..., None] | signal.Handlers) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, handler)


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, None]) -> AsyncIterator[asyncio.Task[None]]:
    def report(task: asyncio.Task[None]) -> None:
        if not task.cancelled() and task.exception():
            log.error("a background task failed", exc_info=task.exception())

    task = asyncio.create_task(work)
    task.add_done_callback(report)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task], timeout=0.1)


@asynccontextmanager
async def exit_if_hung() -> AsyncIterator[None]:
    """For a lone worker. Hosts start a process again when it ends, but seldom when it hangs."""
    loop, answered, done = asyncio.get_running_loop(), threading.Event(), threading.Event()

    def watch() -> None:
        silent = 0  # It counts its own waits and reads no clock, so a machine's sleep is no hang.
        while not done.wait(1):
            silent = 0 if answered.is_set() else silent + 1
            if silent >= HUNG_AFTER:
                log.error("the worker has hung for %s s, and exits to be started again", HUNG_AFTER)
                os._exit(1)
            answered.clear()
            loop.call_soon_threadsafe(answered.set)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
