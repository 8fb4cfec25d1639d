"""Trying something again after an error that may pass."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


async def retry(
    attempt: Callable[[], Awaitable[T]],
    errors: type[Exception] | tuple[type[Exception], ...],
    pauses: Iterable[float],
    warn: Callable[[Exception], None] = lambda error: None,
    *,
    warn_once: bool = False,
) -> T:
    """After one of `errors` it warns, and waits the next pause. With no pause left the error is raised."""
    for number, pause in enumerate(pauses):
        try:
            return await attempt()
        except errors as error:
            if number == 0 or not warn_once:
                warn(error)
        await asyncio.sleep(pause)
    return await attempt()
