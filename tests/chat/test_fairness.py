"""Nobody wins by absence or by rank, and nobody can hold a chat hostage."""

import asyncio

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated

# Ben holds 9, and Anna 38.
BEN_LEADS = "10c Qs 7d 10d | As 2d 3h 3c | 6s | 4h 4d 4c"


async def ben_calls_in_the_only_deal(here):
    here.stack(BEN_LEADS)
    group = await here.group(2)
    await group.choose("deals-1")
    await group.start()
    await group.twice(group.users[1], "📣 Cambio!")
    return group


async def remove(group, by, name):
    await group.say(by, "/remove")
    await group.tap(by, next(label for label in group.last.labels if name in label), wait=5)


async def stats(group):
    await asyncio.sleep(60)
    await group.say(group.admin, "/stats")
    return group.last.text


@simulated
async def test_rule_21_someone_who_sits_out_and_returns_in_the_last_deal_cannot_win():
    async with club() as here:
        group = await here.playing()
        await group.finish_deal()
        cili = group.users.pop()
        await group.twice(cili, "🚪 Leave")
        for _ in range(2):
            await asyncio.sleep(33)
            await group.look()
            if "deal 3" in group.board.text:
                await group.tap(cili, "➕ Join", wait=35)
                assert group.line("Cili").endswith("waits for the rematch")
                assert "rematch" in await group.tap(cili, "🃏 Draw")
            count = await group.finish_deal()
        lines = [line for line in count.text.splitlines() if " = " in line]
        totals = [int(line.rpartition(" ")[2].strip("()")) for line in lines]
        assert len(lines) == 3 and totals[0] < totals[1] and "Cili" in lines[2]
        assert "🏆" in lines[0] and "🏆" not in next(line for line in lines if "Cili" in line)


@pytest.mark.parametrize("kicked", [False, True])
@simulated
async def test_removing_the_only_rival_wins_nothing_and_the_count_says_who_did_it(kicked):
    async with club() as here:
        group = await ben_calls_in_the_only_deal(here)
        anna, ben = group.users
        await group.say(anna, "/remove")
        assert not group.last.labels
        if kicked:
            here.tg.leave(ben, group.chat, by=group.admin)
        else:
            await remove(group, group.admin, "Ben")
        await group.turn(anna)
        await asyncio.sleep(10)
        assert "removed by Admin" in group.counts[0].text and "🏆" not in group.counts[0].text
        assert "leaves no record" in group.counts[0].text
        assert "Anna" not in await stats(group)


@simulated
async def test_all_the_others_remove_a_player_and_are_rated_among_themselves():
    async with club() as here:
        group = await here.group(3)
        await group.choose("deals-1")
        await group.start()
        anna, _, cili = group.users
        await remove(group, anna, "Ben")
        assert "🦊 would remove 🐼" in group.board.text
        await group.tap(cili, "🐼 Ben", wait=5)
        del group.users[1]
        assert "removed by Anna, Cili" in (await group.finish_deal()).text
        ranking = await stats(group)
        assert "⭐ 1050" in ranking and "⭐ 950" in ranking and "Ben" not in ranking


@pytest.mark.parametrize("command", ["/stop", "/forget"])
@simulated
async def test_the_loser_cannot_erase_the_result_in_the_last_lap(command):
    async with club() as here:
        group = await here.playing(count=2)
        anna, ben = group.users
        for user in group.users:
            await group.turn(user)
        await group.twice(ben, "📣 Cambio!")
        await group.say(anna, command)
        await group.tap(anna, group.last.labels[0], wait=20)
        assert "Ben wins the match" in group.counts[0].text
        assert "1. Ben · ⭐ 1050" in await stats(group)


@simulated
async def test_all_who_agree_call_a_match_off_from_one_question():
    async with club() as here:
        group = await here.playing(count=2)
        anna, ben = group.users
        await group.finish_deal()
        await group.say(ben, "/stop")
        await group.tap(ben, "🤝 Only if all agree", wait=3)
        assert "🐼 would call the match off" in await group.tap(anna, "🤝 Read the proposal")
        assert group.last.text.startswith("🤝 🐼 would call the match off. To agree: 🤝 Call it off")
        await group.tap(anna, "🤝 Call it off", wait=3)
        assert "was stopped" in group.last.text and "Stopped by" not in group.last.text
        assert "Anna" not in await stats(group)


@pytest.mark.parametrize("replaced", [False, True])
@simulated
async def test_a_match_that_is_replaced_or_expires_is_recorded_and_its_players_are_told(replaced):
    async with club() as here:
        group = await here.playing(count=2)
        await group.finish_deal()
        await asyncio.sleep(600)
        if replaced:
            await group.tap(group.onlooker, "🃏 New game", group.board, wait=10)
            assert "🦊 Onlooker" in group.last.text
        else:
            leap(8 * 86_400)
            await asyncio.sleep(10)
        (ending,) = [post.text for post in group.posts if "not played to its end" in post.text]
        assert "wins the match" in ending and "+50" in ending and "⭐ 1050" in await stats(group)


@pytest.mark.parametrize("in_lobby", [False, True])
@simulated
async def test_a_removal_sticks_for_the_match(in_lobby):
    async with club() as here:
        group = await here.group(3)
        await (group.lobby() if in_lobby else group.start())
        await remove(group, group.admin, "Ben")
        assert await group.tap(group.users[1], "➕ Join") == "You were removed from this match."
        assert in_lobby or "Ben was removed by Admin" in group.board.text


