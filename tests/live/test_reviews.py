"""What the page is told of the past, and who may ask."""

import asyncio
import json

import pytest

from cambio_tg.live.looking_back import TooMany
from cambio_tg.store import backup, restrictions
from cambio_tg.store.restore import restore
from cambio_tg.store.restrictions import Restrictions
from tests.harness.live_club import live_club
from tests.harness.virtual_time import simulated
from tests.live.scene import ANNA, BEN, all_live, discard, stored_table

NOT_AVAILABLE = "That review is not available"


async def ask(here, user, about):
    body = json.dumps({"launch": here.tg.launch_data(user), "about": about})
    return await here.workers[0].live.looking_back.answer(body.encode())


async def after_a_deal(here):
    """Anna discards a five, Ben slaps his own, and Anna calls."""
    group, (anna, ben) = await all_live(here, "9c Qs Ad 10c | 5s Kh 7h 3c | 6s | 5d 2h 4d", 2)
    await discard(anna)
    await ben.until(lambda view: "slap" in view["may"])
    await ben.move("slap", place=[BEN, 0], reaction=0)
    await anna.move("call")
    await discard(ben)
    view = await anna.until(lambda view: view["stage"] == "count")
    return group, (anna, ben), view["past"]


@simulated
async def test_a_review_runs_from_the_cards_as_dealt_to_the_count_and_says_who_had_seen_each():
    async with live_club() as here:
        group, (anna, _), past = await after_a_deal(here)
        answer = await ask(here, group.onlooker, past["review"])
        first, *_, last = steps = answer["deal"]["steps"]
        assert first["hands"][ANNA]["cards"] == ("9c", "Qs", "Ad", "10c")
        assert [step["hands"][BEN]["seen"] for step in steps if BEN in step["hands"]][1] == [
            [BEN],
            [BEN],
            [],
            [],
        ]
        scores = {hand["badge"]: hand["score"] for hand in anna.view["count"]["hands"]}
        assert {row["badge"]: row["total"] for row in answer["sheet"]["rows"]} == scores
        assert last["hands"][ANNA]["points"] == scores[ANNA] == 41


@simulated
async def test_no_card_of_a_deal_in_play_can_be_had_through_a_review():
    async with live_club() as here:
        group, phones, past = await after_a_deal(here)
        here.stack("Js Jh Jd Jc | 8s 8h 8d 8c | 6h")
        for phone in phones:
            await phone.move("deal")
        view = await phones[0].until(lambda view: view["number"] == 2 and view["stage"] == "deal")
        assert view["past"]["needed"] and view["past"]["review"] == past["review"]
        match = (await stored_table(here, group)).match
        for about in (*map(past.get, ("review", "sheet", "records")), f"review-{match.review}-2"):
            told = json.dumps(await ask(here, group.users[0], about))
            assert not [card for hand in match.deal.hands for card in hand.cards if f'"{card}"' in told]
        assert NOT_AVAILABLE in told


@simulated
async def test_outsiders_the_blocked_and_forgers_get_one_sentence():
    async with live_club() as here:
        group, _, past = await after_a_deal(here)
        (outsider,), ben, store = await here.people(1), group.users[1], here.workers[0].store
        await restrictions.change(store, lambda _: Restrictions(frozenset({ben.id})))
        await asyncio.sleep(15)
        answers = [
            await ask(here, user, past[what]) for user in (outsider, ben) for what in ("review", "records")
        ]
        for body in b"", b"\xff", json.dumps({"launch": "user=1&hash=0", "about": past["review"]}).encode():
            answers.append(await here.workers[0].live.looking_back.answer(body))
        for answer in answers:
            assert NOT_AVAILABLE in answer["refusal"] and not answer.keys() & {"deal", "sheet", "records"}


@simulated
async def test_one_person_cannot_keep_a_worker_replaying():
    async with live_club() as here:
        group, _, past = await after_a_deal(here)
        with pytest.raises(TooMany):
            for _ in range(31):
                await ask(here, group.onlooker, past["sheet"])
        assert "sheet" in await ask(here, group.users[0], past["sheet"])


@simulated
async def test_a_reviews_link_also_leads_to_its_table_and_a_backup_keeps_the_review():
    async with live_club() as here:
        group, _, past = await after_a_deal(here)
        watcher = await here.phone(group.onlooker, group, start=past["review"])
        assert watcher.view["stage"] == "count"
        before, store = await ask(here, group.onlooker, past["review"]), here.workers[0].store
        saved = await backup.dump(store)
        await here.redis.flushall()
        await restore(store, saved)
        assert await ask(here, group.onlooker, past["review"]) == before
        (match,) = (await ask(here, group.onlooker, past["records"]))["history"]
        assert match["review"] == past["sheet"] and "1 deal · not finished" in match["text"]
