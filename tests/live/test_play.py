import asyncio

import pytest

from cambio_tg.chat.screens.settings import OPENING
from cambio_tg.match.actions import LOOK_LASTS
from cambio_tg.match.clocks import STANDSTILL_AFTER
from cambio_tg.match.race import CHAT_CREDIT
from tests.harness.club import FIVES
from tests.harness.live_club import live_club
from tests.harness.live_players import LivePlayer
from tests.harness.players import Style
from tests.harness.virtual_time import simulated
from tests.live.scene import ANNA, BEN, CILI, all_live, discard, lobby, stored_table


def slap(phone, badge, after):
    async def later():
        await phone.until(lambda view: view["deal"]["top"] == "5d")
        await asyncio.sleep(after)
        return await phone.move("slap", place=[badge, 0])

    return asyncio.create_task(later())


@simulated
async def test_a_turn_shows_its_card_to_one_and_its_moves_to_all():
    async with live_club() as here:
        group, (anna, ben, _) = await all_live(here)
        watcher = await here.phone(group.onlooker, group)
        assert set(anna.view["may"]) == {"draw", "call", "leave", "break"}
        assert (await anna.move("draw"))["ok"]
        assert (anna.view["deal"]["drawn"], "swap" in anna.view["may"]) == ("5d", True)
        await anna.move("swap", place=[ANNA, 1])
        await asyncio.sleep(0.001)
        for phone in (anna, ben, watcher):
            assert phone.events == [
                {"kind": "drew", "seat": ANNA},
                {"kind": "swapped", "seat": ANNA, "slot": 1},
                {"kind": "discarded", "seat": ANNA, "card": "Qs"},
            ]
            assert (phone.view["deal"]["top"], phone.view["deal"]["turn"]) == ("Qs", BEN)


@simulated
async def test_a_look_leaves_the_view_when_its_time_is_up_or_it_is_put_down():
    async with live_club() as here:
        here.stack(FIVES)
        anna, ben, _ = await here.phones(await lobby(here))
        await anna.move("deal")
        await asyncio.gather(anna.move("look"), ben.until(lambda view: view["number"]))
        await ben.move("look")
        assert [look["card"] for look in ben.view["looks"]] == ["5s", "6d"]
        await ben.move("put_down")
        await asyncio.sleep(LOOK_LASTS / 1_000 - 0.1)
        assert ([look["card"] for look in anna.view["looks"]], ben.view["looks"]) == (["5c", "Qs"], [])
        await anna.until(lambda view: not view["looks"], within=0.2)


@simulated
async def test_the_quicker_hand_wins_over_the_slower_link_and_all_see_by_how_much():
    async with live_club() as here:
        group, (anna, ben, cili) = await all_live(here)
        await ben.__aexit__()
        ben = await here.phone(group.users[1], group, delay=0.2)
        await asyncio.sleep(1)
        slaps = slap(ben, BEN, 0.5), slap(cili, CILI, 0.6)
        await discard(anna)
        won, lost = await asyncio.gather(*slaps)
        assert (won["text"][0], lost["text"][0]) == ("✅", "🐢")
        assert anna.view["verdict"]["times"] == [[BEN, 500], [CILI, 600]]
        counts = [worker.store.meter.counts for worker in here.workers]
        assert sum(each["live_slap:sum"] for each in counts) == pytest.approx(1.1)


@simulated
async def test_a_slap_from_the_chat_is_shown_with_no_time_since_its_reaction_is_not_known():
    async with live_club() as here:
        group, (anna, ben, _) = await all_live(here)
        await ben.show(False)
        await asyncio.sleep(5)
        await discard(anna)
        await anna.until(lambda view: view["deal"]["top"] == "5d", within=5)
        await group.tap(group.users[1], "🐼1", wait=1.5)
        assert (anna.view["verdict"]["winner"], anna.view["verdict"]["times"]) == (BEN, [])


