"""The real page against real workers, at a phone's size, read only by its fixed marks."""

import asyncio
import math
import re
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from tests.harness.group import Group
from tests.harness.players import Party, Player, Style
from tests.harness.processes import COMMAND, PATIENCE, Process, free_port, until
from tests.harness.rig import Rig
from tests.playground.person import Person
from tests.sandbox.browser import PHONE

pytestmark = pytest.mark.slow


def action(page, name):
    return page.locator(f"button[data-action={name}]:not([aria-disabled]):visible")


async def note_piles(page):
    """A slap or the next turn may cover a discard before a slow test has looked."""
    await page.locator("body").evaluate(
        """body => {
            window.piles = [];
            new MutationObserver((changes) => piles.push(...changes.map((each) => each.target.dataset.pile)))
                .observe(body, { subtree: true, attributeFilter: ["data-pile"] });
        }"""
    )


async def shows_pile(page, card):
    await until(lambda: page.locator("body").evaluate("(_, card) => piles.includes(card)", card))


async def test_the_playground_reaches_a_live_table_and_a_turn_at_it(browser, tmp_path):
    async with Process(tmp_path, [*COMMAND, "playground", "--no-browser"]) as playground:
        await playground.says("Ctrl-C")
        url = re.search(r"http://\S+", playground.output)[0]
        anna = await Person.arrives(browser, url)
        await anna.button("Send /cambio to begin").click()
        await anna.group.get_by_text("🎴 Live table").click()
        table = anna.page.frame_locator(".mini-app iframe")
        for name in ("add_computer", "deal", "look"):
            await action(table, name).click()
        await expect(table.locator("[data-card]:not([data-pile] *, [data-pile])")).to_have_count(2)
        await anna.sees("Everyone is at the live table")
        await action(table, "draw").click()
        card = await table.locator("[data-drawn]").get_attribute("data-drawn")
        await note_piles(table)
        await action(table, "discard").click()
        await shows_pile(table, card)
        assert playground.logs == []


class Router:
    """The public address. It leads to the worker that has been up longest, and can cut its connections."""

    def __init__(self):
        self.port, self.rig, self._writers = free_port(), None, []

    def cut(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def connect(self, reader, writer):
        async def copy(source, sink):
            with suppress(OSError):
                while data := await source.read(65_536):
                    sink.write(data)
            sink.close()

        with closing(writer), suppress(OSError):
            worker = await asyncio.open_connection("127.0.0.1", self.rig.workers[self.rig.up[0]].port)
            self._writers += writer, worker[1]
            await asyncio.gather(copy(reader, worker[1]), copy(worker[0], writer))


class HeldPlayer(Player):
    """Their next discard would cover one that a page, still reconnecting, has yet to show."""

    def __init__(self, party, user):
        super().__init__(party, user)
        self.held = asyncio.Lock()

    async def tap(self, label, least=0):
        async with self.held:
            return await super().tap(label, least)


async def test_two_live_players_and_one_in_the_chat_finish_a_match_through_four_faults(browser):
    router = Router()
    rig = router.rig = Rig(
        redis=["appendonly yes", "appendfsync always"], PUBLIC_URL=f"http://127.0.0.1:{router.port}"
    )
    rig.tg.main_app = "/app"
    async with rig, asyncio.timeout(420):
        server = await asyncio.start_server(router.connect, "127.0.0.1", router.port)
        tg, party = rig.tg, Party(rig.tg, 3, Style(pace=0.3, laps=math.inf, slaps=0, guesses=0))
        users = [player.user for player in party.players]
        group = Group(SimpleNamespace(tg=tg), party.chat, users, users[0], None)
        tg.add_bot(party.chat, by=users[0])
        await group.choose("deals-1", "slap_seconds-3", "turn_seconds-600")
        party.shown.subscribe(lambda screen: screen.ends_match and party.stop())
        host = party.players[0] = HeldPlayer(party, users[0])
        in_chat = asyncio.create_task(host.play())
        await until(lambda: party.screen)
        pages = [await browser.new_page(**PHONE, reduced_motion="reduce") for _ in users[1:]]
        for user, page in zip(users[1:], pages, strict=True):
            page.set_default_timeout(PATIENCE * 1_000)
            await page.goto(tg.open_app(user, group.with_button("🎴 Live table"), "🎴 Live table"))
            await action(page, "join").click()
        for page in pages:
            await action(page, "look").click()

        async def reload(page):
            await page.reload()

        async def drop(page):
            router.cut()

        async def kill_worker(page):
            await rig.kill(rig.up[0])

        async def restart_redis(page):
            rig.redis.stop()
            asyncio.get_running_loop().call_later(2, rig.redis.start)

        async def mover():
            return next(iter([page for page in pages if await action(page, "draw").count()]), None)

        # Each fault strikes while a card is in hand, and the discard is made at once after it.
        for fault in (reload, drop, kill_worker, restart_redis):
            page = await until(mover)
            await action(page, "draw").click()
            card = await page.locator("[data-drawn]").get_attribute("data-drawn")
            async with host.held:
                await fault(page)
                await action(page, "discard").click()
                for each in pages:
                    await each.locator(f'[data-pile="{card}"]').wait_for()
                    await each.locator("[data-drawn]").wait_for(state="detached")
        for _ in ("asks", "confirms"):
            await action(pages[0], "call").click()
        for name in ("draw", "discard"):
            await action(pages[1], name).click()

        await in_chat
        (count,) = party.counts.values()
        assert count.ends_match
        for page in pages:
            await expect(
                page.get_by_text("wins the match").or_(page.get_by_text("share the win")).first
            ).to_be_visible()
        assert "💤" not in count.message.text
        assert rig.errors == []
        server.close()
        router.cut()
