"""What the bot shows is true, following it is safe, and nobody waits without knowing why."""

import asyncio
import re
import time

import pytest

from tests.harness.club import club
from tests.harness.reading import SLOT
from tests.harness.virtual_time import simulated

TEN_FIRST = "5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 10h 4d"


def countdown(message):
    """Seconds from now to the time that an app counts down to."""
    return next(each.unix_time for each in message.entities if each.type == "date_time") - time.time()


def from_the_bottom(message):
    """Each button by its place under a thumb, in a chat that grows upwards."""
    return {
        (up, column): each.label
        for up, row in enumerate(reversed(message.keyboard))
        for column, each in enumerate(row)
    }


async def spend(group, calls):
    """Use up this many of the chat's calls, with edits of the lobby."""
    anna = group.users[0]
    await asyncio.sleep(61)
    await group.lobby()
    while len([call for call in group.calls if call.time > time.time() - 60]) < calls:
        await group.tap(group.onlooker, "➕ Join", wait=2.1)
        await group.tap(group.onlooker, "🚪 Leave", wait=2.1)
    await group.tap(anna, "▶️ Deal")


@simulated
async def test_with_the_budget_low_every_move_is_shown_promptly_and_the_draw_waits_as_long_as_it_says():
    async with club() as here:
        here.stack("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 5d 8c 4h")
        group = await here.group(2)
        anna, ben = group.users
        await spend(group, 12)
        await group.look()
        await group.turn(anna)
        await group.tap(anna, "🦊2", wait=2.6)
        assert "missed with 🦊2" in group.board.text
        await group.tap(ben, "🦊1", wait=0.1)
        assert "Ben, tap a card of yours to give" in group.board.text
        await group.tap(ben, "🐼2", wait=0.1)
        wait = countdown(group.board)
        assert "Telegram's limit" in group.board.text and wait > 2
        await asyncio.sleep(wait - 1.5)
        assert (await group.tap(ben, "🃏 Draw", wait=1.5)).startswith("Telegram's limit. Draw in")
        assert (await group.tap(ben, "🃏 Draw")).startswith("4♥️")
        assert here.tg.flood.refusals == here.tg.flood.waits == 0


@simulated
async def test_a_countdown_that_a_slow_telegram_made_false_is_put_right():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.draw(anna)
        here.tg.faults.once("hang", "editMessageText", group.chat)
        await group.tap(anna, "🗑 Discard")
        await group.chat.wait_for(lambda message: "Pile: 5♦️" in message.text, within=15)
        await asyncio.sleep(1)
        wait = countdown(group.board)
        assert 3.5 < wait < 5.5
        await asyncio.sleep(wait)
        assert (await group.tap(ben, "🃏 Draw")).startswith("8♣️")


@simulated
async def test_the_opening_and_the_count_say_who_is_awaited_and_until_when():
    async with club() as here:
        group = await here.group(3)
        anna, ben, cili = group.users
        await group.lobby()
        await group.tap(anna, "▶️ Deal", wait=0.1)
        await group.tap(anna, "👀 Look", wait=3)
        assert "Waiting for Ben, Cili" in group.board.text and 26 < countdown(group.board) < 29
        await group.look()
        counted = await group.finish_deal()
        assert "30 s" in counted.text
        await group.tap(ben, "▶️ Deal")
        await group.tap(cili, "▶️ Deal", wait=3)
        assert "⏳ Waiting for 🦊" in group.counts[0].labels
        shown = next(call.time for call in group.calls if "🏁" in call.params.get("text", ""))
        await asyncio.sleep(shown + 28.5 - time.time())
        assert "deal 2" not in group.last.text
        await asyncio.sleep(2)
        assert "deal 2" in group.last.text


@simulated
async def test_a_look_shows_no_card_that_was_replaced_or_slapped_away():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | Qh 6d 7h 3c | 6s | 2d", 2)
        anna, ben = group.users
        await group.turn(anna, "🦊2")
        await group.tap(ben, "🐼1")
        for text in await group.tap(ben, "👀 Look"), group.dm(ben):
            assert "🐼2 6♦️" in text and "🐼1" not in text
        for text in await group.tap(anna, "👀 Look"), group.dm(anna):
            assert "🦊1" not in text and "🦊2" not in text  # her draw ended her opening look


@simulated
async def test_a_tap_that_wakes_a_paused_table_costs_nothing():
    async with club() as here:
        group = await here.playing(count=2)
        await asyncio.sleep(200)
        for user in group.users:
            assert "Welcome back" in await group.tap(user, "🦊2", wait=3)
            assert "4 cards" in group.line(user.name)


