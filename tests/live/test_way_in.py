import asyncio
import logging
import re
import time
from urllib.parse import parse_qsl, urlencode

import pytest
from aiogram.utils.web_app import check_webapp_signature

from cambio_tg.chat.links import Links
from cambio_tg.live import refusals
from cambio_tg.live.launch import Forged, launch_key, read_launch
from cambio_tg.live.visit import CONFIRM_EVERY
from cambio_tg.sandbox import Telegram
from cambio_tg.store import restrictions
from cambio_tg.table_id import TableId
from tests.harness.club import club
from tests.harness.live_club import live_club
from tests.harness.virtual_time import simulated
from tests.live.scene import lobby

LINKS = Links("bot", "https://bot.test/app", b"secret", has_main_web_app=True)


def refused(phone):
    assert [frame["type"] for frame in phone.frames] == ["refused"]
    return phone.refusal


@pytest.mark.parametrize("table", [TableId(7), TableId(-1001234567890, 42), TableId(-(2**53), 10**10 - 1)])
def test_a_start_parameter_fits_a_link_and_names_its_table(table):
    parameter = LINKS.parameter(table)
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", parameter)
    assert LINKS.table(parameter) == table


def test_a_parameter_that_was_altered_or_is_another_bots_names_no_table():
    parameter = LINKS.parameter(TableId(-100))
    altered = [parameter[:at] + "AB"[char == "A"] + parameter[at + 1 :] for at, char in enumerate(parameter)]
    foreign = Links("bot", "https://bot.test/app", b"other").parameter(TableId(-100))
    assert {LINKS.table(each) for each in [*altered, foreign, parameter[:-1], "", "learn", "é" * 28]} == {
        None
    }


@simulated
async def test_launch_data_is_judged_as_an_independent_library_judges_it():
    tg = Telegram()
    data = tg.launch_data(tg.add_user("Zoë / a+b & c=d %20", "hu"), start_param="x")
    fields = dict(parse_qsl(data, keep_blank_values=True))
    altered = [urlencode(fields | {name: value + "1"}) for name, value in fields.items()]
    shortened = [urlencode({key: fields[key] for key in fields if key != name}) for name in fields]
    assert check_webapp_signature(tg.token, data)
    assert read_launch(data, launch_key(tg.token)).person.language == "hu"
    for each in [*altered, *shortened, data + "&more=1", "", "hash"]:
        assert not check_webapp_signature(tg.token, each)
        with pytest.raises(Forged):
            read_launch(each, launch_key(tg.token))


@simulated
async def test_a_wrong_or_old_signature_gets_one_sentence_and_reaches_no_log(caplog):
    caplog.set_level(logging.DEBUG)
    async with live_club() as here:
        group = await lobby(here)
        anna, ben = group.users[:2]
        good = here.tg.launch_data(anna)
        for forged in (good.replace(str(anna.id), str(ben.id)), "", "hash=é", "%ff=%ff&hash=0"):
            assert refused(await here.phone(anna, group, launch=forged)) == refusals.FORGED
        old, recent = (
            here.tg.launch_data(anna, auth_date=int(time.time()) - age) for age in (86_401, 86_000)
        )
        assert refused(await here.phone(anna, group, launch=old)) == refusals.TOO_OLD
        assert (await here.phone(anna, group, launch=recent)).view["me"] == 0
    assert "auth_date" not in caplog.text
    assert dict(parse_qsl(good))["hash"] not in caplog.text


@simulated
async def test_a_link_to_no_table_gets_one_sentence_and_stores_nothing():
    async with live_club() as here:
        group = await lobby(here)
        anna, before = group.users[0], (await here.stored()).keys()
        for start in ("x", str(group.chat.id), here.links.parameter(TableId(group.chat.id, 5))):
            assert refused(await here.phone(anna, group, start=start)) == refusals.NO_TABLE
        assert refused(await here.phone(anna, group, start="")) == refusals.NO_LINK
        assert (await here.stored()).keys() == before


@simulated
async def test_a_forwarded_link_shows_an_outsider_nothing_and_a_member_may_watch_and_join():
    async with live_club() as here:
        group = await lobby(here)
        assert refused(await here.phone(here.tg.add_user("Stranger"), group)) == refusals.OUTSIDER
        watcher = await here.phone(group.onlooker, group)
        assert (watcher.view["me"], watcher.view["may"]) == (None, ["join"])
        await watcher.move("join")
        assert watcher.view["me"] == 3


