import asyncio

import pytest

from cambio_tg.sandbox import ReplyLost
from cambio_tg.sandbox.faults import RAW_CODES
from tests.harness.virtual_time import EPOCH, run, simulated
from tests.sandbox.scene import Scene, answer_in_response, keys, now


@pytest.fixture
def s():
    return Scene()


@simulated
async def test_a_hanging_edit_lands_after_its_caller_has_gone_and_holds_up_its_chat_alone(s):
    message = await s.send()
    s.tg.faults.once("hang", "editMessageText")
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(s.edit(message, "Hung"), 5)
    assert (await s.send(chat=s.add_group())).time == EPOCH + 5
    await s.send("Behind")
    assert (now(), [message.text for message in s.group.messages[-2:]]) == (8, ["Hung", "Behind"])


@simulated
async def test_a_call_whose_reply_is_lost_takes_effect_and_one_that_gets_502_does_not(s):
    s.tg.faults.once("502")
    assert await s.send_error("Never") == "502 Bad Gateway"
    s.tg.faults.once("lose_reply")
    with pytest.raises(ReplyLost):
        await s.send("Landed")
    assert [message.text for message in s.group.messages if message.text] == ["Landed"]


@simulated
async def test_a_scripted_429_closes_its_own_chat_for_as_long_as_it_says(s):
    s.tg.faults.once("429", "sendMessage", s.group, seconds=30)
    await s.send(chat=s.add_group())
    assert (await s.send_error()).endswith("retry after 30")
    assert s.tg.flood.refusals == 0
    await asyncio.sleep(10)
    assert (await s.send_error()).endswith("retry after 20")
    await asyncio.sleep(20)
    await s.send()


@simulated
async def test_a_riding_answer_can_be_lost(s):
    message = await s.send(reply_markup=keys("a"))
    await s.hook(answer_in_response)
    s.tg.faults.once("lose_riding", chat=s.group)
    assert await s.tg.tap(s.anna, message, "a").answered() is None
    assert (await s.tg.tap(s.anna, message, "a").answered()).text == "a"


@simulated
async def test_a_delayed_tap_is_overtaken_and_a_repeated_one_comes_twice(s):
    message = await s.send(reply_markup=keys("a"))
    await s.hook()
    s.tg.faults.once("delay", "callback_query", seconds=0.1)
    s.tg.faults.once("repeat", "callback_query", seconds=0.2)
    first, second = (s.tg.tap(user, message, "a").update_id for user in (s.anna, s.ben))
    await asyncio.sleep(1)
    assert s.posted == [second, first, second]


@simulated
async def test_a_poller_can_get_an_update_that_it_has_confirmed(s):
    s.tg.faults.once("repeat")
    s.tg.say(s.anna, s.group, "/go")
    [update] = await s.ok("getUpdates")
    assert [await s.ok("getUpdates", offset=update["update_id"] + 1) for _ in range(2)] == [[update], []]


def test_random_faults_follow_the_seed():
    async def chaos(seed):
        s = Scene(seed=seed)
        message = await s.send(reply_markup=keys("a"))
        await s.hook()
        s.tg.faults.rates, s.tg.faults.jitter = {"repeat": 0.2, "502": 0.2}, 0.03
        ids = [s.tg.tap(s.tg.add_user("Someone"), message, "a").update_id for _ in range(50)]
        replies = [(await s.call("getMe"))["ok"] for _ in range(50)]
        await asyncio.sleep(1)
        assert s.posted != sorted(s.posted)
        assert len(s.posted) - 50 == s.tg.faults.counts["repeat"] > 0
        assert replies.count(False) == s.tg.faults.counts["502"] > 0
        return [ids.index(id) for id in s.posted], replies

    assert run(chaos(1)) == run(chaos(1)) != run(chaos(2))


def test_a_misspelt_fault_is_refused(s):
    with pytest.raises(ValueError, match="No fault 'hnag'"):
        s.tg.faults.once("hnag")


@pytest.mark.parametrize("code", RAW_CODES)
@simulated
async def test_a_raw_code_refuses_the_calls_on_its_chat_and_no_others(s, code):
    message = await s.send()
    s.tg.faults.once(code, chat=s.group, times=2)
    await s.ok("getMe")
    await s.send(chat=s.add_group())
    assert await s.send_error() == f"400 Bad Request: {code}"
    assert (await s.edit(message, "Two"))["description"] == f"Bad Request: {code}"
    assert s.group.messages[-1] == message
    await s.send()
