"""Every screen of the live table on a small phone and a large one."""

from itertools import product

import pytest

from cambio_tg.live.texts import texts_frame
from cambio_tg.match.house import House
from cambio_tg.match.state import Public
from cambio_tg.words import words
from cambio_tg.words.lessons import what_is_left
from tests.live.scripted_page import LARGE, SMALL, deal, hand, seats, view

pytestmark = pytest.mark.slow

SIDEWAYS = {"width": 844, "height": 340}
LONGEST_NAME = "W" * 20
WAYS = [
    {"kind": "table", "label": LONGEST_NAME * 3, "detail": LONGEST_NAME * 9},
    *({"kind": kind, "label": "🤖 Играть против компьютеров"} for kind in ("computers", "lesson", "friend")),
]
TWELVE = ["As", "2h", "3d", "4c", "5s", "6h", "7d", "10c", "Jh", "Qs", "Kd", "Joker"]
# What is off the screen, is cut off, is too small, or cannot be tapped because something else lies on it.
# Only the screens in SCROLLS may be higher than the phone, and all of them must then be within reach.
FAULTS = """() => {
  const SCROLLS = ".count, .notice";
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const blame = (fault, node) => faults.push(`${fault}: ${node.className} ${node.textContent.slice(0, 40)}`);
  const reach = (node) => node.closest(SCROLLS) && node.scrollIntoView({ block: "nearest" });
  for (const node of all("button, .holder, .avatar, .result, .player, .verdict span, .notes li, #prompt")) {
    reach(node);
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const room = (node.closest("main") ?? document.body).getBoundingClientRect();
    if (left < 0 || right > innerWidth || top < room.top - 1 || bottom > room.bottom + 1) blame("off", node);
  }
  for (const node of all("html, h1, .lobby, .results, .notes li, .headline, .story, #prompt, .action")) {
    const beyond = Math.max(node.scrollHeight - node.clientHeight, node.scrollWidth - node.clientWidth);
    if (beyond > 1) blame("cut", node);
  }
  for (const node of all(SCROLLS)) if (node.scrollWidth > node.clientWidth) blame("wide", node);
  for (const node of all("button, .counted")) {
    reach(node);
    const { x, y, width, height } = node.getBoundingClientRect();
    const hit = (part) => node.contains(document.elementFromPoint(x + width * part, y + height * part));
    if (!hit(0.2) || !hit(0.8)) blame("covered", node);
    if (width < (node.dataset.slot ? 20 : 12) || height < 14) blame("tiny", node);
  }
  for (const node of all(".name")) {
    if (node.scrollWidth > node.clientWidth && node.clientWidth < 36) blame("crushed", node);
  }
  for (const node of all("body *")) {
    const written = [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
    if (written && parseFloat(getComputedStyle(node).fontSize) < 12) blame("small type", node);
  }
  return faults;
}"""
BOXES = """() => Object.fromEntries([...document.querySelectorAll("[data-slot]")].map(
  (slot) => [slot.dataset.slot, slot.getBoundingClientRect().toJSON()]))"""
MIDDLES = """() => [...document.querySelectorAll(".seat")].map((seat) =>
  [...seat.querySelectorAll(".tag, [data-slot]")].map((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }))"""


def screens(players, language, now):
    full = seats(players, 12, LONGEST_NAME)
    computers = [full[0], *(seat | {"level": "medium"} for seat in full[1:])]
    timed = {"seats": full, "wait": {"why": "turn", "since": now, "until": now + 600_000}}
    looks = [{"place": [0, slot], "card": "10h", "until": now + 15_000} for slot in (0, 1)]
    verdict = {"race": "r1", "winner": 1, "times": [[1, 1640], [0, 1760], [2, 1900]][:players]}
    count = {
        "hands": [hand(n, *TWELVE, added=10) for n in range(players)],
        "standings": [
            {"badge": n, "place": n + 1, "total": 169, "won": n < 2, "rating": 1200, "change": -120}
            for n in range(players)
        ],
        "caller": 1,
        "ending": [f"🐼 {LONGEST_NAME} called Cambio but was not lowest"],
        "winners": f"🎉 🦊 {LONGEST_NAME}, 🐼 {LONGEST_NAME} share the win with 169!",
        "notes": [f"⚡ Most races won: 🐼 {LONGEST_NAME} (4)"] * 3,
    }
    lesson = {"lesson": {"act": "use"}}
    step = "A 9 that you have just drawn has a power: a look at another player's card. " * 2
    timed |= {"story": [f"🐼 {LONGEST_NAME} swapped 🐼12 with 🦊12"], "heading": "Deal 10 of 10"}
    timed |= {"prompt": "Tap a card of yours to swap it in, or ✨ Use it: look at another player's."}
    return {
        "lobby": view(
            stage="lobby",
            seats=computers,
            may=["leave", "deal", "add_computer", "set_level", "remove_computer"],
            invite="https://t.me/bot",
        ),
        "holding": view(
            **timed,
            deal=deal(phase="hold", turn=0, drawn="9h"),
            may=["swap", "use", "discard", "call", "put_down"],
            looks=looks,
            verdict=verdict,
        ),
        "race": view(**timed, deal=deal(turn=0, open=True), may=["slap", "pass", "draw", "take", "call"]),
        "gift": view(**timed, deal=deal(giver=0, gap=[1, 0]), may=["give"], verdict=verdict),
        "watching": view(**timed, deal=deal(), me=None, may=["join"]),
        "stalled": view(seats=full, deal=deal(), may=["new_table", "slap", "call"]),
        "paused": view(seats=full, deal=deal(), paused=True, may=["new_table", "wake"]),
        "count": view(**timed, stage="count", count=count, may=["deal"]),
        "over": view(seats=full, stage="over", count=count, may=["rematch"], invite="https://t.me/bot"),
        "closed": view(seats=full, stage="deserted", may=["new_table"]),
        "taught": view(
            stage="over",
            count={
                "hands": count["hands"][:2],
                "standings": [],
                "notes": what_is_left(words(language), Public()),
            },
            **lesson,
            may=["play_computers"],
            invite="https://t.me/bot",
        ),
        "lesson": view(deal=deal(), **lesson, prompt=step, may=["use"]),
    }


