"""The review in Chromium, on a deal that was really played."""

import msgspec
import pytest
from playwright.async_api import expect

from cambio_tg.chat.links import ReviewId
from cambio_tg.game import Place
from cambio_tg.live import review_views
from cambio_tg.match import inputs
from cambio_tg.records.past import PastMatch
from cambio_tg.table_id import TableId
from cambio_tg.words import words
from tests.live.scripted_page import deal, hand, view
from tests.match.kitchen_table import ANNA, BEN, CILI
from tests.records.test_review import counted, stacked

pytestmark = pytest.mark.slow
PAST = {"review": "review-m-1", "sheet": "review-m-0"}


def disputed_deal():
    """Anna takes Ben's red king with a ten, and Cili beats him to a five by 120 ms."""
    table = stacked("9c Qs Ad 2c|Kh 5s 7h 3c|5h 9d 2d 8h", "10d 5d 4d 4c 4s")
    for person in BEN, CILI:
        table.give(inputs.Present(person.user, 600))
    table.ask(ANNA, inputs.Draw), table.ask(ANNA, inputs.Use)
    for place in Place(0, 1), Place(1, 0):
        table.ask(ANNA, inputs.Pick, place)
    table.turn()
    table.wait(0.9)
    (
        table.ask(BEN, inputs.Slap, Place(1, 1), reaction=820),
        table.ask(CILI, inputs.Slap, Place(2, 0), reaction=700),
    )
    table.wait(1)
    past = PastMatch()
    past.enter_deal(TableId(-1), table.finish().match, counted(table)[0], table.now)
    return past


async def open_review(table, language="en"):
    past, w = disputed_deal(), words(language)

    async def answer(route):
        asked = ReviewId.of(route.request.post_data_json["about"])
        found = review_views.texts(w, language) | review_views.review(w, past, asked, BEN.user)
        await route.fulfill(body=msgspec.json.encode(found))

    await table.page.route("**/app/past", answer)
    count = {"hands": [hand(0, "As"), hand(1, "2s")], "standings": []}
    await table.show(view(stage="count", count=count, may=["deal"], past=PAST))
    await table.page.locator("[data-past=review-m-1]").click()
    await table.page.locator("[data-action=last]").wait_for()
    return table.page


async def test_a_player_settles_a_slap_and_finds_who_took_their_king(table):
    page = await open_review(table)
    line = page.locator(".review .told")
    await expect(page.locator('[data-slot="🐼1"]')).to_have_attribute("data-card", "K♥️")
    assert (
        await page.locator("[data-slot][data-card]").count()
        == await page.locator("[data-slot]").count()
        == 12
    )

    await page.get_by_role("button", name="beat").click()
    await expect(line).to_contain_text("Cili beat 🐼 Ben by 120 ms")
    await page.locator("[data-action=last]").click()
    await page.locator('[data-slot][data-card="K♥️"]').click()
    await expect(line).to_contain_text("Anna swapped 🦊2 Q♠\ufe0e with 🐼1 K♥️")

    await page.get_by_role("button", name="Ben", exact=True).click()
    seen = await page.locator("[data-slot]:not(.dimmed)").evaluate_all(
        "all => all.map(each => each.dataset.slot)"
    )
    assert sorted(seen) == sorted(["🦊2", "🐼2"])

    await page.locator("[data-action=first]").click()
    await page.locator('[data-slot="🐼1"]').click()
    await expect(line).to_contain_text("Anna swapped 🦊2 Q♠\ufe0e with 🐼1 K♥️")
    assert await table.tell() == []


async def test_a_review_plays_by_itself_and_its_reader_is_brought_back_when_needed(table):
    page = await open_review(table)
    await page.locator("[data-action=play]").click()
    await table.wait(3_100)
    await expect(page.locator(".review .slider")).to_have_value("3")
    await table.show(view(number=3, deal=deal(), past=PAST))
    assert await page.locator(".review").count() == 1 and await page.locator("[data-slot]").count() == 12
    await table.show(view(number=3, deal=deal(turn=0), may=["draw"], past=PAST | {"needed": True}))
    await expect(page.locator("[data-action=draw]")).to_be_visible()
    assert await page.locator(".review").count() == 0 and await table.face_up() == ["7♣️"]
