"""Every command gets its reply, and only floods and repeats get none."""

import asyncio
import logging
import math

import pytest

from cambio_tg.bot.handlers.commands import COMMANDS
from cambio_tg.chat.screens import about
from cambio_tg.words import words
from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated


async def reply_to(group, user, text, *, wait=3, **options):
    """The bot's message that quotes this command, if any."""
    command = group.tg.say(user, group.chat, text, group.topic, **options)
    await asyncio.sleep(wait)
    return next((post for post in group.posts if post.reply_to and post.reply_to.id == command.id), None)


def is_folded(message):
    return "expandable_blockquote" in str(message.wire()["entities"])


def test_the_menu_offers_every_command():
    assert {*about.COMMANDS, "start"} == set(COMMANDS)


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"cambio"}))
@simulated
async def test_in_mid_deal_each_asker_gets_a_reply_that_quotes_them(command):
    async with club() as here:
        group = await here.playing()
        await group.turn(group.users[0])
        for user in (group.onlooker, group.users[1], group.admin):
            assert await reply_to(group, user, f"/{command}")


@simulated
async def test_an_onlookers_different_commands_are_all_answered_though_two_refusals_are_alike():
    async with club() as here:
        group = await here.playing()
        commands = ("/help", "/rules", "/stop", "/remove", "/forget")
        replies = [await reply_to(group, group.onlooker, command) for command in commands]
        assert all(replies) and replies[2].text == replies[3].text


@simulated
async def test_a_repeat_is_dropped_until_ten_seconds_have_passed():
    async with club() as here:
        group = await here.group(2)
        replies = [await reply_to(group, group.onlooker, "/help", wait=4) for _ in range(4)]
        assert [bool(reply) for reply in replies] == [True, False, False, True]


@simulated
async def test_a_flood_leaves_room_for_others_and_never_keeps_an_admin_from_stopping_the_table():
    async with club() as here:
        group = await here.playing()
        anna, _, cili = group.users
        await asyncio.sleep(55)
        flood = ("/start", "/settings", "/stop", "/remove", "/forget", "/season", "/strike")
        first = [await reply_to(group, group.onlooker, command, wait=2) for command in flood]
        (another,) = await here.people(["Another"], dms=False)
        here.tg.join(another, group.chat)
        second = [await reply_to(group, another, command, wait=2) for command in flood]
        assert (sum(map(bool, first)), sum(map(bool, second))) == (5, 3)
        assert not await reply_to(group, cili, "/privacy") and "What I store" in group.dm(cili)
        assert "🛑 Stop it" in (await reply_to(group, anna, "/stop", wait=10)).labels
        assert here.tg.flood.refusals == here.tg.flood.waits == 0


@simulated
async def test_players_who_flood_the_chat_with_stop_do_not_keep_an_admin_from_it():
    async with club() as here:
        group = await here.playing(count=6)
        for command in ("/stop", "/remove") * 3:
            for user in group.users:
                here.tg.say(user, group.chat, command)
            await asyncio.sleep(6)
        assert "🛑 Stop it" in (await reply_to(group, group.admin, "/stop", wait=120)).labels


@simulated
async def test_a_reply_that_telegram_would_keep_waiting_goes_by_dm_in_the_chats_language():
    async with club() as here:
        group = await here.group(2, language="hu")
        (dani,) = await here.people(["Dani"])
        here.tg.join(dani, group.chat)
        here.tg.faults.once("429", "sendMessage", group.chat, seconds=40)
        await group.say(dani, "/rules")
        await asyncio.sleep(45)
        assert (await reply_to(group, dani, "/rules")).text == group.dm(dani)
        assert "How to play" not in group.dm(dani)


@pytest.mark.parametrize("command", ["/rules", "/help", "/privacy"])
@simulated
async def test_a_long_reply_is_folded_only_while_there_is_a_board_to_keep_in_view(command):
    async with club() as here:
        group = await here.group(2)
        whole = await reply_to(group, group.onlooker, command)
        await group.start()
        short = await reply_to(group, group.admin, command)
        assert is_folded(short) and "blockquote" not in str(whole.wire())
        assert short.text.split() == whole.text.split()


