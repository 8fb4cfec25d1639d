"""Ratings, seasons, and taking a name off the records."""

import asyncio
import re
from random import Random

from cambio_tg.records.ratings import Rating, rate
from cambio_tg.records.stats import Stats
from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated

from .test_records import one_match


async def stats(group, user=None):
    await asyncio.sleep(10)
    await group.say(user or group.admin, "/stats")
    return group.last.text


async def put_on_record(here, group, players):
    def decide(records):
        now = {user: Stats(name, records.now, 9, wins) for user, (name, wins) in players.items()}
        records.chat(group.chat.id).stats |= now

    await here.workers[0].store.transact(group.chat.id, decide)


def test_a_sole_winner_never_falls_the_sole_last_never_rises_and_the_best_player_comes_top():
    rng, ratings = Random(1), [Rating()] * 10
    for _ in range(400):
        playing = sorted(
            rng.sample(range(10), rng.randint(2, 10)), key=lambda each: rng.gauss(-2 * (each == 0), 1)
        )
        after = rate([ratings[each] for each in playing], range(len(playing)))
        assert after[0].shown >= ratings[playing[0]].shown and after[-1].shown <= ratings[playing[-1]].shown
        for each, rating in zip(playing, after, strict=True):
            ratings[each] = rating
    assert ratings[0].shown > max(each.shown for each in ratings[1:])


def test_equals_who_tie_keep_their_rating():
    assert [each.shown for each in rate([Rating(), Rating()], [0, 0])] == [1_000, 1_000]


@simulated
async def test_the_last_count_shows_each_change_from_its_first_edit_on():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        (count,) = [call.params["text"] for call in group.calls if "🏁" in call.params.get("text", "")]
        assert all(part in count for part in ("1050", "+50", "950", "−50"))


@simulated
async def test_results_from_before_ratings_stay_and_rank_below_the_rated():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        await put_on_record(here, group, {7: ("Old", 8), 8: ("Older", 9)})
        places = [block.splitlines()[0] for block in (await stats(group)).split("\n\n")[1:5]]
        assert places == ["1. Ben · ⭐ 1050?", "2. Anna · ⭐ 950?", "3. Older · unrated", "4. Old · unrated"]


@simulated
async def test_the_rating_ranks_a_chat_before_the_number_of_wins_does():
    async with club() as here:
        group = await here.group(2)

        def enter(records):
            records.chat(group.chat.id).stats |= {
                7: Stats("Keen", records.now, 30, 9, rating=Rating(990, 50)),
                8: Stats("Sharp", records.now, 5, 3, rating=Rating(1_120, 150)),
            }

        await here.workers[0].store.transact(group.chat.id, enter)
        assert re.findall(r"^\d\. (\w+)", await stats(group), re.M) == ["Sharp", "Keen"]


@simulated
async def test_season_asks_again_if_the_leader_changes_while_it_asks():
    async with club() as here:
        group = await here.group(2)
        await put_on_record(here, group, {7: ("Old", 8)})
        await group.say(group.admin, "/season")
        await put_on_record(here, group, {8: ("New", 9)})
        assert "has changed" in await group.tap(group.admin, "🏆 Close the season", wait=4)
        assert "Close season 1? The title goes to New" in group.last.text
        await group.tap(group.admin, "🏆 Close the season", wait=4)
        assert "Season 1 is over. The title goes to New" in group.last.text


@simulated
async def test_a_match_against_computers_alone_rates_nobody():
    async with club() as here:
        group = await here.group(1)
        await group.choose("deals-1")
        await group.lobby()
        await group.tap(group.users[0], "🤖 Add computer", wait=3)
        await group.deal()
        await group.look()
        count = await group.finish_match()
        text = await stats(group, group.users[0])
        assert "against computers alone: 1 match" in text and "⭐" not in text + count.text


@simulated
async def test_an_admin_closes_a_season_once_which_names_its_champion_and_starts_afresh():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        anna, ben = group.users
        await group.say(anna, "/season")
        assert "only admins" in group.last.text
        await group.say(group.admin, "/season")
        assert "Close season 1? The title goes to Ben," in group.last.text
        assert "only admins" in await group.tap(ben, "🏆 Close the season")
        assert await group.tap(group.admin, "🏆 Close the season", wait=0.3) == "The season is closed."
        assert "already closed" in await group.tap(group.admin, "🏆 Close the season", wait=4)
        assert group.last.text.startswith("🏆 Season 1 is over. The title goes to Ben!\n\n1. Ben · ⭐ 1050")
        text = await stats(group)
        assert "season 2" in text and "🏆 Season 1: Ben" in text and "Anna" not in text
        await group.say(group.admin, "/season")
        assert not group.last.labels


@simulated
async def test_a_title_moves_with_the_group_and_goes_with_forget():
    async with club() as here:
        group = await one_match(here, await here.people(2), kind="group")
        ben = group.users[1]
        await group.choose("opening-admins")
        await group.say(group.admin, "/season")
        await group.tap(group.admin, "🏆 Close the season", wait=4)
        group.chat = here.tg.upgrade(group.chat)
        assert "season 2" in await stats(group) and "Season 1: Ben" in group.last.text
        await group.say(ben, "/cambio")
        assert "only admins" in group.last.text
        await group.say(ben, "/forget")
        await group.tap(ben, "Erase it all", wait=5)
        assert not any(b"Ben" in value for value in (await here.stored()).values())


@simulated
async def test_a_title_is_kept_no_longer_than_results_are():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        leap(200 * 86_400)
        await group.say(group.admin, "/season")
        await group.tap(group.admin, "🏆 Close the season", wait=4)
        assert any(b"Ben" in value for value in (await here.stored()).values())
        leap(167 * 86_400)
        await asyncio.sleep(10)
        assert not any(b"Ben" in value for value in (await here.stored()).values())


@simulated
async def test_an_admin_finds_a_name_among_many_and_is_asked_before_it_comes_off():
    async with club() as here:
        group = await one_match(here, await here.people(2))
        await put_on_record(here, group, {n: (f"Aaron {n}", 0) for n in range(1, 13)})
        await group.say(group.admin, "/strike")
        assert "Ben" not in group.last.labels
        await group.tap(group.admin, "More names", wait=3)
        assert "only admins" in await group.tap(group.users[0], "Ben")
        await group.tap(group.admin, "Ben", wait=1)
        assert "Take it off" not in group.last.labels
        await asyncio.sleep(2)
        assert group.last.text.startswith("Take Ben off")
        assert "only admins" in await group.tap(group.users[0], "Take it off")
        question = group.last
        for wait in (0.3, 4):
            assert "off the records" in await group.tap(group.admin, "Take it off", question, wait=wait)
        assert (group.last.text, group.last.labels) == ("That name is off the records.", [])
        text = await stats(group)
        assert "1. Anna" in text and "Ben" not in text
