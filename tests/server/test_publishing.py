import asyncio

from cambio_tg.bot.api import Api
from cambio_tg.bot.profile import profile_calls
from cambio_tg.chat.screens import about
from cambio_tg.sandbox import Telegram
from cambio_tg.server.publishing import refresh_profile
from cambio_tg.store.embedded import MemoryRedis
from cambio_tg.store.store import Store
from tests.harness.club import Wire
from tests.harness.virtual_time import simulated


async def start_two_workers(tg, memory):
    api = Api(tg.token, "http://telegram.test", Wire(tg))
    await asyncio.gather(*(refresh_profile(api, Store(memory, 1)) for _ in range(2)))


@simulated
async def test_after_a_429_every_worker_waits_as_long_as_told_and_no_call_is_repeated():
    async with Telegram() as tg, MemoryRedis() as memory:
        tg.faults.once("429", "setMyDescription", seconds=900)
        tg.faults.once("502", "setMyShortDescription")
        await start_two_workers(tg, memory)
        _, refused, following, *_ = tg.calls
        assert refused.status == 429 and following.time - refused.time >= 900
        assert [call.status for call in tg.calls].count(200) == len(profile_calls())


@simulated
async def test_a_change_publishes_only_what_it_changed(monkeypatch):
    async with Telegram() as tg, MemoryRedis() as memory:
        await start_two_workers(tg, memory)
        first = about.SHORT_DESCRIPTION
        for text in ("Another line", first):
            tg.calls.clear()
            monkeypatch.setattr(about, "SHORT_DESCRIPTION", text)
            await start_two_workers(tg, memory)
            assert {call.method for call in tg.calls} == {"setMyShortDescription"}
            assert tg.profile.short_descriptions[""] == text
