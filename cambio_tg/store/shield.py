"""Work on the store that must go on when whoever waits for it is cancelled."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from .store import Unavailable

T = TypeVar("T")


async def shielded(work: Awaitable[T]) -> T:
    """Like `asyncio.shield`, but once the waiter is cancelled, an outage is not logged as an error."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        task.add_done_callback(_raise_unless_outage)
        raise


def _raise_unless_outage(task: asyncio.Future[T]) -> None:
    with suppress(Unavailable, asyncio.CancelledError):
        task.result()