@pytest.mark.parametrize(("power", "then"), [("10h", "Tap any two"), ("9h", "Your turn is over")])
@simulated
async def test_a_tap_meant_for_a_power_that_a_call_has_changed_does_nothing_and_says_so(power, then):
    async with club() as here:
        # A 9 has no target left once Ben is the caller.
        group = await here.playing(TEN_FIRST.replace("10h", power), 2)
        anna, ben = group.users
        await group.draw(anna)
        await group.tap(anna, "✨ Use")
        if power == "10h":
            await group.tap(anna, "🐼1")
        await group.twice(ben, "📣 Cambio!")
        answer = await group.tap(anna, "🦊2")
        assert "That tap did nothing" in answer and then in answer
        assert "4 cards" in group.line("Anna") and "swapped" not in group.board.text


@simulated
async def test_a_powers_popup_says_to_tap_use_first():
    async with club() as here:
        group = await here.playing(TEN_FIRST.replace("10h", "8h"), 2)
        assert "tap ✨ Use first: look at one of yours" in await group.draw(group.users[0])


@simulated
async def test_a_refusal_that_has_passed_is_not_replayed():
    async with club() as here:
        group = await here.playing()
        anna, ben, cili = group.users
        await group.tap(anna, "🃏 Draw", wait=0.3)
        assert "first" in await group.tap(anna, "🦊1", wait=0.3)
        assert "Swapped" in await group.tap(anna, "🦊1", wait=5)
        group.press(cili, "🐸1")
        assert "Slaps first" in await group.tap(ben, "🃏 Draw", wait=0.5)
        assert (await group.tap(ben, "🃏 Draw")).startswith("8♣️")


@simulated
async def test_an_answer_is_not_replayed_once_a_later_move_has_made_it_false():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.tap(anna, "🃏 Draw", wait=0.3)
        await group.tap(anna, "🗑 Discard", wait=0.3)
        assert await group.tap(anna, "🃏 Draw") == "It is 🐼's turn."


@simulated
async def test_a_queen_swapped_for_a_queen_can_be_slapped_once_the_new_board_could_be_read():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | Qh", 2)
        anna = group.users[0]
        await group.draw(anna)
        await group.tap(anna, "🦊2", wait=0.7)
        assert (await group.tap(anna, "🦊2")).startswith("✅")


@simulated
async def test_clocks_change_at_once_and_rules_wait_for_the_next_match():
    async with club() as here:
        group = await here.playing(count=2)
        await group.choose("turn_seconds-0", "preset-international")
        await asyncio.sleep(300)
        assert "💤" not in group.board.text
        assert "worth 5 points" in await group.tap(group.users[0], "5♥️ = 5")


@simulated
async def test_a_turns_clock_starts_when_the_draw_is_possible():
    async with club() as here:
        group = await here.group(2)
        await group.choose("turn_seconds-30", "slap_seconds-12")
        await group.start()
        await group.draw(group.users[0])
        await group.tap(group.users[0], "🗑 Discard", wait=12 + 29)
        assert "💤" not in group.board.text and 0 < countdown(group.board) < 3
        await asyncio.sleep(2)
        assert "💤" in group.line("Ben")


@simulated
async def test_with_a_days_clock_the_next_player_is_told_within_a_minute():
    async with club() as here:
        group = await here.group(2)
        await group.choose("turn_seconds-86400")
        await group.start()
        await group.draw(group.users[0])
        await group.tap(group.users[0], "🗑 Discard", wait=60)
        assert not group.board.silent
        assert [entity.user for entity in group.board.entities if entity.user] == [group.users[1]]


@simulated
async def test_a_join_by_new_game_keeps_the_lobby_open():
    async with club() as here:
        group = await here.group(2)
        welcome = group.last
        await group.say(group.users[0], "/cambio")
        await asyncio.sleep(29 * 60)
        await group.tap(group.users[1], "🃏 New game", welcome, wait=29 * 60)
        assert "▶️ Deal" in group.last.labels


@simulated
async def test_in_a_lobby_a_second_tap_on_one_spot_hits_the_same_button_or_one_that_does_nothing():
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.lobby()
        for label in ("🤖 Add computer",) * 3 + ("🐙 Remove", "🐸 Remove", "🦁 Remove"):
            before = from_the_bottom(group.last)
            spot = next(spot for spot, each in before.items() if each == label)
            await group.tap(anna, label, wait=3)
            assert from_the_bottom(group.last).get(spot, "·") in (label, "·")
        assert [each.label for each in group.last.keyboard[-1]] == ["➕ Join"]


