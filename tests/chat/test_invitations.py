"""Tell me of the next game."""

import asyncio
import json

import pytest

from cambio_tg.chat.screens import about, bell
from cambio_tg.service import bells
from cambio_tg.store.restrictions import RESTRICTIONS
from cambio_tg.words import words
from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated

TELL_ME, STOP_TELLING = "🔔 Tell me of the next game", "🔕 Stop telling me"
HOUR, DAY = 3_600, 86_400


def invitations(here, user):
    return [each for each in here.tg.private_chat(user).messages if "A game is opening" in each.text]


async def all_ask(group, users):
    await group.say(group.admin, "/stats")
    return [await group.tap(user, TELL_ME, wait=0.1) for user in users]


async def stop(group):
    await group.say(group.admin, "/stop")
    await group.tap(group.admin, "🛑 Stop it", wait=15)


async def another_game(group, opener, after):
    await stop(group)
    leap(after)
    await group.say(opener, "/cambio")


@simulated
async def test_whoever_asked_is_told_with_a_link_and_a_join_and_nobody_else_is():
    async with club() as here:
        forum = await here.group(3, forum=True, title="<Friends>")
        anna, ben, _ = forum.users
        answers = await all_ask(forum, [anna, ben, ben])
        assert "at most once in 6 hours" in answers[0]
        table = forum.in_topic(here.tg.add_topic(forum.chat, "Cards", 42), forum.users)
        await table.say(anna, "/cambio")
        (told,) = invitations(here, ben)
        assert "<Friends> › Cards" in told.text
        assert told.buttons[0].url == f"https://t.me/c/{str(forum.chat.id)[4:]}/42/{table.last.id}"
        assert "You are in" in await table.tap(ben, "➕ Join", told, wait=3) and "Ben" in table.last.text
        assert [len(invitations(here, user)) for user in forum.users] == [0, 1, 0]


@simulated
async def test_a_bell_rings_every_week_but_once_in_an_evening_until_one_tap_turns_it_off():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.say(anna, "/stats")
        asking = group.press(ben, TELL_ME)
        await group.say(anna, "/cambio")
        counts = []
        for after in (5 * HOUR, 7 * DAY, 7 * DAY, 60 * DAY):
            await another_game(group, anna, after)
            counts.append(len(invitations(here, ben)))
        assert counts == [1, 2, 3, 4]

        assert "no longer" in await group.tap(ben, STOP_TELLING, invitations(here, ben)[0])
        await here.tg.deliver(asking)
        await another_game(group, anna, 7 * DAY)
        assert len(invitations(here, ben)) == 4


@simulated
async def test_a_bell_outlasts_a_lobby_that_its_owner_opens_or_is_seated_in_by_a_rematch():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("deals-1")
        await all_ask(group, group.users[:1])
        await group.start()
        await group.finish_match()
        await group.tap(ben, "🔁 Rematch", wait=5)
        assert "Anna" in group.last.text and not invitations(here, anna)
        await another_game(group, ben, 60)
        assert len(invitations(here, anna)) == 1


@pytest.mark.parametrize("moved_by", ["/cambio", "the deal"])
@simulated
async def test_the_link_still_leads_to_the_game_when_the_lobby_has_moved(moved_by):
    async with club() as here:
        group = await here.group(3)
        anna, ben, cili = group.users
        await all_ask(group, [cili])
        await group.say(anna, "/cambio")
        await group.tap(ben, "➕ Join")
        await (group.say(anna, "/cambio") if moved_by == "/cambio" else group.deal())
        await asyncio.sleep(15)

        linked = group.chat.message(int(invitations(here, cili)[0].buttons[0].url.rpartition("/")[2]))
        assert linked.id < group.last.id and "further down" in linked.text
        before = group.last
        await group.tap(cili, "🃏 Play", linked, wait=3)
        assert "Cili" in group.last.text if moved_by == "/cambio" else group.board.id > before.id


@simulated
async def test_whoever_asked_under_the_last_release_is_told_once():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        released = {"waiting": {str(ben.id): here.workers[0].store.now()}}
        await here.redis.set(
            f"{here.tg.bot.id}:chat:{group.chat.id}", f"02:{'0' * 12}:{json.dumps(released)}"
        )
        await group.say(anna, "/cambio")
        await another_game(group, anna, 7 * DAY)
        (told,) = invitations(here, ben)
        assert STOP_TELLING not in told.labels


@simulated
async def test_someone_whom_the_operator_has_blocked_is_not_told():
    async with club() as here:
        group = await here.group(3)
        anna, ben, cili = group.users
        await all_ask(group, [ben, cili])
        await here.redis.set(f"{here.tg.bot.id}:{RESTRICTIONS}", json.dumps({"blocked": [ben.id]}))
        await asyncio.sleep(10)
        await group.say(anna, "/cambio")
        assert [len(invitations(here, user)) for user in group.users] == [0, 0, 1]


@simulated
async def test_a_bell_follows_its_group_into_a_supergroup_and_its_old_button_still_turns_it_off():
    async with club() as here:
        group = await here.group(2, kind="group")
        anna, ben = group.users
        await all_ask(group, [ben])
        await group.say(anna, "/cambio")
        group.chat = here.tg.upgrade(group.chat)
        await asyncio.sleep(5)
        await another_game(group, anna, DAY)
        await group.tap(ben, STOP_TELLING, invitations(here, ben)[0])
        await another_game(group, anna, DAY)
        assert len(invitations(here, ben)) == 2