@simulated
async def test_an_offer_to_stop_from_the_chat_is_agreed_to_at_the_live_table():
    async with live_club() as here:
        group, (anna, ben, cili) = await all_live(here)
        watcher = await here.phone(group.onlooker, group)
        assert "agree" not in anna.view["may"]
        await group.say(group.users[1], "/stop")
        await group.tap(group.users[1], "🤝 Only if all agree", wait=1)
        assert ["agree" in each.view["may"] for each in (anna, ben, cili, watcher)] == [
            True,
            False,
            True,
            False,
        ]
        assert anna.view["story"][-1].endswith("To agree: ☰ 🤝 Call it off")
        assert not (await watcher.move("agree"))["ok"]
        await anna.move("agree")
        assert anna.view["stage"] == "deal"
        await cili.move("agree")
        await ben.until(lambda view: view["stage"] == "stopped")


@simulated
async def test_a_slap_in_the_chat_is_timed_for_the_operator():
    async with live_club(1) as here:
        group = await here.playing()
        await group.draw(group.users[0])
        await group.tap(group.users[0], "🗑 Discard", wait=0.8)
        await group.tap(group.users[1], "🐼1")
        assert here.workers[0].store.meter.counts["chat_slap:sum"] == pytest.approx(0.8, abs=0.25)


@simulated
async def test_with_a_player_in_the_chat_a_discard_lies_face_down_until_the_board_shows_it():
    async with live_club() as here:
        group, (anna, ben, cili) = await all_live(here)
        await cili.show(False)
        await asyncio.sleep(5)
        here.tg.faults.latency = 0.5
        await discard(anna)
        await asyncio.sleep(0.01)
        assert (ben.view["deal"]["covered"], ben.view["deal"]["top"]) == (True, None)
        assert "slap" not in ben.view["may"]
        await ben.until(lambda view: view["deal"]["top"] == "5d", within=3)
        assert "5♦️" in group.board.text
        assert [event for event in ben.events if "card" in event] == [
            {"kind": "discarded", "seat": ANNA, "card": None}
        ]
        # Her slap in the chat would get its credit, so her page must not be a quicker way to see the card.
        ben_saw, shown_at = ben.now, (await stored_table(here, group)).match.race.shown_at
        await cili.until(lambda view: view["deal"]["top"] == "5d")
        assert [ben_saw - shown_at, cili.now - shown_at] == pytest.approx([0, CHAT_CREDIT], abs=5)


@simulated
async def test_nobody_learns_of_a_pass_until_the_last_one_ends_the_wait():
    async with live_club() as here:
        _, (anna, ben, cili) = await all_live(here)
        await discard(anna)
        await asyncio.sleep(0.5)
        views = [frame for frame in ben.frames if frame["type"] == "view"]
        await asyncio.gather(anna.move("pass"), cili.move("pass"))
        await asyncio.sleep(0.5)
        assert [frame for frame in ben.frames if frame["type"] == "view"] == views
        assert not (await ben.move("draw"))["ok"]
        await ben.move("pass")
        assert (await ben.move("draw"))["ok"]


@simulated
async def test_a_move_that_is_sent_again_counts_once_and_gets_the_same_answer():
    async with live_club() as here:
        group, (anna, ben, _) = await all_live(here)
        await discard(anna)
        await ben.until(lambda view: view["deal"]["top"] == "5d")
        first = await ben.move("slap", id="twice", place=[BEN, 1])
        other = await here.phone(group.users[1], group, worker=0)
        assert await other.move("slap", id="twice", place=[BEN, 1]) == first
        assert (first["text"][0], len(other.view["seats"][BEN]["slots"])) == ("❌", 5)


@simulated
async def test_what_happened_during_a_dropped_socket_comes_without_its_cards():
    async with live_club() as here:
        group, (anna, ben, cili) = await all_live(here)
        await discard(anna)
        await cili.until(lambda view: view["deal"]["top"] == "5d")
        await ben.until(lambda view: view["deal"]["top"] == "5d")
        await cili.drop()
        await ben.move("slap", place=[BEN, 1])
        await asyncio.sleep(1)
        assert (ben.events[-1]["card"], cili.events[-1]) == ("6d", ben.events[-1] | {"card": None})
        assert (await here.phone(group.users[2], group)).events == []


