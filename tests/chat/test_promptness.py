"""When calls run short: a turn comes first, every command is answered, and the board stays in view."""

import asyncio

import pytest

from cambio_tg.chat.budget import WINDOW, Budget
from tests.harness.club import club
from tests.harness.inline import between_two
from tests.harness.pace import QUICK
from tests.harness.players import Party
from tests.harness.virtual_time import leap, simulated


def reply_to(group, command):
    return next((post for post in group.posts if post.reply_to and post.reply_to.id == command.id), None)


def chat_away(group, lines):
    for _ in range(lines):
        group.tg.say(group.admin, group.chat, "chat")


def lines_below_the_board(group):
    return sum(message.id > group.board.id for message in group.chat.messages)


async def onlookers(group, count):
    """They have not started the bot, so no reply can go to them by DM."""
    users = await group.club.people(["Onlooker"] * count, dms=False)
    for user in users:
        group.tg.join(user, group.chat)
    return users


async def use_up(group, *, leaving):
    def spend(records):
        records.budget(group.chat.id).calls = [records.now - 5_000] * (20 - leaving)

    await group.club.workers[0].store.transact(group.chat.id, spend)


def test_a_spare_call_leaves_a_turn_its_four_unless_the_turn_begins_after_they_are_back():
    budget = Budget(calls=[10_000] * 15)
    assert budget.unreserved_at(15_000) < 20_000
    budget.spend(10_000)
    assert budget.unreserved_at(15_000) > 60_000 and budget.free_at() < 20_000
    budget.turn_at = 10_000 + WINDOW
    assert budget.unreserved_at(15_000) < 20_000


def test_a_call_that_has_waited_a_minute_takes_the_next_free_one():
    budget = Budget(calls=[100_000] * 19)
    assert budget.unreserved_at(owed_since=45_000) == 105_000


@pytest.mark.parametrize("rival", ["replies", "another topic's lobby"])
@simulated
async def test_a_turn_that_has_begun_gets_the_last_calls_and_the_rest_comes_later(rival):
    async with club() as here:
        group = await here.playing(forum=True)
        anna, ben, cili = group.users
        crowd = await onlookers(group, 3)
        other = group.in_topic(here.tg.add_topic(group.chat, "Cards", 42), crowd)
        await other.say(crowd[0], "/cambio")
        await group.draw(anna)
        await use_up(group, leaving=4)
        if rival == "replies":
            commands = [here.tg.say(user, group.chat, "/rules") for user in crowd]
        else:
            other.press(crowd[1], "➕ Join")
        await asyncio.sleep(3)

        await group.tap(anna, "🗑 Discard")
        assert "Pile: 5♦️" in group.board.text
        await group.tap(cili, "🐸2", wait=2.5)
        assert "5 cards" in group.line("Cili")
        await group.tap(ben, "🦊1")
        assert "🦊1" not in group.board.labels
        await group.tap(ben, "🐼4")
        assert "🦊1" in group.board.labels

        await asyncio.sleep(70)
        if rival == "replies":
            replies = [reply_to(group, command) for command in commands]
            assert all(replies) and [each.id for each in replies] == sorted(each.id for each in replies)
        else:
            assert other.last.text.count("Onlooker") == 2
        assert here.tg.flood.refusals == here.tg.flood.waits == 0


@simulated
async def test_eight_commands_in_a_minute_are_all_answered_though_four_ask_for_the_board():
    async with club() as here:
        group = await here.playing()
        sent = []
        for user, text in zip(
            await onlookers(group, 8), ["/cambio"] * 4 + ["/rules", "/rules", "/help", "/stats"], strict=True
        ):
            sent.append(here.tg.say(user, group.chat, text))
            await asyncio.sleep(2)
        await asyncio.sleep(60)
        assert all(reply_to(group, command) for command in sent[4:])
        assert sum("A game is on here" in post.text for post in group.posts) == 3


