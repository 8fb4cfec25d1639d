"""Someone at a tab of the playground."""

import asyncio

from playwright.async_api import expect

from tests.harness.group import BEAT
from tests.sandbox.browser import DESKTOP, next_answer, open_tab


class Person:
    def __init__(self, page):
        self.page, self.group = page, page.locator("#group")
        self.latest = self.group.locator(".tint-bot .text").last
        self.dm = page.locator("#dm .text").last

    @classmethod
    async def arrives(cls, browser, url, screen=DESKTOP):
        return cls(await open_tab(browser, url, screen))

    def button(self, label):
        return self.group.get_by_role("button", name=label, exact=True).last

    async def tap(self, label):
        """The answer, once a popup is closed again."""
        await self.button(label).click()
        answer = await next_answer(self.page)
        if await self.page.get_by_role("alertdialog").is_visible():
            await self.page.get_by_role("button", name="OK", exact=True).click()
        return answer

    async def tap_until(self, label, wanted):
        """For a draw that must wait for the slaps, and a call that needs a second tap."""
        for _ in range(30):
            if wanted in (answer := await self.tap(label)):
                return answer
            await asyncio.sleep(BEAT)
        raise AssertionError(f"{label} is still answered with {answer!r}")

    async def sees(self, text):
        await expect(self.latest).to_contain_text(text)


async def deal(first, *others):
    """Open a table, seat everyone, deal, and give each one's opening look."""
    await first.button("Send /cambio to begin").click()
    for other in others:
        await other.tap("➕ Join")
    await first.tap("▶️ Deal")
    looks = [await person.tap("👀 Look") for person in (first, *others)]
    await first.sees("👉")
    return looks
