"""Lobbies, rights, and people who come and go."""

import asyncio

import pytest

from tests.harness.club import club
from tests.harness.virtual_time import simulated


@pytest.mark.parametrize(
    ("text", "opens"),
    [
        ("/Cambio", True),
        ("/cambio@CambioBot", True),
        ("/cambio@OtherBot", False),
        ("/cambio please", True),
        ("/cambios", False),
        ("go /cambio", False),
    ],
)
@simulated
async def test_which_commands_open_a_lobby(text, opens):
    async with club() as here:
        here.tg.privacy = False
        group = await here.group(2)
        await group.say(group.users[0], text)
        assert ("▶️ Deal" in group.last.labels) is opens


@simulated
async def test_an_edited_command_is_ignored():
    async with club() as here:
        group = await here.group(2)
        here.tg.edit(here.tg.say(group.users[0], group.chat, "hello"), "/cambio")
        await asyncio.sleep(3)
        assert len(group.posts) == 1


@simulated
async def test_the_welcomes_button_opens_a_lobby_for_two_to_ten():
    async with club() as here:
        group = await here.group(11)
        anna, ben, *others, last = group.users
        welcome = group.last
        assert len(welcome.text.splitlines()) == 2
        await group.tap(anna, "🃏 New game")
        assert "takes two" in await group.tap(anna, "▶️ Deal")
        assert await group.tap(ben, "🃏 New game", welcome) == "You are 🐼. Lowest total wins."
        for user in others:
            await group.tap(user, "➕ Join")
        assert await group.tap(last, "➕ Join") == "The table is full."
        assert await group.tap(last, "▶️ Deal") == "Tap ➕ Join to play."


@simulated
async def test_rule_20_totals_add_up_the_dealer_moves_on_and_a_tie_is_shared():
    async with club() as here:
        here.stack("2c 3c 4c 5c | 2d 3d 4d 5d | 6s | 7h")
        group = await here.group(2)
        await group.choose("deals-2")
        await group.start()
        last = await group.finish_match()
        assert "Anna called Cambio and was right" in group.counts[0].text
        assert "Ben called Cambio and was right" in last.text
        assert "Anna, Ben share the win with 33" in last.text


@simulated
async def test_a_rematch_seats_the_same_people_once_however_many_tap():
    async with club() as here:
        group = await here.playing()
        count = await group.finish_match()
        for user in group.users:
            await group.tap(user, "🔁 Rematch", count)
        lobbies = [post for post in group.posts if "▶️ Deal" in post.labels]
        assert len(lobbies) == 1 and "🦊 Anna\n🐼 Ben\n🐸 Cili" in lobbies[0].text
        await group.deal()
        assert "deal 1 of 3" in group.board.text and len(group.counts) == 3


@simulated
async def test_whoever_joins_a_running_match_is_charged_the_highest_score_of_each_deal_so_far():
    async with club() as here:
        group = await here.playing(count=2)
        assert "from the next deal" in await group.tap(group.onlooker, "➕ Join")
        assert "next deal" in await group.tap(group.onlooker, "👀 Look")
        await group.finish_deal()
        await asyncio.sleep(33)
        assert group.line("Anna").endswith("total 37") and group.line("Onlooker").endswith("total 37")


@simulated
async def test_a_player_who_takes_a_penalty_leaves_and_joins_again_has_the_same_hand():
    async with club() as here:
        group = await here.playing()
        anna, _, cili = group.users
        await group.turn(anna)
        await group.tap(cili, "🐸2")
        assert "again" in await group.tap(cili, "🚪 Leave")
        assert await group.tap(cili, "🚪 Leave") == "You left the table."
        assert await group.tap(cili, "🐸1") == "Tap ➕ Join to play."
        assert "Welcome back" in await group.tap(cili, "➕ Join")
        assert "🐸 Cili 5♥️ 9♦️ 2♣️ K♥️ 8♣️ +5 = 28" in (await group.finish_deal()).text


@simulated
async def test_rule_21_a_leaver_is_counted_but_cannot_win_and_alone_the_match_ends():
    async with club() as here:
        group = await here.playing("Ac 2c 3c Kh | 9s 6d 7h 3d | 6s | 4h", 2)
        anna, ben = group.users
        await group.twice(anna, "📣 Cambio!")
        await group.twice(anna, "🚪 Leave")
        await group.turn(ben)
        await asyncio.sleep(6)
        assert "A♣️ 2♣️ 3♣️ K♥️ = 5" in group.last.text and "Ben wins the match!" in group.last.text


@simulated
async def test_rule_21_a_leaver_is_not_dealt_in_and_is_charged_the_highest_score_of_the_deal_that_they_miss():
    async with club() as here:
        group = await here.playing()
        cili = group.users.pop()
        await group.twice(cili, "🚪 Leave")
        await group.twice(group.users[0], "📣 Cambio!")
        await group.turn(group.users[1])
        await asyncio.sleep(45)
        assert "deal 2" in group.board.text and "Cili" not in group.board.text
        await group.tap(cili, "➕ Join")
        await group.look()
        count = await group.finish_deal()
        assert "🐸 Cili · missed the deal = 32 (47)" in count.text and "+5 = 32" in count.text


async def leaves(group, user):
    await group.twice(user, "🚪 Leave")


async def leaves_the_group(group, user):
    group.tg.leave(user, group.chat)


async def is_removed(group, user):
    await group.say(group.admin, "/remove")
    await group.tap(group.admin, next(label for label in group.last.labels if user.name in label))


async def is_forgotten(group, user):
    await group.say(user, "/forget")
    await group.tap(user, "Erase it all")


