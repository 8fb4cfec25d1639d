"""Computers at the table, playing alone, and the lesson."""

import asyncio
import re

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import simulated


async def play_along(group, user):
    """Draw and discard until the match is over."""
    while "🔁 Rematch" not in group.last.labels:
        if "▶️ Deal" in group.last.labels:
            await group.tap(user, "▶️ Deal", wait=4)
        elif "Tap 👀 Look" in group.last.text:
            await group.tap(user, "👀 Look", wait=4)
        elif "🃏 Draw" in group.last.labels and group.mover == user:
            board = group.board
            await group.tap(user, "🃏 Draw", board)
            await group.tap(user, "🗑 Discard", board)
        else:
            await asyncio.sleep(1)


@pytest.mark.parametrize("preset", [(), ("preset-international",)])
@simulated
async def test_one_person_and_three_computers_finish_a_match_within_the_flood_budget(preset):
    async with club() as here:
        group = await here.group(1)
        (anna,) = group.users
        await group.choose("deals-2", *preset)
        await group.lobby()
        for _ in range(3):
            await group.tap(anna, "🤖 Add computer", wait=3)
        assert group.last.text.count("🤖 medium") == 3
        await group.deal()
        await play_along(group, anna)
        assert "🏆" in group.last.text and "💤" not in group.last.text
        assert here.tg.flood.refusals == here.tg.flood.waits == 0
        await asyncio.sleep(60)
        await group.say(anna, "/stats")
        assert "against computers alone: 1 match" in group.last.text and "1. " not in group.last.text


@simulated
async def test_a_computers_level_is_set_and_it_is_sent_away_from_the_lobby():
    async with club() as here:
        group = await here.group(2)
        ben = group.users[1]
        await group.lobby()
        await group.tap(ben, "🤖 Add computer", wait=3)
        lobby = group.last
        level, remove = (button.label for button in lobby.keyboard[0])
        assert "Join" in await group.tap(group.onlooker, level)
        for _ in range(2):
            await group.tap(ben, data=lobby.button(level).data, on=group.last)
        assert "🤖 hard" in group.last.text
        await group.tap(ben, remove, wait=3)
        assert "🤖 hard" not in group.last.text


async def against_a_hard_computer(here):
    """Anna discards a 5, and both she and the computer know that they hold one."""
    here.stack("5c Qs Ad 10c | 5s 9d 7h 3c | 6s | 5d")
    group = await here.group(1)
    (anna,) = group.users
    await group.lobby()
    await group.tap(anna, "🤖 Add computer", wait=3)
    await group.tap(anna, group.last.keyboard[0][0].label)
    await group.deal()
    await group.look()
    await group.draw(anna)
    await group.tap(anna, "🗑 Discard", wait=0)
    return group, anna


@simulated
async def test_a_computer_never_slaps_within_a_second_and_a_half_and_its_move_survives_a_worker():
    async with club() as here:
        group, _ = await against_a_hard_computer(here)
        await asyncio.sleep(1.5)
        assert "slapped" not in group.board.text
        await here.kill_workers()
        await here.start_worker()
        await group.chat.wait_for(lambda message: "Chip slapped 🐼1" in message.text, within=6)


@simulated
async def test_a_computer_loses_to_a_person_in_the_same_grace():
    async with club() as here:
        group, anna = await against_a_hard_computer(here)
        while not any(b'"claims"' in value for value in (await here.stored()).values()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        assert (await group.tap(anna, "🦊1", wait=3)).startswith("✅")
        assert "just before Chip" in group.board.text


@simulated
async def test_a_table_with_no_person_left_ends():
    async with club() as here:
        group, anna = await against_a_hard_computer(here)
        await group.twice(anna, "🚪 Leave")
        await asyncio.sleep(3)
        assert "Everyone has left" in group.last.text


@simulated
async def test_cambio_in_the_dm_is_a_table_against_computers():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.say(anna, "/cambio")
        await alone.deal()
        assert "🤖" in alone.line("🐼") and "🦊1 " in await alone.tap(anna, "👀 Look")
        await play_along(alone, anna)
        assert len(alone.counts) == 3 and here.tg.flood.refusals == here.tg.flood.waits == 0


def asked_for(board):
    """The button that the lesson on the board names last, as a newcomer would find it."""
    lesson = board.text.partition("🎓")[2]
    named = [
        label for label in board.labels if len(label) > 1 and re.search(f"[Tt]ap {re.escape(label)}", lesson)
    ]
    return named[-1] if named else None


@simulated
async def test_a_newcomer_who_does_what_the_lesson_says_wins_it_in_about_two_minutes():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.tap(anna, "🎓 Teach me")
        began, tapped = asyncio.get_running_loop().time(), []
        while not alone.counts:
            if label := asked_for(alone.board):
                tapped.append(label)
                await alone.tap(anna, label, wait=0)
            await asyncio.sleep(6)
        assert (
            " ".join(tapped)
            == "👀 Look 🃏 Draw 🦊2 🦊1 🃏 Draw ✨ Use 🐼3 🐼3 🦊4 🃏 Draw 🗑 Discard 📣 Cambio! 📣 Cambio!"
        )
        assert asyncio.get_running_loop().time() - began < 130
        assert "Anna called Cambio and was right" in alone.last.text
        assert any("startgroup" in (button.url or "") for button in alone.last.buttons)
        await alone.say(anna, "/stats")
        assert "1 match" not in alone.last.text


@simulated
async def test_in_the_lesson_a_wrong_tap_gets_a_hint_and_nobody_is_timed_out():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.tap(anna, "🎓 Teach me")
        for right in ("👀 Look", "🃏 Draw", "🦊2", "🦊1"):
            await asyncio.sleep(3_600)
            await alone.tap(anna, "❓ Help", wait=3)
            board = alone.board
            for wrong in ("🗑 Discard", "🐼1", "📣 Cambio!", "❓ Help"):
                assert right in await alone.tap(anna, wrong)
            assert alone.board == board
            await alone.tap(anna, right)
        assert "3 cards" in alone.line("Anna")
