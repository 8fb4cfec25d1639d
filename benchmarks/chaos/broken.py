"""A run with a broken commit, to show that the referee can fail.

The workers run in this process and in virtual time, so the machine's speed plays no part. Nothing else fails.
"""

import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from random import Random

from cambio_tg.sandbox import Limits
from cambio_tg.store.format import HEADER
from cambio_tg.store.store import Store
from cambio_tg.store.transaction import Transaction
from tests.harness.history import History
from tests.harness.live_club import live_club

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


async def run_broken(
    plan: Plan, progress: Callable[[str], object] = lambda _: None, unchecked: float = UNCHECKED
) -> Result:
    """`unchecked` is the share of commits that skip the revision check."""
    result, began = Result(), time.time()
    async with (
        live_club(
            WORKERS,
            seed=plan.seed,
            limits=Limits(bot_per_second=None),
            sends_per_second=100_000,
            errors_expected=True,
            store=partial(CarelessStore, unchecked=unchecked, rng=Random(plan.seed)),
        ) as here,
        AsyncExitStack() as stack,
    ):
        here.tg.faults.latency, here.tg.faults.jitter = faults.LATENCY, faults.JITTER
        history = History(here.tg)
        seated = seat_parties(plan, here.tg, history, lambda _: here.connect(delay=0.02), stack)
        await play(plan, history, [], progress)
        await judge(plan, here.tg, history, seated, result)
    result.seconds = time.time() - began
    return result
