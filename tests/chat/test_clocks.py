"""Clocks, sleepers and pauses."""

import asyncio

from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated


@simulated
async def test_after_a_third_of_the_turn_the_board_is_posted_again_with_one_mention():
    async with club() as here:
        group = await here.playing()
        first = group.board
        await asyncio.sleep(17)
        assert group.board.id == first.id
        await asyncio.sleep(5)
        reminder = group.board
        assert reminder.id > first.id and not reminder.silent
        assert [entity.user for entity in reminder.entities if entity.user] == [group.users[0]]
        await asyncio.sleep(30)
        assert group.board.id == reminder.id and group.chat.message(first.id) is None


@simulated
async def test_a_sleeper_draws_and_discards_as_soon_as_the_slaps_allow_until_they_tap():
    async with club() as here:
        group = await here.playing()
        anna, ben, cili = group.users
        await asyncio.sleep(57)
        assert "💤" not in group.board.text
        await asyncio.sleep(3)
        assert "💤" in group.line("Anna") and "Pile: 5♦️" in group.board.text
        await group.turn(ben)
        await group.turn(cili)
        await asyncio.sleep(4.5)
        assert group.mover == ben
        await group.tap(anna, "❓ Help", wait=15)
        assert "💤" not in group.board.text


@simulated
async def test_a_timer_set_for_the_previous_turn_does_nothing():
    async with club() as here:
        group = await here.playing()
        await asyncio.sleep(50)
        await group.turn(group.users[0])
        await asyncio.sleep(50)
        assert "💤" not in group.board.text and group.mover == group.users[1]


@simulated
async def test_a_gift_has_its_own_clock_and_then_the_last_card_is_given():
    async with club() as here:
        group = await here.playing()
        anna, ben, cili = group.users
        await group.turn(anna)
        await asyncio.sleep(40)
        await group.tap(cili, "🦊1", wait=55)
        assert "💤" not in group.board.text
        await asyncio.sleep(10)
        assert "gave 🐸4" in group.board.text and "💤" in group.line("Cili")
        await asyncio.sleep(45)
        assert "💤" not in group.line("Ben") and group.mover == ben


@simulated
async def test_a_time_out_in_mid_power_skips_the_rest():
    async with club() as here:
        group = await here.playing("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | Jh", 2)
        anna, ben = group.users
        await group.draw(anna)
        for label in ("✨ Use", "🦊3", "🐼3", "🐼1"):
            await group.tap(anna, label)
        await asyncio.sleep(60)
        assert group.mover == ben and "Pile: J♥️" in group.board.text and "swapped" not in group.board.text
        assert "♥️" not in group.dm(anna)


@simulated
async def test_a_table_where_all_sleep_pauses_for_free_and_resumes_on_a_tap():
    async with club(1) as here:
        group = await here.playing(count=2)
        await asyncio.sleep(200)
        assert "Paused" in group.board.text
        calls, commands = len(here.tg.calls), here.workers[0].link.commands
        await asyncio.sleep(1_000)
        assert len(here.tg.calls) == calls and here.workers[0].link.commands - commands < 1_000 / 5
        await group.tap(group.users[0], "❓ Help", wait=50)
        assert "Paused" not in group.board.text and "💤" not in group.line("Anna")


@simulated
async def test_an_expired_tables_buttons_say_what_happened_and_how_to_start_again():
    async with club() as here:
        group = await here.playing(count=2)
        await asyncio.sleep(200)
        leap(7 * 86_400 + 60)
        answer = await group.tap(group.users[0], "🃏 Draw")
        assert "cannot find" in answer and "/cambio@CambioBot" in answer
        await group.say(group.users[0], "/cambio")
        assert "▶️ Deal" in group.last.labels


@simulated
async def test_friends_turn_the_clock_off_and_move_two_days_later():
    async with club() as here:
        here.stack("5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 4h")
        group = await here.group(2)
        anna = group.users[0]
        await group.choose("turn_seconds-0")
        await group.start()
        await group.draw(anna)
        await asyncio.sleep(700)
        assert "waiting for you" in group.board.text and "4♥️" not in group.dm(anna)
        leap(2 * 86_400)
        assert (await group.tap(anna, "👀 Look")).startswith("4♥️")
        assert "Swapped" in await group.tap(anna, "🦊1")


@simulated
async def test_an_idle_lobby_closes_after_30_minutes_and_says_so():
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.say(anna, "/cambio")
        await asyncio.sleep(20 * 60)
        await group.tap(ben, "➕ Join", wait=29 * 60)
        assert "▶️ Deal" in group.last.labels
        await asyncio.sleep(65)
        assert "closed after 30" in group.last.text
        assert "You are 🦊" in await group.tap(ben, "🃏 New game")


@simulated
async def test_the_next_deal_starts_when_all_have_tapped_or_after_30_seconds_and_counts_stay():
    async with club() as here:
        group = await here.playing(count=2)
        anna, ben = group.users
        await group.finish_deal()
        assert "Waiting for 1" in await group.tap(anna, "▶️ Deal", wait=20)
        assert group.last.text.startswith("🏁")
        await asyncio.sleep(12)
        assert "deal 2 of 3" in group.last.text
        await group.look()
        assert group.mover == ben
        await group.finish_deal()
        await group.tap(anna, "▶️ Deal")
        await group.tap(ben, "▶️ Deal", wait=5)
        assert "deal 3 of 3" in group.last.text
        assert [count.labels for count in group.counts] == [[], []]


@simulated
async def test_someone_who_joins_a_table_of_sleepers_is_offered_a_new_game():
    async with club() as here:
        group = await here.playing(count=2)
        await asyncio.sleep(200)
        assert "New game" in await group.tap(group.onlooker, "➕ Join", wait=50)
        assert not group.counts and "Onlooker" not in group.board.text
        await group.tap(group.onlooker, "🃏 New game", group.board, wait=3)
        assert "🦊 Onlooker" in group.last.text
