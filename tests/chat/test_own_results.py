"""`/stats` in a private chat."""

import asyncio

from cambio_tg.chat.screens.own_results import ChatResults, own_results
from cambio_tg.computer import Level
from cambio_tg.records.ratings import Rating
from cambio_tg.records.stats import Stats, Wins
from cambio_tg.words import LANGUAGES, units, words
from tests.chat.test_records import one_match
from tests.harness.club import club
from tests.harness.group import Group
from tests.harness.inline import post
from tests.harness.virtual_time import simulated


async def results_of(here, user):
    here.tg.say(user, here.tg.private_chat(user), "/stats")
    await asyncio.sleep(3)
    return here.tg.private_chat(user).messages[-1].text


@simulated
async def test_it_lists_each_chat_latest_first_until_an_admin_strikes_it_or_the_person_is_forgotten():
    async with club() as here:
        anna, ben = users = await here.people(2)
        assert "no results" in await results_of(here, ben)
        first = await one_match(here, users, title="<Friends>")
        await one_match(here, users, title="Work")

        _, work, friends, note = (await results_of(here, ben)).split("\n\n")
        assert work.startswith("Work · ⭐ 1050? · place 1 of 2\n1 match · 1 win") and "provisional" in note
        assert friends.startswith("<Friends> ·")
        assert "place 2 of 2" in await results_of(here, anna)

        await first.say(first.admin, "/strike")
        await first.tap(first.admin, "Ben", wait=3)
        await first.tap(first.admin, "Take it off", wait=3)
        assert "Friends" not in (text := await results_of(here, ben)) and "Work" in text

        await first.say(ben, "/forget")
        await first.tap(ben, "Erase it all", wait=3)
        assert "no results" in await results_of(here, ben)


@simulated
async def test_a_chat_that_the_bot_is_not_in_is_named_by_its_other_players():
    async with club() as here:
        users = await here.people(2)
        table = await post(here, here.tg.pair_chat(*users), users)
        await table.start()
        await table.finish_match()
        assert "With Ben · ⭐" in await results_of(here, users[0])


@simulated
async def test_matches_against_computers_are_summed_over_chats_and_told_by_level():
    async with club() as here:
        (anna,) = users = await here.people(1)
        wins = 0
        for place in (Group(here, here.tg.private_chat(anna), users, anna, None), await here.group(users)):
            await place.choose("deals-1")
            await place.say(anna, "/cambio")
            await place.tap(anna, "🤖 Add computer", wait=3)
            levels = {level for level in Level if f"🤖 {level}" in place.last.text}
            await place.deal()
            await place.look()
            await place.turn(anna)
            await place.twice(anna, "📣 Cambio!")
            await asyncio.sleep(90)
            wins += any("🏆" in line and "Anna" in line for line in place.counts[-1].text.splitlines())

        text = await results_of(here, anna)
        assert "against computers alone: 2 matches" in text
        assert [line for line in text.splitlines() if ": won" in line] == [
            f"🤖 {level}: won {wins} of 2" for level in Level if level in levels
        ]


def test_the_longest_results_fit_in_a_message():
    against = dict.fromkeys(Level, Wins(9_999, 9_999))
    players = {
        user: Stats("W" * 20, 0, 9_999, 9_999, rating=Rating(), against=against) for user in range(200)
    }
    for language in LANGUAGES:
        screen = own_results(words(language), 1, [ChatResults("😀" * 255, players, players)] * 21)
        assert units(screen.text) < 4_096
