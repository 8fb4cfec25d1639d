"""Copies of the bot that share a token, on virtual time."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from cambio_tg.bot.api import Api
from cambio_tg.sandbox import Telegram
from cambio_tg.server.monitor import Monitor
from cambio_tg.server.process import in_background
from cambio_tg.server.registration import introduce, keep_registering
from cambio_tg.server.settings import Settings
from cambio_tg.store.embedded import MemoryRedis
from cambio_tg.store.store import Store
from tests.harness.club import Wire
from tests.harness.virtual_time import simulated

OURS, THEIRS = "https://ours.test", "https://theirs.test"


class Copies:
    def __init__(self, tg):
        self.tg, self.running = tg, []
        self.api = Api(tg.token, "http://telegram.test", Wire(tg))
        self.anna = tg.add_user("Anna")
        tg.post = self.post

    async def post(self, url, headers, body):
        secrets = [settings.secret_token for settings in self.running if settings.webhook_url == url]
        if not secrets:
            raise ConnectionRefusedError("Connection refused")
        return 200 if headers["X-Telegram-Bot-Api-Secret-Token"] in secrets else 403, b""

    @asynccontextmanager
    async def copy(self, url, secret=None):
        settings = Settings(token=self.tg.token, public_url=url, webhook_secret=secret)
        async with MemoryRedis() as memory:
            await introduce(settings, self.api, Store(memory, 1), remove_webhook=True)
        self.running.append(settings)
        monitor = Monitor(settings, self.api)
        async with in_background(monitor.run()):
            await asyncio.sleep(2)
            yield monitor
        self.running.remove(settings)

    def write(self):
        self.tg.say(self.anna, self.tg.private_chat(self.anna), "/start")


@pytest.mark.parametrize(("url", "secret"), [(THEIRS, None), (OURS, "another"), (None, None)])
@simulated
async def test_the_survivor_takes_back_the_updates_that_a_second_copy_left_behind(url, secret, caplog):
    async with Telegram() as tg, (copies := Copies(tg)).copy(OURS) as monitor:
        async with copies.copy(url, secret):
            pass
        copies.write()
        await asyncio.sleep(15)
        assert monitor.lost and "another copy" in caplog.text
        await asyncio.sleep(45)
        assert not monitor.lost and not tg.updates.pending and "took the updates back" in caplog.text


@simulated
async def test_a_second_copy_that_works_keeps_the_webhook_and_both_say_so(caplog):
    async with Telegram() as tg, (copies := Copies(tg)).copy(OURS) as first, copies.copy(THEIRS) as second:
        for _ in range(30):
            copies.write()
            await asyncio.sleep(10)
        assert (first.lost, second.lost, tg.totals["setWebhook", 200]) == (True, False, 2)
    assert caplog.text.count("over from ours.test") == caplog.text.count("delivers to theirs.test") == 1


@simulated
async def test_a_poller_removes_a_webhook_that_a_second_copy_left_failing():
    async with Telegram() as tg, (copies := Copies(tg)).copy(None):
        async with copies.copy(THEIRS):
            pass
        copies.write()
        await asyncio.sleep(45)
        assert not tg.webhook.url


@simulated
async def test_a_revoked_token_is_logged_with_its_cure_and_is_not_taken_for_an_outage(caplog):
    async with Telegram() as tg, Copies(tg).copy(OURS) as monitor:
        tg.revoke_token()
        await asyncio.sleep(60)
        assert monitor.token_refused and monitor.answers and caplog.text.count("refuses BOT_TOKEN") == 1
        tg.restore_token()
        tg.faults.once("502", "getWebhookInfo")
        await asyncio.sleep(15)
        assert not monitor.token_refused and not monitor.answers
        await asyncio.sleep(15)
        assert monitor.answers


@simulated
async def test_an_address_that_does_not_resolve_is_tried_every_ten_seconds_until_it_does():
    async with Telegram() as tg, MemoryRedis() as memory:
        settings, api = Settings(token=tg.token, public_url=OURS), Copies(tg).api
        tg.webhook.unresolved.add("ours.test")
        assert (await introduce(settings, api, Store(memory, 1))).unresolved
        async with in_background(keep_registering(settings, api)) as trying:
            await asyncio.sleep(905)
            assert tg.totals["setWebhook", 400] == 91
            tg.webhook.unresolved.clear()
            await asyncio.wait_for(trying, 310)
        assert tg.webhook.url == f"{OURS}/telegram"
