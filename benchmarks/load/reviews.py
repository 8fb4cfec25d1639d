"""What keeping reviews costs: this checkout, beside a copy of it that writes no deal down."""

import shutil
import tempfile
from pathlib import Path

from redis.asyncio import Redis

from cambio_tg.store.format import HISTORY, PAST
from tests.harness.processes import ROOT

from .beside import measure_together
from .figures import Reviews
from .play import hosted

# The product has no switch for this, so the copy loses the two lines that begin a deal's record.
_BEGIN_A_RECORD = ("    match.review = ", "    match.recording = ")


def copy_without_reviews(folder: Path) -> None:
    shutil.copytree(ROOT / "cambio_tg", folder / "cambio_tg")
    dealing = folder / "cambio_tg" / "match" / "dealing.py"
    lines = dealing.read_text(encoding="utf-8").splitlines(keepends=True)
    kept = [line for line in lines if not line.startswith(_BEGIN_A_RECORD)]
    assert len(kept) == len(lines) - len(_BEGIN_A_RECORD), "dealing.py has changed, and this file must follow"
    dealing.write_text("".join(kept), encoding="utf-8")


async def measure_reviews(tables: int, pace: float, warm_up: float, seconds: float) -> Reviews:
    with tempfile.TemporaryDirectory() as folder:
        copy_without_reviews(Path(folder))
        async with hosted() as keeping, hosted(source=Path(folder)) as not_keeping:
            kept, unkept = await measure_together([keeping, not_keeping], tables, pace, warm_up, seconds)
            return Reviews(kept, unkept, *await _stored(keeping.redis))


async def _stored(redis: Redis) -> tuple[int, int]:
    """The number of deals that are kept, and the bytes that they take with their matches and histories."""
    matches, histories = [await redis.keys(f"*:{kind.name}:*") for kind in (PAST, HISTORY)]
    deals = sum(len(PAST.decode(stored).deals) for stored in await redis.mget(matches))
    return deals, sum([await redis.memory_usage(key) for key in matches + histories])
