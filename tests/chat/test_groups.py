"""Every kind of chat, quiet or busy."""

import asyncio

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import simulated


@simulated
async def test_tables_in_two_topics_keep_to_their_own_and_share_one_budget():
    async with club() as here:
        forum = await here.group(4, forum=True)
        tables = [
            forum.in_topic(here.tg.add_topic(forum.chat, f"Room {topic}", topic), users)
            for topic, users in ((42, forum.users[:2]), (43, forum.users[2:]))
        ]
        for table in tables:
            await table.start()
        await asyncio.sleep(75)
        assert "💤" in tables[0].line("Anna") and "💤" in tables[1].line("Cili")
        assert "Room 43" in forum.dm(forum.users[2])

        async def play(table):
            for _ in range(8):
                await table.turn(table.users[1])

        await asyncio.gather(*map(play, tables))
        assert here.tg.flood.refusals == here.tg.flood.waits == 0
        assert len(forum.posts) == 1


@simulated
async def test_a_tap_on_an_inaccessible_message_finds_its_topics_table():
    async with club() as here:
        forum = await here.group(2, forum=True)
        table = forum.in_topic(here.tg.add_topic(forum.chat), forum.users)
        await table.start()
        assert " = " in await table.tap(table.users[0], "🃏 Draw", inaccessible=True)


@simulated
async def test_a_reply_thread_is_no_topic():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.users[0], "/cambio", reply_to=group.last)
        assert "You are 🐼" in await group.tap(group.users[1], "➕ Join")
        assert not any("message_thread_id" in call.params for call in group.calls)


@simulated
async def test_a_chat_carries_five_live_tables_at_most():
    async with club() as here:
        forum = await here.group(6, forum=True)
        tables = [forum.in_topic(here.tg.add_topic(forum.chat), [user]) for user in forum.users]
        for table in tables:
            await table.lobby()
        assert ["▶️ Deal" in table.last.labels for table in tables] == [True] * 5 + [False]
        assert "as many tables" in tables[-1].last.text


@pytest.mark.parametrize("notices", ["old_first", "new_first", "withheld"])
@simulated
async def test_a_group_that_becomes_a_supergroup_keeps_its_deal_settings_and_records(notices):
    async with club() as here:
        group = await here.group(2, kind="group")
        ben, anna = group.users
        await group.choose("deals-1")
        await group.start()
        await group.finish_match()
        await group.tap(anna, "🔁 Rematch", wait=3)
        await group.deal()
        await group.look()
        drawn = (await group.draw(anna)).split()[0]
        old = group.board
        group.chat = here.tg.upgrade(group.chat, notices)
        await asyncio.sleep(1)
        await group.tap(anna, "🗑 Discard", old, wait=4)
        assert f"Pile: {drawn}" in group.board.text and group.mover == ben
        assert "🏆" in (await group.finish_deal()).text
        await asyncio.sleep(60)
        await group.say(anna, "/stats")
        assert "2 matches" in group.last.text
        await group.say(anna, "/cambio")
        assert "Deals: 1" in group.last.text


@simulated
async def test_a_running_deal_beats_a_lobby_opened_in_the_supergroup_meanwhile():
    async with club() as here:
        group = await here.playing(kind="group")
        group.chat = here.tg.upgrade(group.chat, "withheld")
        await group.say(group.users[1], "/cambio")
        assert "▶️ Deal" in group.last.labels
        await asyncio.sleep(25)
        assert group.posts == [group.board]
        assert (await group.draw(group.users[0])).startswith("5♦️")


@simulated
async def test_an_anonymous_admin_opens_and_stops_a_game_and_is_never_seated():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.admin, "/cambio", anonymous=True)
        assert "🦊" not in group.last.text
        for user in group.users:
            await group.tap(user, "➕ Join")
        await group.deal()
        assert group.board.text.count("4 cards") == 2
        await group.say(group.admin, "/stop", anonymous=True)
        assert "🛑 Stop it" in group.last.labels and group.board
        await group.say(group.admin, "/stop", anonymous=True)
        assert any("was stopped" in post.text for post in group.posts)


