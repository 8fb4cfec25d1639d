import asyncio
import signal

import aiohttp
import pytest

from cambio_tg.server import metrics
from cambio_tg.server.app import MAX_BODY, MAX_IN_FLIGHT
from cambio_tg.server.monitor import Monitor
from cambio_tg.server.settings import Settings
from cambio_tg.store.connect import connect, parse_address
from cambio_tg.store.embedded import MemoryRedis
from cambio_tg.store.store import Store
from tests.harness.processes import until
from tests.server.scene import PATIENT, scrape

pytestmark = pytest.mark.slow

SECRET = "X-Telegram-Bot-Api-Secret-Token"
UNWATCHED = Monitor(Settings(token="1:a"), None)


async def test_a_request_without_the_secret_gets_403_and_changes_nothing(scene):
    bot = await scene.bot()
    tap = scene.tap_join(scene.ben, await scene.open_lobby(), queue=False)
    for headers in ({}, {SECRET: ""}, {SECRET: "é"}, {SECRET: scene.tg.webhook.secret[:-1]}):
        assert (await bot.request("POST", "/telegram", data=tap.body, headers=headers))[0] == 403
    await scene.join(scene.cleo)
    assert "Ben" not in (await scene.shows("Cleo")).text


async def test_an_update_over_1_mb_gets_413_and_a_malformed_one_blocks_nothing(scene):
    bot = await scene.bot()

    async def in_chunks():
        for _ in range(11):
            yield b" " * 100_000

    async def status(body):
        headers = {SECRET: scene.tg.webhook.secret}
        return (await bot.request("POST", "/telegram", data=body, headers=headers))[0]

    assert await status(b" " * (MAX_BODY + 1)) == await status(in_chunks()) == 413
    for body in (b" " * MAX_BODY, b"", b"{", b"\xff", b"[]", b'{"update_id":1,"message":7}', b"[" * 100_000):
        assert await status(body) == 200
    await scene.open_lobby()


async def test_a_taps_answer_rides_in_the_response(scene):
    await scene.bot()
    await scene.open_lobby()
    assert await (await scene.join(scene.ben)).answered()
    assert [call.rode for call in scene.calls("answerCallbackQuery")] == [True]


async def test_there_are_three_routes_and_metrics_is_off_without_its_token(scene):
    bot = await scene.bot()
    asked = ["GET /healthz", "HEAD /healthz", "GET /telegram", "GET /metrics", "GET /"]
    assert [(await bot.request(*line.split()))[0] for line in asked] == [200, 200, 405, 404, 404]


async def test_metrics_are_summed_over_the_workers_behind_their_token(scene, redis_url):
    first = await scene.bot(REDIS_URL=redis_url + PATIENT, METRICS_TOKEN="m+/=")
    await scene.open_lobby()
    await scene.tg.delivered()
    so_far = (await scrape(first))["cambio_updates_total"]
    second = await scene.bot(REDIS_URL=redis_url + PATIENT, METRICS_TOKEN="m+/=")
    await scene.join(scene.ben)
    await scene.tg.delivered()

    async def with_a_census():
        """A scrape goes without one that is slow."""
        sums = await scrape(second)
        return "cambio_paused_tables" in sums and sums

    sums = await until(with_a_census)

    assert so_far >= 1
    assert sums["cambio_updates_total"] == sums["cambio_response_seconds_count"] == so_far + 1
    assert (sums["cambio_live_tables"], sums["cambio_telegram_429s_total"]) == (1, 0)
    assert sums["cambio_players_week"] == 2
    assert sums["cambio_paused_tables"] == sums["cambio_deals_total"] == 0
    assert sums["cambio_redis_memory_bytes"] > 0 and "cambio_last_update_age_seconds" in sums
    for headers in ({}, {"Authorization": "Bearer m"}, {"Authorization": "m+/="}):
        assert (await first.request("GET", "/metrics", headers=headers))[0] == 401


async def test_a_histogram_counts_each_time_under_every_bound_above_it():
    async with MemoryRedis() as redis:
        store = Store(redis, 1)
        await store.set_clock()
        await redis.zadd("1:due", {"late": store.now() - 60_000, "ahead": store.now() + 60_000})
        for seconds in (0.25, 0.5, 100):
            store.meter.observe("board_delay", seconds)
        lines = (await metrics.render(store, UNWATCHED, None)).decode().splitlines()
    for bound, count in (("0.1", 0), ("0.25", 1), ("30.0", 2), ("+Inf", 3)):
        assert f'cambio_board_delay_seconds_bucket{{le="{bound}"}} {count}.0' in lines
    assert {"cambio_board_delay_seconds_sum 100.75", "cambio_overdue_tables 1.0"} <= set(lines)


async def test_an_idle_worker_flushes_nothing_and_a_full_redis_loses_no_count(redis_url):
    async with connect(parse_address(redis_url)) as redis:
        store = Store(redis, 1)
        await store.claim("due")
        await metrics.flush(store)
        assert await redis.dbsize() == 0

        store.meter.count("updates")
        await redis.config_set("maxmemory", 1)
        assert b"cambio_updates_total 0.0" in await metrics.render(store, UNWATCHED, None)
        await redis.config_set("maxmemory", 0)
        assert b"cambio_updates_total 1.0" in await metrics.render(store, UNWATCHED, None)


async def test_load_beyond_the_bound_gets_503_at_once_and_the_worker_recovers(scene, redis_server):
    bot = await scene.bot(REDIS_URL=redis_server.url + PATIENT, METRICS_TOKEN="m")
    tap = scene.tap_join(scene.ben, await scene.open_lobby(), queue=False)
    await scene.tg.delivered()
    statuses = []

    async def post(session):
        headers = {SECRET: scene.tg.webhook.secret}
        async with session.post(bot.url + "/telegram", data=tap.body, headers=headers) as response:
            statuses.append((response.status, response.headers.get("Retry-After")))

    redis_server.process.send_signal(signal.SIGSTOP)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        posts = asyncio.gather(*(post(session) for _ in range(MAX_IN_FLIGHT + 10)))
        await until(lambda: len(statuses) == 10)
        redis_server.process.send_signal(signal.SIGCONT)
        await posts

    assert statuses == [(503, "1")] * 10 + [(200, None)] * MAX_IN_FLIGHT
    assert (await scrape(bot))["cambio_refused_updates_total"] == 10
    await scene.shows("Ben")