@pytest.mark.parametrize(
    ("size", "tables"),
    [
        (SMALL, [(2, "it"), (3, "fa"), (5, "es"), (6, "hu"), (10, "ru")]),
        (LARGE, [(2, "ru"), (4, "hu"), (10, "en")]),
        (SIDEWAYS, [(4, "ru"), (10, "en")]),
    ],
    ids=["320x568", "390x844", "844x340"],
)
async def test_every_screen_fits_with_up_to_ten_players_and_twelve_cards_in_a_hand(table, size, tables):
    await table.page.set_viewport_size(size)
    swap = {"kind": "exchanged", "seat": 1, "one": [0, 11], "other": [1, 11]}
    faults = {}
    await table.tell({"type": "ways", "ways": WAYS})
    for players, language in tables:
        await table.speak(language, House(deals=10, slap_seconds=12, turn_seconds=600))
        for name, screen in screens(players, language, table.now).items():
            await table.show(screen, swap)
            if found := await table.page.evaluate(FAULTS):
                faults[name, players, language] = found[:3]
    assert not faults, "\n".join(map(str, faults.items()))


async def test_no_slot_shifts_when_cards_go_or_two_penalty_cards_come_while_slaps_are_open(table):
    for size, (players, cards) in product(
        (SMALL, LARGE, SIDEWAYS), [(2, 4), (4, 5), (6, 6), (10, 4), (10, 9)]
    ):
        await table.page.set_viewport_size(size)
        racing = view(match=f"{players} {cards}", deal=deal(open=True, penalty_cards=2))
        await table.show(racing | {"seats": seats(players, cards)})
        before = await table.page.evaluate(BOXES)
        later = [seat | {"slots": [False, *[True] * (cards + 1)]} for seat in seats(players)]
        await table.show(racing | {"seats": later})
        after = await table.page.evaluate(BOXES)
        stayed = before.keys() & after.keys()
        assert len(stayed) == (cards - 1) * players
        assert {slot: after[slot] for slot in stayed} == {slot: before[slot] for slot in stayed}


async def test_hands_lie_two_by_two_from_their_owner_and_their_cards_are_easy_to_hit(table):
    for players, width, height, least in [
        (6, 390, 700, 36),
        (10, 390, 700, 30),
        (10, 320, 520, 24),
        (4, 844, 340, 28),
        (6, 1280, 800, 48),
    ]:
        await table.page.set_viewport_size({"width": width, "height": height})
        await table.show(view(match=f"{players} {width}", seats=seats(players), deal=deal()))
        sizes = [min(box["width"], box["height"]) for box in (await table.page.evaluate(BOXES)).values()]
        print(f"{players} players at {width}x{height}: {min(sizes):.0f} px")
        assert len(sizes) == 4 * players and min(sizes) >= least

        await table.show(view(match=f"{players} {width}", seats=seats(players, 5), deal=deal()))
        for name, one, two, three, four, five in await table.page.evaluate(MIDDLES):
            assert one["y"] == two["y"] and three["y"] == four["y"]
            assert one["x"] == three["x"] < two["x"] == four["x"]
            near, middle, far = (abs(card["y"] - name["y"]) for card in (one, three, five))
            assert near < middle < far


async def test_from_the_right_the_words_turn_round_and_the_cards_do_not(table):
    screen = view(seats=seats(4), deal=deal(top="Kd", top_points=-1), may=["put_down", "draw", "call"])
    await table.show(screen)
    before = await table.page.evaluate(BOXES)
    await table.tell(texts_frame("en", House()) | {"language": "fa"})
    assert await table.page.evaluate("document.dir") == "rtl"
    assert await table.page.evaluate(BOXES) == before
    assert await table.page.evaluate(FAULTS) == []

    await table.show(screens(2, "en", table.now)["count"])
    lefts = await table.page.locator(".result.mine .counted").evaluate_all(
        "cards => cards.slice(0, 4).map((card) => card.getBoundingClientRect().x)"
    )
    assert lefts == sorted(set(lefts)) and len(lefts) == 4


async def test_under_forced_colours_the_cards_that_may_be_tapped_are_marked(table):
    await table.page.emulate_media(forced_colors="active")
    await table.show(view(deal=deal(), may=["pick"], tap={"act": "pick", "targets": [[1, 0], [1, 3]]}))
    marked = await table.page.locator("[data-slot]").evaluate_all(
        """slots => slots.filter((slot) => getComputedStyle(slot.firstChild).outlineStyle !== "none")
          .map((slot) => slot.dataset.slot)"""
    )
    assert marked == ["🐼1", "🐼4"]


async def test_a_cards_points_show_only_where_its_face_does_not_say_them(table):
    for card, points, chip in [("7c", 7, ""), ("10c", 10, ""), ("Qc", 11, "= 11"), ("Joker", 0, "= 0")]:
        await table.show(view(deal=deal(top=card, top_points=points)))
        assert await table.page.text_content(".pile .chip") == chip
