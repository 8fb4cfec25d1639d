"""The page among Telegram's apps: Back, closing, dead ends, a rematch and reactions."""

import json

import pytest
from playwright.async_api import expect

from cambio_tg.live.refusals import STRANDED
from cambio_tg.words import words
from tests.harness.processes import until
from tests.live.scripted_page import deal, hand, seats, view

pytestmark = pytest.mark.slow

COUNT = {"hands": [hand(0, "As"), hand(1, "9h")], "standings": [], "winners": "Anna wins"}
WAYS = [
    {"kind": "table", "label": "Game night", "start": "night"},
    {"kind": "lesson", "label": "Teach me", "start": "own"},
    {"kind": "friend", "label": "A friend", "link": "https://t.me/bot?start=friend"},
    {"kind": "close", "label": "Close"},
]
# What a reaction lies on, besides its own seat's name.
COVERED = """() => {
  const over = (a, b) => a.left < b.right - 0.5 && b.left < a.right - 0.5 && a.top < b.bottom - 0.5
    && b.top < a.bottom - 0.5;
  const boxes = (selector) => [...document.querySelectorAll(selector)].map(
    (node) => node.getBoundingClientRect());
  const bubbles = boxes(".reaction");
  const covered = boxes("button, .holder").filter((box) => bubbles.some((each) => over(each, box)));
  return [bubbles.length, covered.length];
}"""


async def test_back_closes_the_menu_and_only_a_deal_asks_before_closing_and_keeps_the_screen_on(table):
    page, app = table.page, table.app
    await page.evaluate(
        """() => {
          window.locks = 0;
          navigator.wakeLock.request = async () => ++locks && { release: () => locks-- };
        }"""
    )

    async def manners(screen):
        await table.show(screen)
        return app.asks_before_closing, await page.evaluate("locks")

    assert await manners(view(stage="lobby")) == (False, 0)
    assert await manners(view(deal=deal(), me=None)) == (False, 1)
    assert await manners(view(deal=deal())) == (True, 1)

    await page.click("[aria-haspopup]")
    await until(lambda: app.shows_back)
    await page.evaluate("(event) => Telegram.WebView.receiveEvent(event)", app.press_back())
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await until(lambda: not app.shows_back)
    assert not app.minimised
    assert await manners(view(stage="over", count=COUNT)) == (False, 0)


async def test_a_refusal_that_can_pass_is_tried_again_and_one_that_cannot_leads_elsewhere(table):
    page = table.page
    await table.refuse("Join in the chat.", retry=True, ways=WAYS)
    before = table.now
    await table.next_hello()
    assert table.now - before < 5_000
    await expect(page.get_by_text("Join in the chat.")).to_be_visible()

    await table.refuse("No.", ways=WAYS)
    await table.wait(30_000)
    assert await page.evaluate("sockets.length") == 2
    await page.get_by_text("A friend").click()
    await until(lambda: table.app.events[-1][0] == "web_app_switch_inline_query")
    await page.get_by_text("Close", exact=True).last.click()
    await until(lambda: table.app.closed)

    await page.get_by_text("Teach me").click()
    hello = await table.sent("hello")
    assert (hello["start"], hello["opens"][0]) == ("own", "lesson")
    await table.show(view(stage="over", count=COUNT, may=["play_computers"]))
    assert "opens" not in await table.reconnect()

    # The finished lesson is left open, and its pupil sits down in a group.
    await table.show(view(stage="over", count=COUNT, may=["play_computers"]))
    await table.wait(4_000)
    await table.sent("ways")
    await table.tell({"type": "ways", "ways": WAYS})
    await page.get_by_text("Game night").click()
    assert (await table.sent("hello")).items() >= {"start": "night", "since": None}.items()
    await page.reload()
    assert (await table.sent("hello"))["start"] == "night"


