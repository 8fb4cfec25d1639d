"""Work that no handler waits for."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from cambio_tg.store.store import Unavailable

log = logging.getLogger(__name__)

_BEAT = 0.2


def until_beat() -> float:
    """Seconds to wait so that unhurried work runs in bursts, which cost far less CPU than a trickle."""
    return _BEAT - asyncio.get_running_loop().time() % _BEAT


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()

    def __len__(self) -> int:
        return len(self._tasks)

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._done)
        return task

    async def finish(self, patience: float) -> None:
        """Wait for what is running, then cancel the rest and give it a moment to tidy up."""
        if self._tasks and patience:
            await asyncio.wait(self._tasks, timeout=patience)
        for _ in range(2):
            for task in self._tasks:
                task.cancel()
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=0.5)

    def _done(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        # What Redis could not take is still due there, and the sweep finds it.
        if error is not None and not isinstance(error, Unavailable):
            log.error("background work failed", exc_info=error)
