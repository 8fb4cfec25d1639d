import asyncio
import time

import fakeredis
import pytest

from tests.harness.virtual_time import EPOCH, Deadlock, leap, run, simulated

DAY = 24 * 3600


@pytest.mark.parametrize("seconds", [0.25, 400 * DAY])
@simulated
async def test_a_sleep_moves_the_wall_clock_by_exactly_its_length(seconds, tmp_path):
    await asyncio.sleep(seconds)
    assert time.time() == EPOCH + seconds
    assert tmp_path.is_dir()


def test_the_real_clock_is_back_afterwards():
    real = time.time
    run(asyncio.sleep(1))
    assert time.time is real


@simulated
async def test_the_time_and_expiry_of_fakeredis_follow():
    async with fakeredis.FakeAsyncRedis() as redis:
        await redis.set("key", 1, ex=DAY)
        await asyncio.sleep(DAY - 1)
        assert await redis.get("key") == b"1"
        assert await redis.eval("return redis.call('TIME')[1]", 0) == b"%d" % (EPOCH + DAY - 1)
        await asyncio.sleep(2)
        assert await redis.get("key") is None


@simulated
async def test_a_leap_fires_timers_late():
    sleeper = asyncio.create_task(asyncio.sleep(5))
    await asyncio.sleep(0)
    leap(7 * DAY)
    await sleeper
    assert time.time() == EPOCH + 7 * DAY


def test_a_deadlock_fails_and_says_where():
    async def stuck():
        await asyncio.Event().wait()

    with pytest.raises(Deadlock, match="in stuck"):
        run(stuck())


def test_a_ticking_background_task_does_not_hide_a_stuck_test():
    async def tick():
        for _ in range(1000):
            await asyncio.sleep(5)

    async def stuck():
        await asyncio.gather(tick(), asyncio.Event().wait())

    with pytest.raises(Deadlock, match="waited for 60 s"):
        run(stuck(), patience=60)


def test_an_error_dropped_in_the_background_fails_the_test():
    async def careless():
        asyncio.get_running_loop().call_soon(lambda: 1 / 0)
        await asyncio.sleep(1)

    with pytest.raises(ZeroDivisionError):
        run(careless())
