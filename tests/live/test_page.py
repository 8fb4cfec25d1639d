"""What the live table's page shows, forgets and sends."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.live.scripted_page import LAUNCH, deal, hand, seats, view

pytestmark = pytest.mark.slow


async def remembered(page, cards):
    """Which of the cards an object or an array in the page's memory still holds."""
    session = await page.context.new_cdp_session(page)
    chunks = []
    session.on("HeapProfiler.addHeapSnapshotChunk", lambda event: chunks.append(event["chunk"]))
    await session.send("HeapProfiler.collectGarbage")
    await session.send("HeapProfiler.takeHeapSnapshot")
    await session.detach()
    heap = json.loads("".join(chunks))
    meta, nodes, edges = heap["snapshot"]["meta"], heap["nodes"], heap["edges"]
    held = (
        heap["strings"][nodes[edges[at + 2] + 1]]
        for at in range(0, len(edges), 3)
        if meta["edge_types"][0][edges[at]] in ("property", "element", "context")
    )
    return set(held) & set(cards)


async def test_the_page_keeps_no_card_that_its_player_may_no_longer_see(table):
    await table.page.emulate_media(reduced_motion="no-preference")
    marks = {"Qh": "Q♥️", "9d": "9♦️", "Js": "J♠️", "Kc": "K♣️"}

    async def holds_only(*cards):
        html = await table.page.content()
        assert {card for card, mark in marks.items() if mark in html} == set(cards)
        assert await table.face_up() == sorted(["7♣️", *(marks[card] for card in cards)])
        assert await table.page.locator(".face:not(:empty)").count() == len(cards) + 1
        assert await remembered(table.page, marks) == set(cards)

    look = {"place": [0, 0], "card": "Qh", "until": table.now + 9_000}
    holding = deal(phase="hold", turn=0, drawn="9d")
    await table.show(view(deal=holding, looks=[look, look | {"place": [0, 1], "card": "Kc"}], may=["swap"]))
    await table.page.click('[data-slot="🦊2"]')
    await holds_only("Qh", "Kc", "9d")

    # The drawn card goes into a slot that was being looked at, and someone slaps wrongly.
    miss = {"kind": "missed", "seat": 1, "place": [1, 2], "card": "Js"}
    [swap] = await table.show(
        view(deal=deal(), looks=[look]), {"kind": "swapped", "seat": 0, "slot": 1}, miss
    )
    await table.tell({"type": "answer", "id": swap["id"], "ok": True, "text": ""})
    await holds_only("Qh", "Js")

    # Both end by themselves, with no word from the server.
    await table.drop()
    await table.wait(9_100)
    await holds_only()


async def test_a_wrong_slaps_card_turns_down_when_it_moves_and_a_count_goes_with_its_screen(table):
    await table.show(view(deal=deal()))
    await table.show(view(deal=deal()), {"kind": "missed", "seat": 1, "place": [1, 2], "card": "Js"})
    assert await table.face_up() == ["7♣️", "J♠️"]
    await table.show(view(deal=deal()), {"kind": "exchanged", "seat": 1, "one": [0, 0], "other": [1, 2]})
    assert await table.face_up() == ["7♣️"]

    hands = [hand(0, "Joker"), hand(1, "10h")]
    await table.show(view(stage="count", count={"hands": hands, "standings": []}))
    assert await table.face_up() == ["10♥️", "Joker"]
    await table.show(view(number=3, deal=deal(top=None, covered=True)))
    assert await table.face_up() == []
    assert await table.page.locator("[data-pile]").count() == 0

    await table.show(view(number=3, deal=deal(phase="hold", turn=0, drawn="9d")))
    await table.refuse("You are not in this group.")
    assert re.fullmatch(r"[CAMBIO\s]*You are not in this group.", await table.page.inner_text("body"))
    assert await table.face_up() == []


async def test_a_name_stays_text_on_every_screen(table):
    name = "<u>{slot}$&</u>"
    named = {"seats": seats(name=name), "heading": name}
    hands = [hand(0, "As"), hand(1, "As")]
    count = {"hands": hands, "standings": [{"badge": 1, "total": 1, "won": True}], "notes": [name]}
    count |= {"winners": name}
    for screen, places in [
        (view(**named, stage="lobby"), 3),
        (view(**named, deal=deal(), story=[name], prompt=name), 5),
        (view(**named, stage="over", count=count), 5),
        (view(**named, stage="stopped"), 3),
    ]:
        await table.show(screen)
        assert (await table.page.text_content("body")).count(name) == places
        assert await table.page.locator("u").count() == 0


async def test_a_slap_carries_its_reaction_and_is_sent_again_until_it_is_answered(table):
    assert table.hello == {"type": "hello", "launch": LAUNCH, "start": "table", "since": None}
    await table.show(view(deal=deal(top=None, covered=True, open=True)))
    await table.wait(900)
    racing = view(deal=deal(open=True), may=["slap"])
    await table.show(racing)
    await table.wait(700)
    await table.page.dblclick('[data-slot="🐼3"]')
    [slap] = await table.tell()
    # Counted from the first frame with the card face up, and not from when it was put down.
    assert 680 <= slap["reaction"] <= 700
    assert slap.items() >= {"act": "slap", "place": [1, 2], "match": "m", "deal": 2, "race": "r1"}.items()

    assert (await table.reconnect())["since"] == 2
    lost = view(deal=deal(), verdict={"race": "r1", "winner": 1, "times": [[1, slap["reaction"] - 250]]})
    assert await table.show(lost) == [slap]
    await table.tell({"type": "answer", "id": slap["id"], "ok": False, "text": "🐢 Too slow.", "late": True})
    await expect(table.page.get_by_role("alert")).to_have_text("🐢 Too slow.")
    await expect(table.page.locator("[data-winner]")).to_contain_text("🦊+0.25 s")
    await table.reconnect()
    assert await table.show(racing) == []


