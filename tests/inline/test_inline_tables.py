"""A table on an inline message: how it opens, waits, reminds, changes its settings and stops."""

import asyncio
from dataclasses import replace

import pytest

from cambio_tg.sandbox import Limits
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, words
from tests.harness.club import FIVES, club
from tests.harness.group import Group
from tests.harness.inline import InlineTable, between_two, in_a_group, post
from tests.harness.virtual_time import simulated


async def tables(here):
    return {key: value for key, value in (await here.stored()).items() if ":table:" in key}


async def at_a_count(here):
    table = await between_two(here)
    await table.start()
    await table.finish_deal()
    return table


@simulated
async def test_two_lobbies_from_one_cached_result_never_share_a_game():
    async with club() as here:
        first = await between_two(here)
        anna, ben = first.users
        second = await post(here, first.chat, [anna, ben])
        elsewhere = await post(here, here.tg.pair_chat(anna, (await here.people(["Cili"]))[0]), [anna])
        assert sum(call.method == "answerInlineQuery" for call in here.tg.calls) == 1
        assert await tables(here) == {}

        await first.start()
        assert await second.tap(ben, "➕ Join") == "The lobby is open. You are 🦊."
        await second.tap(ben, "⚙️ Settings", wait=3)
        await second.set(ben, "turn_seconds-30")
        await second.tap(ben, "Done", wait=3)
        await elsewhere.tap(anna, "➕ Join")
        await asyncio.sleep(26)

        assert first.mover is anna, "the other table's clock of 30 s is not hers"
        assert ("Ben" in second.last.text, "Anna" in second.last.text) == (True, False)
        assert ("Ben" in elsewhere.last.text, "Anna" in elsewhere.last.text) == (False, True)
        assert len(await tables(here)) == 3


@pytest.mark.parametrize("lag", [0, 3])
@simulated
async def test_both_are_seated_whether_they_join_at_once_or_one_still_sees_the_lobby_as_posted(lag):
    async with club() as here:
        table = await between_two(here)
        anna, ben = table.users
        first = table.press(ben, "➕ Join")
        await asyncio.sleep(lag * 2 / 3)
        second = table.press(anna, "➕ Join", lag=lag)
        answers = [(await tap.answered()).text for tap in (first, second)]
        await asyncio.sleep(3)
        assert sorted(answers) == ["The lobby is open. You are 🦊.", "You are 🐼. Lowest total wins."]
        assert "Anna" in table.last.text
        assert "Ben" in table.last.text


@simulated
async def test_a_message_has_one_table_even_if_telegram_names_its_chat_in_two_ways():
    async with club() as here:
        table = await between_two(here)
        anna, ben = table.users
        await table.tap(anna, "➕ Join")
        update = table.press(ben, "➕ Join", queue=False).update
        update["callback_query"]["chat_instance"] = "another"
        await here.tg.deliver(update)
        await asyncio.sleep(3)
        assert "🦊 Anna\n🐼 Ben" in table.last.text
        assert len(await tables(here)) == 1


@simulated
async def test_the_table_speaks_the_language_that_it_was_posted_in_until_its_opener_chooses_another():
    async with club() as here:
        (anna,), (ben,) = await here.people(["Anna"], language="hu"), await here.people(["Ben"])
        chat = here.tg.pair_chat(anna, ben)
        table, bens = await post(here, chat, [anna, ben]), await post(here, chat, [ben, anna])
        (join,) = table.last.labels
        assert (join != "➕ Join", bens.last.labels) == (True, ["➕ Join"])

        assert "You are" not in await table.tap(ben, join)
        assert table.last.labels[-1] == join
        await table.tap(ben, next(each for each in table.last.labels if each.startswith("⚙️")), wait=3)
        await table.set(ben, "language-en")
        await table.tap(ben, "Done", wait=3)
        assert await table.tap(anna, "➕ Join") == "You are 🐼. Lowest total wins."


@simulated
async def test_a_count_stays_until_a_player_taps_deal_and_then_for_thirty_seconds():
    async with club() as here:
        table = await at_a_count(here)
        await asyncio.sleep(3 * 3_600)
        assert table.last.text.startswith("🏁 Deal 1 of 3")
        await table.tap(table.users[1], "▶️ Deal", wait=29)
        assert "Waiting for Anna · next deal: in 30 s" in table.last.text
        await asyncio.sleep(2)
        assert table.last.text.startswith("Cambio · deal 2 of 3")


