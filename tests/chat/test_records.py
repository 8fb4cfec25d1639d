"""Records, and the right to be forgotten."""

import asyncio
from functools import partial

import pytest

from cambio_tg.records.stats import Stats
from tests.harness.club import club
from tests.harness.group import Group
from tests.harness.virtual_time import leap, simulated


async def one_match(here, users, **options):
    """Ben wins a race against Anna, who misses later. Then he calls, and is right."""
    here.stack("5c Qs Ad 10c | 5s 6d 2h 3c | 6s | 5d 4h 7d 2d")
    group = await here.group(users, **options)
    anna, ben = users
    await group.choose("deals-1")
    await group.start()
    await group.turn(anna)
    await asyncio.gather(group.tap(ben, "🐼1"), group.tap(anna, "🦊1"))
    await group.draw(ben)
    await group.twice(ben, "📣 Cambio!")
    await group.tap(ben, "🗑 Discard")
    await group.tap(anna, "🦊2")
    await group.turn(anna)
    await asyncio.sleep(60)
    return group


@simulated
async def test_a_match_ends_with_earned_honours_and_enters_the_records():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        assert "Most races won: 🐼 Ben (1)" in group.last.text and "misses" not in group.last.text
        await group.say(group.users[0], "/stats")
        _, first, second, own, note = group.last.text.split("\n\n")
        assert first.splitlines() == [
            "1. Ben · ⭐ 1050?",
            "1 match · 1 win · 11.0 points a deal",
            "slaps: 1 won, 0 missed · calls that held: 1 of 1",
        ]
        assert second.splitlines() == [
            "2. Anna · ⭐ 950?",
            "1 match · 0 wins · 39.0 points a deal",
            "slaps: 0 won, 1 missed · calls that held: 0 of 0",
        ]
        assert own == f"You: {second.splitlines()[0]}" and "provisional" in note


@simulated
async def test_a_stopped_match_leaves_no_record():
    async with club() as here:
        group = await here.playing()
        await group.finish_deal()
        await group.say(group.admin, "/stop")
        await group.tap(group.admin, "🛑 Stop it", wait=60)
        assert len(group.counts) == 1
        await group.say(group.admin, "/stats")
        assert "No match" in group.last.text


@simulated
async def test_forget_erases_a_name_and_its_records_everywhere():
    async with club() as here:
        users = anna, ben = await here.people(2)
        finished, playing = await one_match(here, users), await one_match(here, users)
        await playing.tap(ben, "🔁 Rematch", wait=3)
        await playing.deal()
        await finished.say(anna, "/forget")
        assert "someone else" in await finished.tap(ben, "Erase it all")
        assert "erased" in await finished.tap(anna, "Erase it all", wait=20)
        stored = await here.stored()
        assert not any(b"Anna" in value or str(anna.id).encode() in value for value in stored.values())
        assert not any(f"player:{anna.id}" in key for key in stored)
        assert "Anna" not in playing.board.text
        await finished.say(ben, "/stats")
        assert "Ben" in finished.last.text and "Anna" not in finished.last.text


@simulated
async def test_a_record_is_dropped_a_year_after_its_last_match_though_the_chat_plays_on():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        leap(200 * 86_400)
        await group.choose("deals-2")
        assert any(b"Anna" in value for value in (await here.stored()).values())
        leap(167 * 86_400)
        await asyncio.sleep(10)
        stored = await here.stored()
        assert any(":chat:" in key for key in stored) and not any(
            b"Anna" in value for value in stored.values()
        )


@simulated
async def test_forget_reaches_a_table_that_has_gone_on_to_another_match():
    async with club() as here:
        users = anna, ben = await here.people(2)
        group = await one_match(here, users)
        await group.say(ben, "/cambio")
        await group.say(anna, "/forget")
        await group.tap(anna, "Erase it all", wait=5)
        assert not any(str(anna.id).encode() in value for value in (await here.stored()).values())


@pytest.mark.parametrize(("command", "label"), [("/stop", "🛑 Stop it"), ("/remove", "🐸 Cili")])
@simulated
async def test_forget_reaches_a_table_at_which_an_admin_only_gave_an_order(command, label):
    async with club() as here:
        group = await here.playing()
        admin = group.admin
        await group.say(admin, command)
        await group.tap(admin, label, wait=5)
        alone = Group(here, here.tg.private_chat(admin), [admin], admin, None)
        await alone.say(admin, "/forget")
        await alone.tap(admin, "Erase it all", wait=5)
        values = (await here.stored()).values()
        assert not any(str(admin.id).encode() in value or b"Admin" in value for value in values)


@simulated
async def test_someone_in_2000_chats_is_forgotten_in_small_steps_though_redis_fails_midway():
    async with club(1) as here:
        alone = await here.alone()
        (anna,), worker = alone.users, here.workers[0]

        def enter(records, chats):
            for chat in chats:
                records.chat(chat).stats = {anna.id: Stats("Anna", records.now), 7: Stats("Ben", records.now)}
            records.player(anna.id).chats += chats

        for first in range(-2_000, 0, 500):
            await worker.store.transact(0, partial(enter, chats=range(first, first + 500)))
        await alone.say(anna, "/forget")
        written, commit = [], worker.store._commit

        async def failing_once(transaction):
            written.append(len(transaction.writes()))
            worker.link.replies_to_lose += len(written) == 50
            return await commit(transaction)

        worker.store._commit = failing_once
        assert "erased" in await alone.tap(anna, "Erase it all", wait=5)
        values = (await here.stored()).values()
        assert sum(b"Ben" in value for value in values) == 2_000 and max(written) < 50 < len(written)
        assert not any(b"Anna" in value for value in values)


@simulated
async def test_stats_and_a_rematch_use_the_name_that_telegram_last_gave():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        anna, ben = group.users
        count = group.last
        anna.name = "Annie"
        await group.say(anna, "/stats")
        assert "Annie" in group.last.text and "Anna" not in group.last.text
        await group.tap(ben, "🔁 Rematch", count, wait=5)
        assert "🦊 Annie" in group.last.text
        ben.name = "Bence"
        await group.tap(ben, "➕ Join")
        await group.say(group.admin, "/stats")
        assert "1. Bence" in group.last.text
