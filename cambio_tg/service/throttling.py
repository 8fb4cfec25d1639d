"""Telling the shared throttle how this worker's calls went, and learning the rate from it."""

import math
from statistics import median_low

from cambio_tg.store.store import Store
from cambio_tg.store.throttle import BROADCASTS_PER_SECOND, PERIOD, Calls
from cambio_tg.store.transaction import Transaction

from .background import Background

# Telegram holds a call back for seconds before it refuses one, so slowness is the earlier sign.
_SLOW_FACTOR, _SLOW_MARGIN = 1.5, 120
# What is usual falls at once and rises by so much a period, or a growing queue would come to seem usual.
_USUAL_RISES = 3
_QUEUEING = 200
_NO_CHAT = 0


class Throttling:
    """A quiet bot never needs more than the floor, and spends no commit on this."""

    def __init__(self, store: Store) -> None:
        self.running = Background()
        self._store, self._queue = store, store.sends
        self._took: list[int] = []
        self._floods = self._since = 0
        self._queued = False
        self._usual = math.inf

    def call_ended(self, took: int, flooded: bool) -> None:
        now = self._store.now()
        if now > self._since + 2 * PERIOD:
            self._begin_period(now)
        self._took.append(took)
        self._floods += flooded
        self._queued |= self._queue.backlog(now) > _QUEUEING
        if now >= self._since + PERIOD:
            calls = self._sum_up()
            if (self._queued or self._queue.rate > BROADCASTS_PER_SECOND) and not self.running:
                self.running.start(self._share(calls))
            self._begin_period(now)

    def _begin_period(self, now: int) -> None:
        self._took, self._floods, self._queued, self._since = [], 0, False, now

    def _sum_up(self) -> Calls:
        usual = self._usual = min(self._usual + _USUAL_RISES, median_low(self._took))
        held = [took - usual for took in self._took if took > usual * _SLOW_FACTOR + _SLOW_MARGIN]
        return Calls(len(self._took), len(held), self._floods, int(sum(held)))

    async def _share(self, calls: Calls) -> None:
        def decide(records: Transaction) -> float:
            throttle = records.throttle()
            pause = throttle.hear(calls, records.now)
            # As empty places in the queue, the pause sheds what can be shed, on every worker.
            records.sends += round(pause / self._queue.gap)
            return throttle.rate

        self._queue.rate = (await self._store.transact(_NO_CHAT, decide)).result