@simulated
async def test_a_count_that_nobody_leaves_gives_way_to_a_new_game_after_half_an_hour():
    async with club() as here:
        table = await at_a_count(here)
        await asyncio.sleep(29 * 60)
        assert "🃏 New game" not in table.last.labels
        await asyncio.sleep(70)
        await table.tap(table.users[1], "🃏 New game", wait=4)
        assert "🦊 Ben" in table.last.text and "Last match: 🐼" in table.last.text


@simulated
async def test_a_rematch_is_played_on_the_same_message_and_the_chat_keeps_its_ratings_and_rules():
    async with club() as here:
        table = await between_two(here)
        anna, ben = table.users
        await table.lobby()
        await table.choose("deals-1")
        await table.deal()
        await table.look()
        assert "Ben 1050? (+50)" in (await table.finish_match()).text
        await table.tap(ben, "🔁 Rematch")
        assert await table.tap(anna, data=table.counts[-1].button("🔁 Rematch").data, on=table.last) == (
            "You are already in, as 🦊."
        )
        await table.deal()
        await table.look()
        await table.finish_match()
        assert len(table.counts) == 2
        assert len(table.chat.messages) == 1

        again = await post(here, table.chat, table.users)
        await again.start()
        assert "Deal 1 of 1" in (last := (await again.finish_match()).text)
        assert "Ratings" in last
        assert "1050? (+50)" not in last
        assert {call.method for call in table.calls + again.calls} == {"editMessageText"}
        assert [call.error for call in here.tg.calls if call.status != 200] == []


@pytest.mark.parametrize("dms", [True, False])
@simulated
async def test_a_slow_player_is_reminded_once_by_a_dm_that_notifies_if_one_can_reach_them(dms):
    async with club() as here:
        table = await between_two(here, dms=dms)
        anna, _ = table.users
        await table.start()
        await asyncio.sleep(50)
        sent = [call.params for call in here.tg.calls if "It is your move" in call.params.get("text", "")]
        assert [(each["chat_id"], each.get("disable_notification")) for each in sent] == [
            (anna.id, None)
        ] * dms
        assert "Anna, the table is waiting for you" in table.last.text


@pytest.mark.parametrize("agreed", [False, True])
@simulated
async def test_one_tap_on_stop_offers_to_call_the_match_off_and_a_second_is_leaving(agreed):
    async with club() as here:
        table = await at_a_count(here)
        anna, ben = table.users
        assert "is leaving" in await table.tap(anna, "🛑 Stop", wait=3)
        assert "🦊 would call the match off" in table.last.text
        await (table.twice(ben, "🛑 Stop") if agreed else table.tap(anna, "🛑 Stop"))
        await asyncio.sleep(3)
        assert ("was stopped" if agreed else "Ben wins the match") in table.last.text


@simulated
async def test_the_opener_stops_the_table_with_two_taps_and_a_new_game_opens_on_the_same_message():
    async with club() as here:
        table = await between_two(here)
        anna, ben = table.users
        await table.start()
        (stranger,) = await here.people(1)
        assert await table.tap(stranger, "🛑 Stop") == "Only 🦊, who joined first, can do that."
        assert "Tap 🛑 Stop again" in await table.tap(anna, "🛑 Stop", wait=11)
        assert "Tap 🛑 Stop again" in await table.tap(anna, "🛑 Stop")
        assert await table.tap(anna, "🛑 Stop", wait=3) == "The table is stopped."
        assert table.last.text == "🛑 This table was stopped.\nStopped by: Anna"
        assert table.last.labels == ["🃏 New game"]
        await table.tap(ben, "🃏 New game")
        assert "🦊 Ben" in table.last.text


@simulated
async def test_the_settings_give_the_message_back_when_a_player_is_done_a_minute_passes_or_a_deal_begins():
    async with club() as here:
        table = await at_a_count(here)
        anna, ben = table.users
        await table.tap(anna, "⚙️ Settings", wait=3)
        assert "from the next match" in await table.set(anna, "deals-5")
        assert "All can open" not in "".join(table.last.labels)
        await table.tap(ben, "Done", wait=3)
        assert table.last.text.startswith("🏁 Deal 1 of 3")

        await table.tap(anna, "⚙️ Settings", wait=58)
        assert "🔢 Deals: 5" in table.last.labels
        await asyncio.sleep(5)
        await table.tap(ben, "▶️ Deal")
        await table.tap(anna, "⚙️ Settings", wait=30)
        assert table.last.text.startswith("Cambio · deal 2 of 3")


