"""The live table's page in Chromium, with a socket that says what the test tells it to.

The page is served behind a path prefix, and its clock only moves when the test moves it.
"""

import asyncio
import json
from urllib.parse import urlencode

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from cambio_tg.live.files import read_page
from cambio_tg.live.socket import encode
from cambio_tg.live.texts import texts_frame
from cambio_tg.match.house import House
from cambio_tg.match.offers import ON_A_CARD
from cambio_tg.sandbox.app_window import AppWindow
from tests.harness.processes import PATIENCE, until

PATH = "/behind/a/prefix/app"
LAUNCH = "user=%7B%22id%22%3A1%7D&start_param=table&hash=signed"
SMALL, LARGE = {"width": 320, "height": 568}, {"width": 390, "height": 844}
NOTE_SOCKETS = """
window.sockets = [];
WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.openedAt = performance.now();
    sockets.push(this);
  }
  close() {
    this.closedAt = performance.now();
    super.close();
  }
};"""


def seats(players=2, cards=4, name="Anna"):
    return [{"badge": badge, "name": name, "total": 100, "slots": [True] * cards} for badge in range(players)]


def view(**changes):
    match = {"match": "m", "stage": "deal", "me": 0, "number": 2}
    on_a_card = [act for act in changes.get("may", ()) if act in ON_A_CARD]
    asks = {act: f"{act}?" for act in changes.get("may", ()) if act == "call"}
    tap = {"act": on_a_card[0]} if on_a_card else None
    return match | {"seats": seats(), "may": [], "tap": tap, "asks": asks} | changes


def hand(badge, *cards, added=0):
    points = [House().rules.points(card) for card in cards]
    return {"badge": badge, "cards": cards, "points": points, "added": added, "score": sum(points) + added}


def deal(**changes):
    return {"phase": "draw", "turn": 1, "stock": 30, "pile": 2, "top": "7c", "race": "r1"} | changes


@pytest.fixture
async def table(browser):
    """The page, with reduced motion, once it has said hello and has its texts."""
    table = ScriptedPage(await browser.new_page(viewport=LARGE, has_touch=True, reduced_motion="reduce"))
    app = web.Application()
    app.router.add_get(PATH, serve_file)
    app.router.add_get(f"{PATH}/socket", table.accept)
    app.router.add_get(f"{PATH}/{{version}}/{{name}}", serve_file)
    async with TestServer(app) as server:
        await table.open(server.make_url(PATH))
        yield table
        await table.page.close()


async def serve_file(request):
    name = request.match_info.get("name")
    file = read_page().others[name] if name else read_page().html
    policy = {"content-security-policy": "default-src 'self'"}
    return web.Response(body=file.plain, content_type=file.content_type, charset="utf-8", headers=policy)


class ScriptedPage:
    def __init__(self, page):
        self.page = page
        self.now = 1_000_000
        self.version = 0
        self._sent = asyncio.Queue()
        self._socket = None

    async def open(self, address):
        await self.page.clock.install(time=0)
        await self.page.clock.pause_at(60)
        await self.page.add_init_script(NOTE_SOCKETS)
        await self.page.expose_function("toApp", lambda event, data: self.app.hear(event, json.loads(data)))
        await self.page.add_init_script("window.TelegramWebviewProxy = { postEvent: toApp }")
        self._address = address
        await self.load()
        self.hello = await self.sent("hello")
        await self.speak("en")

    async def load(self, launch=None):
        data = urlencode(launch) if launch else LAUNCH
        fragment = urlencode({"tgWebAppData": data, "tgWebAppVersion": "8.0", "tgWebAppBotInline": 1})
        self.app = AppWindow("android").open(f"{self._address}#{fragment}")
        await self.page.goto("about:blank")
        await self.page.goto(self.app.address)
        # Painting is most of what these tests would cost, and none of them looks at a pixel.
        await self.page.evaluate("document.body.style.opacity = 0")

    async def accept(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            self._sent.put_nowait(message.json())
        return socket

    async def sent(self, kind):
        """The next frame of that kind from the page."""
        async with asyncio.timeout(PATIENCE):
            while (frame := await self._sent.get())["type"] != kind:
                pass
        return frame

    async def tell(self, frame=None):
        """Send a frame, and once the page has dealt with it return the moves that it made since the last."""
        if frame:
            await self._socket.send_str(encode(frame).decode())
        await self._socket.send_json({"type": "ping", "n": 1})
        moves = []
        async with asyncio.timeout(PATIENCE):
            while (sent := await self._sent.get())["type"] != "pong":
                moves += [sent] if sent["type"] == "move" else []
        return moves

    async def speak(self, language, house=None):
        await self.tell(texts_frame(language, house or House()))

    async def show(self, view, *events):
        self.version += 1
        frame = {"type": "view", "version": self.version, "now": self.now, "view": view, "events": events}
        return await self.tell(frame)

    async def wait(self, ms):
        self.now += ms
        await self.page.clock.run_for(ms)

    async def drop(self):
        await self.tell()
        await self._socket.close(code=1012)
        await until(lambda: self.page.evaluate("sockets.at(-1).readyState === WebSocket.CLOSED"))

    async def next_hello(self):
        """The clock runs until the page opens another socket, and stands still while that connects."""
        before = await self.page.evaluate("sockets.length")
        async with asyncio.timeout(PATIENCE):
            while await self.page.evaluate("sockets.length") == before:
                await self.wait(500)
        return await self.sent("hello")

    async def reconnect(self):
        await self.drop()
        return await self.next_hello()

    async def refuse(self, sentence, **more):
        await self._socket.send_json({"type": "refused", "text": sentence, **more})
        await self.page.get_by_text(sentence).wait_for()

    async def face_up(self):
        return await self.page.evaluate(
            "[...document.querySelectorAll('[data-card]')].map((card) => card.dataset.card).sort()"
        )
