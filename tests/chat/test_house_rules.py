"""Settings and languages."""

import asyncio

from cambio_tg.bot.api import Api
from tests.harness.club import Wire, club
from tests.harness.virtual_time import simulated


@simulated
async def test_settings_belong_to_admins_and_the_opener_and_the_lobby_says_what_differs():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.lobby()
        await group.say(ben, "/settings")
        assert "no say" in await group.tap(ben, "📜 Rules: Italian")
        assert await group.set(anna, "preset-international", wait=3) == "Rules: International"
        await group.set(group.admin, "turn_seconds-120", wait=20)
        lobby = group.with_button("▶️ Deal").text
        assert "Rules: International · Turn clock: 2 min" in lobby and "Deals" not in lobby
        assert "Rules: International" in group.last.text and "Turn clock: 2 min" in group.last.text


@simulated
async def test_many_quick_choices_flood_nothing_and_the_menu_ends_up_right():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.admin, "/settings")
        await group.turn_to(group.admin, "jokers-no")
        for _ in range(60):
            await group.tap(group.admin, group.menu.labels[-3], wait=0.3)
        await asyncio.sleep(70)
        await group.set(group.admin, "jokers-no")
        assert "Jokers in the deck: No" in group.last.text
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
        assert "🦊 Anna 5♣️ 2♠️ A♦️ 10♣️ = 18" in (await group.finish_deal()).text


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
        await group.set(group.admin, "deals-5", wait=3)
        assert "Deals: 5" in group.last.text and "someone else" in await group.tap(ben, "Done", wait=3)
        await group.tap(anna, "Done", wait=3)
        assert "Done" not in group.last.labels


@simulated
async def test_a_choice_that_is_delivered_again_does_not_undo_a_later_one():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.admin, "/settings")
        first = group.press(group.admin, await group.turn_to(group.admin, "deals-5"))
        await asyncio.sleep(3)
        await group.set(group.admin, "deals-7", wait=3)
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
            assert "only admins" in await group.set(anna, switch)
        assert await group.set(group.admin, "settings-admins", wait=3) == "Settings: admins only"
        await group.turn_to(group.admin, "deals-1")
        assert "only admins" in await group.set(anna, "deals-1")
        assert "only admins" in await group.tap(anna, "⚙️ Settings")
        await group.set(group.admin, "settings-usual", wait=3)
        assert await group.set(anna, "deals-1") == "Deals: 1"


@simulated
async def test_in_mid_match_a_choice_says_when_it_takes_effect():
    async with club() as here:
        group = await here.playing(count=2)
        await group.say(group.admin, "/settings")
        assert "next match" in await group.set(group.admin, "deals-1", wait=3)
        assert "at once" in await group.set(group.admin, "turn_seconds-0", wait=100)
        assert "💤" not in group.board.text


@simulated
async def test_all_that_a_chat_is_told_is_in_its_language_whatever_the_askers_app_speaks():
    async with club() as here:
        group = await here.group(1)
        (hugo,) = await here.people(["Hugo"], language="hu")
        here.tg.join(hugo, group.chat)
        assert "lobby is open" in await group.tap(hugo, "🃏 New game", wait=3)
        assert await group.tap(hugo, "⚙️ Settings", wait=3) == "See the message below."
        assert await group.set(hugo, "deals-1", wait=3) == "Deals: 1"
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


async def change(table, user, *choices):
    await table.say(user, "/settings")
    for _ in range(70):
        await asyncio.sleep("Done" not in table.last.labels)
    answers = [await table.set(user, choice) for choice in choices]
    await table.tap(user, "Done", wait=5)
    return answers[-1]


async def rules_of_a_new_game(group, user):
    await asyncio.sleep(60)
    await group.say(user, "/stop")
    await group.tap(user, group.last.labels[0], wait=40)
    await group.say(user, "/cambio")
    return group.with_button("▶️ Deal").text


@simulated
async def test_an_openers_choices_are_the_chats_until_an_admin_saves_its_own():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.say(anna, "/cambio")
        await change(group, anna, "preset-dutch")
        assert "Rules: Dutch" in await rules_of_a_new_game(group, anna)
        await group.say(anna, "/settings")
        assert "only admins" in await group.tap(anna, "💾 Save for this chat")
        assert "this chat's own" in await group.tap(group.admin, "💾 Save for this chat", wait=3)
        await group.tap(anna, "Done", wait=3)
        await change(group, anna, "preset-cabo", "queen_points-40")
        await asyncio.sleep(40)
        assert "Rules: Cabo · Q = 40" in group.with_button("▶️ Deal").text
        assert "Rules: Dutch" in await rules_of_a_new_game(group, anna)


@simulated
async def test_a_rematch_keeps_its_tables_rules_with_what_was_chosen_for_it_in_mid_match():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.choose("deals-1")
        await group.lobby()
        await change(group, anna, "ace_points-5")
        await group.deal()
        await group.look()
        assert "next match" in await change(group, anna, "penalty_cards-2")
        await group.finish_deal()
        await group.tap(anna, "🔁 Rematch", wait=20)
        assert "A = 5 · Cards for a wrong slap: 2 · Deals: 1" in group.with_button("▶️ Deal").text
        assert "A = 5" not in await rules_of_a_new_game(group, anna)


