"""One WebSocket, and what it may not do: stay silent, send too much, or stop reading."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Coroutine
from enum import IntEnum
from statistics import median
from typing import Any, Protocol

import msgspec

from cambio_tg.words.direction import directed, runs_from_the_right

from .frames import Frame, Pong, read_frame

HELLO_WITHIN = 5.0
PING_EVERY = 5.0
PONG_WITHIN = 15.0
SEND_WITHIN = 5.0
MAX_FRAME = 4_096
FRAMES_AT_ONCE, FRAMES_A_SECOND = 40, 8
_FIRST_PINGS, _PINGS_KEPT = 5, 9

Message = dict[str, Any]

_encode = msgspec.json.Encoder().encode


def encode(message: object) -> bytes:
    """JSON for the page, with marks of direction in its texts if any of them runs from right to left."""
    plain = _encode(message)
    return _encode(_directed(msgspec.json.decode(plain))) if runs_from_the_right(plain.decode()) else plain


def _directed(value: object) -> object:
    if isinstance(value, dict):
        return {key: _directed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_directed(each) for each in value]
    return directed(value) if isinstance(value, str) else value


class Close(IntEnum):
    """The protocol's own codes."""

    NORMAL = 1000
    BROKE_A_RULE = 1008
    TOO_LARGE = 1009
    BROKEN = 1011
    RESTARTING = 1012
    TRY_AGAIN = 1013


class Closed(Exception):
    """The socket has been closed, or is to be."""

    def __init__(self, code: int) -> None:
        self.code = code


class Wire(Protocol):
    """An open WebSocket. Once it is closed, `receive` and `send` raise `Closed`."""

    async def receive(self) -> str: ...

    async def send(self, text: bytes) -> None: ...

    async def close(self, code: int) -> None: ...


class Socket:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._credit, self._credited_at = float(FRAMES_AT_ONCE), time.monotonic()
        self._pinged_at = 0.0
        self._pong_owed: int | None = None
        self._round_trips: deque[float] = deque(maxlen=_PINGS_KEPT)

    @property
    def round_trip(self) -> int:
        """The median, in milliseconds. It is 0 until the page has answered a ping."""
        return round(median(self._round_trips or [0]) * 1_000)

    async def receive(self) -> Frame:
        text = await self._wire.receive()
        now = time.monotonic()
        self._credit = min(FRAMES_AT_ONCE, self._credit + (now - self._credited_at) * FRAMES_A_SECOND) - 1
        self._credited_at = now
        if len(text) > MAX_FRAME:
            raise Closed(Close.TOO_LARGE)
        if self._credit < 0 or (frame := read_frame(text)) is None:
            raise Closed(Close.BROKE_A_RULE)
        if isinstance(frame, Pong) and frame.n == self._pong_owed:
            self._pong_owed = None
            self._round_trips.append(now - self._pinged_at)
            if len(self._round_trips) < _FIRST_PINGS:
                await self._ping()
        return frame

    async def send(self, frame: Message) -> None:
        try:
            async with asyncio.timeout(SEND_WITHIN):
                await self._wire.send(encode(frame))
        except TimeoutError:
            raise Closed(Close.BROKE_A_RULE) from None

    async def keep_pinging(self) -> None:
        """Pings show that a phone's socket has died, and keep routers from cutting a quiet one."""
        while True:
            if self._pong_owed is None:
                await self._ping()
            elif time.monotonic() - self._pinged_at >= PONG_WITHIN:
                raise Closed(Close.BROKE_A_RULE)
            await asyncio.sleep(PING_EVERY)

    async def _ping(self) -> None:
        # The number is random, so that a page cannot answer a ping before it has arrived.
        self._pinged_at, self._pong_owed = time.monotonic(), secrets.randbits(31)
        await self.send({"type": "ping", "n": self._pong_owed})


async def until_one_ends(*parts: Coroutine[Any, Any, None]) -> None:
    """Runs the parts of a socket's work side by side. Unlike a task group, it raises an error unwrapped."""
    tasks = [asyncio.create_task(part) for part in parts]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
