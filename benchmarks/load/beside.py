"""Several bots at once, with the same seeded players, so that they share the machine's noise."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from itertools import chain
from pathlib import Path

from tests.harness.processes import ROOT

from .figures import Beside, Load
from .gauges import tell
from .play import Host, hosted, never_dealt, note_trouble, playing, seat


async def measure_together(
    hosts: Sequence[Host], tables: int, pace: float, warm_up: float, seconds: float
) -> list[Load]:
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


async def measure_beside(
    checkouts: Sequence[Path], tables: int, pace: float, warm_up: float, seconds: float
) -> list[Beside]:
    """This checkout and the others each have a worker and a Redis of their own."""
    tell(
        f"{tables} tables each, here and in {', '.join(map(str, checkouts))}. Warming up for {warm_up:.0f} s"
    )
    async with AsyncExitStack() as stack:
        hosts = [await stack.enter_async_context(hosted(source=source)) for source in (ROOT, *checkouts)]
        here, *others = await measure_together(hosts, tables, pace, warm_up, seconds)
    return [Beside(checkout.name, there, here) for checkout, there in zip(checkouts, others, strict=True)]
