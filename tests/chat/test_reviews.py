"""Looking back in the chat alone: the link under a count, the review as text, and /history."""

import asyncio
from urllib.parse import parse_qs, urlsplit

import pytest

from cambio_tg.match import recording
from cambio_tg.records import past
from tests.harness.club import club
from tests.harness.virtual_time import leap, simulated

NOT_AVAILABLE = "That review is not available"


def links(message):
    return [parse_qs(urlsplit(each.url).query)["start"][0] for each in message.entities if each.url]


async def follow(here, user, parameter):
    chat = here.tg.private_chat(user)
    here.tg.say(user, chat, f"/start {parameter}")
    await asyncio.sleep(11)
    return chat.messages[-1]


async def a_disputed_deal(here):
    """Anna takes Ben's red king with a ten, Cili beats Ben to a slap, and Ben calls."""
    group = await here.playing("9c Qs Ad 10c | Kh 5s 7h 3c | 5h 9d 2c 8h | 6s | 10d 5d 2h 4d 6d 6h", 3)
    anna, ben, cili = group.users
    await group.draw(anna)
    for label in "✨ Use", "🦊2", "🐼1":
        await group.tap(anna, label)
    await group.turn(ben)
    await asyncio.gather(group.tap(cili, "🐸1"), group.tap(ben, "🐼2"))
    await group.twice(ben, "📣 Cambio!")
    while not group.counts:
        await (group.turn(group.mover) if group.mover else asyncio.sleep(1))
    return group, links(group.counts[0])[-1]


@simulated
async def test_the_link_under_a_count_gives_the_deal_by_dm_with_its_cards_named_and_its_moments():
    async with club() as here:
        group, link = await a_disputed_deal(here)
        assert "🔍 Review" in group.counts[0].labels
        await asyncio.sleep(40)
        calls, review = len(group.calls), await follow(here, group.onlooker, link)
        assert len(group.calls) == calls and link in links(group.counts[0])
        for line in (
            "🐼 K♥️ 5♠️ 7♥️ 3♣️",
            "Anna swapped 🦊2 Q♠️ with 🐼1 K♥️ · Ben: +12",
            "Cili slapped 🐸1 5♥️ · Cili beat Ben: the tap reached Telegram first",
            "Ben called. Cards seen: 1 of 4, worth 5. Points held: 26.",
            "🐼 Ben · Q♠️ 5♠️ 7♥️ 3♣️ = 36",
        ):
            assert line in review.text
        assert any(each.type == "expandable_blockquote" for each in review.entities)


@simulated
async def test_an_outsider_and_a_forged_or_expired_link_get_the_same_sentence():
    async with club() as here:
        group, link = await a_disputed_deal(here)
        (outsider,), anna = await here.people(1), group.users[0]
        await asyncio.sleep(40)
        tries = [
            (outsider, link),
            (anna, link[:-1] + "2"),
            (anna, "review-0123456789abcde-1"),
            (anna, "review-x"),
        ]
        answers = {(await follow(here, user, parameter)).text for user, parameter in tries}
        here.tg.leave(anna, group.chat)
        assert "Review · Deal 1" in (await follow(here, anna, link)).text
        await group.say(group.admin, "/stop")
        await group.tap(group.admin, "🛑 Stop it", wait=5)
        leap(30 * 86_400)
        answers.add((await follow(here, anna, link)).text)
        assert len(answers) == 1 and NOT_AVAILABLE in answers.pop()


@pytest.mark.parametrize("way", ["/forget", "/strike"])
@simulated
async def test_a_name_leaves_a_review_which_the_others_can_still_open_after_a_move_to_a_supergroup(way):
    async with club() as here:
        group = await here.group(3, kind="group")
        anna, ben, _ = group.users
        await group.start()
        link = links(await group.finish_deal())[-1]
        await group.say(group.admin, "/stop")
        await group.tap(group.admin, "🛑 Stop it", wait=5)
        group.chat = here.tg.upgrade(group.chat)
        await asyncio.sleep(60)
        asker = ben if way == "/forget" else group.admin
        await group.say(asker, way)
        for label in ["Erase it all"] if way == "/forget" else ["Ben", "Take it off"]:
            await group.tap(asker, label, wait=4)
        for reader in anna, group.onlooker:
            text = (await follow(here, reader, link)).text
            assert "🐼 Someone" in text and "Ben" not in text
        assert not [
            key for key, value in (await here.stored()).items() if ":past:" in key and b"Ben" in value
        ]


@simulated
async def test_history_leads_to_each_matchs_score_sheet_and_keeps_only_the_latest(monkeypatch):
    monkeypatch.setattr(past, "MOST_MATCHES", 2)
    async with club() as here:
        group = await here.group(2)
        anna = group.users[0]
        await group.choose("deals-2", "slap_seconds-3")
        await group.lobby()
        for _ in range(3):
            await group.deal()
            await group.look()
            count = await group.finish_match()
            await group.tap(anna, "🔁 Rematch", wait=60)
        await group.say(anna, "/history")
        assert (
            group.last.text.count("2 deals · 🏆") == 2 == sum(":past:" in key for key in await here.stored())
        )
        sheet = await follow(here, anna, links(group.last)[0])
        totals = [
            line.rpartition(" ")[2].strip("()")
            for line in count.text.splitlines()
            if line[:1] in tuple("🦊🐼")
        ]
        assert [line.rpartition(" ")[2] for line in sheet.text.splitlines()[2:]] == totals
        await here.tg.tap(anna, sheet, "🔍 2").answered()
        await asyncio.sleep(3)
        assert "Review · Deal 2" in here.tg.private_chat(anna).messages[-1].text


@simulated
async def test_a_deal_of_unusual_length_counts_but_has_no_review(monkeypatch):
    monkeypatch.setattr(recording, "MOST_ENTRIES", 8)
    async with club() as here:
        group, link = await a_disputed_deal(here)
        assert "too long to keep" in (await follow(here, group.users[0], link)).text