@simulated
async def test_a_private_table_is_only_its_owners_who_needs_no_link():
    async with live_club() as here:
        alone = await here.alone()
        await alone.say(alone.users[0], "/cambio")
        assert refused(await here.phone(here.tg.add_user("Stranger"), alone)) == refusals.OUTSIDER
        assert (await here.phone(alone.users[0], alone, start="")).view["stage"] == "lobby"


@simulated
async def test_when_telegram_hides_the_members_a_seat_taken_in_the_chat_is_the_way_in():
    async with live_club() as here:
        group = await lobby(here)
        here.tg.hide_members = True
        assert refused(await here.phone(group.onlooker, group)) == refusals.JOIN_IN_CHAT
        await group.tap(group.onlooker, "➕ Join")
        assert (await here.phone(group.onlooker, group)).view["me"] == 3


@simulated
async def test_knocking_again_and_again_asks_telegram_once():
    async with live_club(1) as here:
        group, stranger = await lobby(here), here.tg.add_user("Stranger")
        for _ in range(20):
            await here.phone(stranger, group)
        assert sum(call.params.get("user_id") == stranger.id for call in here.tg.calls) == 1


@pytest.mark.parametrize("tries_to_join", [False, True])
@simulated
async def test_a_watcher_who_leaves_the_group_loses_the_view_and_gets_no_seat(tries_to_join):
    async with live_club() as here:
        group = await lobby(here)
        watcher = await here.phone(group.onlooker, group)
        here.tg.leave(group.onlooker, group.chat)
        await asyncio.sleep(11)
        if tries_to_join:
            await watcher.send(
                {"type": "move", "id": "j", "act": "join", "match": watcher.view["match"], "deal": 0}
            )
        await asyncio.sleep(1 if tries_to_join else CONFIRM_EVERY / 1_000)
        assert watcher.refusal == refusals.OUTSIDER
        assert len((await here.phone(group.users[0], group)).view["seats"]) == 3


@simulated
async def test_a_block_ends_a_socket_within_ten_seconds_and_keeps_it_out():
    async with live_club() as here:
        group = await lobby(here)
        watcher = await here.phone(group.onlooker, group)
        await restrictions.change(
            here.workers[0].store, lambda _: restrictions.Restrictions(frozenset([group.onlooker.id]))
        )
        await asyncio.sleep(10)
        assert watcher.refusal == refusals.BLOCKED
        assert refused(await here.phone(group.onlooker, group)) == refusals.BLOCKED


@simulated
async def test_without_the_step_in_botfather_the_link_leads_to_a_dm_that_opens_the_table():
    async with live_club(main_app=False) as here:
        group = await lobby(here)
        anna, start = group.users[0], here.start_of(group)
        assert f"https://t.me/{here.tg.bot.username}?start={start}" in [
            each.url for each in group.last.buttons
        ]
        dm = here.tg.private_chat(anna)
        here.tg.say(anna, dm, f"/start {start}")
        await asyncio.sleep(3)
        address = here.tg.open_app(anna, dm.messages[-1], dm.messages[-1].labels[0])
        assert address.startswith(f"https://bot.test/app?start={start}#tgWebAppData=")
        launch = dict(parse_qsl(address.partition("#")[2]))["tgWebAppData"]
        assert (await here.phone(anna, group, launch=launch, start=start)).view["me"] == 0


@simulated
async def test_in_a_private_chat_one_tap_opens_the_table_even_without_that_step():
    async with live_club(main_app=False) as here:
        alone = await here.alone()
        await alone.say(alone.users[0], "/cambio")
        address = here.tg.open_app(alone.users[0], alone.last, "🎴 Live table")
        assert address.startswith(here.links.page(TableId(alone.chat.id)) + "#")


@simulated
async def test_without_a_public_url_no_button_leads_to_a_live_table():
    async with club() as here:
        group = await here.playing()
        buttons = [button for post in group.posts for button in post.buttons]
        assert not any(
            button.web_app or re.search(r"startapp|start=.{20}", button.url or "") for button in buttons
        )
        assert here.links.table(here.links.parameter(TableId(group.chat.id))) is None


@simulated
async def test_a_socket_and_an_old_link_follow_a_group_that_becomes_a_supergroup():
    async with live_club() as here:
        group = await lobby(here, kind="group")
        anna, ben, _ = await here.phones(group)
        here.tg.upgrade(group.chat)
        await asyncio.sleep(8)
        await anna.move("add_computer")
        await ben.until(lambda view: len(view["seats"]) == 4, within=0.1)