async def test_the_page_soon_leaves_a_frozen_worker_but_waits_longer_and_longer_for_a_slow_link(table):
    async def seconds_to_give_up(since="sockets.at(-1).openedAt"):
        start = await table.page.evaluate(since)
        await table.next_hello()
        return round(await table.page.evaluate("sockets.at(-2).closedAt") - start) / 1_000

    mine, now = view(deal=deal(turn=0), may=["draw"]), "performance.now()"
    assert [await seconds_to_give_up() for _ in range(4)] == [3, 6, 12, 12]
    await table.show(mine)
    assert await seconds_to_give_up(since=now) == 8

    # A socket that the worker closes is no sign of a slow link, and a ping is no view.
    await table.reconnect()
    await table.wait(2_000)
    await table.tell()
    assert await seconds_to_give_up() == 3

    # Nor is a view an answer.
    await table.show(mine)
    await table.page.click('[data-action="draw"]')
    await table.wait(2_000)
    [draw] = await table.show(mine)
    assert await seconds_to_give_up(since=now) == 1
    assert await table.show(mine) == [draw]
    assert await seconds_to_give_up(since=now) == 3


async def test_a_draw_waits_for_the_slaps_a_call_asks_first_and_a_verdict_ends_with_its_race(table):
    page, verdict = table.page, {"race": "r1", "winner": 1, "times": [[1, 400], [0, 520]]}
    await table.show(
        view(deal=deal(turn=0), held={"draw": table.now + 2_000}, may=["draw", "call"], verdict=verdict)
    )
    await expect(page.locator('[data-winner="🐼"]')).to_contain_text("+0.12 s")
    await page.keyboard.press("d")
    await page.dblclick('[data-action="call"]')
    assert await table.tell() == []
    await page.click('[data-action="call"]')
    await table.wait(2_010)
    await page.keyboard.press("d")
    assert [move["act"] for move in await table.tell()] == ["call", "draw"]
    await table.show(view(deal=deal(race="r2", open=True), verdict=verdict))
    assert await page.locator("[data-winner]").count() == 0


async def test_a_match_that_stands_still_offers_a_new_game_beside_the_way_to_play_on(table):
    count = {"hands": [], "standings": []}
    for screen, way_on in [
        (view(deal=deal(turn=0)), "draw"),
        (view(deal=deal(), me=None), "join"),
        (view(deal=deal(), paused=True), "wake"),
        (view(stage="count", count=count), "deal"),
        (view(stage="count", count=count, paused=True), "wake"),
    ]:
        await table.show(screen | {"may": ["new_table", way_on]})
        await expect(table.page.locator(".primary")).to_have_attribute("data-action", way_on)
        await table.page.click('[data-action="new_table"]')
        assert [move["act"] for move in await table.tell()] == ["new_table"]


async def test_a_double_tap_that_swaps_a_card_does_not_go_on_to_slap_it(table):
    await table.show(view(deal=deal(phase="hold", turn=0, drawn="9d"), may=["swap"]))
    await table.page.tap('[data-slot="🦊2"]')
    [swap] = await table.show(view(deal=deal(race="r2", open=True), may=["slap"]))
    await table.page.tap('[data-slot="🦊2"]')
    assert (swap["act"], await table.tell()) == ("swap", [])
    await table.wait(400)
    await table.page.tap('[data-slot="🦊2"]')
    assert [move["act"] for move in await table.tell()] == ["slap"]


async def test_a_tap_that_was_meant_for_rematch_does_nothing_to_the_lobby_that_took_its_place(table):
    await table.show(view(stage="over", count={"hands": [], "standings": []}, may=["rematch"]))
    await table.show(
        view(match="next", stage="lobby", seats=[{"badge": 0, "name": "Anna"}], may=["deal", "add_computer"])
    )
    await table.page.tap('[data-action="rematch"]')
    await table.wait(350)
    for action in "deal", "add_computer":
        await table.page.tap(f'[data-action="{action}"]', force=True)
    assert await table.tell() == []
    await table.wait(500)
    await table.page.tap('[data-action="deal"]')
    assert [move["act"] for move in await table.tell()] == ["deal"]


async def test_an_answer_never_covers_a_question_and_an_offer_with_no_place_is_in_the_menu(table):
    await table.show(view(deal=deal(), may=["call", "break"]))
    await table.page.click('[data-action="call"]')
    await table.tell({"type": "answer", "id": "earlier", "ok": False, "text": "Too slow."})
    await expect(table.page.locator("#prompt")).to_have_text("call?")
    await expect(table.page.locator("#toast")).to_be_empty()
    await table.page.click("[aria-haspopup]")
    await table.page.click('[data-action="break"]')
    assert [move["act"] for move in await table.tell()] == ["break"]
