import asyncio

import pytest

from cambio_tg.sandbox import Answer, RetryAfter
from tests.harness.virtual_time import EPOCH, run, simulated
from tests.sandbox.scene import HOOK, Scene, answer_in_response, keys, now


@pytest.fixture
def s():
    return Scene()


async def slowly(update):
    await asyncio.sleep(1)
    return 200, b""


async def unavailable(update):
    return 503, b""


@simulated
async def test_messages_queue_per_chat_and_taps_per_person(s):
    other = s.add_group()
    here, there = [await s.send(chat=chat, reply_markup=keys("a")) for chat in (s.group, other)]
    await s.hook(slowly, drop_pending_updates=True)
    s.tg.say(s.anna, s.group, "/one")
    s.tg.say(s.ben, s.group, "/two")
    s.tg.say(s.ben, other, "/three")
    for user, message in [(s.anna, here), (s.anna, there), (s.ben, here)]:
        s.tg.tap(user, message, "a")
    await s.tg.delivered()
    assert [time for time, *_ in sorted(s.posts, key=lambda post: post[1]["update_id"])] == [0, 1, 0, 0, 1, 0]


@simulated
async def test_no_more_than_max_connections_are_open_and_each_carries_the_secret(s):
    await s.hook(slowly, max_connections=2, secret_token="hush")
    for number in range(5):
        user = s.tg.add_user(str(number))
        s.tg.say(user, s.tg.private_chat(user), "/start")
    await s.tg.delivered()
    assert [time for time, *_ in s.posts] == [0, 0, 1, 1, 2]
    assert {headers["X-Telegram-Bot-Api-Secret-Token"] for *_, headers in s.posts} == {"hush"}


@simulated
async def test_a_failed_tap_is_retried_with_backoff_and_blocks_its_queue_until_it_expires(s):
    message = await s.send(reply_markup=keys("a"))
    await s.hook(unavailable)
    first = s.tg.tap(s.anna, message, "a")
    await asyncio.sleep(100)
    second = s.tg.tap(s.anna, message, "a")
    info = await s.ok("getWebhookInfo")
    assert (info["pending_update_count"], info["last_error_message"][-23:]) == (2, "503 Service Unavailable")
    await s.tg.delivered()
    times = {tap: [time for time, update, _ in s.posts if update == tap.update] for tap in (first, second)}
    assert times[first][:7] == [0, 0, 2, 6, 14, 30, 62]
    assert (times[second][0], now(), s.tg.updates.expired) == (150, 250, 2)


@pytest.mark.parametrize("failure", [ConnectionRefusedError, asyncio.CancelledError])
@simulated
async def test_a_message_outlasts_an_outage_of_an_hour(s, failure):
    async def down_for_an_hour(update):
        if now() < 3600:
            raise failure
        return 200, b""

    await s.hook(down_for_an_hour)
    s.tg.say(s.anna, s.group, "/go")
    await s.tg.delivered()
    assert 3600 <= now() <= 3720


def test_a_bug_in_a_webhook_of_this_process_fails_the_test(s):
    async def buggy(update):
        return 200 // (len(s.posts) - 1), b""

    async def play():
        await s.hook(buggy)
        s.tg.say(s.anna, s.group, "/go")
        await s.tg.delivered()

    with pytest.raises(ZeroDivisionError):
        run(play())


@simulated
async def test_only_allowed_kinds_of_update_are_delivered(s):
    await s.hook(allowed_updates=["my_chat_member"])
    s.tg.kick_bot(s.group)
    await s.tg.delivered()
    assert [list(update) for _, update, _ in s.posts] == [["update_id", "my_chat_member"]]


@simulated
async def test_a_test_can_deliver_taps_in_any_order_and_their_answers_ride_in_the_response(s):
    message = await s.send(reply_markup=keys("ab"))
    await s.hook(answer_in_response)
    a, b = (s.tg.tap(s.anna, message, label, queue=False) for label in "ab")
    assert [await s.tg.deliver(update) for update in (b, a.update, b.body)] == [200, 200, 200]
    assert s.posted == [a.update_id + 1, a.update_id, a.update_id + 1]
    assert (a.answer, b.answer) == (Answer("a"), Answer("b"))
    assert [call.status for call in s.tg.calls if call.rode] == [200, 200, 400]


