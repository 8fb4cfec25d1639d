"""The HTTP server in this process, with the real routes and a stand-in for the live table's app."""

import asyncio
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest

from cambio_tg.server import limits
from cambio_tg.server.app import MAX_IN_FLIGHT, App
from cambio_tg.server.settings import Settings
from cambio_tg.server.watch import Watch
from cambio_tg.server.working import listen
from cambio_tg.store.embedded import Memory
from cambio_tg.store.store import Store
from tests.harness.processes import until

SETTINGS = Settings(token="1:a", public_url="https://bot.example/cambio")
SECRET = {"X-Telegram-Bot-Api-Secret-Token": SETTINGS.secret_token}
POST = f"POST /telegram HTTP/1.1\r\nX-Telegram-Bot-Api-Secret-Token: {SETTINGS.secret_token}\r\n".encode()


async def echo(scope, receive, send):
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": scope["path"].encode()})
        return
    await receive()
    await send({"type": "websocket.accept"})
    while "text" in (message := await receive()):
        await send({"type": "websocket.send", "text": message["text"]})


class Server(AsyncExitStack):
    async def start(self):
        async def handle(body):
            return b"%d" % len(body)

        store = Store(await self.enter_async_context(Memory()), 1)
        listener = self.enter_context(listen("127.0.0.1", 0))
        self.port = listener.getsockname()[1]
        app = App(SETTINGS, store, handle, Watch(SETTINGS, None), echo)
        await self.enter_async_context(limits.serving(app, listener, finish_within=1))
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
        await asyncio.wait_for(reader.read(), 20)


@pytest.mark.parametrize(
    "beginning",
    [b"GET /", b"GET / HTTP/1.1\r\nA: ", POST + b"Transfer-Encoding: chunked\r\n\r\n0\r\nA: "],
    ids=["path", "header", "trailer"],
)
async def test_a_head_over_the_limit_gets_431(start, beginning):
    reader, _ = await (await start()).send(beginning.ljust(limits.MAX_HEAD + 1, b"a"))
    assert (await reader.readline()).startswith(b"HTTP/1.1 431")


async def test_neither_bodies_nor_earlier_requests_count_against_the_head(start):
    server = await start()
    request = POST + b"A: %s\r\nContent-Length: 300000\r\n\r\n%s" % (b"a" * 60_000, b" " * 300_000)
    reader, writer = await server.send(b"")
    for _ in range(3):
        writer.write(request)
        assert (await reader.readuntil(b"300000")).startswith(b"HTTP/1.1 200")


async def test_an_unfinished_request_is_dropped_while_idle_connections_and_sockets_stay(start, monkeypatch):
    monkeypatch.setattr(limits, "_LOOK_EVERY", 0.01)
    server = await start()
    idle, again = await server.send(b"GET /healthz HTTP/1.1\r\n\r\n")
    await idle.readuntil(b"ok\n")
    async with server.session.ws_connect("/app/socket") as socket:
        monkeypatch.setattr(limits, "REQUEST_WITHIN", 0.1)
        for beginning in (
            b"",
            b"GET /hea",
            POST + b"Content-Length: 9\r\n\r\n{",
            b"GET / HTTP/1.1\r\n\r\nGE",
        ):
            await closed((await server.send(beginning))[0])
        await socket.send_str("still here")
        assert await socket.receive_str() == "still here"
    again.write(b"GET /healthz HTTP/1.1\r\n\r\n")
    await idle.readuntil(b"ok\n")


async def test_unfinished_bodies_take_no_updates_place(start):
    server = await start()
    for _ in range(MAX_IN_FLIGHT + 1):
        reader, _ = await server.send(POST + b"Expect: 100-continue\r\nContent-Length: 9\r\n\r\n")
        assert b" 100 " in await reader.readline()
    assert await server.ask("/telegram", b"{}") == (200, "2")


async def test_silent_connections_make_room_for_a_new_one_the_oldest_first(start, monkeypatch):
    monkeypatch.setattr(limits, "_MAX_CONNECTIONS", 8)
    monkeypatch.setattr(limits, "_SPARE_DESCRIPTORS", 0)
    server = await start()
    idle, _ = await server.send(b"GET /healthz HTTP/1.1\r\n\r\n")
    await idle.readuntil(b"ok\n")
    silent = [(await server.send(b""))[0] for _ in range(20)]
    assert await server.ask("/telegram", b"{}") == (200, "2")
    await until(lambda: [reader.at_eof() for reader in silent] == [True] * 14 + [False] * 6)
    assert not idle.at_eof()


@pytest.mark.parametrize("prefix", ["", "/cambio"])
async def test_a_proxy_may_keep_or_strip_the_public_urls_path(start, prefix):
    server = await start()
    assert await server.ask(f"{prefix}/telegram", b"{}") == (200, "2")
    assert await server.ask(f"{prefix}/healthz") == (200, "ok\n")
    for path in ("/app", "/app/table.js"):
        assert await server.ask(prefix + path) == (200, path)
    assert (await server.ask(f"{prefix}/apple"))[0] == 404


async def test_a_socket_opens_only_under_app_uncompressed_and_closes_at_a_frame_over_the_limit(start):
    server = await start()
    with pytest.raises(aiohttp.WSServerHandshakeError):
        await server.session.ws_connect("/healthz")
    async with server.session.ws_connect("/app/socket", compress=15) as socket:
        await socket.send_str("a" * limits.MAX_FRAME)
        assert len(await socket.receive_str()) == limits.MAX_FRAME and not socket.compress
        await socket.send_str("a" * (limits.MAX_FRAME + 1))
        assert (await socket.receive()).data == 1009
