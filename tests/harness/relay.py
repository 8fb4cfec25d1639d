"""A stretch of network between a worker and its Redis, on which replies can be made slow."""

import asyncio
from contextlib import suppress
from typing import Self

from .processes import free_port


class Relay:
    """Commands pass at once, so they take effect. Each reply is held for `delay` seconds."""

    def __init__(self, redis_port: int) -> None:
        self.delay = 0.0
        self._redis_port, self._port = redis_port, free_port()
        self.url = f"redis://127.0.0.1:{self._port}"

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self._port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()

    async def _serve(self, commands: asyncio.StreamReader, worker: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            replies, redis = await asyncio.open_connection("127.0.0.1", self._redis_port)
            await asyncio.gather(self._copy(commands, redis), self._copy(replies, worker, slow=True))
        worker.close()

    async def _copy(self, source: asyncio.StreamReader, to: asyncio.StreamWriter, slow: bool = False) -> None:
        with suppress(OSError):
            while data := await source.read(1 << 16):
                if slow and self.delay:
                    await asyncio.sleep(self.delay)
                if to.is_closing():
                    break
                to.write(data)
        to.close()
