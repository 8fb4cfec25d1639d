"""What the live table says is true, and a move counts only where it was meant."""

import asyncio

import pytest

from tests.harness.live_club import live_club
from tests.harness.virtual_time import simulated
from tests.live.scene import ANNA, BEN, CILI, all_live, discard, lobby

TWO = "5c Qs Ad 10c | 5s 6d 7h 3c | 6s | "


def story(phone):
    return [line.replace("\u00a0", " ") for line in phone.view["story"]]


def texts(phone):
    return [frame for frame in phone.frames if frame["type"] == "texts"][-1]


@simulated
async def test_a_break_stops_every_move_and_its_words_name_the_button_that_ends_it():
    async with live_club() as here:
        _, (anna, ben, _) = await all_live(here)
        await anna.move("draw")
        await ben.move("break")
        view = await anna.until(lambda view: "resume" in view["may"])
        assert (view["tap"], set(view["may"])) == (None, {"resume", "leave"})
        answer, label = await anna.move("swap", place=[ANNA, 0]), texts(anna)["texts"]["resume"]
        assert not answer["ok"] and label in answer["text"] and label in view["prompt"]


@simulated
async def test_a_call_that_arrives_turns_later_is_dropped_and_its_player_is_told():
    async with live_club() as here:
        _, (anna, ben, cili) = await all_live(here)
        old = cili.view
        for phone in anna, ben:
            await discard(phone)
        answer = await cili.move("call", old)
        assert (answer["ok"], cili.view["deal"]["caller"]) == (False, None) and "moved on" in answer["text"]


@pytest.mark.parametrize(
    ("drawn", "after", "slaps"), [("2d", 0.45, []), ("2d", 1.1, ["missed"]), ("Qh", 0.45, ["slapped"])]
)
@simulated
async def test_a_second_tap_on_a_slot_just_swapped_slaps_only_if_it_can_have_been_meant(drawn, after, slaps):
    async with live_club() as here:
        _, (anna, _) = await all_live(here, f"{TWO}{drawn} 9c", 2)
        await anna.move("draw")
        await anna.move("swap", place=[ANNA, 1])
        await asyncio.sleep(after)
        await anna.move("slap", place=[ANNA, 1])
        await asyncio.sleep(1)
        assert [event["kind"] for event in anna.events] == ["drew", "swapped", "discarded", *slaps]


@simulated
async def test_a_call_during_a_gift_is_acknowledged_and_does_not_hide_the_gift():
    async with live_club() as here:
        group, (anna, ben, cili) = await all_live(here)
        await discard(anna)
        await ben.until(lambda view: "slap" in view["may"])
        await ben.move("slap", place=[ANNA, 0])
        answer = await cili.move("call")
        assert answer["ok"] and answer["text"] and "🐸 Cili has called" in story(cili)[-1]
        await ben.move("give", place=[BEN, 3])
        told = ["🐼 Ben slapped 🦊1", "🐼 Ben gave 🐼4 into 🦊1", "🐸 Cili called Cambio!"]
        assert story(ben) == ["🦊 Anna discarded the drawn card", *told]
        assert story(await here.phone(group.onlooker, group)) == story(ben)


@simulated
async def test_the_pages_help_follows_the_rules_as_they_change():
    async with live_club() as here:
        group = await lobby(here)
        phone = await here.phone(group.users[0], group)
        assert "tap the pile" not in str(texts(phone)["rules"])
        await group.choose("preset-international")
        assert "tap the pile" in str(texts(phone)["rules"])


@simulated
async def test_the_last_deal_promises_no_next_one():
    async with live_club() as here:
        group = await here.group(2)
        await group.choose("deals-1")
        await group.start()
        anna, late = await here.phones(group, [group.users[0], group.onlooker])
        assert "give up the win" in anna.view["asks"]["leave"]
        assert "rematch" in late.view["prompt"]
        await late.move("join")
        assert "rematch" in late.view["prompt"] and late.view["asks"] == {}


@simulated
async def test_a_quiet_board_shows_who_has_left():
    async with live_club() as here:
        group, phones = await all_live(here)
        await asyncio.sleep(30)
        assert "Everyone is at the live table" in group.board.text
        await phones[CILI].move("leave")
        await asyncio.sleep(30)
        assert "Everyone is at the live table" in group.board.text and group.line("Cili").endswith("🚪")


@simulated
async def test_a_count_leads_to_the_live_table_during_a_break_too():
    async with live_club() as here:
        group = await here.playing()
        assert "🎴 Live table" in (await group.finish_deal()).labels
        await group.tap(group.users[0], "☕ Break", wait=5)
        assert {"🎴 Live table", "☕ End break", "☕ 🦊 called a break."} <= set(group.last.labels)
