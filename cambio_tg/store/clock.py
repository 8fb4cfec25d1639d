"""Redis's clock, which all workers share, as an offset from this process's own."""

import asyncio
import math
from collections.abc import Awaitable, Callable

_SAMPLES = 3
# A sample is wrong by at most half of its round trip.
_QUICK, _TRUSTED = 20, 200
_SET_AGAIN, _SET_AGAIN_IF_DOUBTED = 600_000, 2_000


def _own() -> float:
    return asyncio.get_running_loop().time() * 1_000


class RedisClock:
    """Times are in milliseconds."""

    def __init__(self) -> None:
        self._offset: float | None = None
        self._good_until = -math.inf

    def now(self) -> int:
        return int(_own() + (self._offset or 0))

    @property
    def stale(self) -> bool:
        return _own() >= self._good_until

    def doubt(self) -> None:
        """Makes the clock stale, so that it is soon set again."""
        self._good_until = -math.inf

    async def set(self, ask: Callable[[], Awaitable[tuple[int, int]]]) -> None:
        """Redis read its clock between the question and the reply, so each sample bounds the offset."""
        least, most = -math.inf, math.inf
        for _ in range(_SAMPLES):
            asked = _own()
            seconds, microseconds = await ask()
            theirs = seconds * 1_000 + microseconds / 1_000
            least, most = max(least, theirs - _own()), min(most, theirs - asked)
            if abs(most - least) <= _QUICK:
                break
        trusted = abs(most - least) <= _TRUSTED
        if trusted or self._offset is None:
            self._offset = (least + most) / 2
        else:
            self._offset = min(max(self._offset, least), most)
        self._good_until = _own() + (_SET_AGAIN if trusted else _SET_AGAIN_IF_DOUBTED)
