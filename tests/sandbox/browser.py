"""Chromium, for tests of the playground's page. Import the fixture into a test module or a conftest.py.

It is asynchronous, so that the page's server can share the test's loop.
"""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Long enough for a busy machine. A test that passes never waits it out.
expect.set_options(timeout=20_000)

# A toast fades by itself, so a slow machine could miss it. The page notes each as it comes.
_NOTE_ANSWERS = """() => {
    window.answers = [];
    for (const box of document.querySelectorAll("#toast, #popup-text")) {
        new MutationObserver(() => box.textContent && answers.push(box.textContent))
            .observe(box, { childList: true });
    }
}"""


@pytest.fixture
async def browser():
    """Fails the test if a script on any of its pages throws."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    errors = []
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=path)
        chromium.on("context", lambda context: context.on("weberror", lambda e: errors.append(e.error)))
        yield chromium
        await chromium.close()
    assert errors == []


async def open_tab(browser, url, screen=DESKTOP, **options):
    """A new tab, once it knows who it is."""
    page = await browser.new_page(**screen, **options)
    await page.goto(url)
    await expect(page.locator(".person[aria-pressed=true]")).to_be_visible()
    await page.evaluate(_NOTE_ANSWERS)
    return page


async def next_answer(page):
    """The oldest toast or popup of this tab that the test has not read yet."""
    return await (await page.wait_for_function("() => answers.shift()")).json_value()
