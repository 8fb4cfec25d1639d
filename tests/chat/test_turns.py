"""What each tap on the board does."""

import asyncio
import math

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import simulated


@simulated
async def test_a_tap_out_of_turn_changes_nothing_and_says_whose_turn_it_is():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        before = group.board
        for label in ("🃏 Draw", "✨ Use", "🗑 Discard"):
            assert await group.tap(ben, label) == "It is 🦊's turn."
        assert await group.tap(ben, "🐼1") == "There is no discard to slap yet."
        assert await group.tap(group.onlooker, "🃏 Draw") == "Tap ➕ Join to play."
        assert group.board == before
        assert (await group.tap(anna, "🃏 Draw")).startswith("5♦️")


@simulated
async def test_a_card_tapped_within_half_a_second_of_ones_own_draw_is_refused():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.tap(anna, "🃏 Draw", wait=0.4)
        assert "first" in await group.tap(anna, "🦊2", wait=0.2)
        assert "Swapped" in await group.tap(anna, "🦊3")
        assert "Pile: A♦️" in group.board.text


@pytest.mark.parametrize("after", [0.3, 0.7, 0.95])
@simulated
async def test_a_bounce_after_a_swap_is_no_slap_though_the_board_has_changed(after):
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        first = await group.tap(anna, "🦊2", wait=after)
        assert "Pile: Q♠️" in group.board.text
        assert await group.tap(anna, "🦊2") == first
        assert "4 cards" in group.line("Anna")


@simulated
async def test_repeating_a_tap_never_undoes_or_skips_a_step_of_a_power():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 10h", 2)
        anna = group.users[0]
        await group.draw(anna)
        assert await group.twice(anna, "✨ Use") == await group.tap(anna, "✨ Use")
        assert "different card" in await group.twice(anna, "🦊1")
        await group.tap(anna, "🐼2")
        assert "Anna swapped 🦊1 with 🐼2" in group.board.text


@simulated
async def test_a_look_repeats_for_15_seconds_but_not_for_a_slot_that_its_card_has_left():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 10h", 2)
        anna, ben = group.users
        await group.draw(anna)
        for label in ("✨ Use", "🐼1", "🦊3"):
            await group.tap(anna, label)
        for text in await group.tap(ben, "👀 Look"), group.dm(ben):
            assert "🐼2 6♦️" in text and "🐼1" not in text
        await asyncio.sleep(10)
        assert "♦️" not in await group.tap(ben, "👀 Look")
        assert "♦️" not in group.dm(ben)


@simulated
async def test_a_drawn_card_can_be_seen_for_as_long_as_it_is_held():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        await asyncio.sleep(40)
        assert (await group.tap(anna, "👀 Look")).startswith("5♦️")
        assert "5♦️" in group.dm(anna)
        await group.tap(anna, "🗑 Discard")
        assert "5♦️" not in group.dm(anna)


@simulated
async def test_a_whole_match_sends_one_silent_protected_dm_without_cards():
    async with club() as here:
        group = await here.playing()
        await group.finish_match()
        anna = group.users[0]
        sent = [call.params for call in here.tg.calls if call.method == "sendMessage"]
        dms = [dm for dm in sent if dm["chat_id"] == anna.id and "Friends" in dm["text"]]
        assert len(dms) == 1
        assert all(dm["disable_notification"] and dm["protect_content"] for dm in dms)
        standing = [message.text for message in here.tg.private_chat(anna).messages]
        assert not any(suit in text for text in standing + [dm["text"] for dm in dms] for suit in "♠♥♦♣")


@simulated
async def test_whoever_missed_the_opening_look_may_take_it_later_or_gets_it_with_their_first_draw():
    async with club() as here:
        here.stack("5c Qs Ad 10c | 5s 6d 7h 3c | 4h 9d 2c Kh | 6s | 10h")
        group = await here.group(3)
        anna, ben, cili = group.users
        await group.lobby()
        await group.deal()
        await group.tap(anna, "👀 Look")
        assert "👉" not in group.board.text
        assert await group.tap(ben, "🃏 Draw") == "Tap 👀 Look first."
        assert await group.tap(anna, "🃏 Draw") == "Play starts when all have looked."
        await asyncio.sleep(25)
        await group.draw(anna)
        for label in ("✨ Use", "🐼1", "🦊3"):
            await group.tap(anna, label)
        look = await group.tap(ben, "👀 Look")
        assert "🐼2 6♦️" in look and "🐼1" not in look
        await group.turn(ben)
        assert "\n🐸1 4♥️ = 4\n🐸2 9♦️ = 9" in await group.draw(cili)


@pytest.mark.parametrize(("gap", "called"), [(0.5, False), (1.1, True), (9.9, True), (10.5, False)])
@simulated
async def test_a_call_needs_a_second_tap_one_to_ten_seconds_later(gap, called):
    async with club() as here:
        group = await here.playing()
        ben = group.users[1]
        await group.tap(ben, "📣 Cambio!", wait=gap)
        await group.tap(ben, "📣 Cambio!")
        assert ("🔒" in group.line("Ben")) is called


@simulated
async def test_the_callers_cards_refuse_every_tap_of_the_others():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 4h 9d 2c Kh | 6s | 10h")
        anna, ben, cili = group.users
        await group.twice(ben, "📣 Cambio!")
        await group.draw(anna)
        await group.tap(anna, "✨ Use")
        assert "locked" in await group.tap(anna, "🐼1")
        await group.tap(anna, "🗑 Discard")
        assert "locked" in await group.tap(cili, "🐼2")
        assert "4 cards" in group.line("Cili")


@pytest.mark.parametrize(
    "forged", ["", "junk", "1s:::::", "1Z::abc:1::", "9r::abc:1::", "1s:7:abc:1::00", "☃" * 20]
)
@simulated
async def test_forged_button_data_changes_nothing_and_is_told_so(forged):
    async with club() as here:
        group = await here.playing()
        before = await here.stored()
        assert await group.tap(group.onlooker, data=forged or " ")
        assert await here.stored() == before


@pytest.mark.parametrize("slot", ["", "9", "90", "099999", "0x", "0-1"])
@simulated
async def test_a_forged_slot_costs_nothing(slot):
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.turn(anna)
        before = group.board
        answer = await group.tap(ben, data=before.button("🦊1").data[:-2] + slot)
        assert answer[0] not in "✅🐢❌"
        assert group.board == before


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b'{"update_id": "x"}',
        b'{"update_id": 1}',
        b'{"update_id": 1, "message": {}}',
        b"[" * 99999,
    ],
)
@simulated
async def test_a_malformed_update_is_acknowledged_and_blocks_nothing(body):
    async with club() as here:
        group = await here.playing()
        assert await here.tg.deliver(body) == 200
        assert (await group.tap(group.users[0], "🃏 Draw")).startswith("5♦️")


@simulated
async def test_any_tap_on_an_earlier_deals_board_does_nothing_and_says_so():
    async with club() as here:
        group = await here.playing()
        old, here.tg.stale_grace = group.board, math.inf
        await group.finish_deal()
        await asyncio.sleep(35)
        await group.look()
        before = group.board
        for label in ("🃏 Draw", "👀 Look", "📣 Cambio!", "🚪 Leave", "❓ Help"):
            assert "earlier deal" in await group.tap(group.mover, label, old)
        assert (await group.tap(group.mover, "🦊1", old)).startswith("🐢")
        assert group.board.text == before.text
