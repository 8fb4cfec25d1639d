"""Cambio in a real browser, against the real bot."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from cambio_tg.sandbox.playground import serve_playground
from tests.harness.club import club
from tests.harness.processes import COMMAND, Process
from tests.playground.person import Person, deal
from tests.sandbox.browser import PHONE

pytestmark = pytest.mark.slow

CARD = re.compile(r"Joker|(?:10|[2-9AJQK])[♠♥♦♣]\ufe0f")


async def test_the_command_serves_a_page_on_which_a_laptop_and_a_phone_play_a_deal_to_its_count(
    browser, tmp_path
):
    async with Process(tmp_path, [*COMMAND, "playground", "--no-browser"]) as playground:
        await playground.says("Ctrl-C")
        url = re.search(r"http://127\.0\.0\.1:\d+", playground.output)[0]
        anna, ben = await Person.arrives(browser, url), await Person.arrives(browser, url, PHONE)
        await anna.page.get_by_role("button", name="Start", exact=True).click()
        await expect(anna.dm).to_contain_text("memory game")
        annas, bens = map(CARD.findall, await deal(anna, ben))
        if "👉 🐼" in await anna.latest.inner_text():
            # The lot has let Ben start.
            await ben.tap("🃏 Draw")
            await ben.tap("🗑 Discard")

        drawn = CARD.match(await anna.tap_until("🃏 Draw", "="))[0]
        await expect(anna.dm).to_contain_text(f"In your hand: {drawn}")
        await anna.tap_until("🦊1", "Swapped")
        await ben.sees(f"Pile: {annas[0]}")
        await expect(anna.dm).not_to_contain_text("In your hand")
        await anna.tap_until("📣 Cambio!", "The last lap begins")
        await ben.tap_until("🃏 Draw", "=")
        await ben.tap("🗑 Discard")

        for person in (anna, ben):
            await person.sees("🏁 Deal 1 of 3 · Anna called Cambio")
            await person.sees(f"🦊 Anna {drawn} {annas[1]}")
            await person.sees(f"🐼 Ben {bens[0]} {bens[1]}")
        assert "Traceback" not in playground.output


async def test_of_two_tabs_that_race_for_a_slap_one_wins_and_the_other_loses_nothing(browser):
    # The command shuffles for real, so this bot runs in the test, where the deck can be stacked.
    async with club() as here, serve_playground(here.tg, hint="/cambio") as url:
        here.stack("5c Qs Ad 10c | 5h 6d 7h 3c | 6s | 5d")
        anna, ben = await Person.arrives(browser, url), await Person.arrives(browser, url)
        await deal(anna, ben)
        await anna.tap("🃏 Draw")
        await anna.tap("🗑 Discard")
        for person in (anna, ben):
            await person.sees("Pile: 5♦️")

        verdicts = await asyncio.gather(anna.tap("🦊1"), ben.tap("🐼1"))

        assert sorted(verdict[0] for verdict in verdicts) == ["✅", "🐢"]
        winner, loser = ("🦊 Anna", "🐼 Ben")[:: 1 if verdicts[0][0] == "✅" else -1]
        for person in (anna, ben):
            await person.sees(f"{winner} · 3 cards")
            await person.sees(f"{loser} · 4 cards")
            await expect(person.button(f"{winner[0]}1")).to_have_count(0)


async def test_on_a_phone_the_focus_goes_to_look_after_deal_and_after_teach_me(browser):
    async with club() as here, serve_playground(here.tg, hint="/cambio") as url:
        anna = await Person.arrives(browser, url, PHONE)
        await anna.button("Send /cambio to begin").tap()
        await anna.tap("🤖 Add computer")
        # A lobby that is dealt the instant it arrives is edited into the board, and no new message comes.
        await anna.sees("🐼")
        await anna.tap("▶️ Deal")
        await expect(anna.button("👀 Look")).to_be_focused()

        dm = anna.page.locator("#dm")
        await anna.page.get_by_role("button", name="Private chat").tap()
        await dm.get_by_role("button", name="Start", exact=True).tap()
        await dm.get_by_role("button", name="Teach me").tap()
        await expect(dm.get_by_role("button", name="👀 Look").last).to_be_focused()
