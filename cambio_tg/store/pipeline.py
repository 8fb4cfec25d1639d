"""Commands that are ready together are sent together, since a round trip costs more CPU than a script.

This saves over a tenth of a worker's CPU, and redis-py's own `pipeline()` saves only a third as much:
see docs/architecture.md. It also keeps the replies in order, which the feed relies on.
"""

import asyncio
from typing import Any

from hiredis import pack_command
from redis.asyncio import Redis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ReadOnlyError, ResponseError

# Every tap sends these, and their replies need no parsing.
_PIPELINED = ("EVALSHA", "GET")
_KEEP_CONNECTION = 0.5

_Batch = list[tuple[tuple[Any, ...], asyncio.Future[Any]]]


class PipelinedRedis(Redis):
    """Shares a client's pool. It has one pipeline under way at a time, so a busy worker sends larger ones."""

    def __init__(self, redis: Redis) -> None:
        super().__init__(connection_pool=redis.connection_pool)
        self._waiting: _Batch = []
        self._more = asyncio.Event()
        self._driver: asyncio.Task[None] | None = None

    async def execute_command(self, *command: Any, **options: Any) -> Any:
        if command[0] not in _PIPELINED:
            return await super().execute_command(*command, **options)  # type: ignore[no-untyped-call]
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((command, reply))
        self._more.set()
        if self._driver is None or self._driver.done():
            self._driver = asyncio.create_task(self._drive())
        return await reply

    async def _drive(self) -> None:
        while self._waiting:
            try:
                await self._use_one_connection()
            except Exception as error:
                # Commands that were queued meanwhile fail too, since they would meet the same error.
                self._answer([error] * len(self._waiting))

    async def _use_one_connection(self) -> None:
        """Taking a connection from the pool costs nearly as much as using it, so it is kept while in use."""
        connection = await self.connection_pool.get_connection()  # type: ignore[no-untyped-call]
        # One time limit for a whole pipeline is much cheaper than one for each write and each reply.
        patience, connection.socket_timeout = connection.socket_timeout, None
        try:
            while self._waiting:
                self._more.clear()
                async with asyncio.timeout(patience):
                    self._answer(await _exchange(connection, self._waiting[:]))
                idle = asyncio.get_running_loop().call_later(_KEEP_CONNECTION, self._more.set)
                await self._more.wait()
                idle.cancel()
        finally:
            connection.socket_timeout = patience
            await self.connection_pool.release(connection)

    def _answer(self, results: list[Any]) -> None:
        batch, self._waiting = self._waiting[: len(results)], self._waiting[len(results) :]
        for (_, reply), result in zip(batch, results, strict=True):
            if reply.cancelled():
                continue
            if isinstance(result, Exception):
                reply.set_exception(result)
            else:
                reply.set_result(result)


async def _exchange(connection: AbstractConnection, batch: _Batch) -> list[Any]:
    # redis-py's own packing first looks at every argument several times, in Python.
    await connection.send_packed_command(b"".join([pack_command(command) for command, _ in batch]))
    results = []
    for _ in batch:
        try:
            results.append(await connection.read_response())
        except ReadOnlyError:
            await connection.disconnect()  # its primary has become a replica
            raise
        except ResponseError as refusal:
            results.append(refusal)
    return results
