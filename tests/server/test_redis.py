import asyncio

import pytest
from redis.asyncio import Redis
from redis.exceptions import ReadOnlyError

from cambio_tg.problem import Problem
from cambio_tg.store.connect import CONNECTIONS, connect, parse_address, reach
from tests.harness.processes import free_port, until

pytestmark = pytest.mark.slow


async def reached(url):
    address = parse_address(url)
    async with connect(address) as redis:
        await reach(redis, address)
        return await redis.ping()


async def test_while_redis_restarts_updates_get_503_and_then_play_goes_on(scene):
    redis = scene.redis("appendonly yes", "appendfsync always")
    bot = await scene.bot(REDIS_URL=redis.url)
    lobby = await scene.open_lobby()
    redis.stop()

    refused = await scene.tg.webhook.deliver(scene.tap_join(scene.ben, lobby).body)
    assert (refused.status, refused.retry_after) == (503, 1)
    assert (await bot.request("GET", "/healthz"))[0] == 503
    redis.start()

    await scene.shows("Anna", "Ben")
    assert (await bot.request("GET", "/healthz"))[0] == 200


async def test_play_goes_on_after_a_sentinel_failover(scene):
    login = ("requirepass hunter2", "masterauth hunter2", "repl-diskless-sync-delay 0")
    primary = scene.redis(*login)
    replica = scene.redis(*login, f"replicaof 127.0.0.1 {primary.port}")
    async with Redis(port=replica.port, host="127.0.0.1", password="hunter2") as copy:

        async def copied(text):
            return text in b"".join([await copy.get(key) for key in await copy.keys("*:table:*")])

        async def in_step():
            return (await copy.info("replication"))["master_link_status"] == "up"

        await until(in_step)
        sentinel = scene.redis(
            "requirepass watchword",
            f"sentinel monitor cambio 127.0.0.1 {primary.port} 1",
            "sentinel auth-pass cambio hunter2",
            "sentinel down-after-milliseconds cambio 1500",
            "sentinel failover-timeout cambio 5000",
            sentinel=True,
        )
        hosts = f"127.0.0.1:{free_port()},127.0.0.1:{sentinel.port}"
        url = f"redis+sentinel://:hunter2@{hosts}/cambio?sentinel_password=watchword"
        await scene.bot(REDIS_URL=url)
        lobby = await scene.open_lobby()
        await until(lambda: copied(b"Anna"))

        primary.stop()
        scene.tap_join(scene.ben, lobby)

        await scene.shows("Anna", "Ben")
        assert await copied(b"Ben")
    async with connect(parse_address(url)) as redis:
        assert all(await asyncio.gather(*(redis.ping() for _ in range(10 * CONNECTIONS))))
    with pytest.raises(Problem, match="no Sentinel that names a primary"):
        await reached(url.replace("/cambio", "/other"))


async def test_a_connection_to_a_primary_that_became_a_replica_is_dropped(redis_url):
    async with connect(parse_address(redis_url)) as redis:
        before = await redis.client_id()
        await redis.replicaof("127.0.0.1", free_port())
        with pytest.raises(ReadOnlyError):
            await redis.eval("return redis.call('SET', KEYS[1], 1)", 1, "key")
        assert await redis.client_id() != before


async def test_a_client_keeps_to_four_connections_under_any_load(redis_url):
    async with connect(parse_address(redis_url)) as redis:
        assert len(set(await asyncio.gather(*(redis.client_id() for _ in range(100))))) == 4


async def test_a_self_signed_certificate_is_refused_with_two_cures_that_work(scene):
    redis, certificate = scene.redis_with_tls()
    url = f"rediss://127.0.0.1:{redis.port}"
    with pytest.raises(Problem, match=r"ssl_cert_reqs=none.*ssl_ca_certs"):
        await reached(url)
    with pytest.raises(Problem, match="rediss:// if it uses TLS"):
        await reached(redis.url)
    assert await reached(f"{url}?ssl_cert_reqs=none")
    assert await reached(f"{url}?ssl_ca_certs={certificate}")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("{}", "refuses the login"),
        (":wrong@{}", "refuses the login"),
        (":%72ight%@{}", "written as %25"),
        (":right@{}/99", "database number"),
    ],
)
async def test_a_redis_that_refuses_says_why(scene, url, cause):
    redis = scene.redis("requirepass right")
    with pytest.raises(Problem, match=cause):
        await reached("redis://" + url.format(f"127.0.0.1:{redis.port}"))
