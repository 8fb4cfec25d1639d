import asyncio

import pytest

from cambio_tg.sandbox import Limits
from tests.harness.virtual_time import EPOCH, simulated
from tests.sandbox.scene import Scene, now


@simulated
async def test_a_chat_takes_a_burst_of_four_then_one_a_second():
    s = Scene(Limits())
    assert [(await s.send()).time - EPOCH for _ in range(6)] == [0, 0, 0, 0, 1, 2]
    assert (s.tg.flood.waits, s.tg.flood.refusals) == (2, 0)


@simulated
async def test_a_group_takes_twenty_sends_and_edits_in_a_sliding_minute_across_its_topics():
    s = Scene(Limits(chat_per_second=None), forum=True)
    topic = s.tg.add_topic(s.group)
    message = await s.send(message_thread_id=topic)
    await asyncio.sleep(30)
    for number in range(19):
        assert (await s.edit(message, str(number)))["ok"]
    assert await s.send_error() == "429 Too Many Requests: retry after 30"
    await s.send(chat=s.add_group())
    await asyncio.sleep(22)
    assert (await s.send()).time - EPOCH == 60
    assert (await s.edit(message, "More"))["parameters"] == {"retry_after": 30}
    assert (s.tg.flood.waits, s.tg.flood.refusals, s.tg.flood.used(s.group)) == (1, 2, 20)


@simulated
async def test_a_dm_has_no_limit_by_the_minute():
    s = Scene(Limits())
    dm = s.tg.say(s.anna, s.tg.private_chat(s.anna), "/start").chat
    for _ in range(30):
        await s.send(chat=dm)
    assert now() == 26


@pytest.mark.parametrize(("counted", "used"), [(True, 2), (False, 1)])
@simulated
async def test_deletes_count_unless_switched_off(counted, used):
    s = Scene(Limits(deletes_count=counted))
    await s.delete(await s.send())
    assert s.tg.flood.used(s.group) == used


@pytest.mark.parametrize(("limit", "at_once"), [(30, 30), (None, 45)])
@simulated
async def test_the_whole_bot_sends_thirty_a_second_unless_that_is_lifted(limit, at_once):
    s = Scene(Limits(bot_per_second=limit))
    sent = await asyncio.gather(*(s.send(chat=s.add_group()) for _ in range(45)))
    assert sorted(message.time - EPOCH for message in sent) == [0] * at_once + [1] * (45 - at_once)


@pytest.mark.parametrize(("broadcasts_only", "edits_at_once"), [(False, 30), (True, 45)])
@simulated
async def test_the_whole_bots_limit_can_count_new_messages_alone(broadcasts_only, edits_at_once):
    s = Scene(Limits(broadcasts_only=broadcasts_only))
    sent = await asyncio.gather(*(s.send(chat=s.add_group()) for _ in range(45)))
    assert now() == 1
    await asyncio.sleep(9)
    await asyncio.gather(*(s.edit(message, "Two") for message in sent))
    assert [message.chat.message(message.id).edited - EPOCH for message in sent].count(10) == edits_at_once


@pytest.mark.parametrize(("left", "status", "ended"), [(8, 200, 60), (9, 429, 51)])
@simulated
async def test_up_to_eight_seconds_of_a_limit_are_waited_out_in_silence(left, status, ended):
    s = Scene(Limits(group_per_minute=1))
    message = await s.send()
    await asyncio.sleep(60 - left)
    await s.edit(message, "Two")
    assert (s.tg.calls[-1].status, now()) == (status, ended)