@simulated
async def test_a_stale_forged_or_unauthorised_tap_changes_nothing_and_is_told_why():
    async with club() as here:
        here.stack(FIVES)
        table = await in_a_group(here)
        (anna, ben), onlooker = table.users, table.onlooker

        async def state():
            stored = await here.stored()
            return table.last, {key: value for key, value in stored.items() if ":chat:" in key}

        async def refused(user, data, why):
            await asyncio.sleep(3)
            before = await state()
            assert why in await table.tap(user, on=table.last, data=data, wait=3), data
            assert await state() == before, data

        for data in ("", "nonsense", "1j:7:_en:::"):
            await refused(anna, data, "not one of mine")
        for data in ("1j::_xx:::", "1d::_en:::", "1w::_en:::", "1t::_en:::"):
            await refused(anna, data, "Type @CambioBot here")
        assert await tables(here) == {}

        await table.lobby()
        lobby = {each.label: each.data for each in table.last.buttons}
        for user in (ben, onlooker):
            await refused(user, lobby["⚙️ Settings"], "Only 🦊")
            await refused(user, lobby["🛑 Stop"], "Only 🦊")
        await refused(onlooker, lobby["▶️ Deal"], "Tap ➕ Join")
        await refused(anna, "1e:::::deals-1", "settings are closed")
        await table.tap(anna, "⚙️ Settings", wait=3)
        await refused(ben, "1e:::::deals-1", "Only 🦊")
        await refused(onlooker, table.last.button("Done").data, "Only 🦊")
        for choice in ("deals-4", "opening-admins", "language-xx"):
            await refused(anna, f"1e:::::{choice}", "not one of mine")
        await table.set(anna, "deals-1")
        await table.tap(anna, "Done", wait=3)
        for verb in "gfySTALPXq":
            await refused(anna, f"1{verb}::_en:::{anna.id}", "not one of mine")

        await table.choose("turn_seconds-0")
        await table.deal()
        await table.look()
        draw = table.last.button("🃏 Draw").data
        await refused(anna, lobby["⚙️ Settings"], "already begun")
        await refused(anna, "1w::_en:1::", "already begun")
        await refused(anna, lobby["🛑 Stop"], "earlier deal")
        await refused(onlooker, "1n:::::", "A game is already on")
        await refused(ben, "1m::_en:1::", "already in the game")

        rematch = (await table.finish_match()).button("🔁 Rematch").data
        for data in (lobby["➕ Join"], draw, "1n:::::", "1m::other:1::"):
            await refused(onlooker, data, "earlier game")
        await table.tap(ben, "🔁 Rematch")
        for data in (lobby["➕ Join"], lobby["🚪 Leave"], lobby["🛑 Stop"], lobby["⚙️ Settings"]):
            await refused(ben, data, "earlier game")
        await table.twice(ben, "🛑 Stop")
        await refused(anna, rematch, "earlier game")


@simulated
async def test_the_messages_of_one_chat_share_a_groups_flood_budget():
    async with club() as here:
        first = await between_two(here)
        both = [first, await post(here, first.chat, first.users)]
        for table in both:
            await table.lobby()
        for _ in range(30):
            for table in both:
                await table.tap(table.users[1], "🚪 Leave", wait=0.6)
                await table.tap(table.users[1], "➕ Join", wait=0.6)
        await asyncio.sleep(70)
        times = sorted(call.time for table in both for call in table.calls)
        assert len(times) > 20
        assert all(later - earlier >= 60 for earlier, later in zip(times, times[20:], strict=False))
        assert all("🐼 Ben" in table.last.text for table in both)


@simulated
async def test_a_table_whose_message_is_deleted_pauses_and_is_not_tried_again():
    async with club() as here:
        table = await between_two(here)
        await table.start()
        here.tg.delete(table.last)
        await asyncio.sleep(3_600)
        assert [call.status for call in table.calls].count(400) == 1
        assert table.calls[-1].status == 400


@simulated
async def test_new_workers_go_on_with_an_inline_tables_clock():
    async with club() as here:
        table = await between_two(here)
        await table.start()
        await here.kill_workers()
        await here.start_worker()
        await asyncio.sleep(70)
        assert "💤" in table.line("Anna")


@simulated
async def test_inline_tables_count_among_a_players_ten_and_a_chats_five():
    async with club() as here:
        anna, *friends = await here.people(4)
        chats = [here.tg.pair_chat(anna, friend) for friend in friends]

        async def join(user, chat):
            return await (await post(here, chat, [user])).tap(user, "➕ Join")

        for chat in chats[:2] * 5:
            assert "lobby is open" in await join(anna, chat)
        assert "too many tables" in await join(anna, chats[2])
        assert "as many tables as it can carry" in await join(friends[0], chats[0])
        bens = await post(here, chats[2], [friends[2]])
        await bens.lobby()
        assert "too many tables" in await bens.tap(anna, "➕ Join")


