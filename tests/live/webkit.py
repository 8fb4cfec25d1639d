"""WebKit, the engine of Telegram's app on iOS, driven through WebDriver on a display of its own."""

import asyncio
import os
import shutil
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest

from tests.harness.processes import free_port, until

# The keys under which WebDriver names an element, and the errors that only mean that the page has moved on.
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_MOVED_ON = ("no such element", "stale element reference", "element not interactable")


class MovedOn(Exception):
    pass


class WebKit:
    def __init__(self, http, address):
        self._http, self._address = http, address

    async def start(self):
        options = {"webkitgtk:browserOptions": {"args": ["--automation"]}}
        session = await self.ask("session", capabilities={"alwaysMatch": options})
        self._address += f"/session/{session['sessionId']}"

    async def stop(self):
        await self._http.delete(self._address)

    async def ask(self, command, **parameters):
        async with self._http.post(f"{self._address}/{command}", json=parameters) as response:
            value = (await response.json())["value"]
        if not response.ok:
            raise (MovedOn if value["error"] in _MOVED_ON else RuntimeError)(value)
        return value

    async def evaluate(self, expression):
        return await self.ask("execute/sync", script=f"return {expression}", args=[])

    async def click(self, selector):
        """Click with the mouse, and say whether there was anything to click."""
        with suppress(MovedOn):
            found = await self.ask("element", using="css selector", value=selector)
            await self.ask(f"element/{found[_ELEMENT]}/click")
            return True
        return False


@pytest.fixture
async def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("WebKitWebDriver or Xvfb is not on PATH")
    async with AsyncExitStack() as stack:

        async def run(*command, **options):
            process = await asyncio.create_subprocess_exec(
                *command, stderr=asyncio.subprocess.DEVNULL, **options
            )
            stack.push_async_callback(process.wait)
            stack.callback(process.terminate)
            return process

        screen = await run(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1000x900x24", stdout=asyncio.subprocess.PIPE
        )
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path),
            "DISPLAY": f":{int(await screen.stdout.readline())}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        port = free_port()
        await run("WebKitWebDriver", f"--port={port}", env=environment)
        http = await stack.enter_async_context(aiohttp.ClientSession())

        async def listening():
            with suppress(aiohttp.ClientConnectionError):
                async with http.get(f"http://127.0.0.1:{port}/status"):
                    return True

        await until(listening)
        browser = WebKit(http, f"http://127.0.0.1:{port}")
        await browser.start()
        stack.push_async_callback(browser.stop)
        yield browser
