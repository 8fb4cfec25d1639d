"""Restoring into a store that is not empty: one with later play, with blocks, or with little room."""

import asyncio

import pytest
from redis.exceptions import ConnectionError

from cambio_tg.operator import backups, blocks
from cambio_tg.problem import Problem
from cambio_tg.store import backup, restrictions
from cambio_tg.store.backup import Entry
from cambio_tg.store.connect import connect, parse_address
from cambio_tg.store.embedded import MemoryRedis
from cambio_tg.store.format import DAY
from cambio_tg.store.restore import restore
from cambio_tg.store.restrictions import Restrictions
from cambio_tg.store.store import Store
from tests.harness.group import Group
from tests.harness.virtual_time import simulated
from tests.server.test_operator import facts, operating
from tests.store.test_backup import BOT, backup_of


async def stored_bytes(store):
    return backup.encode(await backup.dump(store))


async def in_a_new_group(here, old):
    chat = here.tg.add_group("Later", old.users, admins=old.users[:1])
    here.tg.add_bot(chat, by=old.users[0])
    group = Group(here, chat, old.users, old.users[0], old.onlooker)
    await group.start()
    await group.finish_match()


async def in_the_supergroup_that_it_became(here, old):
    here.tg.upgrade(old.chat)
    await asyncio.sleep(10)


@pytest.mark.parametrize("later", [in_a_new_group, in_the_supergroup_that_it_became])
@simulated
async def test_after_an_older_backup_is_restored_forget_still_erases_a_name(monkeypatch, later):
    async with operating(monkeypatch) as (here, settings):
        group, store = await here.group(2, kind="group"), here.workers[0].store
        await group.start()
        await group.finish_match()
        saved = await backup.dump(store)
        await later(here, group)

        await restore(store, saved, overwrite=True)
        assert (await backup.dump(store)).records > saved.records
        await blocks.forget(settings, group.users[1].id)
        await asyncio.sleep(60)

        kept = await stored_bytes(store)
        assert b"Anna" in kept and b"Ben" not in kept and b"%d" % group.users[1].id not in kept


@simulated
async def test_after_a_restore_a_block_still_ends_a_table_that_is_newer_than_the_backup(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group, store = await here.group(2, forum=True), here.workers[0].store
        await group.lobby()
        saved = await backup.dump(store)
        await group.in_topic(here.tg.add_topic(group.chat, "Cards"), group.users).lobby()

        await restore(store, saved, overwrite=True)
        assert "ended 2 tables" in await blocks.block(settings, group.chat.id)


@simulated
async def test_a_restore_does_not_seat_again_a_user_who_was_blocked_since(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group = await here.playing()
        saved = await backup.dump(here.workers[0].store)
        await blocks.block(settings, group.users[2].id)

        await backups._restore(settings, saved, overwrite=True)
        found = await facts(settings)
        assert (found["blocked"], found["tables"][0]["players"]) == ([group.users[2].id], 2)


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize(("message", "in_force"), [("Moving", "Moving"), ("", "Then")])
async def test_the_blocks_of_the_store_and_of_the_backup_all_hold(overwrite, message, in_force):
    async with MemoryRedis() as old, MemoryRedis() as new:
        before, store = Store(old, BOT), Store(new, BOT)
        await restrictions.change(before, lambda _: Restrictions(frozenset([1, -2]), "Then"))
        await restrictions.change(store, lambda _: Restrictions(frozenset([3]), message))
        await restore(store, await backup.dump(before), overwrite=overwrite)
        assert await restrictions.read(store) == Restrictions(frozenset([1, -2, 3]), in_force)


def chats(ids, letter, size=7_000):
    return [Entry(f"chat:{chat}", letter * size, DAY, 2_000_000_000_000 + ord(letter)) for chat in ids]


async def contents(store):
    return {entry.name: (entry.stored, entry.due) for entry in (await backup.dump(store)).entries}


@pytest.fixture
async def filled(redis_url):
    """Gives a store with 600 chats, which take this share of its Redis's memory."""
    async with connect(parse_address(redis_url), patience=60) as redis:

        async def fill(share):
            store = Store(redis, BOT)
            await restore(store, backup_of(chats(range(600), "o")))
            await redis.config_set("maxmemory", int((await redis.info("memory"))["used_memory"] / share))
            return store

        yield fill


@pytest.mark.parametrize(
    ("share", "entries"),
    [
        (0.62, chats(range(600), "n")),
        (0.95, chats(range(600), "n")),
        (0.95, chats(range(300), "n", 10_000) + chats(range(300, 600), "n", 3_000)),
        (1.2, chats(range(600), "n", 3_000)),
    ],
    ids=["62% full", "95% full", "some grow while others shrink", "too full until then"],
)
async def test_a_restore_fits_wherever_its_result_fits(filled, share, entries):
    store = await filled(share)
    await restore(store, backup_of(entries), overwrite=True)
    assert await contents(store) == {entry.name: (entry.stored, entry.due) for entry in entries}


@pytest.mark.parametrize(("ids", "overwrite"), [(range(300, 1_500), True), (range(600, 1_500), False)])
async def test_a_restore_that_does_not_fit_leaves_the_store_as_it_was(filled, ids, overwrite):
    store = await filled(0.62)
    before = await contents(store)
    with pytest.raises(Problem, match="does not fit, so nothing was restored"):
        await restore(store, backup_of(chats(ids, "n", 5_000)), overwrite=overwrite)
    assert await contents(store) == before
    assert await store.redis.zcard("42:tidy") == 600
    assert DAY - 60_000 < await store.redis.pttl("42:chat:300") <= DAY


@pytest.mark.parametrize(("failures", "told"), [(1, "nothing was restored"), (1_000, "restore again")])
async def test_a_restore_that_loses_redis_loses_no_record_and_says_what_is_left(failures, told):
    async with MemoryRedis() as redis:
        store, saved = Store(redis, BOT), backup_of(chats(range(40), "n"))
        await restore(store, backup_of(chats(range(40), "o")))
        evalsha, replies = redis.evalsha, iter([True] * 4 + [False] * failures)

        async def loses_replies(*arguments):
            reply = await evalsha(*arguments)
            if next(replies, True):
                return reply
            raise ConnectionError

        redis.evalsha = loses_replies
        with pytest.raises(Problem, match=told):
            await restore(store, saved, overwrite=True)
        del redis.evalsha
        left = [stored[0] for stored, _ in (await contents(store)).values()]
        assert (len(left), set(left)) == (40, {"o"} if failures == 1 else {"o", "n"})

        await restore(store, saved, overwrite=True)
        assert {stored[0] for stored, _ in (await contents(store)).values()} == {"n"}
