"""Settings and languages."""

import asyncio

from tests.harness.club import club
from tests.harness.virtual_time import simulated


@simulated
async def test_settings_belong_to_admins_and_the_opener_and_the_lobby_says_what_differs():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.lobby()
        await group.say(ben, "/settings")
        assert "Only" in await group.tap(ben, group.choice("preset-international"))
        assert await group.tap(anna, group.choice("preset-international"), wait=3) == "Rules: International"
        await group.tap(group.admin, group.choice("turn_seconds-120"), wait=20)
        lobby = group.with_button("▶️ Deal").text
        assert "Rules: International · Turn clock: 2 min" in lobby and "Deals" not in lobby
        assert "Slaps match: By rank" in group.last.text and "Turn clock: 2 min" in group.last.text


@simulated
async def test_many_quick_choices_flood_nothing_and_the_menu_ends_up_right():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.admin, "/settings")
        for deals in [1, 2, 5, 7] * 15 + [10]:
            await group.tap(group.admin, group.choice(f"deals-{deals}"), wait=0.3)
        await asyncio.sleep(70)
        assert "Deals: 10" in group.last.text
        assert here.tg.flood.refusals == here.tg.flood.waits == 0


@simulated
async def test_a_match_keeps_the_rules_that_it_began_with_and_rules_tells_those_in_force():
    async with club() as here:
        group = await here.playing(count=2)
        anna = group.users[0]
        await group.choose("preset-international", "deals-1")
        await group.turn(anna)
        await asyncio.sleep(45)
        await group.say(anna, "/rules")
        assert "Italian rules" in group.last.text and "3 deals" in group.last.text
        await group.say(anna, "/stop")
        await group.tap(anna, "🛑 Stop it", wait=5)
        await group.say(anna, "/rules")
        assert "International rules" in group.last.text and "instead of your turn" in group.last.text


@simulated
async def test_under_international_rules_the_pile_is_taken_and_a_call_takes_the_turn():
    async with club() as here:
        here.stack("5c Qs Ad 10c | 5s 6d 7h 3c | 2s | 4h")
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("preset-international")
        await group.start()
        assert "on your turn" in await group.tap(ben, "📣 Cambio!")
        assert "worth 2 points" in await group.tap(ben, "2♠️ = 2")
        assert "swap it in" in await group.tap(anna, "2♠️ = 2")
        assert "swap it in" in await group.tap(anna, "🗑 Discard")
        await group.tap(anna, "🦊2", wait=3)
        assert "Pile: Q♠️ = 10" in group.board.text
        assert "🦊 Anna · 5♣️ 2♠️ A♦️ 10♣️ = 18" in (await group.finish_deal()).text


@simulated
async def test_the_slap_time_and_the_turn_clock_are_the_chats_own():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("slap_seconds-12", "turn_seconds-30")
        await group.start()
        await group.turn(anna)
        assert await group.tap(ben, "🃏 Draw", wait=30) == "Slaps are open. Draw in 11 s."
        assert "💤" in group.line("Ben")