@simulated
async def test_a_sixth_card_starts_a_row_on_top_so_that_no_cards_button_ever_moves():
    async with club() as here:
        stock = "2s 2h 2d 2c 3s 3h 3d 4h 4d 4c 5s 5h 5d 7s 7d 7c 8s 8h 8d 8c 9s"
        group = await here.playing(f"5c Qs Ad 10c | 4s 6d 7h 3c | 6s | {stock}", 2)
        anna, ben = group.users
        for mover in (anna, ben) * 3 + (anna,):
            await group.turn(mover)
            for user, wrong in (ben, "🐼2"), (anna, "🦊2"):
                cards = {at: label for at, label in from_the_bottom(group.board).items() if SLOT.match(label)}
                assert (await group.tap(user, wrong, wait=3)).startswith("❌")
                assert cards.items() <= from_the_bottom(group.board).items()
        rows = [row[0].label for row in group.board.keyboard[1:7]]
        assert rows == ["🦊11", "🐼11", "🦊6", "🐼6", "🦊1", "🐼1"]


@simulated
async def test_a_lagging_app_can_still_call_just_after_a_discard():
    async with club() as here:
        group = await here.playing()
        anna, _, cili = group.users
        before = {each.label: each.data for each in group.board.buttons}
        await group.turn(anna)
        changed = {each.label for each in group.board.buttons if before.get(each.label) != each.data}
        assert changed == {"5♦️ = 5", "·", *(f"{seat}{slot}" for seat in "🦊🐼🐸" for slot in "1234")}
        assert "you add 10" in await group.tap(cili, "📣 Cambio!", lag=2)


@simulated
async def test_in_a_basic_group_the_bots_other_chats_do_not_look_like_chatter():
    async with club() as here:
        group, ids = await here.playing(count=2, kind="group"), set()
        elsewhere = here.tg.private_chat(group.onlooker)
        for _ in range(12):
            for _ in range(5):
                here.tg.say(group.onlooker, elsewhere, "/cambio")
            await group.turn(group.mover)
            ids.add(group.board.id)
        # It moves after every fifth draw, as in any quiet chat.
        assert len(ids) <= 3


@simulated
async def test_an_old_board_outlasts_the_answer_to_the_tap_that_moved_it():
    async with club() as here:
        alone = await here.alone()
        (anna,) = alone.users
        await alone.say(anna, "/cambio")
        lobby = alone.last
        await alone.tap(anna, "▶️ Deal", wait=1.5)
        assert alone.chat.message(lobby.id) is not None
        await asyncio.sleep(1.5)
        assert alone.chat.message(lobby.id) is None


@pytest.mark.parametrize("busy", [False, True])
@simulated
async def test_a_countdown_that_has_run_out_goes_if_nobody_draws_and_a_call_can_be_spared(busy):
    async with club() as here:
        group = await here.playing()
        await group.choose("turn_seconds-600")
        await asyncio.sleep(55)
        for number, command in enumerate(["/rules", "/stats", "/privacy", "/help"] * 2 * busy):
            await group.say(group.users[number % 3], command)
        await group.turn(group.users[0])
        await asyncio.sleep(countdown(group.board) + 2)
        assert "earliest draw" in group.board.text
        await asyncio.sleep(3)
        assert ("earliest draw" in group.board.text) is busy
        calls = len(group.calls)
        await asyncio.sleep(5)
        assert len(group.calls) == calls


@simulated
async def test_a_count_that_stays_says_nothing_that_goes_stale():
    async with club() as here:
        group = await here.playing()
        await group.finish_deal()
        await group.tap(group.users[0], "☕ Break", wait=5)
        for user in group.users:
            await group.tap(user, "▶️ Deal", wait=3)
        await asyncio.sleep(20)
        (count,) = group.counts
        assert "deal 2" in group.board.text and not count.labels
        assert not re.search("Tap|Waiting|break", count.text)
        assert "date_time" not in {each.type for each in count.entities}


@simulated
async def test_a_late_joiner_is_told_where_their_total_comes_from():
    async with club() as here:
        group = await here.playing()
        why = "A missed deal costs its highest score"
        assert why in await group.tap(group.onlooker, "➕ Join")
        await group.finish_deal()
        await asyncio.sleep(33)
        assert f"{why}, so Onlooker will start from 37" in group.board.text
        group.users.append(group.onlooker)
        await group.look()
        assert why in (await group.finish_deal()).text
