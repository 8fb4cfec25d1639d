"""The router's part in a phone's socket: each new one goes to a random worker that is up."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from random import Random
from typing import Any

import aiohttp

from tests.harness.mixed import StubbornPhone, Witness
from tests.harness.phones import over_websocket
from tests.harness.rig import Rig

from .faults import Harm


def route(rig: Rig, harm: Harm, rng: Random, whose: Callable[[], StubbornPhone]) -> Any:
    """A player's socket stays on a worker that is frozen or slow. A witness's moves to a healthy one."""

    @asynccontextmanager
    async def connect() -> AsyncIterator[object]:
        phone, workers = whose(), rig.up
        spared = isinstance(phone, Witness)
        if spared:
            workers = [worker for worker in workers if worker not in harm.ailing] or workers
        if not workers:
            raise ConnectionRefusedError
        worker = rng.choice(workers)
        async with AsyncExitStack() as stack:
            socket = await stack.enter_async_context(over_websocket(lambda: rig.workers[worker].url)())
            harm.sockets += not spared
            if spared:
                stack.callback(harm.fell_ill.subscribe(lambda ill: ill == worker and phone.abandon()))
            yield socket

    return connect


async def look_back(rig: Rig, rng: Random, launch: str, about: str) -> Any:
    """Ask any worker for a review, as the page does. It tries again while one restarts or says "too many"."""
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(5)) as session:
        for _ in range(60):
            with suppress(aiohttp.ClientError, TimeoutError, IndexError):
                url = f"{rig.workers[rng.choice(rig.up)].url}/app/past"
                async with session.post(url, json={"launch": launch, "about": about}) as response:
                    if response.ok:
                        return await response.json()
            await asyncio.sleep(1)
    return {"refusal": "no worker answers"}
