"""Where the page can lead a person: from the bot's profile, a refusal, or a table that is over."""

import asyncio
import json

from cambio_tg.live import refusals
from cambio_tg.store import restrictions
from tests.harness.live_club import live_club
from tests.harness.phones import Pipe
from tests.harness.virtual_time import simulated
from tests.live.scene import lobby


def by_kind(frame):
    return {way["kind"]: way for way in frame["ways"]}


async def first_frame(here, user, **hello):
    """The first view or refusal that such a hello gets."""
    pipe = Pipe(here.app())
    await pipe.send(json.dumps({"type": "hello", "launch": here.tg.launch_data(user), **hello}))
    while (frame := json.loads(await pipe.receive()))["type"] not in ("view", "refused"):
        pass
    await pipe.close()
    return frame


async def started(here, user):
    here.tg.say(user, here.tg.private_chat(user), "/start")
    await asyncio.sleep(2)
    return user


@simulated
async def test_the_profile_and_every_refusal_lead_to_the_persons_own_running_tables_and_no_others():
    async with live_club() as here:
        group, strangers = await lobby(here), await lobby(here)
        ben = group.users[1]
        for start, sentence in [
            ("", refusals.NO_LINK),
            ("x", refusals.NO_TABLE),
            (here.start_of(strangers), refusals.OUTSIDER),
        ]:
            frame = await first_frame(here, ben, start=start)
            assert (frame["text"], frame["retry"]) == (sentence, True)
            assert [way["kind"] for way in frame["ways"]] == ["table", "computers", "lesson", "close"]
            way = by_kind(frame)["table"]
            assert (way["label"], way["detail"]) == (group.chat.title, "🦊 Anna, 🐸 Cili")
            assert (await first_frame(here, ben, start=way["start"]))["view"]["me"] == 1

        await group.tap(ben, "🚪 Leave")
        assert "table" not in by_kind(await first_frame(here, ben))


@simulated
async def test_a_game_with_computers_and_the_lesson_open_at_once_and_only_once():
    async with live_club() as here:
        anna = await started(here, here.tg.add_user("Anna"))
        ways = by_kind(await first_frame(here, anna))
        assert "link" not in ways["lesson"]

        def opening(kind):
            return first_frame(here, anna, start=ways[kind]["start"], opens=[kind, kind])

        lesson = (await opening("lesson"))["view"]
        assert lesson["lesson"]
        await asyncio.sleep(5)
        assert (await opening("lesson"))["view"]["match"] == lesson["match"]
        assert by_kind(await first_frame(here, anna, start="x"))["table"]["label"] == "🎓 The lesson"

        view = (await opening("computers"))["view"]
        assert (view["stage"], view["lesson"], "deal" in view["may"]) == ("lobby", None, True)
        await asyncio.sleep(3)
        assert "▶️ Deal" in here.tg.private_chat(anna).messages[-1].labels


@simulated
async def test_no_way_ends_a_match_that_is_being_played_in_the_private_chat():
    async with live_club() as here:
        anna = await started(here, here.tg.add_user("Anna"))
        start = by_kind(await first_frame(here, anna))["computers"]["start"]
        await first_frame(here, anna, start=start, opens=["computers", "1"])
        phone = await here.phone(anna, None, start=start)
        await phone.move("deal")
        await phone.until(lambda view: view["stage"] == "deal")

        assert by_kind(await first_frame(here, anna, start="x")).keys() == {"table", "close"}
        for game in ("lesson", "computers"):
            stale = await first_frame(here, anna, start=start, opens=[game, game])
            assert stale["view"]["match"] == phone.view["match"]


@simulated
async def test_someone_who_never_tapped_start_is_led_to_the_chat_where_the_board_will_be():
    async with live_club() as here:
        anna = here.tg.add_user("Anna")
        ways = by_kind(await first_frame(here, anna))
        for kind, label in [("computers", "🤖 Play against computers"), ("lesson", "👀 Look")]:
            here.tg.follow(anna, ways[kind]["link"], here.tg.private_chat(anna))
            await asyncio.sleep(5)
            assert any(label in message.labels for message in here.tg.private_chat(anna).messages)


@simulated
async def test_a_page_that_was_left_open_learns_of_a_table_that_its_person_has_joined_since():
    async with live_club() as here:
        group = await lobby(here)
        later = await here.group(2)
        here.tg.join(group.users[0], later.chat)
        await later.lobby()
        phone = await here.phone(group.users[0], group)

        async def tables(times=1):
            phone.frames.clear()
            for _ in range(times):
                await phone.send({"type": "ways"})
            await asyncio.sleep(4)
            (frame,) = [frame for frame in phone.frames if frame["type"] == "ways"]
            return [way["start"] for way in frame["ways"] if way["kind"] == "table"]

        assert await tables() == []
        await later.tap(group.users[0], "➕ Join")
        assert await tables(times=10) == [here.start_of(later)]


@simulated
async def test_maintenance_is_named_and_the_unknown_and_the_blocked_get_only_close():
    async with live_club() as here:
        group = await lobby(here)
        anna, ben = [await started(here, user) for user in group.users[:2]]
        closed = restrictions.Restrictions(frozenset([ben.id]), maintenance="Back at {six}")
        await restrictions.change(here.workers[0].store, lambda _: closed)
        await asyncio.sleep(10)
        assert "Back at {six}" in (await first_frame(here, anna, opens=["lesson", "1"]))["text"]
        for hello in ({"opens": ["computers", "1"]}, {"start": here.start_of(group)}, {"launch": "forged"}):
            frame = await first_frame(here, ben, **hello)
            assert (by_kind(frame).keys(), frame["retry"]) == ({"close"}, False)