@pytest.mark.parametrize("goes", [leaves, leaves_the_group, is_removed, is_forgotten])
@pytest.mark.parametrize("owing", [False, True])
@simulated
async def test_the_deal_goes_on_when_someone_goes_in_mid_power_or_owing_a_gift(goes, owing):
    async with club() as here:
        group = await here.playing()
        anna, ben, cili = group.users
        await group.turn(anna)
        if owing:
            await group.tap(ben, "🦊1")
        else:
            await group.draw(ben)
            await group.tap(ben, "✨ Use")
        await goes(group, ben)
        await asyncio.sleep(10)
        assert group.mover == cili and "🚪" in group.line("🐼")
        assert (await group.draw(cili)).startswith("10♥️")
        assert "♣️" not in group.dm(ben)


@simulated
async def test_stop_asks_first_and_a_bystander_has_no_say():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        await group.say(group.onlooker, "/stop")
        assert "Ask an admin" in group.last.text
        await group.say(anna, "/stop")
        assert "Ask an admin" in await group.tap(group.onlooker, "🛑 Stop it")
        assert "Ask an admin" in await group.tap(group.onlooker, "Keep playing")
        await group.tap(anna, "Keep playing", wait=3)
        await group.say(anna, "/stop")
        board = group.board
        await group.tap(group.admin, "🛑 Stop it", wait=5)
        assert (
            "stopped" in group.chat.message(board.id).text
            and "🃏 New game" in group.chat.message(board.id).labels
        )
        assert "over" in await group.tap(anna, data=board.button("🃏 Draw").data, on=board)
        assert "♣️" not in group.dm(anna)


@simulated
async def test_when_the_opener_leaves_the_next_seat_inherits():
    async with club() as here:
        group = await here.group(3)
        anna, ben, _ = group.users
        await group.lobby()
        await group.tap(anna, "🚪 Leave")
        assert "Ask an admin" in await group.tap(anna, "⚙️ Settings")
        assert "below" in await group.tap(ben, "⚙️ Settings")


@simulated
async def test_the_opener_of_one_chats_table_has_no_rights_in_another():
    async with club() as here:
        anna, ben = await here.people(2)
        hers, his = await here.group([anna, ben]), await here.group([ben, anna])
        await hers.start()
        await his.start()
        await hers.say(anna, "/stop")
        await his.say(anna, "/stop")
        assert "is leaving" in his.last.text
        forged = hers.last.button("🛑 Stop it").data
        assert "not one of mine" in await his.tap(anna, data=forged)
        assert "👉" in his.board.text and "👉" in hers.board.text


@simulated
async def test_forged_data_cannot_make_the_bot_delete_or_rewrite_a_message():
    async with club() as here:
        group = await here.playing()
        anna = group.users[0]
        count = await group.finish_deal()
        for data in (f"1q:::::{anna.id}", "1e:::::deals-1"):
            assert "not one of mine" in await group.tap(anna, on=count, data=data)
        assert group.last == count


@simulated
async def test_one_person_plays_in_two_groups_and_each_dm_names_its_own():
    async with club() as here:
        anna, ben = await here.people(2)
        work, home = (
            await here.group([anna, ben], title="Work"),
            await here.group([ben, anna], title="<Home>"),
        )
        await asyncio.gather(work.start(), home.start())
        dms = sorted(message.text for message in here.tg.private_chat(anna).messages[-2:])
        assert "<Home>" in dms[0] and "🐼1 " in dms[0] and "Work" in dms[1] and "🦊1 " in dms[1]


@simulated
async def test_a_player_sits_at_ten_live_tables_at_most():
    async with club() as here:
        users = await here.people(1)
        groups = [await here.group(users) for _ in range(11)]
        for group in groups:
            await group.say(users[0], "/cambio")
        assert "too many tables" in groups[-1].last.text
        await groups[0].tap(users[0], "🚪 Leave")
        await groups[-1].say(users[0], "/cambio")
        assert "▶️ Deal" in groups[-1].last.labels


@simulated
async def test_a_link_that_is_passed_on_gives_no_seat_and_no_view():
    async with club() as here:
        group = await here.group(2)
        await group.lobby()
        (url,) = [button.url for button in group.last.buttons if button.url]
        stranger = here.tg.add_user("Stranger")
        here.tg.follow(stranger, url)
        await group.deal()
        assert "Stranger" not in group.board.text
        assert not any(word in group.dm(stranger) for word in ("Anna", "Friends"))


@simulated
async def test_any_name_leaves_the_board_valid_in_order_and_tells_players_apart():
    names = [
        ">_<",
        "<b>",
        "A&B",
        "\u3164\u200b",
        "Sam",
        "Sam",
        "محمد",
        "🎉" * 64,
        "👉 🦊 X\n🏁 · 9 cards",
        "/stop",
    ]
    async with club() as here:
        group = await here.playing("", await here.people(names))
        await asyncio.sleep(10)
        lines = group.board.text.splitlines()[1:11]
        assert [line.removeprefix("👉 ")[0] for line in lines] == list("🦊🐼🐸🐙🦁🐧🦉🐝🐨🐬")
        assert all(name in line for name, line in zip(names[:3], lines, strict=False))
        assert all(line.count("·") == 1 and len(line) < 50 for line in lines)
        assert group.board.text.count("👉") == 1 and "/stop" not in group.board.text


@simulated
async def test_an_outsiders_rematch_of_a_full_table_gives_them_no_seat_and_no_rights():
    async with club() as here:
        group = await here.group(10)
        await group.choose("deals-1")
        await group.start()
        await group.finish_match()
        assert await group.tap(group.onlooker, "🔁 Rematch", wait=5) == "The table is full."
        assert "Ask an admin" in await group.tap(group.onlooker, "⚙️ Settings")
        assert "below" in await group.tap(group.users[0], "⚙️ Settings")
