"""Noticing a worker whose event loop has stopped turning."""

import asyncio
import logging
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ctypes import c_uint32
from multiprocessing.sharedctypes import RawValue

from .lifetime import in_background

log = logging.getLogger(__name__)

HUNG_AFTER = 30.0
# Many workers that start together on one core can take this long.
_STARTS_WITHIN = 120.0
_BEAT_EVERY = 1.0


class Pulse:
    """A counter in shared memory, which the worker raises and another process or thread watches."""

    def __init__(self) -> None:
        self._beats = RawValue(c_uint32)
        self._seen, self._silence = 0, 0.0

    async def keep_beating(self) -> None:
        while True:
            self._beats.value += 1
            await asyncio.sleep(_BEAT_EVERY)

    def has_stopped(self, waited: float) -> bool:
        """Adds up the watcher's own waits and reads no clock, so a machine that slept blames nobody."""
        beats = self._beats.value
        self._seen, self._silence = beats, self._silence + waited if beats == self._seen else 0.0
        return self._silence >= (HUNG_AFTER if beats else _STARTS_WITHIN)


@asynccontextmanager
async def exit_if_hung() -> AsyncIterator[None]:
    """For a worker with no supervisor. A host restarts a process that ends, but seldom one that hangs."""
    pulse, done = Pulse(), threading.Event()

    def watch() -> None:
        while not done.wait(_BEAT_EVERY):
            if pulse.has_stopped(_BEAT_EVERY):
                log.error("the worker has hung for %.0f s, and exits to be started again", HUNG_AFTER)
                os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    try:
        async with in_background(pulse.keep_beating()):
            yield
    finally:
        done.set()
