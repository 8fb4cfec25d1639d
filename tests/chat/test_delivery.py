"""Workers die, updates repeat, and Telegram hangs or refuses."""

import asyncio
import logging

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated


@simulated
async def test_a_worker_dies_between_draw_and_swap_and_the_card_is_kept():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        await here.kill_workers()
        await here.start_worker()
        assert (await group.tap(anna, "👀 Look")).startswith("5♦️")
        await group.tap(anna, "🦊2")
        assert "Pile: Q♠️" in group.board.text


@simulated
async def test_a_worker_dies_in_a_grace_and_another_gives_the_verdict():
    async with club(1) as here:
        group = await here.playing()
        await group.turn(group.users[0])
        survivor = await here.start_worker()
        here.workers.remove(survivor)
        slap = group.press(group.users[1], "🐼1")
        await asyncio.sleep(0.1)
        await here.kill_workers()
        here.workers.append(survivor)
        assert (await slap.answered()).text.startswith("✅")


@simulated
async def test_a_worker_dies_while_a_dm_shows_a_card_and_the_next_start_clears_it():
    async with club() as here:
        group = await here.playing()
        ben = group.users[1]
        await here.kill_workers()
        await asyncio.sleep(20)
        assert "5♠️" in group.dm(ben)
        await here.start_worker()
        await asyncio.sleep(2)
        assert "5♠️" not in group.dm(ben)


@simulated
async def test_a_dead_workers_edit_that_lands_late_leaves_no_card_in_the_dm():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await asyncio.sleep(15)
        here.tg.faults.once("hang", "editMessageText", here.tg.private_chat(anna), seconds=12)
        await group.draw(anna)
        await here.kill_workers()
        await here.start_worker()
        await group.tap(anna, "🦊2", wait=30)
        assert "5♦️" not in group.dm(anna)


@simulated
async def test_one_update_reaches_two_workers_with_one_effect_and_the_same_answer():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        draw = group.press(anna, "🃏 Draw", queue=False)
        one, other = await asyncio.gather(*(worker.handle(draw.body) for worker in here.workers))
        assert one == other and "5♦️".encode() in one
        await asyncio.sleep(2)
        await group.tap(anna, "🗑 Discard")
        assert await here.workers[0].handle(draw.body) == one
        assert (await group.draw(ben)).startswith("8♣️")


@simulated
async def test_an_early_draw_that_comes_again_is_still_refused():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.turn(anna)
        early = group.press(ben, "🃏 Draw", queue=False)
        refusal = await here.workers[0].handle(early.body)
        await asyncio.sleep(10)
        assert await here.workers[1].handle(early.body) == refusal
        assert (await group.tap(anna, "🦊1")).startswith("✅")


@simulated
async def test_a_bounce_of_cambio_that_is_delivered_again_later_confirms_nothing():
    async with club() as here:
        group = await here.playing()
        taps = [group.press(group.users[1], "📣 Cambio!") for _ in range(2)]
        await asyncio.sleep(3)
        for tap in taps:
            await here.tg.deliver(tap)
        await asyncio.sleep(3)
        assert "🔒" not in group.board.text


@simulated
async def test_a_commit_whose_reply_is_lost_is_not_made_twice_and_its_board_still_goes_out():
    async with club(1) as here:
        group = await here.playing()
        anna = group.users[0]
        await group.turn(anna)
        here.workers[0].link.replies_to_lose = 1
        assert (await group.tap(anna, "🦊2", wait=6)).startswith("❌")
        assert "5 cards" in group.line("Anna")


@simulated
async def test_while_redis_is_away_updates_come_again_and_then_play_goes_on():
    async with club(1) as here:
        group = await here.playing()
        here.workers[0].link.cut = True
        draw = group.press(group.users[0], "🃏 Draw")
        await asyncio.sleep(3)
        assert draw.answer is None
        await here.redis.script_flush()
        here.workers[0].link.cut = False
        assert (await draw.answered()).text.startswith("5♦️")


@pytest.mark.parametrize("waited", [5, 40])
@simulated
async def test_after_five_minutes_down_nobody_is_timed_out(waited):
    async with club() as here:
        group = await here.playing()
        await asyncio.sleep(waited)
        await here.kill_workers()
        await asyncio.sleep(300)
        await here.start_worker()
        await asyncio.sleep(55)
        assert "💤" not in group.board.text
        await asyncio.sleep(10)
        assert "💤" in group.line("Anna")


