"""Reactions, where each seat's person is, and what the others have just done."""

import asyncio

from cambio_tg.live.reactions import PAUSE, SIGNS
from tests.harness.live_club import live_club
from tests.harness.virtual_time import simulated
from tests.live.scene import ANNA, BEN, all_live, lobby

LAUGH = SIGNS[0]


def reactions(phone):
    return [(frame["seat"], frame["sign"]) for frame in phone.frames if frame["type"] == "reaction"]


async def react(phone, sign=LAUGH, **forged):
    await phone.send({"type": "react", "sign": sign, **forged})
    await asyncio.sleep(0.05)


@simulated
async def test_a_reaction_reaches_its_table_once_on_every_worker_and_neither_the_store_nor_the_chat():
    async with live_club() as here:
        group, other_group = await lobby(here), await lobby(here)
        phones = [*await here.phones(group), await here.phone(group.onlooker, group)]
        elsewhere = await here.phones(other_group)
        await asyncio.sleep(3)
        stored, calls = await here.stored(), len(here.tg.calls)

        await react(phones[BEN])

        assert [reactions(phone) for phone in phones] == [[(BEN, LAUGH)]] * 4
        assert [reactions(phone) for phone in elsewhere] == [[]] * 3
        await asyncio.sleep(1)
        assert (await here.stored(), len(here.tg.calls)) == (stored, calls)


@simulated
async def test_a_forged_reaction_shows_nothing_or_only_at_its_senders_own_seat():
    async with live_club() as here:
        group = await lobby(here)
        anna, ben, _ = await here.phones(group)
        await react(await here.phone(group.onlooker, group), seat=ANNA)
        for sign in ("<b>", "", LAUGH * 2, "🦊", 7, None):
            await react(ben, sign)
            await asyncio.sleep(1)
        assert reactions(anna) == []
        await react(ben, seat=ANNA, badge=ANNA)
        assert (reactions(anna), anna.hangups) == ([(BEN, LAUGH)], [])


@simulated
async def test_a_flood_through_four_sockets_gets_no_more_across_and_does_not_use_up_anyone_elses():
    async with live_club() as here:
        group = await lobby(here)
        anna = await here.phone(group.users[0], group, worker=0)
        bens = await here.phones(group, [group.users[1]] * 4)
        seconds = 6
        for _ in range(seconds * 5):
            await asyncio.gather(*map(react, bens), asyncio.sleep(0.2))
        await react(anna)
        assert reactions(anna) == [(BEN, LAUGH)] * round(seconds / PAUSE) + [(ANNA, LAUGH)]
        assert (await anna.move("add_computer"))["ok"]


@simulated
async def test_a_seat_shows_whether_its_person_is_at_the_table_in_the_chat_or_gone():
    async with live_club() as here:
        group = await lobby(here, 2)
        anna = await here.phone(group.users[0], group)
        await anna.move("add_computer")
        await anna.move("deal")

        async def whereabouts():
            await asyncio.sleep(1)
            return {seat["badge"]: seat["where"] for seat in anna.view["seats"]}

        assert await whereabouts() == {ANNA: "table", BEN: "chat", 2: None}
        ben = await here.phone(group.users[1], group)
        assert (await whereabouts())[BEN] == "table"
        await ben.show(False)
        assert (await whereabouts())[BEN] == "gone"
        await asyncio.sleep(5)
        await group.tap(group.users[1], "👀 Look")
        assert (await whereabouts())[BEN] == "chat"
        await ben.show(True)
        assert (await whereabouts())[BEN] == "table"
        await group.tap(group.users[1], "👀 Look")
        assert (await whereabouts())[BEN] == "chat"


@simulated
async def test_closing_either_of_two_devices_changes_nothing_for_the_others():
    async with live_club() as here:
        group, (anna, ben, _) = await all_live(here)
        second = await here.phone(group.users[1], group, worker=0)
        await asyncio.sleep(1)
        seen, calls = len(anna.frames), len(here.tg.calls)
        for closed in (second, ben):
            await closed.show(False)
            await asyncio.sleep(6)
            await closed.show(True)
        assert {frame["type"] for frame in anna.frames[seen:]} == {"ping"}
        assert len(here.tg.calls) == calls

        await asyncio.gather(ben.show(False), second.show(False))
        await anna.until(lambda view: "gone" in [seat["where"] for seat in view["seats"]], within=0.1)


@simulated
async def test_a_page_that_opens_after_a_rivals_10_can_read_the_last_turn():
    async with live_club() as here:
        group, (anna, *_) = await all_live(here, "5c Qs Ad 9c | 5h 6d 7h 3c | 2c 2d 2h 2s | 6s | 10d")
        for act, fields in [
            ("draw", {}),
            ("use", {}),
            ("pick", {"place": [0, 0]}),
            ("pick", {"place": [1, 2]}),
        ]:
            assert (await anna.move(act, **fields))["ok"]
        reloaded = await here.phone(group.users[BEN], group)
        assert reloaded.events == []
        assert "swapped 🦊1 with 🐼3" in reloaded.view["story"][-1]
