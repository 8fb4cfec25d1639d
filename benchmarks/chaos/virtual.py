"""Runs whose workers are in this process and in virtual time, so that the machine's speed plays no part."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from random import Random

from cambio_tg.sandbox import Limits
from cambio_tg.service.submit import Saved
from cambio_tg.store.format import HEADER
from cambio_tg.store.store import Store
from cambio_tg.store.transaction import Transaction
from tests.harness.history import History
from tests.harness.live_club import LiveClub, live_club

from . import faults
from .run import WORKERS, Plan, Result, judge, play, seat_parties

# With no check at all, no table would get past its lobby.
UNCHECKED = 0.05


class CarelessStore(Store):
    """Now and then it claims to have read the latest revision, and so overwrites another worker's change."""

    def __init__(self, *args, unchecked: float, rng: Random) -> None:
        super().__init__(*args)
        self._unchecked, self._rng = unchecked, rng

    async def _commit(self, transaction: Transaction) -> float | None:
        writes = transaction.writes()
        if writes and self._rng.random() < self._unchecked:
            latest = await self.redis.mget(self.prefix + write.name for write in writes)
            writes = [
                write._replace(revision=stored[:HEADER]) if write.revision and stored else write
                for write, stored in zip(writes, latest, strict=True)
            ]
        transaction.writes = lambda: writes
        return await super()._commit(transaction)


async def run_virtual(
    plan: Plan,
    progress: Callable[[str], object] = lambda _: None,
    *,
    unchecked: float = 0,
    faulty: bool = False,
) -> Result:
    """`unchecked` is the share of commits that skip the revision check, to show that the referee can fail.

    With `faulty`, workers die and Telegram misbehaves.
    """
    result, rng, began = Result(), Random(plan.seed), time.time()
    async with (
        live_club(
            WORKERS,
            seed=plan.seed,
            limits=Limits(bot_per_second=None),
            sends_per_second=100_000,
            errors_expected=True,
            store=partial(CarelessStore, unchecked=unchecked, rng=rng),
        ) as here,
        AsyncExitStack() as stack,
    ):
        here.tg.faults.latency, here.tg.faults.jitter = faults.LATENCY, faults.JITTER
        history = History(here.tg)
        seated = seat_parties(plan, here.tg, history, lambda _: here.connect(delay=0.02), stack)
        troubles = []
        if faulty:
            troubles = [
                faults.upset_telegram(here.tg, rng),
                _kill_workers(here, rng, result.harm, plan.faults_every / 6),
            ]
        await play(plan, history, troubles, progress)
        await judge(plan, here.tg, history, seated, result, here.look_back)
    result.seconds = time.time() - began
    return result


async def _kill_workers(here: LiveClub, rng: Random, harm: faults.Harm, every: float) -> None:
    """Aims at a worker that has just leased a call, and has not made it yet or not heard how it ended."""
    while True:
        await asyncio.sleep(every * rng.uniform(0.5, 1.5))
        worker, leased = rng.choice(here.workers), asyncio.Event()
        worker.service.listeners.append(partial(_note_leases, leased))
        await leased.wait()
        await asyncio.sleep(rng.uniform(0, faults.LATENCY * 4))
        harm.kills.append(time.time())
        await here.start_worker()
        await here.kill_workers(worker)


def _note_leases(leased: asyncio.Event, saved: list[Saved], _send_at: float) -> None:
    if any(each.leases for each in saved):
        leased.set()