async def test_a_page_with_no_socket_or_no_script_points_to_the_chat_in_the_apps_language(table):
    page, line = table.page, table.page.locator("#stranded")
    user = json.dumps({"id": 1, "language_code": "ru"}, separators=(",", ":"))
    await table.load(launch={"user": user})
    await table.wait(7_000)
    assert "".join((await page.inner_text("body")).split()) == "•••CAMBIO"
    await expect(line).to_be_hidden()
    await table.wait(2_000)
    await expect(line.locator("[lang=ru]")).to_contain_text(words("ru")(STRANDED))
    await expect(line.locator("[lang=ru]")).to_be_visible()
    await table.next_hello()
    await table.show(view(stage="lobby"))
    await expect(line).to_be_hidden()

    for broken in ("seat.js", "all.css"):
        await page.unroute_all()
        await page.route(f"**/{broken}", lambda route: route.fulfill(status=404))
        await table.load()
        await table.sent("hello")
        await expect(page.get_by_text(STRANDED).first).to_be_visible(timeout=5_000)
    # Without its styles the page still connects, which must not take the line away.
    await table.show(view(stage="lobby"))
    assert await line.is_visible()
    await line.get_by_role("button").click()
    await until(lambda: table.app.closed)


async def test_each_player_keeps_the_last_count_until_they_go_on_or_are_dealt_in(table):
    page, over = table.page, view(stage="over", count=COUNT, may=["rematch"])
    waiting = [{"badge": 1, "name": "Ben"}]
    await table.show(over)
    await table.show(view(match="next", stage="lobby", number=0, me=None, seats=waiting, may=["join"]))
    await expect(page.get_by_text("Anna wins")).to_be_visible()
    await table.wait(1_000)
    await page.click("[data-action=rematch]")
    assert [(move["act"], move["match"]) for move in await table.tell()] == [("join", "next")]
    await expect(page.locator(".lobby")).to_be_visible()

    await table.show(over | {"match": "next"})
    await table.show(view(match="third", stage="lobby", seats=waiting))
    assert await page.locator(".count").count() == 1
    await table.show(view(match="third", deal=deal(phase="opening")))
    assert await page.locator(".count").count() == 0

    await table.show(over | {"match": "third"})
    await table.wait(1_000)
    await page.click("[data-action=rematch]")
    await table.show(view(match="fourth", stage="lobby", seats=waiting))
    assert await page.locator(".lobby").count() == 1


async def test_a_reaction_takes_one_tap_covers_no_card_or_control_and_can_be_muted(table):
    page = table.page

    async def all_react(players):
        for seat in range(players):
            await table.tell({"type": "reaction", "seat": seat, "sign": "😂"})
        return await page.evaluate(COVERED)

    for players, width, height in [(2, 390, 700), (5, 320, 520), (10, 320, 520), (4, 844, 340)]:
        await page.set_viewport_size({"width": width, "height": height})
        await table.show(view(match=str(players), seats=seats(players, 9), deal=deal()))
        assert await all_react(players) == [players, 0]
    await table.wait(3_000)
    assert await page.locator(".reaction").count() == 0

    await page.get_by_role("button", name="👏").click()
    assert await table.sent("react") == {"type": "react", "sign": "👏"}
    await expect(page.get_by_role("button", name="😂")).to_be_disabled()
    await page.click("[aria-haspopup]")
    await page.get_by_role("switch", name="Reactions").click()
    await page.keyboard.press("Escape")
    assert await all_react(4) == [0, 0]
    await expect(page.locator("#reactions")).to_be_hidden()


async def test_a_seat_says_that_its_page_has_closed_and_two_annas_have_different_labels(table):
    anna, other = seats()
    await table.show(view(deal=deal(), seats=[anna | {"where": "table"}, other | {"where": "gone"}]))
    await expect(table.page.get_by_role("region", name="🐼")).to_contain_text("away")
    labels = await table.page.locator("[data-slot]").evaluate_all("all => all.map((node) => node.ariaLabel)")
    assert len(set(labels)) == 8