@simulated
async def test_a_player_may_change_front_ends_in_mid_turn():
    async with live_club() as here:
        group, (anna, ben, _) = await all_live(here)
        await anna.move("draw")
        await anna.show(False)
        await asyncio.sleep(3)
        await group.tap(group.users[0], "🗑 Discard")
        await ben.until(lambda view: view["deal"]["top"] == "5d", within=1)
        await group.draw(group.users[1])
        assert ben.view["deal"]["drawn"] == "8c"
        assert (await ben.move("discard"))["ok"]


@simulated
async def test_presence_lasts_while_the_page_is_shown_and_ends_with_it():
    async with live_club() as here:
        group = await lobby(here)
        anna, ben, cili = await here.phones(group)

        async def present():
            await asyncio.sleep(0.1)
            leases = (await stored_table(here, group)).match.presence
            return [user.name for user in group.users if user.id in leases]

        for _ in range(60):
            await asyncio.sleep(1)
            assert await present() == ["Anna", "Ben", "Cili"]
        await anna.show(False)
        await ben.__aexit__()
        assert await present() == ["Cili"]
        await anna.show(True)
        await group.tap(group.users[2], "➕ Join", wait=30)
        assert await present() == ["Anna"]
        await cili.move("add_computer")
        assert await present() == ["Anna", "Cili"]


@simulated
async def test_a_move_renews_presence_in_its_own_commit_and_closing_the_page_still_ends_it():
    async with live_club(1) as here:
        group = await lobby(here)
        anna, user = await here.phone(group.users[0], group), group.users[0].id
        before = (await stored_table(here, group)).match.presence[user].until
        await asyncio.sleep(4)
        await anna.move("add_computer")
        assert (await stored_table(here, group)).match.presence[user].until >= before + 4_000
        await anna.__aexit__()
        await asyncio.sleep(0.1)
        assert (await stored_table(here, group)).match.presence == {}


@simulated
async def test_an_old_socket_that_closes_late_leaves_its_successor_present():
    async with live_club() as here:
        group = await lobby(here)
        old = await here.phone(group.users[0], group, worker=0)
        await here.phone(group.users[0], group, worker=1)
        await old.__aexit__()
        await asyncio.sleep(0.1)
        assert list((await stored_table(here, group)).match.presence) == [group.users[0].id]


@simulated
async def test_each_page_speaks_its_players_language():
    async with live_club() as here:
        users = [*await here.people(["Anna"]), *await here.people(["Béla"], language="hu")]
        group = await here.group(users)
        await group.lobby()
        phones = await here.phones(group)
        assert [[each["language"] for each in phone.frames if "texts" in each] for phone in phones] == [
            ["en"],
            ["hu"],
        ]


@simulated
async def test_the_lesson_is_played_by_doing_what_each_view_asks():
    async with live_club() as here:
        alone = await here.alone()
        await alone.say(alone.users[0], "/start learn")
        phone = await here.phone(alone.users[0], alone)
        await phone.until(lambda view: view["lesson"]["act"] == "look")
        assert (await phone.move("draw"))["text"].startswith("🎓")
        while True:
            view = await phone.until(lambda view: view["count"] or view["lesson"].get("act") in view["may"])
            if view["count"]:
                break
            await asyncio.sleep(max(0.5, ((view["held"].get("draw") or 0) + 1 - phone.now) / 1_000))
            assert (await phone.move(view["lesson"]["act"], place=view["tap"] and view["tap"]["targets"][0]))[
                "ok"
            ]
        assert (view["count"]["standings"][0]["won"], view["may"]) == (True, ["play_computers"])
        await asyncio.sleep(2)
        await phone.move("play_computers")
        await phone.until(lambda view: view["stage"] == "lobby" and view["seats"][1]["level"], within=3)


