"""Who may open a table, and what makes way for one."""

import asyncio

import pytest

from cambio_tg.service import lobbies, players
from tests.harness.club import club
from tests.harness.virtual_time import simulated

UNTIL_PAUSED = 700


def has_lobby(group):
    return "🤖 Add computer" in group.last.labels


@simulated
async def test_when_only_admins_open_games_members_still_join_them_and_find_their_board():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        welcome = group.last
        await group.choose("opening-admins", "deals-1")
        await group.say(anna, "/cambio")
        assert "only admins can open" in group.last.text
        assert "only admins can open" in await group.tap(anna, "🃏 New game", welcome)
        await group.say(group.admin, "/cambio", anonymous=True)
        assert "You are 🦊" in await group.tap(anna, "🃏 New game", welcome)
        await group.tap(ben, "➕ Join")
        await group.say(ben, "/cambio")
        assert has_lobby(group) and group.chat.messages[-1] == group.last
        await group.deal()
        await group.look()
        count = await group.finish_match()
        assert "only admins can open" in await group.tap(anna, "🔁 Rematch", count)
        await group.tap(group.admin, "🔁 Rematch", count, wait=10)
        assert has_lobby(group) and "Anna" in group.last.text


@simulated
async def test_a_paused_table_comes_down_for_cambio_and_gives_way_to_new_game():
    async with club() as here:
        group = await here.playing(count=2)
        welcome = group.posts[0]
        assert "already on" in await group.tap(group.onlooker, "🃏 New game", welcome)
        assert "already in" in await group.tap(group.users[0], "🃏 New game", welcome)
        await asyncio.sleep(UNTIL_PAUSED)
        await group.say(group.onlooker, "/cambio")
        assert group.chat.messages[-1] == group.board
        assert "Paused" in group.board.text and "Anna" in group.board.text
        assert "You are 🦊" in await group.tap(group.onlooker, "🃏 New game", group.board, wait=5)
        assert has_lobby(group) and "🦊 Onlooker" in group.last.text and "Anna" not in group.last.text


@simulated
async def test_paused_tables_make_room_in_a_forum_and_can_still_be_played_on():
    async with club() as here:
        forum = await here.group(2, forum=True)
        *abandoned, last = (forum.in_topic(here.tg.add_topic(forum.chat), forum.users) for _ in range(6))
        for table in abandoned:
            await table.lobby()
            await asyncio.sleep(10)
        for table in abandoned:
            await table.deal()
        await last.say(forum.admin, "/cambio")
        await asyncio.sleep(20)
        assert "as many tables" in last.last.text
        await asyncio.sleep(UNTIL_PAUSED)
        await last.say(forum.admin, "/cambio")
        assert has_lobby(last)
        assert all("🃏 New game" in table.last.labels and "Anna" in table.last.text for table in abandoned)


@simulated
async def test_paused_tables_make_room_among_a_players_own(monkeypatch):
    monkeypatch.setattr(players, "MAX_TABLES", 2)
    async with club() as here:
        users = await here.people(2)
        *abandoned, last = [await here.group(users) for _ in range(3)]
        await asyncio.gather(*(group.start() for group in abandoned))
        await last.say(users[0], "/cambio")
        assert "too many tables" in last.last.text
        await asyncio.sleep(UNTIL_PAUSED)
        await last.say(users[0], "/cambio")
        assert has_lobby(last)


@simulated
async def test_a_rematch_in_a_forum_does_not_seat_a_player_who_has_left_the_group():
    async with club() as here:
        forum = await here.group(3, forum=True)
        anna, _, cili = forum.users
        table, other = (forum.in_topic(here.tg.add_topic(forum.chat), forum.users) for _ in range(2))
        await forum.choose("deals-1")
        await table.start()
        await table.finish_match()
        await other.say(forum.admin, "/cambio")
        here.tg.leave(cili, forum.chat)
        await asyncio.sleep(30)
        await table.tap(anna, "🔁 Rematch", wait=10)
        assert "🐼 Ben" in table.last.text and "🐸 Cili" not in table.last.text


@pytest.mark.parametrize("kicked", [False, True])
@simulated
async def test_whoever_is_put_out_of_the_group_is_out_of_the_match_but_a_leaver_may_return(kicked):
    async with club() as here:
        group = await here.playing()
        cili = group.users[2]
        here.tg.leave(cili, group.chat, by=group.admin if kicked else None)
        here.tg.join(cili, group.chat)
        await asyncio.sleep(5)
        assert ("Welcome back" in await group.tap(cili, "➕ Join")) is not kicked


@simulated
async def test_cambio_during_the_lesson_brings_its_board_down():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.tap(anna, "🎓 Teach me", wait=3)
        await alone.tap(anna, "👀 Look", wait=5)
        before = alone.last
        await alone.say(anna, "/cambio")
        assert alone.last.id > before.id and alone.last.text == before.text


@pytest.mark.parametrize("by_link", [False, True])
@simulated
async def test_teach_me_during_a_match_asks_before_the_lesson_replaces_it(by_link):
    async with club() as here:
        alone = await here.alone()
        (anna,), greeting = alone.users, alone.last
        await alone.start()
        for answer, taught in (("Keep playing", False), ("🎓 End it and teach me", True)):
            await (alone.say(anna, "/start learn") if by_link else alone.tap(anna, "🎓 Teach me", greeting))
            await alone.tap(anna, answer, wait=6)
            assert "👀 Look" in alone.last.labels and ("🎓" in alone.last.text) is taught


@simulated
async def test_paused_tables_in_a_forum_cannot_pile_up_since_the_oldest_is_stopped(monkeypatch):
    monkeypatch.setattr(lobbies, "_MOST_IDLE", 1)
    async with club() as here:
        forum = await here.group(2, forum=True)
        oldest, newer, last = (forum.in_topic(here.tg.add_topic(forum.chat), forum.users) for _ in range(3))
        for table in (oldest, newer):
            await table.start()
            await asyncio.sleep(UNTIL_PAUSED)
        await last.lobby()
        assert has_lobby(last) and "was stopped" in oldest.last.text and "was stopped" not in newer.last.text
