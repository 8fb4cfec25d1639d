"""With no other person at the table, nobody waits."""

import asyncio

from tests.harness.club import club
from tests.harness.virtual_time import simulated

# Anna and Chip both know that they hold a 5, and Anna draws one.
FIVES = "5c Qs Ad 10c | 5s 9d 7h 3c | 4s 6d 7d 2c | 6s | 5d 4h 4d 2h 3h"


async def against_two_computers(here, group):
    here.stack(FIVES)
    (anna,) = group.users
    await group.say(anna, "/cambio")
    while group.last.text.count("🤖 medium") < 2:
        await group.tap(anna, "🤖 Add computer", wait=3)
    await group.tap(anna, "🐼 → hard")
    await group.deal()
    await group.look()
    return anna


@simulated
async def test_a_draw_is_never_refused_and_robs_no_computer_of_its_slap():
    async with club() as here:
        alone = await here.alone()
        anna = await against_two_computers(here, alone)
        await alone.draw(anna)
        await alone.tap(anna, "🗑 Discard")
        assert (await alone.tap(anna, "🃏 Draw")).startswith("2♥️")
        assert "Chip slapped 🐼1" in alone.board.text and "Pixel" in alone.board.text.partition("slapped")[2]
        assert "Your turn" in alone.board.text


@simulated
async def test_skip_goes_on_to_the_next_discard_which_can_be_slapped():
    async with club() as here:
        alone = await here.alone()
        anna = await against_two_computers(here, alone)
        assert "no wait" in await alone.tap(anna, "⏭ Skip")
        await alone.turn(anna)
        await alone.tap(anna, "⏭ Skip", wait=0.1)
        assert alone.line("Pixel").startswith("👉") and "slap a match" in alone.board.text


@simulated
async def test_no_clock_runs_and_a_count_stays_until_they_go_on():
    async with club() as here:
        alone = await here.alone()
        anna = await against_two_computers(here, alone)
        await asyncio.sleep(3_600)
        assert alone.mover == anna and "💤" not in alone.board.text and "🃏 New game" in alone.board.labels
        await alone.tap(anna, "📣 Cambio!")
        await alone.tap(anna, "📣 Cambio!", wait=1_200)
        assert alone.last.text.startswith("🏁") and "Waiting" not in alone.last.text
        await alone.tap(anna, "▶️ Deal")
        assert "deal 2" in alone.last.text


@simulated
async def test_in_a_group_ten_idle_minutes_pause_the_table():
    async with club() as here:
        group = await here.group(1)
        await against_two_computers(here, group)
        await asyncio.sleep(9 * 60)
        assert "💤" not in group.board.text and "⏰" not in group.board.text
        await asyncio.sleep(65)
        assert "Paused" in group.board.text and "Pile: 6♠️" in group.board.text


@simulated
async def test_in_a_group_anyones_join_brings_the_clock_back_in_full():
    async with club() as here:
        group = await here.group(1)
        await against_two_computers(here, group)
        await asyncio.sleep(300)
        await group.tap(group.onlooker, "➕ Join", wait=55)
        assert "💤" not in group.board.text and "⏭ Skip" not in group.board.labels
        await asyncio.sleep(10)
        assert "💤" in group.last.text


@simulated
async def test_the_question_before_leaving_says_that_the_match_will_end():
    async with club() as here:
        alone = await here.alone()
        anna = await against_two_computers(here, alone)
        assert "The match ends at once" in await alone.tap(anna, "🚪 Leave")


@simulated
async def test_the_lesson_offers_only_its_next_step_and_ends_with_the_rest_of_the_game():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.tap(anna, "🎓 Teach me")
        steps = "👀 Look,🃏 Draw,🦊2,⏭ Skip,🦊1,🃏 Draw,✨ Use,🐼3,⏭ Skip,🐼3,🦊4,"
        steps += "🃏 Draw,🗑 Discard,📣 Cambio!,📣 Cambio!,⏭ Skip,⏭ Skip"
        answers = [await alone.tap(anna, label) for label in steps.split(",")]
        assert not [
            text
            for text in answers
            if "or 🗑" in text or "one of your" in text or "another player's card to" in text
        ]
        for rule in (
            "red K = −1",
            "Joker = 0",
            "8: look",
            "10: swap",
            "J: all three",
            "the caller adds 10",
            "A wrong slap",
            "A match is 3 deals",
        ):
            assert rule in alone.last.text
