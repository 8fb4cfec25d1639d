import asyncio
import json
from functools import partial

import pytest

from cambio_tg.live import refusals, room, socket
from cambio_tg.live.socket import Close
from tests.harness.live_club import live_club
from tests.harness.phones import Pipe
from tests.harness.virtual_time import simulated
from tests.live.scene import BEN, all_live, bare_socket, discard, hello, lobby, stored_table, until_closed


@simulated
async def test_a_socket_that_does_not_say_who_it_is_gets_nothing_and_is_closed_in_five_seconds():
    async with live_club(1) as here:
        pipe = Pipe(here.app())
        await asyncio.sleep(4.9)
        assert pipe.code is None
        await asyncio.sleep(0.2)
        assert (pipe.code, await until_closed(pipe)) == (Close.BROKE_A_RULE, [])


@pytest.mark.parametrize("identified", [False, True])
@simulated
async def test_a_frame_that_is_none_or_is_too_large_closes_its_socket(identified):
    async with live_club(1) as here:
        group = await lobby(here)
        out_of_place = hello(here, group.onlooker, group) if identified else '{"type": "here", "shown": true}'
        nonsense = [
            "",
            "{",
            "[]",
            "null",
            '{"type": "view"}',
            '{"type": "move"}',
            "[" * 4_000,
            '"\\ud800"',
        ]
        for text in [*nonsense, out_of_place, json.dumps({"type": "pong", "n": 1, "x": "x" * 4_096})]:
            pipe = await bare_socket(here, group.onlooker, group) if identified else Pipe(here.app())
            await pipe.send(text)
            await asyncio.sleep(0.1)
            assert pipe.code == (Close.TOO_LARGE if len(text) > 4_096 else Close.BROKE_A_RULE), text


@simulated
async def test_a_flood_is_cut_off_after_forty_frames_and_the_others_play_on():
    async with live_club(1) as here:
        group, (anna, ben, _) = await all_live(here)
        pipe = await bare_socket(here, group.onlooker, group)
        for number in range(1_000):
            await pipe.send(
                json.dumps({"type": "move", "id": str(number), "act": "draw", "match": "", "deal": 1})
            )
        await discard(anna)
        await ben.until(lambda view: view["deal"]["top"] == "5d", within=0.01)
        answers = [frame for frame in await until_closed(pipe) if frame["type"] == "answer"]
        assert pipe.code == Close.BROKE_A_RULE
        assert 0 < len(answers) <= socket.FRAMES_AT_ONCE


@pytest.mark.parametrize(("buffer", "within"), [(2, socket.SEND_WITHIN + 1), (1_000, socket.PONG_WITHIN + 1)])
@simulated
async def test_a_socket_that_stops_reading_is_closed_and_delays_nobody(buffer, within):
    async with live_club(1) as here:
        group, (anna, ben, _) = await all_live(here)
        pipe = await bare_socket(here, group.onlooker, group, buffer=buffer)
        await discard(anna)
        await ben.until(lambda view: view["deal"]["top"] == "5d", within=0.01)
        await asyncio.sleep(within)
        assert pipe.served.done()
        assert pipe.code == Close.BROKE_A_RULE


@simulated
async def test_a_persons_fifth_socket_closes_their_oldest():
    async with live_club(1) as here:
        group = await lobby(here)
        phones = [await here.phone(group.users[0], group) for _ in range(5)]
        assert [phone.refusal for phone in phones] == [refusals.ELSEWHERE, None, None, None, None]


@simulated
async def test_a_full_worker_says_so_until_a_socket_closes(monkeypatch):
    monkeypatch.setattr(room, "MAX_SOCKETS", 2)
    async with live_club(1) as here:
        group = await lobby(here)
        pipe = await bare_socket(here, group.users[0], group)
        ben, cili = await here.phones(group, group.users[1:])
        assert (ben.refusal, cili.refusal, cili.view) == (None, refusals.CROWDED, None)
        await pipe.close()
        await pipe.served
        assert (await here.phone(group.users[2], group)).refusal is None