@simulated
async def test_polling_gives_an_update_until_the_offset_passes_it(s):
    asyncio.get_running_loop().call_later(3, s.tg.say, s.anna, s.group, "/go")
    [update] = await s.ok("getUpdates", timeout=30)
    assert now() == 3
    assert await s.ok("getUpdates", offset=update["update_id"]) == [update]
    assert await s.ok("getUpdates", offset=update["update_id"] + 1, timeout=30) == []
    assert (now(), await s.ok("getUpdates")) == (33, [])


@simulated
async def test_polling_conflicts_with_another_poller_and_with_a_webhook(s):
    polls = [asyncio.create_task(s.error("getUpdates", timeout=30)) for _ in range(2)]
    assert (await polls[0]).startswith("409 Conflict: terminated by other getUpdates")
    await s.hook()
    assert (await polls[1]).startswith("409 Conflict: terminated by setWebhook")
    assert "while webhook is active" in await s.error("getUpdates")


@simulated
async def test_waiting_updates_pass_between_polling_and_a_webhook(s):
    s.tg.say(s.anna, s.group, "/go")
    await s.hook(unavailable)
    await asyncio.sleep(5)
    await s.ok("deleteWebhook")
    assert await s.ok("getUpdates") == [s.posts[0][1]]
    await s.hook()
    await s.tg.delivered()
    assert now() == 5


@simulated
async def test_a_poll_that_repeats_its_offset_within_half_a_second_gets_one_update(s):
    for _ in range(3):
        s.tg.say(s.anna, s.group, "/go")
    sizes = []
    for pause, offset in [(0, 1), (0.4, 1), (0.4, 1), (0.6, 1), (0, 2)]:
        await asyncio.sleep(pause)
        sizes.append(len(await s.ok("getUpdates", offset=offset)))
    assert sizes == [3, 1, 1, 3, 3]


@simulated
async def test_retry_after_replaces_the_pause_and_the_backoff_does_not_grow_meanwhile(s):
    responses = [RetryAfter(503, seconds=3)] * 3 + [(503, b"")] * 2 + [(200, b"")]

    async def respond(update):
        return responses.pop(0)

    await s.hook(respond)
    s.tg.say(s.anna, s.group, "/go")
    await s.tg.delivered()
    assert [time for time, *_ in s.posts] == [0, 3, 6, 9, 11, 15]


@simulated
async def test_the_webhooks_last_error_outlasts_its_backlog(s):
    async def down_for_five_seconds(update):
        return (502 if now() < 5 else 200), b""

    await s.hook(down_for_five_seconds)
    for _ in range(3):
        s.tg.say(s.anna, s.group, "/go")
    await asyncio.sleep(4)
    assert (await s.ok("getWebhookInfo"))["pending_update_count"] == 3
    await s.tg.delivered()
    info = await s.ok("getWebhookInfo")
    assert (info["pending_update_count"], info["last_error_date"]) == (0, int(EPOCH + 2))
    assert info["last_error_message"] == "Wrong response from the webhook: 502 Bad Gateway"


@simulated
async def test_a_host_that_did_not_resolve_is_refused_for_five_minutes_and_the_old_webhook_stays(s):
    await s.hook()
    s.tg.webhook.unresolved.add("new.test")
    assert "bad webhook: Failed to resolve host" in await s.error("setWebhook", url="https://new.test/hook")
    s.tg.webhook.unresolved.clear()
    await asyncio.sleep(299)
    assert "Failed to resolve host" in await s.error("setWebhook", url="https://new.test/other")
    assert s.tg.webhook.url == HOOK
    await asyncio.sleep(1)
    await s.ok("setWebhook", url="https://new.test/hook")


@simulated
async def test_a_revoked_token_ends_the_poll_and_fails_every_call_until_it_is_restored(s):
    poll = asyncio.create_task(s.error("getUpdates", timeout=30))
    await asyncio.sleep(1)
    s.tg.revoke_token()
    assert [await poll, await s.send_error(), now()] == ["401 Unauthorized", "401 Unauthorized", 1]
    s.tg.restore_token()
    await s.send()
