"""The store, on the embedded Redis and on a real one."""

import asyncio
import logging

import fakeredis
import pytest
from redis.asyncio import Redis

from cambio_tg.match.house import House
from cambio_tg.store import format as stored_format
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.store.transaction import DUE
from cambio_tg.table_id import TableId


@pytest.fixture(params=["embedded", "real"])
async def worker(request):
    """Makes stores that share one Redis, as workers do."""
    server, made = fakeredis.FakeServer(), []
    url = request.getfixturevalue("redis_url") if request.param == "real" else None

    async def make(bot=7, **options):
        made.append(Redis.from_url(url, protocol=2) if url else fakeredis.FakeAsyncRedis(server=server))
        store = Store(made[-1], bot, **options)
        await store.set_clock()
        return store

    yield make
    for client in made:
        await client.aclose()


async def decide(store, decision):
    return (await store.transact(-1, decision)).result


def add_topic(topic):
    return lambda change: change.chat(-1).topics.append(topic)


def topics(change):
    return change.chat(-1).topics


async def test_no_change_is_lost_when_workers_race(worker):
    stores = [await worker() for _ in range(3)]
    await asyncio.gather(*(decide(stores[topic % 3], add_topic(topic)) for topic in range(18)))
    assert sorted(await decide(stores[0], topics)) == list(range(18))
    assert sum(store.meter.counts["conflicts"] for store in stores) > 0


async def test_a_read_is_never_answered_from_a_workers_stale_guess(worker):
    one, other = await worker(), await worker()
    await decide(one, add_topic(1))
    await decide(other, add_topic(2))
    assert await decide(one, topics) == [1, 2]
    await one.redis.flushall()
    assert await decide(one, topics) == []


async def test_a_conflict_on_one_record_writes_none_of_the_others(worker):
    one, other = await worker(), await worker()
    await decide(other, add_topic(1))

    def only_in_a_new_chat(change):
        if not change.chat(-1).topics:
            change.player(5).reachable = False
            change.wake_table_at(TableId(-1, 0), 1)

    await decide(one, only_in_a_new_chat)
    assert await one.redis.keys() == [b"7:chat:-1"]


async def test_a_failover_that_rewinds_cannot_pass_for_the_state_that_was_read(worker):
    one, other = await worker(), await worker()
    await decide(one, add_topic(1))
    before = await one.redis.get("7:chat:-1")
    await decide(one, add_topic(2))
    await one.redis.set("7:chat:-1", before)
    await decide(other, add_topic(3))
    await decide(one, add_topic(4))
    assert await decide(other, topics) == [1, 3, 4]


async def test_bots_share_a_redis_without_seeing_each_other(worker):
    await decide(await worker(bot=7), add_topic(1))
    assert await decide(await worker(bot=70), topics) == []


async def test_a_blank_record_is_not_stored_and_every_other_expires(worker):
    store = await worker()
    await decide(store, lambda change: (change.table(TableId(-1, 0)), change.budget(5), change.player(5)))
    assert await store.redis.keys() == []

    def fill(change):
        change.table(TableId(-1, 0)).match.id, change.chat(-1).house = "abc", House(deals=1)

    await decide(store, fill)
    assert [round(await store.redis.ttl(key) / 86_400) for key in ("7:table:-1:0", "7:chat:-1")] == [7, 366]
    await decide(store, lambda change: setattr(change.chat(-1), "house", House()))
    assert await store.redis.keys() == [b"7:table:-1:0"]


async def test_what_is_due_is_claimed_by_one_worker_and_stays_until_it_is_done(worker):
    one, other = await worker(), await worker()
    now = one.now()
    await decide(
        one,
        lambda change: [
            change.wake_table_at(TableId(-1, 0), now - 50),
            change.wake_table_at(TableId(-2, 9), 2 * now),
        ],
    )
    assert await other.next_due() == now - 50
    claims = await asyncio.gather(one.claim(DUE), other.claim(DUE))
    assert sorted(claimed for claimed, _ in claims) == [[], [("-1:0", now - 50)]]
    assert now < await one.next_due() < 2 * now
    await decide(one, lambda change: change.wake_table_at(TableId(-1, 0), None))
    assert await other.next_due() == 2 * now