@simulated
async def test_six_joins_and_six_looks_at_once_on_two_workers_are_all_kept():
    async with club() as here:
        group = await here.group(7)
        await group.say(group.users[0], "/cambio")
        joins = [group.press(user, "➕ Join") for user in group.users[1:]]
        assert len({(await tap.answered()).text for tap in joins}) == 6
        await group.deal()
        looks = [group.press(user, "👀 Look") for user in group.users]
        assert all([(await tap.answered()).alert for tap in looks])
        await asyncio.sleep(3)
        assert group.board.text.count("4 cards") == 7 and "👉" in group.board.text


@pytest.mark.parametrize(("fault", "seconds"), [("hang", 20), ("lose_reply", 0), ("502", 0)])
@simulated
async def test_the_board_catches_up_after_a_call_that_goes_wrong(fault, seconds):
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.draw(anna)
        here.tg.faults.once(fault, "editMessageText", group.chat, seconds=seconds)
        await group.tap(anna, "🗑 Discard", wait=seconds + 3)
        assert "Pile: 5♦️" in group.board.text
        assert (await group.draw(ben)).startswith("8♣️")


@simulated
async def test_a_hanging_board_holds_up_no_verdict_and_no_dm():
    async with club() as here:
        group = await here.playing()
        anna, ben, cili = group.users
        await group.turn(anna)
        here.tg.faults.once("hang", "editMessageText", group.chat, seconds=12)
        await group.tap(cili, "🐸2")
        assert (await group.tap(anna, "🦊1")).startswith("✅")
        await group.tap(ben, "🃏 Draw")
        assert "10♥️" in group.dm(ben) and "missed" not in group.board.text


@simulated
async def test_a_429_in_mid_turn_times_nobody_out_and_other_chats_play_on():
    async with club() as here:
        other, group = await here.playing(), await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        here.tg.faults.once("429", "editMessageText", group.chat, seconds=30)
        await group.tap(anna, "🗑 Discard")
        calls = len(group.calls)
        await other.turn(other.users[0])
        assert "Pile: 5♦️" in other.board.text
        await asyncio.sleep(24)
        assert len(group.calls) == calls
        await asyncio.sleep(55)
        assert "Pile: 5♦️" in group.board.text and "💤" not in group.board.text


@simulated
async def test_a_look_whose_answer_is_lost_can_be_had_again():
    async with club() as here:
        group = await here.playing(dms=False)
        here.tg.faults.once("lose_riding")
        assert await group.tap(group.users[0], "🃏 Draw") is None
        assert (await group.tap(group.users[0], "👀 Look")).startswith("5♦️")


@simulated
async def test_a_player_whose_dms_are_refused_plays_on_popups_and_is_tried_only_once():
    async with club() as here:
        group = await here.playing(dms=False)
        anna = group.users[0]
        assert "🏆" in (await group.finish_match()).text
        await group.tap(anna, "🔁 Rematch", wait=3)
        await group.deal()
        assert sum(call.params.get("chat_id") == anna.id for call in here.tg.calls) == 1
        here.tg.follow(anna, "https://t.me/CambioBot?start=dm")
        await asyncio.sleep(3)
        await group.tap(anna, "👀 Look")
        assert any("🦊1 5♣️" in message.text for message in here.tg.private_chat(anna).messages)


@simulated
async def test_a_deleted_board_is_posted_anew():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        board = group.board
        here.tg.delete(board)
        await group.tap(anna, "🗑 Discard", board, wait=3)
        assert group.board.id > board.id and "Pile: 5♦️" in group.board.text


@simulated
async def test_a_tap_on_a_stray_copy_counts_and_deletes_the_copy():
    async with club() as here:
        group = await here.group(2)
        await group.lobby()
        here.tg.faults.once("lose_reply", "sendMessage", group.chat)
        await group.deal()
        await asyncio.sleep(3)
        stray, board = [post for post in group.posts if "🃏 Draw" in post.labels]
        assert "🦊1" in await group.tap(group.users[0], "👀 Look", stray, wait=6)
        assert group.chat.message(stray.id) is None and group.board.id == board.id


@simulated
async def test_a_stopping_worker_gives_up_its_lease_so_that_another_need_not_wait():
    async with club(1) as here:
        group = await here.playing()
        anna = group.users[0]
        await group.draw(anna)
        here.tg.faults.latency = 30
        await here.workers[0].handle(group.press(anna, "🗑 Discard", queue=False).body)
        await asyncio.sleep(0.1)
        here.tg.faults.latency = 0
        await here.workers.pop().stop()
        await here.start_worker()
        await asyncio.sleep(1)
        assert "Pile: 5♦️" in group.board.text


