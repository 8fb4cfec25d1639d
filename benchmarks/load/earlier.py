"""Today's CPU per tap beside that of earlier commits. All run at once, so that they share the noise."""

import asyncio
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack
from itertools import chain
from pathlib import Path

from tests.harness.processes import ROOT

from .figures import Load
from .gauges import tell
from .play import hosted, never_dealt, note_trouble, playing, seat


def check_out(commit: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", commit, "cambio_tg"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise RuntimeError(f"This clone lacks the commit {commit}. Fetch its whole history.")
    (folder := folder / commit).mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


async def measure_beside(
    commits: Sequence[str], tables: int, pace: float, warm_up: float, seconds: float
) -> list[Load]:
    """Today's load, and then each commit's. Each has a worker, a Redis and the same seeded players."""
    tell(f"{tables} tables each, today and at {', '.join(commits)}. Warming up for {warm_up:.0f} s")
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cambio-earlier-")))
        sources = [ROOT, *(check_out(commit, folder) for commit in commits)]
        hosts = [await stack.enter_async_context(hosted(source=source)) for source in sources]
        parties = [seat(rig.tg, gauges, tables, pace) for rig, _, gauges in hosts]
        loads = [Load(tables, pace) for _ in hosts]
        async with playing(list(chain(*zip(*parties, strict=True))), warm_up):
            await asyncio.gather(
                *(host.gauges.measure(load, seconds) for host, load in zip(hosts, loads, strict=True))
            )
            for host, load, own in zip(hosts, loads, parties, strict=True):
                note_trouble(load, host.rig, never_dealt(own))
    for load in loads:
        load.other_cpu -= sum(sum(other.cpu.values()) for other in loads if other is not load)
    return loads