@simulated
async def test_a_match_with_a_computer_and_its_rematch_need_no_tap_in_the_chat():
    async with live_club() as here:
        group = await here.group(2)
        await group.choose("deals-1")
        await group.say(group.users[0], "/cambio")
        phones = await here.phones(group)
        for _ in range(2):
            await phones[0].move("add_computer")
        await phones[0].move("set_level", badge=1, level="hard")
        await phones[0].move("remove_computer", badge=2)
        assert [seat.get("level") for seat in phones[0].view["seats"]] == [None, "hard"]
        players = [
            LivePlayer(phone, Style(pace=1, laps=2), seed=n, seats=3) for n, phone in enumerate(phones)
        ]
        async with asyncio.timeout(1_200):
            await asyncio.gather(*(player.play(matches=2) for player in players))
        await asyncio.sleep(10)
        assert len(group.counts) == 2
        count = phones[1].view["count"]
        assert all(
            f"= {each['total']}".replace("-", "−") in group.counts[-1].text for each in count["standings"]
        )


@pytest.mark.parametrize(("turn_seconds", "paused"), [(30, True), (0, False)], ids=["paused", "stalled"])
@simulated
async def test_anyone_may_replace_a_match_once_it_stands_still_and_not_before(turn_seconds, paused):
    async with live_club(1) as here:
        group = await here.group(2)
        await group.choose(f"turn_seconds-{turn_seconds}")
        await group.lobby()
        await group.deal()
        watcher = await here.phone(group.onlooker, group)
        assert watcher.view["may"] == ["join"]
        assert not (await watcher.move("new_table"))["ok"]
        await watcher.__aexit__()

        await asyncio.sleep(STANDSTILL_AFTER / 1_000 + 120)
        anna, watcher = await here.phones(group, [group.users[0], group.onlooker])
        assert (anna.view["paused"], "new_table" in anna.view["may"]) == (paused, True)
        assert watcher.view["may"] == (["new_table"] if paused else ["new_table", "join"])
        assert (await watcher.move("new_table"))["ok"]
        view = await anna.until(lambda view: view["stage"] == "lobby", within=5)
        assert ([seat["name"] for seat in view["seats"]], view["may"]) == ([group.onlooker.name], ["join"])


@simulated
async def test_a_page_seats_nobody_who_is_at_too_many_tables(monkeypatch):
    monkeypatch.setattr("cambio_tg.service.players.MAX_TABLES", 1)
    async with live_club(1) as here:
        group = await lobby(here)
        await (await here.group([group.onlooker])).lobby()
        watcher = await here.phone(group.onlooker, group)
        assert "too many tables" in (await watcher.move("join"))["text"]
        assert watcher.view["me"] is None


@simulated
async def test_where_only_admins_open_games_only_an_admins_page_does():
    async with live_club() as here:
        group = await lobby(here, 2)
        anna, ben, admin = await here.phones(group, [*group.users, group.admin])

        def close_to_the_rest(tables):
            tables.chat(group.chat.id).admins_only = [OPENING]

        await here.workers[0].service.transact(group.chat.id, close_to_the_rest)
        await asyncio.gather(anna.move("leave"), ben.move("leave"))
        await asyncio.sleep(3)
        assert anna.view["may"] == ["new_table"]
        assert "only admins" in (await anna.move("new_table"))["text"]
        assert (await admin.move("new_table"))["ok"]
        assert [seat["name"] for seat in admin.view["seats"]] == ["Admin"]


@simulated
async def test_a_name_that_looks_like_markup_reaches_the_page_as_its_text():
    async with live_club() as here:
        group = await here.group(await here.people(['<img src> & "x"']), title="<b>&")
        await group.lobby()
        (phone,) = await here.phones(group)
        assert (phone.view["seats"][0]["name"], phone.view["heading"]) == ('<img src> & "x"', "<b>&")


@simulated
async def test_four_quick_live_players_play_twelve_turns_a_minute_for_three_calls():
    minutes = 5
    async with live_club() as here:
        group = await lobby(here, 4)
        phones = await here.phones(group, delay=0.04, keep=False)
        players = [LivePlayer(phone, Style(pace=1.2, misses=0.2), seed=n) for n, phone in enumerate(phones)]
        calls = len(here.tg.calls)
        playing = asyncio.gather(*(player.play() for player in players))
        await asyncio.sleep(60 * minutes)
        calls, turns = len(here.tg.calls) - calls, sum(player.done["draw"] for player in players)
        for player in players:
            player.stop()
        await playing
        assert turns >= 12 * minutes
        assert calls <= 3 * minutes
