"""Counting the round trips and the bytes that a browser needs to show the live table."""

import asyncio
import json
import tempfile
from contextlib import AsyncExitStack, closing, suppress
from typing import NamedTuple
from urllib.parse import urlencode

from cambio_tg.sandbox import Telegram, serve

from .phones import start_parameter
from .processes import Bot, free_port

# A round trip ends when nothing has moved for this long. A busy machine can only make the count higher.
_QUIET = 0.5


class Opening(NamedTuple):
    round_trips: int
    bytes: int  # all that came down until the table showed: headers, files and the socket's frames


class _Turnstile:
    """A proxy that holds the worker's answers back, and lets all through together: that is one round trip."""

    def __init__(self, worker_port):
        self._worker_port, self._held, self._moved = worker_port, [], asyncio.Event()

    async def serve(self, requests, browser):
        with closing(browser), suppress(OSError):
            answers, worker = await asyncio.open_connection("127.0.0.1", self._worker_port)
            await asyncio.gather(self._pass_on(requests, worker), self._hold(answers, browser))

    async def quiet(self):
        """Waits until the browser can get no further."""
        with suppress(TimeoutError):
            while True:
                self._moved.clear()
                await asyncio.wait_for(self._moved.wait(), _QUIET)

    def let_through(self):
        held, self._held = self._held, []
        for browser, data in held:
            browser.write(data)
        return b"".join(data for _, data in held)

    async def _pass_on(self, requests, worker):
        with closing(worker):
            while data := await requests.read(1 << 16):
                self._moved.set()
                worker.write(data)

    async def _hold(self, answers, browser):
        while data := await answers.read(1 << 16):
            self._moved.set()
            self._held.append((browser, data))


async def measure_openings(browser, language="ru"):
    """A first opening of a lobby, and a second. Opening a connection is not counted as a round trip."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="cambio-opening-"))
        tg, port = Telegram(), free_port()
        bot = await stack.enter_async_context(Bot(folder, await stack.enter_async_context(serve(tg))))
        anna = tg.add_user("Anna", language)
        group = tg.add_group("Friends", [anna], admins=[anna])
        tg.add_bot(group, by=anna)
        tg.say(anna, group, "/cambio")
        start = start_parameter(await group.wait_for(lambda message: "Anna" in message.text))
        turnstile = _Turnstile(bot.port)
        stack.callback((await asyncio.start_server(turnstile.serve, "127.0.0.1", port)).close)
        phone = await browser.new_context(viewport={"width": 390, "height": 700})
        stack.push_async_callback(phone.close)
        launch = {
            "tgWebAppData": tg.launch_data(anna, start_param=start),
            "tgWebAppThemeParams": json.dumps({}),
        }
        url = f"http://127.0.0.1:{port}/app?tgWebAppStartParam={start}#{urlencode(launch)}"
        return [await _open(await phone.new_page(), url, turnstile) for _ in range(2)]


async def _open(page, url, turnstile):
    async def show():
        await page.goto(url, wait_until="commit")
        await page.locator("[data-action=add_computer]").wait_for(timeout=60_000)

    shown, answers = asyncio.create_task(show()), []
    while True:
        await turnstile.quiet()
        if shown.done():
            break
        answers.append(turnstile.let_through())
    await shown
    await page.close()
    await turnstile.quiet()
    turnstile.let_through()
    # Pings go on while the browser draws, and it does not wait for them.
    needed = [each for each in answers if b"HTTP/1.1 " in each or b'"type":"view"' in each]
    return Opening(len(needed), sum(map(len, answers)))
