"""Telegram refuses or is away for long, and workers freeze. Nothing is lost, and nothing fails in silence."""

import asyncio
import math

import pytest

from cambio_tg.bot.api import Api
from cambio_tg.chat.delivery import CallResult, DmLease, Report
from cambio_tg.chat.signals import Reported
from cambio_tg.sandbox.faults import RAW_CODES
from cambio_tg.table_id import TableId
from tests.harness.club import FIVES, club
from tests.harness.virtual_time import leap, simulated


def counted(here, metric):
    return sum(worker.store.meter.counts[metric] for worker in here.workers)


def logged(caplog, group):
    return [
        each.getMessage() for each in caplog.records if getattr(each, "table", "") == f"{group.chat.id}:0"
    ]


@pytest.mark.parametrize("code", RAW_CODES)
@simulated
async def test_a_raw_refusal_pauses_the_table_at_once_and_a_tap_starts_it_again(code, caplog):
    async with club() as here:
        group = await here.playing()
        await group.draw(group.users[0])
        here.tg.faults.once(code, chat=group.chat, times=math.inf)
        await group.tap(group.users[0], "🗑 Discard", wait=300)
        assert (
            here.tg.faults.counts[code]
            == counted(here, "failed_calls")
            == counted(here, "tables_barred")
            == 1
        )
        failed, paused = logged(caplog, group)
        assert code.lower() in failed and "paused" in paused
        here.tg.faults.clear()
        await group.tap(group.users[0], "👀 Look", wait=5)
        assert "Pile: 5♦️" in group.board.text and "💤" not in group.board.text


@simulated
async def test_a_refusal_that_nobody_foresaw_pauses_the_table_after_a_few_tries():
    async with club(1) as here:
        group = await here.playing(dms=False)
        await group.draw(group.users[0])

        async def refuse(url, body):
            return 400, b'{"ok": false, "description": "Bad Request: SOMETHING_NEW"}'

        here.workers[0].wire.exchange = refuse
        await group.tap(group.users[0], "🗑 Discard", wait=300)
        assert (counted(here, "failed_calls"), counted(here, "tables_barred")) == (4, 1)


@simulated
async def test_a_removed_bot_is_counted_and_logged_with_its_table(caplog):
    async with club() as here:
        group = await here.playing()
        here.tg.kick_bot(group.chat, by=group.admin)
        await asyncio.sleep(2)
        assert counted(here, "bot_barred") == counted(here, "tables_barred") == 1
        assert "the bot was removed" in logged(caplog, group)


@simulated
async def test_a_muted_bot_is_counted_and_logged_though_no_game_is_on(caplog):
    async with club() as here:
        group = await here.group()
        here.tg.mute_bot(group.chat, by=group.admin)
        await asyncio.sleep(2)
        assert counted(here, "bot_barred") == 1 and logged(caplog, group) == ["the bot was muted"]


@pytest.mark.parametrize("outage", ["502", "token"])
@simulated
async def test_after_a_quarter_hour_of_failed_calls_the_last_count_comes_by_itself(outage, caplog):
    async with club(1) as here:
        group = await here.group(2)
        anna, ben = group.users
        await group.choose("deals-1")
        await group.start()
        await group.twice(anna, "📣 Cambio!")
        await group.turn(ben)
        if outage == "token":
            here.tg.revoke_token()
        else:
            here.tg.faults.rates = {"502": 1}
        await asyncio.sleep(900)
        assert not group.counts and counted(here, "failed_calls") > 25
        assert any("editMessageText failed" in line for line in logged(caplog, group))
        here.tg.restore_token()
        here.tg.faults.clear()
        await asyncio.sleep(35)
        assert "🏆" in group.counts[-1].text


@simulated
async def test_a_card_leaves_its_dm_after_an_outage():
    async with club(1) as here:
        group = await here.playing(count=2)
        here.tg.faults.once("502", chat=here.tg.private_chat(group.users[1]), times=12)
        await asyncio.sleep(100)
        assert "5♠️" in group.dm(group.users[1])
        await asyncio.sleep(150)
        assert "5♠️" not in group.dm(group.users[1])


