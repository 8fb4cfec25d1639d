import asyncio
import json

import pytest

from cambio_tg.bot.api import Api
from cambio_tg.sandbox import Telegram
from cambio_tg.server.polling import Poller
from cambio_tg.server.process import in_background
from cambio_tg.store.meter import Meter
from tests.harness.club import Wire
from tests.harness.processes import COMMAND, until
from tests.harness.virtual_time import simulated

pytestmark = pytest.mark.slow


async def test_a_token_alone_is_a_working_bot(scene):
    bot = await scene.bot(PUBLIC_URL=None, WEB_CONCURRENCY=2)
    await scene.open_lobby()
    assert await (await scene.join(scene.ben)).answered()
    assert "long polling" in bot.output and len(bot.workers) == 1
    assert (await bot.request("POST", "/telegram"))[0] == 404


async def test_polling_removes_a_webhook_only_when_asked(scene):
    await (await scene.bot()).stop()
    assert "--remove-webhook" in await scene.refusal("serve")
    assert scene.tg.webhook.url and not scene.calls("deleteWebhook")

    scene.tg.say(scene.anna, scene.group, "/cambio")
    await scene.bot(PUBLIC_URL=None, command=(*COMMAND, "serve", "--remove-webhook"))
    await scene.shows("Anna")


async def test_an_update_is_confirmed_only_after_its_commit(scene):
    redis = scene.redis("appendonly yes", "appendfsync always")
    bot = await scene.bot(PUBLIC_URL=None, REDIS_URL=redis.url)
    lobby = await scene.open_lobby()
    await scene.tg.delivered()
    redis.stop()
    scene.tap_join(scene.ben, lobby)
    await bot.says("waiting for the store")
    polls = len(scene.calls("getUpdates"))
    await until(lambda: len(scene.calls("getUpdates")) > polls + 1)
    await bot.kill()

    assert len(scene.tg.updates.pending) == 1
    redis.start()
    await bot.start()
    await scene.shows("Ben")


async def test_one_users_taps_keep_their_order_through_an_outage(scene):
    redis = scene.redis("appendonly yes", "appendfsync always")
    bot = await scene.bot(PUBLIC_URL=None, REDIS_URL=redis.url)
    groups = [scene.group, scene.add_group(), scene.add_group()]
    lobbies = [await scene.open_lobby(group) for group in groups]
    await scene.tg.delivered()
    redis.stop()
    bens = [scene.tap_join(scene.ben, lobby) for lobby in lobbies]
    cleos = scene.tap_join(scene.cleo, lobbies[0])
    await bot.says("waiting for the store", times=2)

    begun = {entry["update"] for entry in bot.logs if "waiting for the store" in entry["message"]}
    assert begun == {bens[0].update_id, cleos.update_id}
    redis.start()
    for group in groups:
        await scene.shows("Ben", group=group)


async def test_polling_goes_on_after_an_error_and_after_the_ids_start_afresh(scene):
    scene.tg.faults.once("502", "getUpdates")
    await scene.bot(PUBLIC_URL=None)
    await scene.open_lobby()
    await scene.tg.delivered()
    scene.tg.updates.end_poll(None)
    await until(lambda: "offset" not in scene.calls("getUpdates")[-1].params)
    scene.tg.updates.next_id = 5
    await scene.join(scene.ben)


@simulated
async def test_a_slow_update_holds_up_only_its_own_chat_and_nothing_is_handled_twice():
    handled = []

    async def handle(body):
        text = json.loads(body)["message"]["text"]
        await asyncio.sleep(4 if text == "slow" else 0)
        handled.append(text)

    async with Telegram() as tg:
        anna, ben = tg.add_user("Anna"), tg.add_user("Ben")
        async with in_background(
            Poller(Api(tg.token, "http://telegram.test", Wire(tg)), handle, Meter()).run()
        ):
            for text in ("slow", "behind it"):
                tg.say(anna, tg.private_chat(anna), text)
            for text in "12345":
                tg.say(ben, tg.private_chat(ben), text)
                await asyncio.sleep(0.6)
                assert handled[-1] == text
            await asyncio.sleep(2)
        assert handled == [*"12345", "slow", "behind it"] and not tg.updates.pending
