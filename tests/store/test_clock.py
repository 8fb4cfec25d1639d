"""Learning Redis's clock from replies that may be slow."""

import asyncio
import time

import pytest

from cambio_tg.store.clock import RedisClock
from cambio_tg.store.store import Store
from tests.harness.club import club
from tests.harness.virtual_time import simulated

QUICK = 0.001, 0.001


def redis_time(*trips):
    """Each trip is the seconds there and back. The last one repeats."""
    trips = list(trips)

    async def ask():
        there, back = trips.pop(0) if trips[1:] else trips[0]
        await asyncio.sleep(there)
        read = divmod(round(time.time() * 1e6), 1_000_000)
        await asyncio.sleep(back)
        return read

    return ask


def error(clock):
    return abs(clock.now() - time.time() * 1_000)


@pytest.mark.parametrize("slow", [(0, 3), (3, 0), (2, 2)])
@simulated
async def test_one_slow_reply_is_never_trusted(slow):
    clock = RedisClock()
    await clock.set(redis_time(slow, QUICK))
    assert error(clock) < 3


@simulated
async def test_nothing_but_slow_replies_leaves_a_right_clock_alone():
    clock = RedisClock()
    await clock.set(redis_time(QUICK))
    await clock.set(redis_time((0, 3)))
    assert error(clock) < 3


@pytest.mark.parametrize(("trip", "doubted"), [((0, 3), True), ((0.07, 0.07), False), (QUICK, False)])
@simulated
async def test_a_clock_set_from_slow_replies_is_set_again_within_seconds(trip, doubted):
    clock = RedisClock()
    await clock.set(redis_time(trip))
    await asyncio.sleep(3)
    assert clock.stale is doubted
    await asyncio.sleep(600)
    assert clock.stale


@simulated
async def test_a_worker_that_started_on_slow_replies_puts_its_clock_right_by_itself():
    def slow_at_first(redis, *options):
        redis.time = redis_time((0, 3))
        return Store(redis, *options)

    async with club(1, store=slow_at_first) as here:
        store = here.workers[0].store
        await asyncio.sleep(60)
        assert error(store.clock) > 1_000
        store.redis.time = redis_time(QUICK)
        await asyncio.sleep(15)
        assert error(store.clock) < 3


@simulated
async def test_after_an_outage_a_worker_follows_the_clock_of_the_redis_that_answers_now():
    async with club(1) as here:
        (worker,) = here.workers
        worker.link.cut = True
        await asyncio.sleep(10)
        time = worker.link.time

        async def a_minute_ahead():
            seconds, microseconds = await time()
            return seconds + 60, microseconds

        worker.link.cut, worker.link.time = False, a_minute_ahead
        await asyncio.sleep(10)
        assert error(worker.store.clock) == pytest.approx(60_000, abs=5)