async def test_workers_share_the_whole_bots_budget(worker):
    one, other = await worker(sends_per_second=0.01), await worker(sends_per_second=0.01)
    first = await one.transact(-1, lambda change: setattr(change, "sends", 2))
    second = await other.transact(-2, lambda change: setattr(change, "sends", 1))
    assert second.send_at - first.send_at == pytest.approx(210_000)
    assert await decide(other, lambda change: change.backlog) > 210_000


async def test_new_messages_keep_to_the_limit_on_broadcasts_however_fast_edits_go(worker):
    store = await worker()
    store.sends.rate = 1_000_000

    def post(change):
        change.sends = change.new_messages = 3_000

    first, edit = await store.transact(-1, post), await store.transact(-1, lambda change: None)
    assert (await store.transact(-1, post)).send_at - first.send_at == pytest.approx(105_000)
    assert edit.send_at < first.send_at + 50_000


async def test_the_commit_works_after_redis_has_lost_its_scripts(worker):
    store = await worker()
    await decide(store, add_topic(1))
    await store.redis.script_flush()
    await decide(store, add_topic(2))
    assert await decide(store, topics) == [1, 2]


@pytest.mark.parametrize(
    "damage",
    [
        b"x",
        b"01:aaaaaaaaaaaa:{",
        b'01:aaaaaaaaaaaa:{"chat":"Kh"}',
        b"00:aaaaaaaaaaaa:{}",
        b'01:aaaaaaaaaaaa:{"chat":-1,"seats":["Kh"]}',
    ],
)
async def test_an_unreadable_record_is_set_aside_and_reported_without_its_content(worker, damage, caplog):
    store = await worker()
    await store.redis.set("7:table:-1:0", damage)
    with caplog.at_level(logging.ERROR):
        assert await decide(store, lambda change: change.table(TableId(-1, 0)).match.id) == ""
    (aside,) = await store.redis.keys()
    assert aside.startswith(b"7:aside:table:-1:0") and await store.redis.get(aside) == damage
    assert [record.record for record in caplog.records] == ["table:-1:0"] and "Kh" not in caplog.text


async def test_a_record_of_a_newer_format_is_left_to_a_newer_worker(worker):
    store, newer = await worker(), b'99:aaaaaaaaaaaa:{"what":"ever"}'
    await store.redis.set("7:chat:-1", newer)
    with pytest.raises(Unavailable, match="newer"):
        await decide(store, add_topic(1))
    assert await store.redis.get("7:chat:-1") == newer
    await store.redis.delete("7:chat:-1")
    assert await decide(store, topics) == []


async def test_an_old_record_is_upgraded_step_by_step(worker, monkeypatch):
    store, version = await worker(), stored_format.VERSION
    await decide(store, add_topic(1))
    monkeypatch.setattr(stored_format, "VERSION", version + 2)
    monkeypatch.setitem(stored_format.UPGRADES, version, [lambda _, body: {"renamed": body["topics"]}])
    monkeypatch.setitem(
        stored_format.UPGRADES, version + 1, [lambda _, body: {"topics": [*body["renamed"], 2]}]
    )
    assert await decide(store, topics) == [1, 2]
    assert (await store.redis.get("7:chat:-1")).startswith(b"%02d:" % (version + 2))


async def test_a_redis_near_its_memory_limit_says_so(redis_url):
    async with Redis.from_url(redis_url) as client:
        store, used = Store(client, 7), (await client.info("memory"))["used_memory"]
        for limit, full in ((0, False), (used * 2, False), (int(used * 1.1), True)):
            await client.config_set("maxmemory", limit)
            assert await store.nearly_full() is full