@simulated
async def test_in_a_forum_whose_tables_want_every_call_each_command_is_still_answered():
    async with club() as here, asyncio.TaskGroup() as tasks:
        forum = await here.group(1, forum=True)

        class InATopic(Party):
            def make_chat(self, title):
                for player in self.players:
                    here.tg.join(player.user, forum.chat)
                return forum.chat

        parties = [InATopic(here.tg, 3, QUICK, seed=seed) for seed in range(4)]
        for party in parties:
            party.topic = here.tg.add_topic(forum.chat)
            tasks.create_task(party.play())
        await asyncio.sleep(150)
        commands = [here.tg.say(user, forum.chat, "/rules") for user in await onlookers(forum, 8)]
        await asyncio.sleep(150)
        answered = [bool(reply_to(forum, command)) for command in commands]
        for party in parties:
            party.stop()
    assert all(answered) and all(party.done["turns"] for party in parties)


@simulated
async def test_a_reply_outlasts_a_pause_of_minutes_and_is_counted_if_it_is_given_up():
    async with club(1) as here:
        for seconds, answered in ((200, True), (400, False)):
            group = await here.group(2, dms=False)
            here.tg.faults.once("429", "sendMessage", group.chat, seconds=seconds)
            command = here.tg.say(group.onlooker, group.chat, "/rules")
            await asyncio.sleep(seconds + 5)
            assert bool(reply_to(group, command)) == answered
            assert here.workers[0].store.meter.counts["replies_dropped"] == (not answered)


@pytest.mark.parametrize("kind", ["supergroup", "group"])
@pytest.mark.parametrize("seconds", [4, 15])
@simulated
async def test_an_onlooker_who_asks_again_after_much_chat_is_led_to_the_board(kind, seconds):
    async with club() as here:
        group = await here.playing(kind=kind)
        here.tg.say(group.onlooker, group.chat, "/cambio")
        await asyncio.sleep(seconds)
        chat_away(group, 12)
        command = here.tg.say(group.onlooker, group.chat, "/cambio")
        await asyncio.sleep(1)
        assert group.last.id > command.id and group.last.reply_to.id == group.board.id


@pytest.mark.parametrize("kind", ["supergroup", "group"])
@pytest.mark.parametrize("quiet_turns", [5, 7])
@simulated
async def test_a_board_that_is_buried_after_quiet_turns_is_down_within_about_a_lap(kind, quiet_turns):
    async with club() as here:
        group = await here.playing(count=4, kind=kind)

        async def play(turns):
            for _ in range(turns):
                await group.turn(group.mover)
                await asyncio.sleep(7)

        await play(quiet_turns)
        chat_away(group, 12)
        await play(5)
        assert lines_below_the_board(group) == 0


@pytest.mark.parametrize("by_tap", [True, False])
@simulated
async def test_when_a_break_ends_the_board_comes_down_and_mentions_who_is_to_move(by_tap):
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.say(ben, "/break")
        await asyncio.sleep(60)
        chat_away(group, 12)
        await (group.tap(ben, "☕ End break", wait=2) if by_tap else asyncio.sleep(14 * 60))
        mentioned = [each.user.id for each in group.board.wire()["entities"] if each.user]
        assert lines_below_the_board(group) == 0 and not group.board.silent
        assert mentioned == [anna.id]


def card_dms(here, user):
    return [each for each in here.tg.private_chat(user).messages if each.protected]


@simulated
async def test_an_inline_table_has_one_dm_for_all_its_deals_which_names_the_other_players():
    async with club() as here:
        table = await between_two(here)
        await table.start()
        await table.finish_match()
        (dm,) = card_dms(here, table.users[0])
        assert len(table.counts) == 3 and "With 🐼 Ben" in dm.text


@simulated
async def test_one_dm_serves_an_evening_and_the_next_evening_or_a_deleted_one_brings_another():
    async with club() as here:
        group = await here.playing(count=2)
        anna, ben = group.users
        await group.finish_match()
        here.tg.delete(card_dms(here, ben)[0])
        await group.tap(anna, "🔁 Rematch", wait=3)
        await group.deal()
        await group.look()
        assert len(card_dms(here, anna)) == 1 and all("5" in group.dm(user) for user in group.users)

        await group.finish_match()
        leap(86_400)
        await group.tap(anna, "🔁 Rematch", wait=3)
        await group.deal()
        assert len(card_dms(here, anna)) == 2