@simulated
async def test_someone_who_posts_as_a_channel_is_no_admin():
    async with club() as here:
        group = await here.playing()
        for _ in range(2):
            await group.say(group.onlooker, "/stop", as_channel=True)
        assert "Ask an admin" in group.last.text and group.board


@pytest.mark.parametrize(("bar", "lift"), [("mute_bot", "unmute_bot"), ("kick_bot", "add_bot")])
@simulated
async def test_a_table_pauses_while_the_bot_is_muted_or_kicked_and_then_plays_on(bar, lift):
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        getattr(here.tg, bar)(group.chat)
        calls = len(group.calls)
        await asyncio.sleep(3_600)
        assert len(group.calls) == calls and "5♦️" not in group.dm(anna)
        getattr(here.tg, lift)(group.chat)
        await asyncio.sleep(5)
        assert group.last == group.board and "💤" not in group.board.text
        await group.tap(anna, "🗑 Discard")
        assert "Pile: 5♦️" in group.board.text


@simulated
async def test_a_closed_topic_pauses_its_table_and_a_tap_is_told_why():
    async with club() as here:
        forum = await here.group(2, forum=True)
        table = forum.in_topic(here.tg.add_topic(forum.chat), forum.users)
        await table.start()
        here.tg.close_topic(forum.chat, table.topic)
        await asyncio.sleep(600)
        assert "could not post" in await table.tap(table.users[0], "🃏 Draw")
        here.tg.reopen_topic(forum.chat, table.topic)
        await asyncio.sleep(5)
        assert " = " in await table.draw(table.users[0])
        assert "💤" not in table.board.text


async def play_laps(group, laps, chatter):
    """The ids that the board has had, and the most messages that were ever below it after a turn."""
    ids, buried = set(), 0
    for _ in range(laps * len(group.users)):
        for _ in range(chatter):
            group.tg.say(group.onlooker, group.chat, "chat")
        await group.draw(mover := group.mover)
        await asyncio.sleep(3)
        await group.tap(mover, "🗑 Discard", wait=2)
        ids.add(group.board.id)
        buried = max(buried, sum(message.id > group.board.id for message in group.chat.messages))
    return ids, buried


@pytest.mark.parametrize("privacy", [True, False])
@simulated
async def test_in_a_busy_chat_the_board_comes_back_down_about_once_a_lap(privacy):
    async with club() as here:
        here.tg.privacy = privacy
        group = await here.playing(count=4)
        ids, buried = await play_laps(group, 5, chatter=3)
        assert 4 <= len(ids) <= 8 and buried <= 15
        boards = [post for post in group.posts if "🃏 Draw" in post.labels]
        assert len(boards) == 1 and boards[0].silent


@simulated
async def test_in_a_quiet_chat_the_board_moves_at_most_once_a_lap_and_leaves_no_copy():
    async with club() as here:
        group = await here.playing(count=4)
        ids, _ = await play_laps(group, 5, chatter=0)
        assert len(ids) <= 5 and sum("🃏 Draw" in post.labels for post in group.posts) == 1


@simulated
async def test_cambio_brings_the_board_down_but_not_during_a_race_and_its_buttons_stay_valid():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.turn(anna)
        old = group.board
        here.tg.say(ben, group.chat, "/cambio")
        await asyncio.sleep(2)
        assert group.board.id == old.id
        await asyncio.sleep(4)
        assert group.chat.messages[-1] == group.board
        assert (await group.tap(ben, "🐼1", old)).startswith("✅")


