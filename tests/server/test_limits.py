"""The HTTP server in this process, with the real routes and a stand-in for the live table."""

import asyncio
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest

from cambio_tg.live.files import read_page
from cambio_tg.live.site import Site
from cambio_tg.live.socket import MAX_FRAME, Closed
from cambio_tg.server import app as routes
from cambio_tg.server import connections
from cambio_tg.server.app import MAX_IN_FLIGHT, make_app
from cambio_tg.server.listener import listen
from cambio_tg.server.monitor import Monitor
from cambio_tg.server.settings import Settings
from cambio_tg.store.embedded import MemoryRedis
from cambio_tg.store.store import Store
from tests.harness.processes import until

SETTINGS = Settings(token="1:a", public_url="https://bot.example/j%C3%A1t%C3%A9k/cambio")
SECRET = {"X-Telegram-Bot-Api-Secret-Token": SETTINGS.secret_token}
POST = b"POST /telegram HTTP/1.1\r\nHost: bot\r\nX-Telegram-Bot-Api-Secret-Token: %s\r\n" % (
    SETTINGS.secret_token.encode()
)
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: bot\r\n\r\n"
HEADER = b"A: %s\r\n" % (b"a" * 8_000)
UPGRADE = (
    b"GET /app/socket HTTP/1.1\r\nHost: bot\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


async def echo(wire, outdated):
    with suppress(Closed):
        while True:
            await wire.send((await wire.receive()).encode())


class Server(AsyncExitStack):
    async def start(self, serve_socket=echo):
        async def handle(body):
            return b"%d" % len(body)

        store = Store(await self.enter_async_context(MemoryRedis()), 1)
        listener = self.enter_context(listen("127.0.0.1", 0))
        self.port = listener.getsockname()[1]
        site = Site(SETTINGS.live_url, serve_socket, look_back=None)
        app = make_app(SETTINGS, store, handle, Monitor(SETTINGS, None), site)
        await self.enter_async_context(connections.accepting(app, listener, finish_within=1))
        self.session = await self.enter_async_context(aiohttp.ClientSession(f"http://127.0.0.1:{self.port}"))
        return self

    async def send(self, data):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.callback(writer.close)
        writer.write(data)
        return reader, writer

    async def ask(self, path, body=None):
        async with self.session.request(
            "POST" if body else "GET", path, data=body, headers=SECRET
        ) as response:
            return response.status, await response.text()


@pytest.fixture
async def start():
    async with Server() as server:
        yield server.start


async def closed(reader):
    with suppress(ConnectionError):
        await asyncio.wait_for(reader.read(), 8)


@pytest.mark.parametrize("before", [b"", b"\r\n\r\n"])
async def test_a_head_over_the_limit_gets_431(start, before):
    reader, writer = await (await start()).send(before + b"GET / HTTP/1.1\r\n")
    for _ in range(8):
        writer.write(HEADER)
        await asyncio.sleep(0.01)
    writer.write(HEADER)
    assert (await reader.readline()).startswith(b"HTTP/1.1 431")


@pytest.mark.parametrize(
    "beginning",
    [b"GET /", b"GET / HTTP/1.1\r\nA: ", POST + b"Transfer-Encoding: chunked\r\n\r\n0\r\nA: ", b"\x16\x03"],
    ids=["path", "header", "trailer", "not HTTP"],
)
async def test_a_line_over_8_kb_gets_400_and_is_not_logged(start, beginning, caplog):
    reader, _ = await (await start()).send(beginning.ljust(9_000, b"a"))
    assert b" 400 " in await reader.readline()
    assert not caplog.records


async def test_neither_bodies_nor_earlier_requests_count_against_the_head(start):
    server = await start()
    request = POST + HEADER * 7 + b"Content-Length: 300000\r\n\r\n" + b" " * 300_000
    reader, writer = await server.send(b"")
    for _ in range(3):
        writer.write(request)
        assert (await reader.readuntil(b"300000")).startswith(b"HTTP/1.1 200")


async def test_an_unfinished_request_is_dropped_while_idle_connections_and_sockets_stay(start, monkeypatch):
    monkeypatch.setattr(connections, "_LOOK_EVERY", 0.01)
    server = await start()
    idle, again = await server.send(HEALTH)
    await idle.readuntil(b"ok\n")
    async with server.session.ws_connect("/app/socket") as socket:
        monkeypatch.setattr(connections, "REQUEST_WITHIN", 0.1)
        for beginning in (
            b"",
            b"GET /hea",
            POST + b"Content-Length: 9\r\n\r\n{",
            b"POST /telegram HTTP/1.1\r\nHost: bot\r\nContent-Length: 9\r\n\r\n{",
        ):
            await closed((await server.send(beginning))[0])
        reader, writer = await server.send(HEALTH)
        await reader.readuntil(b"ok\n")
        writer.write(b"GE")
        await closed(reader)
        await socket.send_str("still here")
        assert await socket.receive_str() == "still here"
    again.write(HEALTH)
    await idle.readuntil(b"ok\n")


async def test_unfinished_bodies_take_no_updates_place(start):
    server = await start()
    for _ in range(MAX_IN_FLIGHT + 1):
        reader, _ = await server.send(POST + b"Expect: 100-continue\r\nContent-Length: 9\r\n\r\n")
        assert b" 100 " in await reader.readline()
    assert await server.ask("/telegram", b"{}") == (200, "2")


async def test_silent_connections_make_room_for_a_new_one_the_oldest_first(start, monkeypatch):
    monkeypatch.setattr(connections, "_MAX_CONNECTIONS", 8)
    monkeypatch.setattr(connections, "_RESERVED_DESCRIPTORS", 0)
    server = await start()
    idle, _ = await server.send(HEALTH)
    await idle.readuntil(b"ok\n")
    silent = [(await server.send(b""))[0] for _ in range(20)]
    assert await server.ask("/telegram", b"{}") == (200, "2")
    await until(lambda: [reader.at_eof() for reader in silent] == [True] * 14 + [False] * 6)
    assert not idle.at_eof()


@pytest.mark.parametrize("prefix", ["", "/játék/cambio"])
async def test_a_proxy_may_keep_or_strip_the_public_urls_path(start, prefix):
    server = await start()
    assert await server.ask(f"{prefix}/telegram", b"{}") == (200, "2")
    assert await server.ask(f"{prefix}/healthz") == (200, "ok\n")
    for path in ("/app", f"/app/{read_page().version}/main.js"):
        assert (await server.ask(prefix + path))[0] == 200
    assert (await server.ask(f"{prefix}/apple"))[0] == 404


async def test_a_socket_opens_only_under_app_uncompressed_and_closes_at_a_frame_over_the_limit(start):
    server = await start()
    with pytest.raises(aiohttp.WSServerHandshakeError):
        await server.session.ws_connect("/healthz")
    async with server.session.ws_connect("/app/socket", compress=15) as socket:
        await socket.send_str("a" * MAX_FRAME)
        assert len(await socket.receive_str()) == MAX_FRAME and not socket.compress
        await socket.send_str("a" * (MAX_FRAME + 1))
        assert (await socket.receive()).data == 1009


async def test_closing_a_socket_does_not_wait_for_a_peer_that_has_stopped_reading(start):
    async def overfeed(wire, outdated):
        with suppress(TimeoutError):
            await asyncio.wait_for(wire.send(b"x" * 50_000_000), 0.05)
        await wire.close(1008)
        hung_up.set()

    hung_up, received = asyncio.Event(), 0
    reader, _ = await (await start(overfeed)).send(UPGRADE)
    await asyncio.wait_for(hung_up.wait(), 20)
    with suppress(ConnectionError):
        while data := await reader.read(1 << 20):
            received += len(data)
    assert received < 50_000_000


async def test_a_crowd_that_asks_for_healthz_shares_its_trials_and_delays_no_update(start, monkeypatch):
    async def slow_trial(store):
        trials.append(store)
        await may_end.wait()

    trials, may_end, server = [], asyncio.Event(), await start()
    monkeypatch.setattr(routes, "try_commit", slow_trial)
    crowd = [(await server.send(HEALTH))[0] for _ in range(300)]
    assert await server.ask("/telegram", b"{}") == (200, "2")
    assert len(trials) == 1
    may_end.set()
    assert {await reader.readline() for reader in crowd} == {b"HTTP/1.1 200 OK\r\n"}
    assert len(trials) == 2