@simulated
async def test_forget_erases_a_player_from_an_inline_table_and_from_its_chats_ratings():
    async with club() as here:
        table = await between_two(here)
        _, ben = table.users
        await table.lobby()
        await table.choose("deals-1")
        await table.deal()
        await table.look()
        await table.finish_match()

        async def holders():
            stored = await here.stored()
            held = (key for key, value in stored.items() if b"Ben" in value or b"%d" % ben.id in value)
            return {key.split(":")[1] for key in held}

        assert {"table", "chat"} <= await holders()
        dm = Group(here, here.tg.private_chat(ben), [ben], ben, None)
        await dm.say(ben, "/forget")
        await dm.tap(ben, "Erase it all", wait=30)
        assert await holders() <= {"budget"}


@pytest.mark.parametrize("inline_mode", [True, False])
@simulated
async def test_start_offers_play_with_a_friend_only_where_inline_mode_is_on(inline_mode):
    async with club(0) as here:
        here.tg.inline_mode = inline_mode
        here.links = replace(here.links, supports_inline_queries=inline_mode)
        await here.start_worker()
        dm, (ben,) = await here.alone(), await here.people(["Ben"])
        (anna,), label = dm.users, "👥 Play with a friend"
        assert (label in dm.last.labels) == inline_mode
        await dm.say(anna, "/start friend")
        assert (dm.last.labels == [label]) == inline_mode
        if inline_mode:
            chat = here.tg.pair_chat(anna, ben)
            (result,) = await here.tg.switch_inline(anna, dm.last, label, chat)
            table = InlineTable(here, here.tg.post_result(anna, chat, result), [ben, anna])
            await table.start()
            assert table.mover is ben


@simulated
async def test_a_lobby_sent_to_the_bot_itself_gets_no_reply_and_can_be_played():
    async with club() as here:
        dm = await here.alone()
        table = await post(here, dm.chat, dm.users)
        await table.lobby()
        await table.tap(dm.users[0], "🤖 Add computer")
        await table.deal()
        assert "🃏 Draw" in table.last.labels
        assert "One command opens a table" not in "".join(each.text for each in dm.posts)


@pytest.mark.parametrize("language", LANGUAGES)
@simulated
async def test_telegram_takes_a_full_lobby_with_the_rules_folded_into_it(language):
    async with club(1, limits=Limits.lifted()) as here:
        users = await here.people([letter * 20 for letter in "ABCDEFGHIJ"], language=language, dms=False)
        table = await post(here, here.tg.add_group("Many", users), users)
        (join,) = table.last.labels
        for user in users:
            await table.tap(user, join)
        await asyncio.sleep(3)
        assert all(user.name in table.last.text for user in users)


def test_an_inline_tables_name_leads_back_to_it_and_its_chat_is_none_of_telegrams():
    id = TableId.of_inline("BQAAAEiz-_MBAAAAGQAAAMLKZR_sAinx", "-8123456789012345678")
    assert str(TableId.parse(str(id))) == str(id)
    assert -(2**53) <= id.chat < -(2**52)
    assert not (id.private or id.supergroup or id.can_post or id.topic)


@pytest.mark.parametrize(("label", "then"), [("⚙️ Settings", "Done"), ("☕ Break", "☕ End break")])
@simulated
async def test_a_button_that_changes_the_keyboard_outlasts_a_double_tap(label, then):
    async with club() as here:
        table = await between_two(here)
        await (table.start() if label == "☕ Break" else table.lobby())
        await asyncio.sleep(5)
        for tapped in (label, then):
            before = table.last.labels
            await table.tap(table.users[0], tapped, wait=0.9)
            assert table.last.labels == before
            await asyncio.sleep(3)
            assert tapped not in table.last.labels


@simulated
async def test_a_language_with_a_region_is_posted_joined_and_chosen():
    async with club() as here:
        (anna,), (ben,) = await here.people(["Anna"], language="pt-br"), await here.people(["Ben"])
        table, w = await post(here, here.tg.pair_chat(anna, ben), [anna, ben]), words("pt-BR")
        await table.tap(ben, w("➕ Join"))
        assert w("➕ Join") != "➕ Join" and table.last.labels[-1] == w("➕ Join")

        await table.tap(ben, w("⚙️ Settings"), wait=3)
        await table.set(ben, "language-en", wait=3)
        await table.set(ben, "language-pt-BR", wait=3)
        await table.tap(ben, w("Done"), wait=3)
        assert await table.tap(anna, w("➕ Join")) == w("You are {who}. Lowest total wins.", who="🐼")
