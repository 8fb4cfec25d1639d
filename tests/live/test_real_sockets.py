"""What only a real worker can show: the limits below the app, its log, and its stopping."""

import asyncio
from contextlib import suppress

import aiohttp
import pytest
from aiohttp import web

from cambio_tg.sandbox import network
from tests.harness.phones import PATIENT, Phone, over_websocket, start_parameter
from tests.harness.processes import until
from tests.server.scene import Scene, scrape

pytestmark = pytest.mark.slow

UPGRADE = (
    b"GET /app/socket HTTP/1.1\r\nHost: bot\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
# Each is a frame's two bytes of head, and its mask.
PING, FIRST_FRAGMENT, NEXT_FRAGMENT = (bytes([kind, 0x80, 0, 0, 0, 0]) for kind in (0x89, 0x01, 0x00))


async def reply_to(port, flood):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(UPGRADE)
    assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
    writer.write(flood)
    reply = b""
    with suppress(ConnectionError):
        reply = await reader.read()
    writer.close()
    return reply


async def test_a_worker_cuts_off_abuse_logs_no_launch_data_and_stops_with_sockets_open(tmp_path):
    async with Scene(tmp_path) as scene:
        bot = await scene.bot(METRICS_TOKEN="m")
        start, launch = start_parameter(await scene.open_lobby()), scene.tg.launch_data(scene.anna)
        anna = Phone(over_websocket(lambda: bot.url), launch, start, waits=PATIENT)
        await scene.enter_async_context(anna)

        async with aiohttp.ClientSession() as session, session.ws_connect(f"{bot.url}/app/socket") as ws:
            await ws.send_str("x" * 4_097)
            assert (await ws.receive()).data == 1009
        # Left alone, the first would get 100,000 bytes of pongs, and both a close frame after five seconds.
        assert len(await reply_to(bot.port, PING * 50_000)) < 20_000
        assert await reply_to(bot.port, FIRST_FRAGMENT + NEXT_FRAGMENT * 50_000) == b""

        assert (await anna.move("add_computer"))["ok"]
        assert anna.hangups == []
        assert (await scrape(bot))["cambio_sockets_total"] == 1
        assert await bot.stop() == 0
        assert (await until(lambda: anna.hangups))[0] == 1012
        assert [entry["message"] for entry in bot.logs] == ["worker started", "worker stopped"]
        assert launch.rpartition("=")[2] not in bot.output


async def test_a_bot_without_a_public_url_serves_no_page(tmp_path):
    async with Scene(tmp_path) as scene:
        bot = await scene.bot(PUBLIC_URL=None)
        assert (await bot.request("GET", "/app"))[0] == 404


async def test_the_doctor_and_the_log_name_a_proxy_that_drops_the_upgrade(tmp_path):
    async def proxy(request):
        status, text = await bot.request("GET", request.path)
        return web.Response(status=status, text=text)

    async with Scene(tmp_path) as scene, network.listen(proxy, 0) as url:
        bot = await scene.bot()
        assert (await scene.examine(PUBLIC_URL=bot.url))["Live table"].startswith("ok")
        assert "Upgrade" not in bot.output
        found = (await scene.examine(PUBLIC_URL=url))["Live table"]
        assert found.startswith("FAIL") and "headers Upgrade and Connection" in found
        assert "headers Upgrade and Connection" in bot.output