@simulated
async def test_neither_watchers_nor_silent_sockets_can_keep_a_player_out(monkeypatch):
    monkeypatch.setattr(room, "MAX_WATCHERS", 1)
    monkeypatch.setattr(room, "MAX_UNIDENTIFIED", 3)
    async with live_club(1) as here:
        group = await lobby(here)
        first, second = await here.phones(group, [group.onlooker, group.admin])
        assert (first.refusal, second.refusal) == (None, refusals.CROWDED)
        silent = [Pipe(here.app()) for _ in range(10)]
        await asyncio.sleep(0.1)
        assert sum(pipe.code is None for pipe in silent) == 3
        assert (await here.phone(group.users[0], group)).hangups == []


@simulated
async def test_on_a_full_worker_a_player_takes_the_place_of_a_watcher_and_never_of_one_who_has_joined(
    monkeypatch,
):
    monkeypatch.setattr(room, "MAX_SOCKETS", 3)
    async with live_club(1) as here:
        group = await lobby(here)
        joiner, watcher, anna = await here.phones(group, [group.admin, group.onlooker, group.users[0]])
        assert (await joiner.move("join"))["ok"]
        ben, cili = await here.phones(group, group.users[1:])
        assert [phone.refusal for phone in (joiner, anna, ben)] == [None] * 3
        assert watcher.refusal == cili.refusal == refusals.CROWDED


@simulated
async def test_a_page_of_another_release_gets_no_view_and_is_told_to_load_again():
    async with live_club(1) as here:
        group = await lobby(here)
        pipe = Pipe(partial(here.app(), outdated=True))
        await pipe.send(hello(here, group.users[0], group))
        (frame,) = await until_closed(pipe)
        assert (frame["type"], frame["text"], frame["reload"]) == ("refused", refusals.OUTDATED, True)


@simulated
async def test_a_malformed_or_forged_move_is_refused_in_words_and_changes_nothing():
    async with live_club() as here:
        group, (anna, ben, _) = await all_live(here)
        await discard(anna)
        watcher = await here.phone(group.onlooker, group)
        before = (await stored_table(here, group)).match
        moves = [
            (ben, "cheat", {}),
            (ben, "slap", {}),
            (ben, "slap", {"place": [BEN, -4]}),
            (ben, "slap", {"place": [BEN, 99]}),
            (ben, "slap", {"place": [9, 0]}),
            (ben, "slap", {"place": [16, 0]}),
            (ben, "slap", {"place": "🐼1"}),
            (ben, "slap", {"place": [BEN, 0], "reaction": -1}),
            (ben, "slap", {"place": [BEN, 0], "reaction": 10**30}),
            (ben, "slap", {"place": [BEN, 0], "race": "00000000"}),
            (ben, "slap", {"place": [BEN, 0], "match": "other"}),
            (ben, "slap", {"place": [BEN, 0], "deal": 2}),
            (ben, "give", {"place": [BEN, 0]}),
            (ben, "set_level", {"badge": 0, "level": "hard"}),
            (ben, "remove_computer", {"badge": 0}),
            (ben, "rematch", {}),
            (anna, "draw", {"user": group.users[1].id, "me": BEN}),
            (anna, "remove_computer", {"badge": BEN}),
            (watcher, "slap", {"place": [BEN, 0]}),
            (watcher, "call", {}),
            (watcher, "break", {}),
        ]
        for phone, act, fields in moves:
            answer = await phone.move(act, **fields)
            assert (answer["ok"], bool(answer["text"])) == (False, True), (act, fields)
        after = (await stored_table(here, group)).match
        assert (after.version, after.deal, after.seats, after.race) == (
            before.version,
            before.deal,
            before.seats,
            before.race,
        )


@simulated
async def test_a_closed_socket_leaves_nothing_behind_in_its_worker():
    async with live_club(1) as here:
        group = await lobby(here)
        worker, tasks = here.workers[0], len(asyncio.all_tasks())
        for user in group.users * 5:
            await (await bare_socket(here, user, group)).close()
        await asyncio.sleep(60)
        assert len(asyncio.all_tasks()) <= tasks + 1
        assert await here.redis.pubsub_numsub(worker.store.channel) == [(worker.store.channel.encode(), 0)]
        left = worker.live._room
        assert not (left.unidentified._holders or left.by_user._holders or left._guests)
