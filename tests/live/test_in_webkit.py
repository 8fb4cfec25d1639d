"""The real page against a real worker, in a second engine."""

import asyncio

import pytest

from tests.harness.processes import until
from tests.harness.rig import Rig
from tests.live.webkit import webkit

__all__ = ["webkit"]
pytestmark = pytest.mark.slow

NOTE_ERRORS = """(window.errors = []) && ["error", "unhandledrejection"].forEach(
  (kind) => addEventListener(kind, (event) => errors.push(String(event.message ?? event.reason))))"""


def action(name):
    return f"button[data-action={name}]:not([aria-disabled])"


async def test_a_deal_against_a_computer_is_played_to_its_count_in_webkit(webkit):
    async def tap(selector):
        await until(lambda: webkit.click(selector))

    async def marks(name, within=""):
        return await webkit.evaluate(
            f"[...document.querySelectorAll('{within}[data-{name}]')].map((node) => node.dataset.{name})"
        )

    async def skip_until(selector):
        """Only a person who plays alone can skip the computer's thinking and the time for slaps."""
        while not await webkit.evaluate(f"!!document.querySelector('{selector}')"):
            await webkit.click(action("skip"))
            await asyncio.sleep(0.2)

    rig = Rig(workers=1)
    rig.tg.main_app = "/app"
    async with rig, asyncio.timeout(180):
        tg, anna = rig.tg, rig.tg.add_user("Anna")
        group = tg.add_group("Game night", [anna])
        tg.add_bot(group, by=anna)
        tg.say(anna, group, "/cambio")
        lobby = await group.wait_for(lambda message: "🎴 Live table" in message.labels)
        address = tg.open_app(anna, lobby, "🎴 Live table")
        await webkit.ask("url", url=rig.workers[0].url + address[address.index("/app") :])
        await webkit.evaluate(NOTE_ERRORS)

        await tap("[aria-haspopup]")
        await tap("[aria-modal] .remove")
        for name in ("add_computer", "deal", "look"):
            await tap(action(name))
        looked = await until(lambda: marks("card", "[data-slot]"))
        assert len(looked) == 2
        await skip_until(action("draw"))
        await tap(action("draw"))
        await until(lambda: marks("drawn"))
        await tap(".mine [data-slot]")
        await until(lambda: webkit.evaluate("!document.querySelector('[data-drawn]')"))
        # The computer may have called first.
        for _ in ("asks", "confirms"):
            await asyncio.sleep(0.6)
            await webkit.click(action("call"))
        await skip_until(".count.done")

        assert await webkit.evaluate("document.querySelectorAll('.result').length") == 2
        assert len(await marks("card")) >= 4
        assert await webkit.evaluate("errors") == []
        assert rig.errors == []
