"""Telling the shared throttle how this worker's calls went, and learning the rate from it."""

import math
from statistics import median_low

from cambio_tg.store.store import Store
from cambio_tg.store.throttle import BROADCASTS_PER_SECOND, PERIOD, Calls
from cambio_tg.store.transaction import Transaction

from .background import Background

# Telegram holds a call back for seconds before it refuses one, so slowness is the earlier sign.
_SLOW_FACTOR, _SLOW_MARGIN = 1.5, 120
# A call's usual time rises by at most this much in a period. Otherwise a growing delay would seem usual.
_USUAL_RISES = 3
_QUEUEING = 200
_NO_CHAT = 0


class Throttling:
    """A bot whose calls do not queue stays at the lowest rate, and makes no commit for this."""

    def __init__(self, store: Store) -> None:
        self.running = Background()
        self._store, self._budget = store, store.sends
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
        self._queued |= self._budget.backlog(now) > _QUEUEING
        if now >= self._since + PERIOD:
            calls = self._sum_up()
            if (self._queued or self._budget.rate > BROADCASTS_PER_SECOND) and not self.running:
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
            # The pause is booked like calls, so that every worker holds back its less urgent ones.
            records.sends += round(pause / self._budget.gap)
            return throttle.rate

        self._budget.rate = (await self._store.transact(_NO_CHAT, decide)).result