@simulated
async def test_a_worker_that_was_frozen_makes_none_of_the_calls_that_it_had_in_hand():
    async with club(1) as here:
        here.stack(FIVES)
        group = await here.group()
        await group.lobby()
        await group.deal()
        look = await here.workers[0].handle(group.press(group.users[0], "👀 Look", queue=False).body)
        assert "5♣️".encode() in look
        # The look's DM is leased, and waits for the beat.
        leap(20)
        await asyncio.sleep(5)
        assert not any("5♣️" in call.params.get("text", "") for call in here.tg.calls)


@simulated
async def test_a_worker_that_cannot_renew_its_lease_leaves_the_call_to_another():
    async with club(1, sends_per_second=1) as here:
        group = await here.playing(dms=False)
        anna, cut_off = group.users[0], here.workers.pop()
        other = await here.start_worker()
        await asyncio.sleep(10)
        await group.draw(anna)
        # Its view of the queue is old, so it takes a place that is seconds away.
        await other.store.transact(0, lambda records: setattr(records, "sends", 5))
        calls = cut_off.store.meter.counts["calls"]
        await cut_off.handle(group.press(anna, "🗑 Discard", queue=False).body)
        cut_off.link.cut = True
        await asyncio.sleep(15)
        assert cut_off.store.meter.counts["calls"] == calls and "Pile: 5♦️" in group.board.text
        here.workers.append(cut_off)


async def refuse_delivery(url, headers, body):
    return 502, b""


async def hang_delivery(url, headers, body):
    await asyncio.sleep(3_600)


@pytest.mark.parametrize(
    ("delivery", "thought"), [(refuse_delivery, 5), (refuse_delivery, 54), (hang_delivery, 25)]
)
@simulated
async def test_while_deliveries_fail_for_100_seconds_nobody_is_timed_out(delivery, thought, caplog):
    async with club() as here:
        group = await here.playing()
        here.tg.stale_grace = math.inf
        await asyncio.sleep(thought)
        here.tg.post = delivery
        group.press(group.users[0], "🃏 Draw")
        await asyncio.sleep(100)
        here.tg.post = here.post
        await asyncio.sleep(30)
        assert "💤" not in group.board.text and group.mover is group.users[0]
        assert counted(here, "outages") > 0 and "starts again" in logged(caplog, group)[0]
        await asyncio.sleep(120)
        assert "💤" in group.line("Anna")


@simulated
async def test_while_deliveries_work_clocks_run_out_and_many_tables_share_a_few_questions():
    async with club(1) as here:
        groups = await asyncio.gather(*(here.playing(dms=False) for _ in range(5)))
        await asyncio.sleep(62)
        assert all("💤" in group.line("Anna") for group in groups)
        assert sum(call.method == "getWebhookInfo" for call in here.tg.calls) == 2


@pytest.mark.parametrize("result", [CallResult.DONE, CallResult.UNKNOWN])
@simulated
async def test_a_card_that_a_frozen_workers_call_puts_in_a_dm_after_the_match_is_removed(result):
    async with club(1) as here:
        group = await here.playing()
        anna, (worker,) = group.users[0], here.workers
        await group.say(anna, "/stop")
        await group.tap(anna, "🛑 Stop it", wait=30)
        # The call had set out before the freeze, so no check of its lease could hold it back.
        dm = here.tg.private_chat(anna).messages[-1]
        api = Api(here.tg.token, "http://telegram.test", worker.wire)
        await api.call("editMessageText", {"chat_id": anna.id, "message_id": dm.id, "text": "🦊1 5♣️"})
        late = DmLease(anna.id, dm.id, id="expired"), Report(result)
        await worker.service.submit(TableId(group.chat.id), Reported((late,)))
        await asyncio.sleep(17)
        assert "5♣️" not in group.dm(anna)
