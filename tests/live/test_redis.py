"""The feed on a real Redis, which can forbid it, and forget it."""

import asyncio
from contextlib import asynccontextmanager

from cambio_tg.server.process import in_background
from cambio_tg.store import feed
from cambio_tg.store.connect import CONNECTIONS, connect, parse_address
from cambio_tg.store.store import Store
from cambio_tg.table_id import TableId
from tests.harness.processes import RedisServer, until

TABLE = TableId(-5)


async def rename(store, name):
    def decide(records):
        records.table(TABLE).match.id = name
        records.announce(TABLE)

    await store.transact(TABLE.chat, decide)


@asynccontextmanager
async def two_workers(url):
    """One's store, and the names that the other's feed has delivered."""
    async with connect(parse_address(url)) as one, connect(parse_address(url)) as other:
        writer, following, seen = Store(one, 1), feed.Feed(Store(other, 1)), []
        await rename(writer, "first")
        async with in_background(following.run()):
            with following.following(TABLE, lambda table: seen.append(table and table.match.id)):
                await until(lambda: seen)
                yield writer, other, seen


async def test_the_subscription_comes_out_of_the_pool_and_returns_after_being_cut(redis_url, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT", 600)
    async with two_workers(redis_url) as (writer, other, seen):

        async def subscribed():
            return (await writer.redis.pubsub_numsub(writer.channel))[0][1] == 1

        for name in ("second", "third"):
            await until(subscribed)
            await writer.redis.client_kill_filter(_type="pubsub")
            await rename(writer, name)
            await until(lambda name=name: seen[-1] == name)
        await until(subscribed)
        await rename(writer, "announced")
        await until(lambda: seen[-1] == "announced")
        await asyncio.gather(*(other.blpop("nothing", 0.01) for _ in range(10)))
        theirs = [each for each in await writer.redis.client_list() if each["cmd"] in ("blpop", "subscribe")]
        assert len(theirs) <= CONNECTIONS


async def test_a_redis_that_forbids_channels_still_commits_and_is_polled(tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT", 600)
    with RedisServer(tmp_path, "user default on nopass ~* resetchannels +@all") as server:
        async with two_workers(server.url) as (writer, _, seen):
            await rename(writer, "second")
            await until(lambda: seen[-1] == "second")
