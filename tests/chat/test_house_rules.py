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
        assert "Q♠️ = 10" in group.board.labels
        assert "🦊 Anna · 5♣️ 2♠️ A♦️ 10♣️ = 18" in (await group.finish_deal()).text


@simulated
async def test_the_slap_time_and_the_turn_clock_are_the_chats_own():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("slap_seconds-12", "turn_seconds-30")
        await group.start()
        await group.turn(anna)
        assert "Draw in 11 s." in await group.tap(ben, "🃏 Draw", wait=45)
        assert "💤" in group.line("Ben")


@simulated
async def test_done_closes_a_members_own_menu_even_after_an_admin_used_it_but_not_anothers():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.say(anna, "/settings")
        await group.tap(group.admin, group.choice("deals-5"), wait=3)
        assert "Deals: 5" in group.last.text and "someone else" in await group.tap(ben, "Done", wait=3)
        await group.tap(anna, "Done", wait=3)
        assert "Done" not in group.last.labels


@simulated
async def test_a_choice_that_is_delivered_again_does_not_undo_a_later_one():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.admin, "/settings")
        first = group.press(group.admin, group.choice("deals-5"))
        await asyncio.sleep(3)
        await group.tap(group.admin, group.choice("deals-7"), wait=3)
        await here.tg.deliver(first)
        await asyncio.sleep(3)
        assert "Deals: 7" in group.last.text


@simulated
async def test_admins_can_keep_the_settings_to_themselves_and_only_they_hold_those_switches():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.lobby()
        await group.say(anna, "/settings")
        for switch in ("settings-admins", "opening-admins"):
            assert "only admins" in await group.tap(anna, group.choice(switch))
        assert (
            await group.tap(group.admin, group.choice("settings-admins"), wait=3) == "Settings: admins only"
        )
        assert "only admins" in await group.tap(anna, group.choice("deals-1"))
        assert "only admins" in await group.tap(anna, "⚙️ Settings")
        await group.tap(group.admin, group.choice("settings-usual"), wait=3)
        assert await group.tap(anna, group.choice("deals-1")) == "Deals: 1"


@simulated
async def test_in_mid_match_a_choice_says_when_it_takes_effect():
    async with club() as here:
        group = await here.playing(count=2)
        await group.say(group.admin, "/settings")
        assert "next match" in await group.tap(group.admin, group.choice("deals-1"), wait=3)
        assert "at once" in await group.tap(group.admin, group.choice("turn_seconds-0"), wait=100)
        assert "💤" not in group.board.text


@simulated
async def test_all_that_a_chat_is_told_is_in_its_language_whatever_the_askers_app_speaks():
    async with club() as here:
        group = await here.group(1)
        (hugo,) = await here.people(["Hugo"], language="hu")
        here.tg.join(hugo, group.chat)
        assert "lobby is open" in await group.tap(hugo, "🃏 New game", wait=3)
        assert await group.tap(hugo, "⚙️ Settings", wait=3) == "See the message below."
        assert await group.tap(hugo, group.choice("deals-1"), wait=3) == "Deals: 1"
        assert "not one of mine" in await group.tap(hugo, on=group.last, data="nonsense")
        assert "takes two" in await group.tap(hugo, "▶️ Deal")
        await group.say(hugo, "/rules")
        assert "How to play" in group.last.text


@simulated
async def test_a_private_chat_follows_the_app_only_between_games():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.say(anna, "/cambio")
        anna.language = "hu"
        await alone.say(anna, "/rules")
        assert "How to play" in alone.last.text
        await alone.say(anna, "/stop")
        await alone.tap(anna, "🛑 Stop it", wait=5)
        await alone.say(anna, "/rules")
        assert "Cambio" in alone.last.text and "How to play" not in alone.last.text