@simulated
async def test_under_pressure_a_looks_dm_is_skipped_but_no_board_and_no_removal():
    async with club(1, sends_per_second=2) as here:
        groups = [await here.group(4) for _ in range(3)]
        await asyncio.sleep(15)
        await asyncio.gather(*(group.lobby() for group in groups))
        for group in groups:
            await asyncio.sleep(5)
            await group.deal()
        await asyncio.sleep(5)
        for group in groups:
            for user in group.users:
                await group.tap(user, "👀 Look", wait=0.05)
        await asyncio.sleep(40)
        looks = [
            call
            for call in here.tg.calls
            if call.params.get("chat_id", 0) > 0 and "1 " in call.params["text"]
        ]
        assert 0 < len(looks) < 12
        assert all("👉" in group.board.text for group in groups)
        assert not any(suit in group.dm(user) for group in groups for user in group.users for suit in "♠♥♦♣")


@simulated
async def test_neither_a_card_nor_the_token_reaches_a_log(caplog):
    caplog.set_level(logging.DEBUG)
    async with club() as here:
        group = await here.playing()
        here.tg.faults.rates = {"502": 0.3, "lose_reply": 0.2}
        await group.turn(group.users[0])
        await asyncio.sleep(60)
    ours = "\n".join(
        record.getMessage() for record in caplog.records if not record.name.startswith("fakeredis")
    )
    assert "failed" in ours
    assert not any(secret in ours for secret in (here.tg.token, "♠", "♦", '"5c"'))


@pytest.mark.parametrize("fault", ["hang", "lose_reply", "429"])
@simulated
async def test_cambio_before_the_last_count_is_accepted_opens_its_lobby_after_that_count(fault):
    async with club() as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("deals-1")
        await group.start()
        await group.twice(anna, "📣 Cambio!")
        await group.turn(ben)
        here.tg.faults.once(fault, "editMessageText", group.chat, seconds=8)
        await asyncio.sleep(5)
        await group.say(ben, "/cambio")
        await asyncio.sleep(15)
        count, lobby = group.posts[-2:]
        assert "🏆" in count.text and "🦊 Ben" in lobby.text


@simulated
async def test_an_outage_that_ends_just_before_the_deadline_times_nobody_out():
    async with club() as here:
        group = await here.playing()
        await asyncio.sleep(22)
        await here.kill_workers()
        group.press(group.users[0], "🃏 Draw")
        await asyncio.sleep(33)
        await here.start_worker()
        await asyncio.sleep(45)
        assert "💤" not in group.board.text


@simulated
async def test_a_card_that_a_block_left_in_a_dm_goes_when_the_block_is_lifted():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        here.tg.block(anna)
        await asyncio.sleep(600)
        assert "5♣️" in group.dm(anna)
        here.tg.unblock(anna)
        await asyncio.sleep(3)
        assert not any("5♣️" in message.text for message in here.tg.private_chat(anna).messages)


@simulated
async def test_a_board_too_old_to_delete_loses_its_buttons():
    async with club() as here:
        group = await here.playing(count=2)
        await asyncio.sleep(300)
        leap(3 * 86_400)
        await group.say(group.users[0], "/cambio")
        assert [post.id for post in group.posts if "🃏 Draw" in post.labels] == [group.last.id]


@simulated
async def test_a_slap_is_answered_though_the_table_stops_in_its_grace():
    async with club() as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.turn(anna)
        await group.say(anna, "/stop")
        slap = group.press(ben, "🐼1")
        await group.tap(anna, "🛑 Stop it")
        assert (await slap.answered()).text.startswith("🐢")


@simulated
async def test_when_a_failover_takes_a_deal_back_a_tap_on_its_board_brings_the_lobby_back():
    async with club() as here:
        group = await here.group(2)
        await group.lobby()
        key = f"{here.tg.bot.id}:table:{group.chat.id}:0"
        before = await here.redis.get(key)
        await group.deal()
        await here.redis.set(key, before)
        await group.tap(group.users[0], "👀 Look", wait=8)
        assert "▶️ Deal" in group.last.labels and not any("🃏 Draw" in post.labels for post in group.posts)


@pytest.mark.parametrize("fault", ["502", "429"])
@simulated
async def test_a_reply_to_a_command_is_sent_again_if_telegram_refuses_it(fault):
    async with club() as here:
        group = await here.group(2)
        here.tg.faults.once(fault, "sendMessage", group.chat)
        await group.say(group.users[0], "/rules")
        await asyncio.sleep(5)
        assert sum("How to play" in post.text for post in group.posts) == 1