@simulated
async def test_a_lobbys_clock_and_language_never_reach_another_topics_match():
    async with club() as here:
        forum = await here.group(3, forum=True)
        playing = forum.in_topic(here.tg.add_topic(forum.chat), forum.users[:2])
        other, cili = forum.in_topic(here.tg.add_topic(forum.chat), forum.users[2:]), forum.users[2]
        await playing.start()
        await other.say(cili, "/cambio")
        await other.say(cili, "/settings")
        await other.set(cili, "turn_seconds-86400")
        await other.set(cili, "language-hu", wait=70)
        assert "💤" in playing.line("Anna") and "Done" not in other.last.labels


@simulated
async def test_the_opener_cannot_make_the_others_wait_a_day_and_neither_can_an_admin_who_plays():
    async with club() as here:
        group = await here.playing(count=2)
        anna, ben = group.users
        group.chat.members[ben.id] = "administrator"
        for user in anna, ben:
            assert "only add time" in await change(group, user, "turn_seconds-86400")
        await asyncio.sleep(90)
        assert "💤" in group.line("Anna")


@simulated
async def test_of_two_who_choose_at_once_the_second_is_refused_but_one_persons_quick_taps_all_count():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.lobby()
        await group.say(anna, "/settings")
        safe = await group.turn_to(anna, "caller_is_safe-no")
        await group.tap(anna, safe, wait=0.2)
        assert "just changed" in await group.tap(group.admin, "Last lap: Everyone", wait=0.2)
        await group.tap(anna, await group.turn_to(anna, "caller_may_slap-no"), wait=20)
        lobby = group.with_button("▶️ Deal").text
        assert "safe: No · Caller may slap: No" in lobby and "Last lap" not in lobby


@simulated
async def test_a_deal_waits_until_the_lobby_has_shown_the_new_rules():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.lobby()
        await group.say(anna, "/settings")
        texts = []
        group.chat.subscribe(lambda change: texts.append(change.message.text))
        await group.set(anna, "preset-cabo", wait=0)
        await group.tap(anna, "▶️ Deal", wait=0)
        await asyncio.sleep(15)
        lobby = next(at for at, text in enumerate(texts) if "who is in" in text and "Rules: Cabo" in text)
        assert texts.index(group.board.text) > lobby


@simulated
async def test_browsing_the_settings_does_not_slow_a_table():
    async def seconds_for_twelve_turns(browsing):
        async with club() as here:
            group = await here.playing(count=2)
            await group.say(group.admin, "/settings")

            async def browse():
                while browsing:
                    await group.tap(
                        group.admin, group.menu.labels[-2 if "↩️ Back" in group.menu.labels else 0]
                    )

            browser, began = asyncio.create_task(browse()), asyncio.get_running_loop().time()
            for _ in range(12):
                await group.turn(group.mover)
            browser.cancel()
            return asyncio.get_running_loop().time() - began

    assert await seconds_for_twelve_turns(True) <= 1.1 * await seconds_for_twelve_turns(False)


@simulated
async def test_back_just_after_a_switch_is_not_lost():
    async with club() as here:
        group = await here.group(1)
        await group.say(group.admin, "/settings")
        await group.set(group.admin, "jokers-no", wait=0.5)
        await group.tap(group.admin, "↩️ Back", wait=3)
        assert "✨ Powers" in group.menu.labels and "Jokers in the deck: No" in group.menu.text


@simulated
async def test_the_buttons_of_a_menu_from_version_2_still_choose():
    async with club() as here:
        group = await here.group(1)
        buttons = {"🔁 Last lap to the dealer": "1e:::::last_lap-dealer", "Done": f"1D:::::{group.admin.id}"}
        rows = [[{"text": label, "callback_data": data}] for label, data in buttons.items()]
        old = {"chat_id": group.chat.id, "text": "House rules", "reply_markup": {"inline_keyboard": rows}}
        await Api(here.tg.token, "http://telegram.test", Wire(here.tg)).call("sendMessage", old)
        assert (
            await group.tap(group.admin, "🔁 Last lap to the dealer", wait=3) == "Last lap: Up to the dealer"
        )
        assert "Last lap: Up to the dealer" in group.menu.text


@simulated
async def test_where_a_slap_starts_a_new_race_the_slower_player_slaps_again_on_the_new_board():
    async with club() as here:
        here.stack("5s 5h Ks Kd | 5d Qs 2c Jh | 3s | 5c")
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("slap_starts_race-yes", "penalty_cards-2")
        await asyncio.sleep(60)
        await group.start()
        await group.turn(anna)
        first = group.board
        assert (await group.tap(anna, "🦊1", wait=2)).startswith("✅")
        assert "Pile: 5♠️" in group.board.text and "Draw in" in await group.tap(ben, "🃏 Draw", wait=0)
        assert first.button("🐼1").data != group.board.button("🐼1").data
        assert (await group.tap(ben, "🐼1", wait=2)).startswith("✅")
        assert "2 penalty cards" in await group.tap(anna, "🦊3", wait=4)
        assert "5 cards" in group.line("Anna") and "3 cards" in group.line("Ben")
