"""A table on an inline message, at the live table."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from cambio_tg.chat.links import Links
from cambio_tg.table_id import TableId
from tests.harness.group import Group
from tests.harness.inline import between_two
from tests.harness.live_club import live_club
from tests.harness.live_players import LivePlayer
from tests.harness.phones import start_parameter
from tests.harness.virtual_time import simulated


@asynccontextmanager
async def inline_club(*, inline_mode=True, **options):
    async with live_club(0, **options) as here:
        here.plain.links = replace(here.links, supports_inline_queries=inline_mode)
        for _ in range(2):
            await here.start_worker()
        yield here


@simulated
async def test_a_match_is_played_by_one_friend_on_the_message_and_the_other_at_the_live_table():
    async with inline_club() as here:
        table = await between_two(here, "")
        anna, ben = table.users
        await table.lobby()
        await table.choose("deals-2")
        phone = await here.phone(ben, table)
        player = LivePlayer(phone)
        playing = asyncio.create_task(player.play(matches=1))

        async with asyncio.timeout(1_800):
            while "🔁 Rematch" not in table.last.labels:
                if table.last.text.startswith("🏁"):
                    await table.tap(anna, "▶️ Deal", wait=3)
                elif "Tap 👀 Look" in table.last.text:
                    await table.tap(anna, "👀 Look", wait=3)
                elif table.mover is anna:
                    await table.turn(anna)
                    await asyncio.sleep(2)
                else:
                    await asyncio.sleep(1)
            await playing

        assert player.done["draw"] >= 2
        assert "💤" not in table.last.text
        assert len(table.counts) == 2
        for each in phone.view["count"]["standings"]:
            line = next(line for line in table.last.text.splitlines() if line[:1] == "🦊🐼"[each["badge"]])
            assert line.replace("−", "-").endswith(f"({each['total']})")
            assert ("🏆" in line) == each["won"]

        assert (await phone.move("rematch"))["ok"]
        await asyncio.sleep(5)
        assert "who is in?" in table.last.text
        assert len(table.chat.messages) == 1


@simulated
async def test_with_both_live_the_message_goes_quiet_and_a_tap_on_it_brings_the_board_back():
    async with inline_club() as here:
        table = await between_two(here)
        await table.start()
        await here.phones(table)
        await asyncio.sleep(15)
        assert "Everyone is at the live table" in table.last.text
        await table.tap(table.users[0], "❓ Help", wait=2)
        assert "Anna's turn" in table.last.text


@simulated
async def test_only_those_who_joined_on_the_message_are_let_in():
    async with inline_club() as here:
        table = await between_two(here)
        anna, ben = table.users
        await table.tap(anna, "➕ Join")
        assert "tap ➕ Join in the chat" in (await here.phone(ben, table)).refusal
        await table.tap(ben, "➕ Join")
        assert (await here.phone(ben, table)).view["stage"] == "lobby"
        assert not [call for call in here.tg.calls if call.method == "getChatMember"]


@simulated
async def test_without_a_main_mini_app_the_way_in_leads_through_the_bots_dm():
    async with inline_club(main_app=False) as here:
        table = await between_two(here)
        anna, _ = table.users
        await table.lobby()
        dm = Group(here, here.tg.private_chat(anna), [anna], anna, None)
        await dm.say(anna, f"/start {start_parameter(table.last)}")
        assert [seat["name"] for seat in (await here.phone(anna, dm)).view["seats"]] == ["Anna", "Ben"]


@pytest.mark.parametrize(
    ("inline_mode", "invite"), [(True, "https://t.me/CambioBot?start=friend"), (False, None)]
)
@simulated
async def test_only_a_private_lobby_offers_play_with_a_friend_and_only_with_inline_mode_on(
    inline_mode, invite
):
    async with inline_club(inline_mode=inline_mode) as here:
        group = await here.group(2)
        await group.lobby()
        assert (await here.phone(group.users[0], group)).view["invite"] is None
        alone = await here.alone()
        await alone.say(alone.users[0], "/cambio")
        assert (await here.phone(alone.users[0], alone)).view["invite"] == invite


@pytest.mark.parametrize(("length", "fits"), [(27, True), (32, True), (51, True), (52, False)])
def test_a_link_names_its_message_within_the_64_characters_that_telegram_allows_or_is_not_made(length, fits):
    links, id = Links("Bot", "https://bot.test/app", b"secret", True), TableId.of_inline("_" * length, "1")
    assert (links.live(id) is not None) == fits
    assert links.table(links.parameter(id)).inline == id.inline
    assert links.table(links.parameter(id)[:-1] + "A") is None
