import asyncio
import gc
from contextlib import asynccontextmanager

import pytest

from cambio_tg.store import feed
from cambio_tg.store.format import HEADER
from cambio_tg.store.transaction import Transaction
from tests.harness.live_club import live_club
from tests.harness.phones import Phone, in_process
from tests.harness.virtual_time import simulated
from tests.live.scene import all_live, bare_socket, discard, lobby


async def announcements(here, seconds, doing):
    async with here.redis.pubsub(ignore_subscribe_messages=True) as subscription:
        await subscription.subscribe(here.workers[0].store.channel)
        await doing
        await asyncio.sleep(seconds)
        heard = [await subscription.get_message(timeout=0.001) for _ in range(100)]
    return [message["data"] for message in heard if message]


async def on_two_workers(here):
    """A watcher on the first, and a player on the second."""
    group = await lobby(here)
    return await here.phones(group, [group.onlooker, group.users[0]])


@simulated
async def test_a_commit_says_only_which_table_changed_and_only_while_somebody_watches():
    async with live_club() as here:
        group = await lobby(here)
        assert await announcements(here, 1, group.tap(group.onlooker, "➕ Join")) == []
        pipe = await bare_socket(here, group.admin, group)
        heard = await announcements(here, 1, group.tap(group.admin, "➕ Join"))
        assert {each[HEADER:] for each in heard} == {f"table:{group.chat.id}:0".encode()}
        await pipe.close()
        await asyncio.sleep(31)
        assert await announcements(here, 1, group.deal()) == []


@simulated
async def test_a_watcher_on_another_worker_sees_each_change_at_once_however_long_they_wait():
    async with live_club() as here:
        group = await lobby(here)
        watcher = await here.phone(group.onlooker, group, worker=0)
        for seats in (4, 5, 6):
            await asyncio.sleep(101)
            await (await here.phone(group.users[0], group, worker=1, shown=False)).move("add_computer")
            await watcher.until(lambda view, seats=seats: len(view["seats"]) == seats, within=0.001)


@simulated
async def test_a_worker_has_one_subscription_for_all_its_tables():
    async with live_club() as here:
        for _ in range(2):
            await here.phones(await lobby(here))
        channel = here.workers[0].store.channel
        assert await here.redis.pubsub_numsub(channel) == [(channel.encode(), 2)]


@simulated
async def test_a_lost_announcement_is_made_up_for_within_a_heartbeat(monkeypatch):
    async with live_club() as here:
        watcher, anna = await on_two_workers(here)
        monkeypatch.setattr(Transaction, "announce", lambda *_: None)
        await anna.move("add_computer")
        await asyncio.sleep(0.1)
        assert len(watcher.view["seats"]) == 3
        await watcher.until(lambda view: len(view["seats"]) == 4, within=feed.HEARTBEAT)


@simulated
async def test_a_read_that_fails_is_tried_again_without_waiting_for_the_heartbeat():
    async with live_club() as here:
        watcher, anna = await on_two_workers(here)
        here.workers[0].link.cut = True
        await anna.move("add_computer")
        await asyncio.sleep(0.1)
        here.workers[0].link.cut = False
        assert len(watcher.view["seats"]) == 3
        await watcher.until(lambda view: len(view["seats"]) == 4, within=feed.RETRY)


@simulated
async def test_a_move_made_while_redis_is_away_counts_once_when_it_is_back():
    async with live_club() as here:
        _, (anna, ben, _) = await all_live(here)
        for worker in here.workers:
            worker.link.cut = True
        drawn = asyncio.create_task(anna.move("draw"))
        await asyncio.sleep(8)
        for worker in here.workers:
            worker.link.cut = False
        async with asyncio.timeout(4):
            assert (await drawn)["ok"]
        await ben.until(lambda view: view["deal"]["phase"] == "hold", within=4)
        assert [event["kind"] for event in ben.events] == ["drew"]


@simulated
async def test_a_move_whose_commit_was_never_confirmed_is_not_made_twice():
    async with live_club(1) as here:
        group = await lobby(here)
        anna = await here.phone(group.users[0], group)
        here.workers[0].link.replies_to_lose = 1
        assert (await anna.move("add_computer"))["ok"]
        assert (len(anna.hangups), len(anna.view["seats"])) == (1, 4)


@simulated
async def test_play_goes_on_from_the_same_card_when_every_worker_is_killed():
    async with live_club() as here:
        _, (anna, ben, _) = await all_live(here)
        await anna.move("draw")
        await here.kill_workers()
        thrown = asyncio.create_task(anna.move("discard"))
        await asyncio.sleep(2)
        await here.start_worker()
        await ben.until(lambda view: view["deal"]["top"] == "5d", within=5)
        assert (await thrown)["ok"]
        await discard(ben)


@pytest.mark.parametrize("moves", [False, True])
@simulated
async def test_a_phone_whose_worker_freezes_plays_again_within_ten_seconds(moves):
    frozen = set()

    def route():
        """To the first worker. Once that is frozen, a phone that moves tries it a second time."""
        index = next(workers)

        async def serve(wire):
            send = wire.send
            wire.send = lambda text: asyncio.Future() if index in frozen else send(text)
            await here.app(index)(wire)

        return serve

    async with live_club() as here:
        group, workers = await lobby(here), iter([0, 0, 1] if moves else [0, 1])
        ben = await here.phone(group.users[1], group, worker=1)
        async with Phone(in_process(route), here.tg.launch_data(group.users[0]), ben.start) as anna:
            frozen.add(0)
            async with asyncio.timeout(10):
                await (anna if moves else ben).move("add_computer")
                await anna.until(lambda view: len(view["seats"]) == 4)


@simulated
async def test_a_phone_gets_in_over_a_link_that_is_slower_than_its_first_wait():
    async with live_club() as here:
        group = await lobby(here)
        pipes = in_process(here.app)

        @asynccontextmanager
        async def slowly():
            await asyncio.sleep(10)
            async with pipes() as pipe:
                yield pipe

        async with Phone(slowly, here.tg.launch_data(group.users[0]), here.start_of(group)) as anna:
            assert (len(anna.hangups), anna.view["me"]) == (2, 0)


@simulated
async def test_a_commit_that_outlives_its_socket_and_meets_no_redis_logs_no_error(monkeypatch):
    async def times_out(*_):
        await asyncio.sleep(3)
        raise TimeoutError

    async with live_club(1) as here:
        _, (anna, *_) = await all_live(here)
        with monkeypatch.context() as patch:
            patch.setattr(here.workers[0].store._pipelined, "evalsha", times_out)
            await anna.show(False)
            await asyncio.sleep(0.1)
            drawn = asyncio.create_task(anna.move("draw"))
            await asyncio.sleep(30)
        assert (await drawn)["ok"]
        gc.collect()  # asyncio reports a task's unclaimed error only when the task is freed
