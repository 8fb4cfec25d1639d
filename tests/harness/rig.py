"""The bot as it is hosted: a real Redis and real worker processes, with the simulated Telegram over HTTP.

    async with Rig(workers=2, limits=Limits(bot_per_second=None), SENDS_PER_SECOND=100_000) as rig:
        await Party(rig.tg).play(matches=1)

Each worker is a `cambio-tg serve` on a port of its own. Like a platform's router, the rig hands every
delivery to a random worker among those that are up.
"""

import asyncio
import random
import signal
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, NamedTuple, Self

from cambio_tg.sandbox import Limits, Telegram, serve
from cambio_tg.sandbox.chats import Signal

from .processes import COMMAND, Bot, RedisServer, free_port
from .relay import Relay


class Delivery(NamedTuple):
    """One update's trip to a worker. The status is 0 if the connection broke."""

    update: bytes
    worker: int
    began: float
    ended: float
    status: int
    response: bytes


class Rig:
    """`redis` holds lines of redis.conf. Capitalised options are the workers' environment variables.

    With a `REDIS_URL` among them, the rig starts no Redis.
    With `relayed`, worker 0 reaches Redis through `relay`.
    """

    def __init__(
        self,
        workers: int = 2,
        *,
        seed: int = 0,
        relayed: bool = False,
        limits: Limits | None = None,
        redis: Sequence[str] = (),
        command: Sequence[str] = (*COMMAND, "serve"),
        **variables: object,
    ) -> None:
        self.tg = Telegram(seed=seed, limits=limits, keep_calls=1_000)
        self.workers: list[Bot] = []
        self.sending: Signal[int] = Signal()  # the worker for which a delivery sets out
        self.delivered: Signal[Delivery] = Signal()
        self._size, self._redis_options, self._command, self._variables = workers, redis, command, variables
        self._up: list[int] = []
        self._earlier_logs: list[dict[str, Any]] = []
        self._random, self._relayed = random.Random(seed), relayed
        self._post, self.tg.post = self.tg.post, self._route

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cambio-rig-")))
            variables = {"PUBLIC_URL": f"http://127.0.0.1:{free_port()}"} | self._variables
            if "REDIS_URL" not in variables:
                self.redis = stack.enter_context(RedisServer(folder, *self._redis_options))
                variables["REDIS_URL"] = self.redis.url
            api_url = await stack.enter_async_context(serve(self.tg))
            for _ in range(self._size):
                self.workers.append(Bot(folder, api_url, self._command, **variables))
                stack.push_async_callback(self.workers[-1].kill)
            if self._relayed:
                self.relay = await stack.enter_async_context(Relay(self.redis.port))
                self.workers[0].variables["REDIS_URL"] = self.relay.url
            await asyncio.gather(*map(self.start, range(self._size)))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    @property
    def up(self) -> list[int]:
        """The workers that take deliveries."""
        return list(self._up)

    @property
    def errors(self) -> list[dict[str, Any]]:
        """What any worker, living or killed, has logged as an error."""
        logs = self._earlier_logs + [entry for index in self._up for entry in self.workers[index].logs]
        return [entry for entry in logs if entry["level"].lower() in ("error", "critical")]

    async def start(self, index: int) -> None:
        await self.workers[index].start()
        self._up.append(index)

    async def kill(self, index: int) -> None:
        """`kill -9`. Deliveries under way break, and the router sends that worker no more."""
        self._up.remove(index)
        await self.workers[index].kill()
        self._earlier_logs += self.workers[index].logs

    async def freeze(self, index: int, seconds: float, noticed_after: float) -> None:
        """SIGSTOP, then SIGCONT. What it has in hand waits, as does all that it is sent until noticed."""
        process = self.workers[index].process
        process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(noticed_after)
            self._up.remove(index)
            await asyncio.sleep(seconds - noticed_after)
        finally:
            process.send_signal(signal.SIGCONT)
            if index not in self._up:
                self._up.append(index)

    async def _route(self, _: str, headers: dict[str, str], body: bytes) -> tuple[int, bytes]:
        if not self._up:
            raise ConnectionRefusedError("No worker is up")
        index, began, status, response = self._random.choice(self._up), time.time(), 0, b""
        self.sending.emit(index)
        try:
            status, response = await self._post(f"{self.workers[index].url}/telegram", headers, body)
            return status, response
        finally:
            self.delivered.emit(Delivery(body, index, began, time.time(), status, response))