@simulated
async def test_joining_a_paused_last_deal_names_no_winner():
    async with club() as here:
        group = await here.group(2)
        await group.choose("deals-1")
        await group.start()
        await asyncio.sleep(200)
        assert "New game" in await group.tap(group.onlooker, "➕ Join", wait=300)
        assert not group.counts and "Paused" in group.board.text


@simulated
async def test_rule_20_the_first_dealer_is_drawn_by_lot_and_a_rematch_moves_the_deal_on():
    async with club() as here:
        here.deck.by_lot = True
        groups = await asyncio.gather(*(here.playing("", 3) for _ in range(6)))
        assert len({group.mover.name for group in groups}) > 1

        group, starters = await here.group(3), []
        await group.choose("deals-1", "slap_seconds-3")
        await group.lobby()
        for _ in range(3):
            await group.deal()
            await group.look()
            starters.append(group.users.index(group.mover))
            await group.finish_match()
            await group.tap(group.users[0], "🔁 Rematch", wait=5)
        assert starters == [(starters[0] + n) % 3 for n in range(3)]


@simulated
async def test_a_removed_computer_does_not_slap_what_it_knows():
    async with club() as here:
        here.stack("4c Qs Ad 10c | 4s 9d 7h 3c | 5s 5h 7d 2c | 6s | 5d")
        group = await here.group(2)
        anna = group.users[0]
        await group.lobby()
        await group.tap(anna, "🤖 Add computer", wait=3)
        await group.deal()
        await group.look()
        await group.say(group.admin, "/remove")
        await group.draw(anna)
        await group.tap(anna, "🗑 Discard", wait=0.5)
        await group.tap(group.admin, next(label for label in group.last.labels if "Chip" in label), wait=10)
        assert "🚪 · 4 cards" in group.line("Chip")


@simulated
async def test_a_rematch_names_whoever_slept_through_the_end_and_uses_the_latest_names():
    async with club() as here:
        group = await here.group(3)
        anna, ben, _ = group.users
        await group.choose("deals-1")
        await group.start()
        ben.name = "Benedek"
        await group.twice(ben, "📣 Cambio!")
        await group.turn(anna)
        await asyncio.sleep(80)
        await group.tap(anna, "🔁 Rematch", wait=5)
        assert "🦊 Anna\n🐼 Benedek\n💤 Missing from the last match: Cili" in group.last.text


@pytest.mark.parametrize("way", ["go on", "stop", "new game"])
@simulated
async def test_with_the_clock_off_the_others_wait_a_fair_while_for_an_opener_who_vanished(way):
    async with club() as here:
        group = await here.group(2)
        ben = group.users[1]
        await group.choose("turn_seconds-0")
        await group.start()
        await asyncio.sleep(9 * 60)
        await group.say(ben, "/stop")
        assert "is leaving" in group.last.text and "⏭ Skip" not in group.board.labels
        await asyncio.sleep(2 * 60)
        assert "🃏 New game" not in group.board.labels
        if way == "go on":
            await group.tap(ben, "⏭ Skip", group.board, wait=3)
            assert group.mover == ben and "💤" in group.line("Anna")
        elif way == "stop":
            await group.say(ben, "/stop")
            await group.tap(ben, "🛑 Stop it", wait=3)
            assert any("was stopped" in post.text for post in group.posts)
        else:
            await asyncio.sleep(20 * 60)
            await group.tap(group.onlooker, "🃏 New game", group.board, wait=3)
            assert "🦊 Onlooker" in group.last.text


@simulated
async def test_a_break_stops_the_clock_and_the_draw_but_not_a_race_and_no_new_game_replaces_it():
    async with club() as here:
        group = await here.playing()
        anna, ben, cili = group.users
        welcome = group.posts[0]
        await group.turn(anna)
        await group.say(ben, "/break")
        assert (await group.tap(cili, "🐸1")).startswith("✅")
        await asyncio.sleep(14 * 60)
        assert "Ben called a break" in group.board.text and "💤" not in group.board.text
        assert "On a break" in await group.tap(ben, "🃏 Draw")
        await group.tap(group.onlooker, "🃏 New game", welcome, wait=5)
        assert "Join" in await group.tap(group.onlooker, "☕ End break")
        await group.tap(cili, "☕ End break", wait=3)
        await group.say(ben, "/break")
        assert "one break a deal" in group.last.text
        assert (await group.draw(ben)).startswith("8♣️")


@simulated
async def test_a_break_cannot_put_off_the_count_and_ends_by_itself_after_15_minutes():
    async with club() as here:
        group = await here.playing(BEN_LEADS, 2)
        anna, ben = group.users
        await group.twice(ben, "📣 Cambio!")
        await group.turn(anna)
        await group.say(anna, "/break")
        await asyncio.sleep(14 * 60)
        assert len(group.counts) == 1 and "deal 2" not in group.last.text
        await asyncio.sleep(100)
        assert "deal 2" in group.last.text


@pytest.mark.parametrize("plays_on", [False, True])
@simulated
async def test_a_break_in_the_last_lap_saves_the_loser_neither_the_count_nor_the_rating(plays_on):
    async with club() as here:
        group = await ben_calls_in_the_only_deal(here)
        anna = group.users[0]
        if plays_on:
            await group.turn(anna)
        await group.say(anna, "/break")
        await asyncio.sleep(10)
        assert bool(group.counts) == plays_on
        await asyncio.sleep(17 * 60)
        assert "Ben wins the match" in group.counts[0].text
        assert "2. Anna · ⭐ 950" in await stats(group)
