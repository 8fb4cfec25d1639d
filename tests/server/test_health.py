"""A Redis that answers a ping may still take no commit."""

import inspect
import re

import pytest
from redis.asyncio import Redis

from cambio_tg.problem import Problem
from cambio_tg.store import scripts, trial
from cambio_tg.store.connect import connect, parse_address, reach
from cambio_tg.store.store import Store
from cambio_tg.store.trial import try_commit
from tests.harness.processes import ROOT, free_port, until
from tests.server.scene import BOT_ID, PATIENT, scrape


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("maxmemory 1", "is full"),
        ("replicaof 127.0.0.1 {unused}", "read-only replica"),
        ("min-replicas-to-write 1", "more replicas"),
        ("cluster-enabled yes\ncluster-port {unused}", "is a cluster"),
        ("user default on nopass ~* +@all -@scripting", "forbids scripts"),
        ('rename-command EVALSHA ""', "forbids scripts"),
        ("user default on nopass ~other:* +@all", r"Add ~42:\*"),
        ("user default on nopass ~* +@all -zadd", "forbids a command"),
        ("user default on nopass ~* +@all -@write", "forbids a command"),
    ],
)
async def test_a_trial_commit_names_why_redis_takes_none(scene, option, cause):
    address = parse_address(scene.redis(option.format(unused=free_port())).url)
    async with connect(address) as redis:
        await reach(redis, address)
        with pytest.raises(Problem, match=cause):
            await try_commit(Store(redis, 42))


def test_the_trial_uses_every_command_that_a_commit_can_fail_on():
    def commands(module):
        return set(re.findall(r"redis\.call\('(\w+)'", inspect.getsource(module)))

    assert {"SET"} < commands(scripts) <= commands(trial)


async def test_a_trial_commit_names_a_redis_that_cannot_write_to_its_disk(redis_server):
    async with Redis.from_url(redis_server.url) as redis:
        await redis.ping()  # a Redis that is still starting would try to load it
        (redis_server.folder / "dump.rdb").mkdir()
        await redis.config_set("save", "3600 1")
        await redis.bgsave()

        async def failed():
            return (await redis.info())["rdb_last_bgsave_status"] == "err"

        await until(failed)
        with pytest.raises(Problem, match="cannot write to its disk"):
            await try_commit(Store(redis, 42))


async def test_a_trial_commit_leaves_nothing_behind(redis_url):
    async with Redis.from_url(redis_url) as redis:
        for _ in range(2):
            await try_commit(Store(redis, 42))
        assert await redis.dbsize() == 0


async def test_a_store_that_takes_no_commit_shows_in_healthz_the_log_the_metrics_and_the_doctor(
    scene, redis_url
):
    bot = await scene.bot(REDIS_URL=redis_url + PATIENT, METRICS_TOKEN="m")
    assert (await scrape(bot))["cambio_store_writable"] == 1
    async with Redis.from_url(redis_url) as redis:
        await redis.config_set("maxmemory", 1)
        assert (await bot.request("GET", "/healthz"))[0] == 503
        assert "Redis is full" in bot.output
        assert (await scrape(bot))["cambio_store_writable"] == 0
        assert (await scene.examine(REDIS_URL=redis_url))["Commit"].startswith("FAIL: Redis is full")
        await redis.config_set("maxmemory", 0)
    assert (await bot.request("GET", "/healthz"))[0] == 200


async def test_the_manuals_acl_is_enough_to_play_and_to_back_up(scene):
    acl = re.search(r"^ACL SETUSER (.*)", (ROOT / "docs/operating.md").read_text(), re.M)[1]
    redis = scene.redis("user " + acl.replace("123456789", str(BOT_ID)), "user default off")
    url = f"redis://cambio:password@127.0.0.1:{redis.port}{PATIENT}"
    bot = await scene.bot(REDIS_URL=url, METRICS_TOKEN="m")
    await scene.open_lobby()
    await scene.join(scene.ben)
    assert (await scrape(bot))["cambio_store_writable"] == 1
    for command in ("backup", "restore"):
        assert (await scene.run(command, "games.backup", "--overwrite", REDIS_URL=url))[0] == 0
    assert {entry["level"] for entry in bot.logs} == {"info"}
