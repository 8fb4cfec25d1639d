"""The whole bot's budget: how fast it sends, and who goes first. `make bench` has the full sizes."""

import asyncio
import time
from itertools import count

import pytest

from cambio_tg.bot import methods
from cambio_tg.bot.api import Api
from cambio_tg.sandbox import Limits
from tests.harness.club import club
from tests.harness.virtual_time import simulated


def book(sends):
    return lambda records: setattr(records, "sends", sends)


async def edit_without_pause(here, seconds):
    """Edits in many chats, by all workers, as fast as the budget allows. Gives the last 3 s's rate."""
    users = [here.tg.add_user("Reader") for _ in range(30)]
    posts = [here.tg.say(user, here.tg.private_chat(user), "Hi") for user in users]
    await asyncio.sleep(5)
    posts, numbers = [post.chat.messages[-1] for post in posts], count()

    async def edit(worker):
        api, store = Api(here.tg.token, "http://telegram.test", worker.wire), worker.store
        for number in numbers:
            post, booked = posts[number % len(posts)], await store.transact(0, book(1))
            await asyncio.sleep((booked.send_at - store.now()) / 1_000)
            params = {"chat_id": post.chat.id, "message_id": post.id, "text": str(number)}
            await methods.attempt(api, store.meter, methods.Call("editMessageText", params))

    here.tg.faults.latency = 0.05
    tasks = [asyncio.create_task(edit(worker)) for worker in here.workers for _ in range(15)]
    await asyncio.sleep(seconds)
    for task in tasks:
        task.cancel()
    return sum(call.time > time.time() - 3 for call in here.tg.calls) / 3


@simulated
async def test_all_workers_send_faster_while_telegram_keeps_up():
    async with club(limits=Limits(chat_per_second=None, broadcasts_only=True)) as here:
        assert await edit_without_pause(here, 10) > 45
        assert all(worker.store.sends.rate > 45 for worker in here.workers)


@pytest.mark.parametrize("silent_wait", [8, 0])
@simulated
async def test_all_workers_back_off_when_telegram_holds_calls_back_or_refuses_them(silent_wait):
    async with club(limits=Limits(chat_per_second=None, silent_wait=silent_wait)) as here:
        assert 25 < await edit_without_pause(here, 10) <= 30
        assert here.tg.flood.waits + here.tg.flood.refusals > 0
        assert [worker.store.sends.rate for worker in here.workers] == [30, 30]


@simulated
async def test_a_rate_that_the_operator_has_set_stays():
    async with club(limits=Limits(chat_per_second=None, broadcasts_only=True), sends_per_second=35) as here:
        assert 30 < await edit_without_pause(here, 5) <= 35


@simulated
async def test_a_crowd_of_newcomers_holds_up_no_board_no_removal_and_no_reply_in_a_group():
    async with club(sends_per_second=4) as here:
        group, other = await here.playing(), await here.group(2)
        anna = group.users[0]
        await group.draw(anna)
        assert "5♦️" in group.dm(anna)
        crowd = await here.people(["Newcomer"] * 60)
        await group.tap(anna, "🗑 Discard", wait=1.5)
        assert "Pile: 5♦️" in group.board.text and "5♦️" not in group.dm(anna)
        await other.say(other.users[0], "/rules")
        assert len(other.posts) == 2
        await asyncio.sleep(20)
        assert all(here.tg.private_chat(user).messages[-1].sender is here.tg.bot for user in crowd)


async def overload(here):
    """Ten tables, in each of which the first seat holds a card. From now on the bot sends once a second."""
    here.stack("As 2s 3s 4s | 5s 6s 7s 8s | 9s | 5d")
    groups = await asyncio.gather(*(here.group(2, dms=False) for _ in range(10)))
    await asyncio.gather(*(group.start() for group in groups))
    await asyncio.sleep(5)
    await asyncio.gather(*(group.draw(group.users[0]) for group in groups))
    for worker in here.workers:
        worker.store.sends.rate = 1
    for group in groups:
        await group.tap(group.users[0], "🗑 Discard", wait=0.05)
    return groups


def discards_shown_at(groups):
    return [next(call.time for call in each.calls if "5♦️" in call.params.get("text", "")) for each in groups]


@simulated
async def test_in_an_overload_boards_go_out_oldest_first_with_no_pause_between_them():
    async with club(1, sends_per_second=30) as here:
        groups = await overload(here)
        # A tap at a table that waits does not cost it its place.
        await groups[4].tap(groups[4].users[1], "👀 Look", wait=11)
        shown = discards_shown_at(groups)
        assert shown == sorted(shown) and shown[-1] - shown[0] < 9 * 1.1


@simulated
async def test_the_queues_of_two_workers_share_one_rate_and_neither_waits_for_the_other_to_empty():
    async with club(2, sends_per_second=30) as here:
        groups = await overload(here)
        await asyncio.sleep(11)
        shown = discards_shown_at(groups)
        assert 9 <= max(shown) - min(shown) < 9 * 1.1
        assert max(shown[:3]) < min(shown[-3:])


@simulated
async def test_a_groups_reply_goes_before_older_welcomes_but_after_the_boards():
    async with club(1, sends_per_second=30) as here:
        other = await here.group(2)
        groups = await overload(here)
        crowd = await here.people(["Newcomer"] * 5)
        await other.say(other.onlooker, "/rules")
        await asyncio.sleep(60)
        welcomed = sorted(here.tg.private_chat(user).messages[1].time for user in crowd)
        assert max(discards_shown_at(groups)) < other.last.time < welcomed[0]


@simulated
async def test_tables_that_waited_in_a_dead_workers_queue_still_get_their_boards():
    async with club(1, sends_per_second=30) as here:
        groups = await overload(here)
        await here.kill_workers()
        await here.start_worker()
        await asyncio.sleep(16)
        assert all("Pile: 5♦️" in group.board.text for group in groups)


@simulated
async def test_in_an_overload_a_new_lobby_hears_that_the_bot_is_busy_and_opens_later(caplog):
    async with club(1, sends_per_second=30) as here:
        late = await here.group(2)
        await overload(here)
        await late.say(late.users[0], "/cambio")
        assert "too busy" in late.last.text
        assert here.workers[0].store.meter.counts["lobbies_refused"] == 1
        assert [each.table for each in caplog.records if "lobby" in each.getMessage()] == [
            f"{late.chat.id}:0"
        ]
        await asyncio.sleep(10)
        await late.say(late.users[0], "/cambio")
        assert "➕ Join" in late.last.labels


@simulated
async def test_a_look_that_met_a_passing_queue_still_reaches_its_dm():
    async with club(1) as here:
        group = await here.playing()
        await asyncio.sleep(16)
        await here.workers[0].store.transact(0, book(12))
        await group.tap(group.users[0], "🃏 Draw", wait=1.5)
        assert "5♦️" in group.dm(group.users[0])