@pytest.mark.parametrize("button", ["💬", "🔔"])
@simulated
async def test_a_groups_link_to_the_private_chat_greets_in_the_groups_language(button):
    async with club() as here:
        group = await here.group(1, language="ru")
        (ben,) = await here.people(["Ben"], dms=False)
        here.tg.join(ben, group.chat)
        await group.say(group.users[0], "/cambio" if button == "💬" else "/stats")
        key = next(each for each in group.last.buttons if each.label.startswith(button))
        here.tg.follow(ben, key.url or (await group.press(ben, key.label).answered()).url)
        await asyncio.sleep(2)
        ru = words("ru")
        greeting = about.cards_by_dm(ru) if button == "💬" else bell.greeting(ru, group.chat.id, 6)
        assert group.dm(ben) == greeting.text


@simulated
async def test_asking_while_a_lobby_is_open_is_for_the_one_after_it():
    async with club() as here:
        group = await here.group(3)
        anna, ben, cili = group.users
        await all_ask(group, [ben])
        await group.say(anna, "/cambio")
        await group.tap(cili, TELL_ME)
        await here.kill_workers()
        await here.start_worker()
        await group.tap(ben, "➕ Join", wait=5)
        assert not invitations(here, cili)
        await stop(group)
        await group.say(anna, "/cambio")
        assert [len(invitations(here, user)) for user in group.users] == [0, 1, 1]


@simulated
async def test_someone_who_never_started_the_bot_is_taken_to_its_private_chat():
    async with club() as here:
        group = await here.group(2, dms=False)
        anna, ben = group.users
        await group.say(anna, "/stop")
        here.tg.follow(ben, (await group.press(ben, TELL_ME).answered()).url)
        await asyncio.sleep(2)
        assert (
            "I will tell you" in group.dm(ben)
            and STOP_TELLING in here.tg.private_chat(ben).messages[-1].labels
        )
        await group.say(anna, "/cambio")
        assert len(invitations(here, ben)) == 1


@simulated
async def test_a_basic_groups_invitation_seats_members_while_the_lobby_is_open():
    async with club() as here:
        group = await here.group(4, kind="group")
        anna, ben, cili, dani = group.users
        await all_ask(group, [ben, cili, dani])
        await group.say(anna, "/cambio")

        def accept(user):
            return group.tap(user, "➕ Join", invitations(here, user)[0], wait=4)

        here.tg.leave(cili, group.chat)
        assert "no longer in that group" in await accept(cili)
        assert "You are in, as 🐼" in await accept(ben)
        assert "🐼 Ben" in group.last.text and "Cili" not in group.last.text
        await group.deal()
        assert "has closed" in await accept(dani)


@pytest.mark.parametrize(
    ("standing", "seated"),
    [
        ({"status": "restricted", "is_member": False}, False),
        ({"status": "restricted", "is_member": True}, True),
        ({"status": "kicked"}, False),
        (None, True),
    ],
)
@simulated
async def test_an_invitation_seats_nobody_who_telegram_says_is_outside_the_group(standing, seated):
    async with club(1) as here:
        group = await here.group(2, kind="group")
        anna, ben = group.users
        await all_ask(group, [ben])
        await group.say(anna, "/cambio")
        wire = here.workers[0].wire
        exchange, here.tg.hide_members = wire.exchange, standing is None

        async def with_that_standing(url, body):
            status, reply = await exchange(url, body)
            if standing and url.endswith("/getChatMember"):
                reply = json.dumps({"ok": True, "result": json.loads(reply)["result"] | standing}).encode()
            return status, reply

        wire.exchange = with_that_standing
        answer = await group.tap(ben, "➕ Join", invitations(here, ben)[0], wait=4)

        assert ("You are in" if seated else "no longer in that group") in answer
        assert ("Ben" in group.last.text) == seated


@simulated
async def test_the_lobby_goes_first_and_trouble_with_one_dm_neither_doubles_it_nor_stops_the_rest():
    async with club() as here:
        group = await here.group(await here.people([f"Player{n}" for n in range(12)]))
        opener, blocked, lost, slowed, *others = group.users
        await all_ask(group, group.users[1:])
        here.tg.block(blocked)
        here.tg.faults.once("lose_reply", "sendMessage", here.tg.private_chat(lost))
        here.tg.faults.once("429", "sendMessage", here.tg.private_chat(slowed), seconds=5)
        await group.say(opener, "/cambio")
        await asyncio.sleep(30)
        told = [invitations(here, user) for user in (lost, slowed, *others)]
        assert all(len(each) == 1 and each[0].time >= group.last.time for each in told)


@simulated
async def test_a_wish_to_be_told_ends_with_leaving_the_group_with_forget_and_after_a_year_with_no_game():
    async with club() as here:
        group = await here.group(4)
        anna, ben, cili, dani = group.users
        await all_ask(group, [dani])
        leap(364 * DAY)
        await all_ask(group, [ben, cili])
        here.tg.leave(ben, group.chat)
        await group.say(cili, "/forget")
        await group.tap(cili, "Erase it all")
        leap(2 * 86_400)
        await asyncio.sleep(10)
        assert not any(b"bells" in value for value in (await here.stored()).values())
        await group.say(anna, "/cambio")
        assert not any(invitations(here, user) for user in group.users)


@simulated
async def test_a_full_list_says_so(monkeypatch):
    monkeypatch.setattr(bells, "MOST_BELLS", 1)
    async with club() as here:
        group = await here.group(2)
        first, second = await all_ask(group, group.users)
        assert "I will tell" in first and "cannot tell one more" in second


@simulated
async def test_a_made_up_invitation_seats_nobody():
    async with club() as here:
        group, alone = await here.group(1, kind="group"), await here.alone()
        await group.lobby()
        for chat in (-group.chat.id, 10**27, 0, "x"):
            answer = await alone.tap(alone.users[0], on=alone.last, data=f"1A::guess:::{chat}")
            assert "has closed" in answer or "not one of mine" in answer
        assert "🐼" not in group.last.text
