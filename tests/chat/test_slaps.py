"""The slap race."""

import asyncio

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import simulated


async def five_discarded(here):
    group = await here.playing()
    await group.turn(group.users[0])
    return group, *group.users


@pytest.mark.parametrize("arrival", [(0, 1, 2), (2, 1, 0), (1, 2, 2, 0, 1)])
@simulated
async def test_the_lowest_update_id_wins_in_whatever_order_the_slaps_arrive(arrival):
    async with club() as here:
        group, anna, ben, cili = await five_discarded(here)
        taps = [
            group.press(user, slot, queue=False)
            for user, slot in ((cili, "🐸1"), (anna, "🦊1"), (ben, "🐼1"))
        ]
        for index in arrival:
            await here.tg.deliver(taps[index])
            await asyncio.sleep(0.05)
        assert [(await tap.answered()).text[0] for tap in taps] == ["✅", "🐢", "🐢"]
        await asyncio.sleep(2)
        assert [group.line(user.name).split(" · ")[1] for user in group.users] == [
            "4 cards",
            "4 cards",
            "3 cards",
        ]
        assert "Cili slapped 🐸1 just before Anna, Ben" in group.board.text


@simulated
async def test_after_the_verdict_a_slap_costs_nothing_and_reveals_nothing():
    async with club() as here:
        group, anna, ben, cili = await five_discarded(here)
        early = group.press(cili, "🐸1", queue=False)
        assert (await group.tap(ben, "🐼1")).startswith("✅")
        await here.tg.deliver(early)
        assert (
            (await early.answered()).text == await group.tap(anna, "🦊2") == "🐢 Too slow: slaps are closed."
        )
        assert "4 cards" in group.line("Anna") and "4 cards" in group.line("Cili")


@simulated
async def test_rule_10_a_wrong_slap_while_a_right_one_waits_for_its_verdict_is_too_slow_and_free():
    async with club() as here:
        group, anna, ben, _ = await five_discarded(here)
        right = group.press(ben, "🐼1")
        await asyncio.sleep(0.2)
        wrong = group.press(anna, "🦊2")
        assert (await wrong.answered()).text.startswith("🐢")
        assert right.answer is None
        assert (await right.answered()).text.startswith("✅")
        await asyncio.sleep(3)
        assert "4 cards" in group.line("Anna")


@simulated
async def test_each_player_has_one_try_per_discard_even_while_it_waits():
    async with club() as here:
        group, anna, ben, _ = await five_discarded(here)
        await group.tap(anna, "🦊2")
        assert await group.tap(anna, "🦊1") == "You get one try per discard."
        first, second = group.press(ben, "🐼1"), group.press(ben, "🐼2")
        assert (await second.answered()).text == "You get one try per discard."
        assert (await first.answered()).text.startswith("✅")


@simulated
async def test_a_resent_slap_gets_the_verdict_too_and_no_second_penalty():
    async with club() as here:
        group, anna, ben, _ = await five_discarded(here)
        for user, slot, mark in ((anna, "🦊2", "❌"), (ben, "🐼1", "✅")):
            taps = [group.press(user, slot), group.press(user, slot)]
            assert [(await tap.answered()).text[0] for tap in taps] == [mark, mark]
        await asyncio.sleep(3)
        assert "5 cards" in group.line("Anna") and "3 cards" in group.line("Ben")


@simulated
async def test_nobody_can_slap_a_discard_before_the_board_shows_it():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 4h 5d", 2)
        anna, ben = group.users
        await group.turn(anna)
        await group.draw(ben)
        here.tg.faults.once("hang", "editMessageText", group.chat)
        await group.tap(ben, "🗑 Discard")
        assert (await group.tap(ben, "🐼1")).startswith("🐢")
        assert await group.tap(anna, "🃏 Draw", wait=0) == "Waiting for Telegram's board."
        await asyncio.sleep(7)
        assert await group.tap(anna, "🃏 Draw") == "Slaps first. Draw in 4 s."
        assert (await group.tap(ben, "🐼1")).startswith("✅")