@pytest.mark.parametrize(
    "spam", ["/cambio", "/rules", "/stats", "/help", "/settings", "/stop", "/forget", "tap"]
)
@simulated
async def test_an_onlookers_30_commands_or_taps_take_nothing_that_the_game_needs(spam):
    async with club() as here:
        group = await here.playing()
        await asyncio.sleep(22)
        await group.turn(group.users[0])
        old, calls = group.board, len(group.calls)
        for _ in range(30):
            if spam == "tap":
                group.press(group.onlooker, "🦊1", old)
            else:
                here.tg.say(group.onlooker, group.chat, spam)
            await asyncio.sleep(0.4)
        assert len(group.calls) - calls <= (0 if spam == "tap" else 2)
        await group.draw(group.users[1])
        await group.tap(group.users[1], "🗑 Discard", wait=0.1)
        assert "Pile: 8♣️" in group.board.text
        assert here.tg.flood.refusals == here.tg.flood.waits == 0


@simulated
async def test_commands_are_printed_with_the_bots_name_for_privacy_mode():
    async with club() as here:
        group = await here.group(2)
        await group.say(group.users[0], "/help@CambioBot")
        assert "/cambio@CambioBot" in group.last.text and "/stats@CambioBot" in group.last.text


@simulated
async def test_a_chat_that_was_quiet_in_one_match_gets_its_board_back_when_the_next_is_busy():
    async with club() as here:
        group = await here.playing(count=4)
        await play_laps(group, 6, chatter=0)
        await group.say(group.admin, "/stop")
        await group.tap(group.admin, "🛑 Stop it", wait=60)
        await group.start()
        _, buried = await play_laps(group, 4, chatter=3)
        assert buried <= 15


@simulated
async def test_quick_tables_in_other_topics_cannot_starve_a_lobby_or_a_computer():
    async with club() as here:
        forum = await here.group(6, forum=True)
        *quick, slow = (
            forum.in_topic(here.tg.add_topic(forum.chat), forum.users[i : i + 2]) for i in (0, 2, 4)
        )
        await forum.choose("slap_seconds-3")
        for table in quick:
            await table.start()

        async def hurry(table):
            while True:
                await table.turn(table.mover)

        async with asyncio.TaskGroup() as tasks:
            hurrying = [tasks.create_task(hurry(table)) for table in quick]
            await asyncio.sleep(90)
            here.tg.say(slow.users[0], forum.chat, "/cambio", slow.topic)
            await asyncio.sleep(10)
            await slow.tap(slow.users.pop(), "➕ Join")
            await slow.tap(slow.users[0], "🤖 Add computer", wait=15)
            assert "🤖 medium" in slow.last.text
            await slow.tap(slow.users.pop(0), "▶️ Deal", wait=150)
            assert "💤" in slow.last.text
            for task in hurrying:
                task.cancel()


@simulated
async def test_cambio_during_a_race_brings_the_board_down_though_the_next_turn_plays_itself():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.twice(ben, "🚪 Leave")
        await group.turn(anna)
        await group.say(anna, "/cambio")
        await asyncio.sleep(3)
        assert group.chat.messages[-1] == group.board


@simulated
async def test_a_paused_table_keeps_nobody_from_their_replies():
    async with club() as here:
        group = await here.playing(count=2)
        await asyncio.sleep(300)
        for command, reply in (("/help", "/stats"), ("/rules", "How to play"), ("/forget", "erase")):
            await group.say(group.onlooker, command)
            assert reply in group.last.text


@simulated
async def test_an_onlookers_30_summons_of_a_lobby_post_it_once():
    async with club() as here:
        group = await here.group(2)
        await group.lobby()
        await asyncio.sleep(60)
        calls = len(group.calls)
        for _ in range(30):
            here.tg.say(group.onlooker, group.chat, "/cambio")
            await asyncio.sleep(1.5)
        assert [call.method for call in group.calls[calls:]] == ["sendMessage", "deleteMessage"]


@simulated
async def test_tables_in_deleted_topics_do_not_count_against_the_chat():
    async with club() as here:
        forum = await here.group(2, forum=True)
        for _ in range(6):
            table = forum.in_topic(here.tg.add_topic(forum.chat), forum.users)
            await table.start()
            assert "👉" in table.board.text
            here.tg.delete_topic(forum.chat, table.topic)
            await asyncio.sleep(70)