@simulated
async def test_each_question_of_forget_names_its_person_and_a_channel_is_told_why_it_gets_none():
    async with club() as here:
        group = await here.group(await here.people(["Anna", "<Ben>"]))
        for user in group.users:
            assert (await reply_to(group, user, "/forget")).text.startswith(f"{user.name}, erase")
        assert "own name" in (await reply_to(group, group.onlooker, "/forget", as_channel=True)).text


@simulated
async def test_commands_from_hours_ago_open_and_stop_nothing_and_share_one_apology():
    async with club() as here:
        idle, playing = await here.group(2), await here.playing()
        alone = await here.alone()
        await here.kill_workers()
        for number in range(25):
            here.tg.say(idle.users[number % 2], idle.chat, ("/cambio", "/rules", "/stats")[number % 3])
        for _ in range(2):
            here.tg.say(playing.admin, playing.chat, "/stop", anonymous=True)
        here.tg.say(alone.users[0], alone.chat, "/start learn")
        leap(5 * 3_600)
        await here.start_worker()
        await asyncio.sleep(150)
        assert [post.labels for post in idle.posts[1:]] == [["🃏 New game"]] and "was away" in idle.last.text
        assert "was away" in alone.last.text
        assert not any("was stopped" in post.text for post in playing.posts)


@simulated
async def test_a_second_person_who_asks_for_the_board_is_answered_too():
    async with club() as here:
        group = await here.playing()
        for user in (group.users[0], group.onlooker, group.admin):
            command = here.tg.say(user, group.chat, "/cambio")
            await asyncio.sleep(4)
            assert group.last.id > command.id


@pytest.mark.parametrize(("command", "label"), [("/stop", "Keep playing"), ("/remove", "🐸 Cili")])
@simulated
async def test_a_question_ends_in_a_harmless_row_and_outlasts_a_double_tap(command, label):
    async with club() as here:
        group = await here.playing()
        question = await reply_to(group, group.admin, command)
        assert [key.label for key in question.keyboard[-1]] in (["Keep playing"], ["Nobody"])
        await group.tap(group.admin, label, wait=1)
        assert group.chat.message(question.id).keyboard == question.keyboard
        await asyncio.sleep(3)
        assert not group.chat.message(question.id)
        assert await reply_to(group, group.admin, command)


@simulated
async def test_break_pauses_the_match_for_a_player_and_tells_anybody_else_why_not():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        assert "No game" in (await reply_to(group, anna, "/break")).text
        await group.start()
        assert "➕ Join" in (await reply_to(group, group.onlooker, "/break")).text
        assert not any("☕ End break" in post.labels for post in group.posts)
        assert "15 minutes" in (await reply_to(group, anna, "/break", wait=5)).text
        assert "Anna" in group.with_button("☕ End break").text


@simulated
async def test_remove_speaks_of_ratings_only_once_the_cards_are_dealt():
    async with club() as here:
        group = await here.group(3)
        await group.lobby()
        assert "rating" not in (await reply_to(group, group.admin, "/remove")).text
        await group.deal()
        assert "keeps their rating" in (await reply_to(group, group.admin, "/remove")).text


@simulated
async def test_an_admin_is_known_by_the_list_of_admins_when_telegram_hides_members(caplog):
    async with club() as here:
        group = await here.playing()
        here.tg.hide_members = True
        with caplog.at_level(logging.WARNING):
            assert "no say" in (await reply_to(group, group.onlooker, "/stop")).text
            assert "🛑 Stop it" in (await reply_to(group, group.admin, "/stop")).labels
            here.tg.faults.once("502", "getChatAdministrators", times=math.inf)
            assert "no say" in await group.tap(group.admin, "🛑 Stop it")
        assert "getChatMember failed" in caplog.text and "getChatAdministrators failed" in caplog.text


def test_privacy_names_ratings_titles_invitations_and_inline_chats():
    text = about.privacy(words("en"), "Bot", private=True).text
    assert [word for word in ("rating", "titles", "next game", "typing my name") if word not in text] == []


def test_privacy_names_the_operators_contact_as_text_if_there_is_one():
    assert "reached" not in about.privacy(words("en"), "Bot", private=True).text
    assert "Eva &lt;e@x.test&gt;" in about.privacy(words("en"), "Bot", "Eva <e@x.test>", private=True).text