@pytest.mark.parametrize(("taps", "seconds"), [(["🗑 Discard"], 5), (["✨ Use", "🦊3"], 7)])
@simulated
async def test_slaps_stay_open_five_seconds_and_seven_after_a_power(taps, seconds):
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 8h 2d", 2)
        anna, ben = group.users
        await group.draw(anna)
        for label in taps:
            await group.tap(anna, label)
        await asyncio.sleep(seconds - 1.3)
        assert await group.tap(ben, "🃏 Draw") == "Slaps first. Draw in 1 s."
        assert (await group.tap(ben, "🃏 Draw")).startswith("2♦️")
        assert (await group.tap(anna, "🦊1")).startswith("🐢")


@simulated
async def test_a_draw_waits_for_the_verdict_and_the_gift_and_a_call_follows_them():
    async with club() as here:
        group, anna, ben, cili = await five_discarded(here)
        await asyncio.sleep(4)
        await group.tap(anna, "📣 Cambio!")
        slap = group.press(cili, "🦊1")
        assert "Slaps first" in await group.tap(ben, "🃏 Draw", wait=0)
        assert "counts after" in await group.tap(anna, "📣 Cambio!")
        assert (await slap.answered()).alert
        assert await group.tap(ben, "🃏 Draw") == "🐸 must give a card first."
        assert "🔒" not in group.board.text and "Anna has called" in group.board.text
        await group.tap(cili, "🐸2", wait=3)
        assert "🔒" in group.line("Anna") and "4 cards" in group.line("Anna")
        assert (await group.draw(ben)).startswith("8♣️")


@simulated
async def test_the_count_waits_for_the_last_discards_slaps_and_misses_do_not_extend_them():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 5d", 2)
        anna, ben = group.users
        await group.twice(ben, "📣 Cambio!")
        await group.turn(anna)
        await asyncio.sleep(2)
        await group.tap(anna, "🦊2")
        assert not group.counts
        await asyncio.sleep(1)
        assert len(group.counts) == 1


@simulated
async def test_a_gift_owed_at_the_end_is_in_the_count():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 4s 6d 7h Kd | 6s | 5d", 2)
        anna, ben = group.users
        await group.twice(ben, "📣 Cambio!")
        await group.turn(anna)
        await group.tap(ben, "🦊1", wait=10)
        assert not group.counts
        await group.tap(ben, "🐼3", wait=3)
        (count,) = group.counts
        assert "🐼 Ben 4♠️ 6♦️ K♦️ = 9" in count.text
        assert "🦊 Anna 7♥️ Q♠️ A♦️ 10♣️ +5 = 34" in count.text
        assert "gave 🐼3" in count.text


@simulated
async def test_whoever_sheds_their_last_card_is_out_and_in_the_results():
    async with club() as here:
        group = await here.playing("2c 3c 4c 5c | 7s 7d 7h 7c | 6s | 2d 3d 4d 5d", 2)
        anna = group.users[0]
        for slot in range(1, 5):
            await group.turn(group.mover)
            assert (await group.tap(anna, f"🦊{slot}", wait=3)).startswith("✅")
        assert "Anna went out" in group.last.text
        assert "🦊 Anna · no cards = −5\n" in group.last.text
        assert "= 28\n" in group.last.text


@simulated
async def test_slots_never_shift_and_a_gaps_button_works_once_a_card_is_there():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 4s 6d 7h Kd | 6s | 5d 2d 2h", 2)
        anna, ben = group.users
        await group.turn(anna)
        await group.tap(anna, "🦊1", wait=3)
        assert [button.label for button in group.board.keyboard[1]] == ["·", "🦊2", "🦊3", "🦊4", "·"]
        await group.turn(ben)
        gap = group.board.keyboard[1][0].data
        await group.tap(anna, "🦊2", wait=0)
        assert (await group.tap(ben, data=gap)).startswith("✅")


@simulated
async def test_a_missed_card_shows_until_the_next_discard_and_its_line_until_the_seats_have_played():
    async with club() as here:
        group, anna, ben, cili = await five_discarded(here)
        await group.tap(cili, "🦊2", wait=3)
        assert "Cili missed with 🦊2 (Q♠️)" in group.board.text
        await group.turn(ben)
        assert "Cili missed with 🦊2: +1" in group.board.text
        await group.turn(cili)
        assert "missed" in group.board.text
        await group.turn(anna)
        assert "missed" not in group.board.text
