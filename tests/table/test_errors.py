"""An error never costs a match. Each test plants a bug, and most then start a release without it."""

import asyncio
import logging
from contextlib import contextmanager
from unittest import mock

import pytest

from cambio_tg.live.outgoing import Outgoing
from cambio_tg.match.inputs import Tick
from cambio_tg.service import census
from cambio_tg.service.supergroups import move_chat
from cambio_tg.store import backup
from cambio_tg.store.restore import restore
from tests.harness.club import club
from tests.harness.inline import between_two
from tests.harness.live_club import live_club
from tests.harness.virtual_time import leap, simulated

PAUSED = "An error of mine has paused this game"
HOUR = 3_600


@contextmanager
def bug(target, strikes=lambda *_: True):
    """The function of that dotted name raises whenever `strikes` holds of its arguments."""
    patch = mock.patch(target, autospec=True)
    real = patch.get_original()[0]

    def faulty(*arguments, **options):
        if strikes(*arguments):
            raise ZeroDivisionError
        return real(*arguments, **options)

    with patch as fake:
        fake.side_effect = faulty
        yield


def in_a_step():
    return bug("cambio_tg.service.submit.step", lambda table, *_: table.match.running)


def on_the_board():
    return bug("cambio_tg.chat.screens.table_messages.board")


def in_an_answer():
    return bug("cambio_tg.bot.handlers.table_taps.put_in_words", lambda *given: given[3].match.running)


async def new_release(here):
    await here.kill_workers()
    await here.start_worker()
    await asyncio.sleep(5)


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]


async def everything(here):
    return b"".join((await here.stored()).values()) + b"".join(await here.redis.keys("*:paused:*"))


async def pause(group):
    """The first draw meets a bug."""
    with in_a_step():
        assert PAUSED in await group.tap(group.users[0], "🃏 Draw", wait=3)


@pytest.mark.parametrize("planted", [in_a_step, on_the_board, in_an_answer])
@simulated
async def test_a_bug_pauses_the_table_once_and_a_corrected_release_plays_on(planted, caplog):
    async with club(errors_expected=True) as here:
        group = await here.playing()
        anna, ben, _ = group.users
        await group.draw(anna)
        with planted():
            await group.tap(anna, "🗑 Discard", wait=8)
            assert PAUSED in group.last.text
            for _ in range(3):
                assert PAUSED in await group.tap(group.onlooker, "➕ Join", wait=100)
        assert errors(caplog) == ["an error has paused a table"]
        assert not await here.redis.keys("*:aside:*")

        await new_release(here)
        assert group.last is group.board and "💤" not in group.board.text
        assert [PAUSED in post.text or "Pile:" in post.text for post in group.posts].count(True) == 1
        if group.mover is anna:
            await group.tap(anna, "🗑 Discard")
        assert "8♣" in await group.draw(ben)
        await group.tap(ben, "🗑 Discard")
        assert "🏆" in (await group.finish_match()).text


@simulated
async def test_a_release_that_still_has_the_bug_leaves_the_table_paused_and_logs_no_more(caplog):
    async with club(errors_expected=True) as here:
        group = await here.playing()
        with bug("cambio_tg.service.resuming.step"), in_a_step():
            await asyncio.sleep(90)  # a timer meets it
            posts = group.posts
            await new_release(here)
            assert PAUSED in await group.tap(group.users[0], "▶️ Play on", wait=2 * HOUR)
        assert group.posts == posts and PAUSED in posts[-1].text and len(errors(caplog)) == 1


@simulated
async def test_after_a_long_pause_no_clock_runs_until_a_player_taps():
    async with club(errors_expected=True) as here:
        group = await here.playing()
        await pause(group)
        leap(20 * 24 * HOUR)
        await new_release(here)
        assert "can go on now" in group.last.text
        await asyncio.sleep(2 * HOUR)
        assert await group.tap(group.users[1], "▶️ Play on", wait=3) == "The game goes on."
        assert "💤" not in group.last.text and "5♦" in await group.draw(group.users[0])


@simulated
async def test_a_match_that_nobody_takes_up_again_is_recorded_on_its_counted_deals():
    async with club(errors_expected=True) as here:
        group = await here.playing()
        await group.finish_deal()
        with in_a_step():
            await group.tap(group.users[0], "▶️ Deal")
        for _ in range(3):
            leap(4 * 24 * HOUR)
            await new_release(here)
        assert not await here.redis.keys("*:paused:*")
        await group.say(group.users[0], "/stats")
        assert group.last.text.count("⭐") >= 3


@simulated
async def test_the_lesson_can_be_left_at_the_live_table_while_its_next_step_names_a_card():
    async with live_club() as here:
        alone = await here.alone()
        await alone.say(alone.users[0], "/start learn")
        phone = await here.phone(alone.users[0], alone)
        while not phone.view["tap"]:
            await phone.move(phone.view["lesson"]["act"] or "wake")
            await asyncio.sleep(2)
        await phone.move("leave")
        assert phone.view["may"] == ["new_table"] and not phone.hangups


@simulated
async def test_a_bystanders_tap_that_fails_pauses_nothing():
    async with club(errors_expected=True) as here:
        group = await here.playing()
        with bug("cambio_tg.service.submit.step", lambda _, given, *__: not isinstance(given, Tick)):
            assert "That did not work" in await group.tap(group.onlooker, "➕ Join", wait=0)
        assert "5♦" in await group.draw(group.users[0])


@pytest.mark.parametrize("inline", [False, True])
@simulated
async def test_a_new_game_takes_its_place_and_the_paused_one_goes_on_afterwards(inline):
    async with club(errors_expected=True) as here:
        if inline:
            group = await between_two(here, "5c Qs Ad 10c | 5s 6d 7h 3c | 6s | 5d")
            await group.start()
        else:
            group = await here.playing()
        anna, ben, *_ = group.users
        await pause(group)
        notice = group.last
        here.stack("")
        await group.tap(anna, "🃏 New game", wait=3)
        for user in group.users[1:]:
            await group.tap(user, "➕ Join")
        await group.deal()
        await group.look()
        await new_release(here)
        assert "when the new one is over" in await group.tap(ben, None, notice, data=notice.buttons[0].data)
        await group.finish_match()

        await asyncio.sleep(HOUR)
        await group.tap(ben, "▶️ Play on", wait=3)
        assert "5♦" in await group.draw(anna)


@simulated
async def test_a_card_in_a_dm_is_taken_down_while_the_table_is_paused():
    async with club(errors_expected=True) as here:
        group = await here.playing()
        assert "♥" in group.dm(group.users[2])
        await pause(group)
        assert "♥" not in group.dm(group.users[2])


@simulated
async def test_a_frame_that_cannot_be_drawn_pauses_the_table_and_tells_both_front_ends(caplog):
    async with live_club(errors_expected=True) as here:
        group = await here.playing()
        phones, start = await here.phones(group), here.start_of(group)
        with mock.patch.object(Outgoing, "frames", side_effect=ZeroDivisionError):
            await group.tap(group.users[0], "🃏 Draw", wait=60)
            assert all(PAUSED in phone.refusal for phone in phones) and PAUSED in group.last.text
            await new_release(here)
            assert PAUSED in group.last.text
        assert errors(caplog) == ["an error has paused a table"]
        await new_release(here)
        phone = await here.phone(group.users[0], group, start=start)
        assert phone.view["deal"]["drawn"] == "5d"


@simulated
async def test_forget_reaches_a_paused_table_and_the_others_play_on():
    async with club(errors_expected=True) as here:
        group = await here.playing()
        anna, _, cili = group.users
        await pause(group)
        with in_a_step():
            await group.say(cili, "/forget")
            await group.tap(cili, group.last.labels[0], wait=30)
        assert b"Cili" not in (stored := await everything(here)) and b"%d" % cili.id not in stored
        await new_release(here)
        assert "Cili" not in group.board.text and "5♦" in await group.draw(anna)


@simulated
async def test_a_paused_table_moves_with_its_group():
    async with club(errors_expected=True) as here:
        group = await here.playing(kind="group")
        await pause(group)
        group.chat = here.tg.upgrade(group.chat)
        await asyncio.sleep(3)
        await new_release(here)
        assert "5♦" in await group.draw(group.users[0])


@simulated
async def test_both_kinds_are_listed_and_survive_a_backup():
    async with club(1, errors_expected=True) as here:
        group, damaged = await here.playing(), await here.playing()
        await pause(group)
        await here.redis.set(f"{here.tg.bot.id}:table:{damaged.chat.id}:0", b"03:\xff not a table")
        await damaged.tap(damaged.users[0], "🃏 Draw")
        store, stored = here.workers[0].store, await here.stored()
        counted = await census.of_store(store)
        assert [(row.chat, row.error) for row in counted.failed] == [(group.chat.id, "ZeroDivisionError")]
        assert [name.split(":")[:3] for name in counted.set_aside] == [
            ["aside", "table", str(damaged.chat.id)]
        ]

        saved = backup.decode(backup.encode(await backup.dump(store)), "file", here.tg.bot.id)
        await here.redis.flushall()
        await restore(store, saved)
        kept = {name: each for name, each in stored.items() if ":aside:" in name or ":paused:" in name}
        assert len(kept) == 2 and kept.items() <= (await here.stored()).items()
        await new_release(here)
        assert "5♦" in await group.draw(group.users[0])


@simulated
async def test_what_was_set_aside_returns_once_it_can_be_read_but_for_the_forgotten():
    async with club(1) as here:
        group = await here.playing()
        anna = group.users[0]
        await group.finish_match()
        await group.tap(anna, "🔁 Rematch", wait=3)
        await group.deal()
        await group.look()
        mover, prefix, now = group.mover, f"{here.tg.bot.id}:", here.workers[0].store.now()
        forgotten = next(user for user in group.users if user is not mover)
        names = [key.decode().removeprefix(prefix) for key in await here.redis.keys("*:past:*")]
        for name in (*names, f"history:{group.chat.id}", f"table:{group.chat.id}:0", f"chat:{group.chat.id}"):
            await here.redis.rename(prefix + name, f"{prefix}aside:{name}:{now}")
        await group.say(forgotten, "/forget")
        await group.tap(forgotten, group.last.labels[0], wait=5)

        await new_release(here)
        assert not await here.redis.keys("*:aside:*") and forgotten.name.encode() not in await everything(
            here
        )
        assert " = " in await group.draw(mover)
        await group.say(anna, "/stats")
        assert [user.name in group.last.text for user in group.users].count(True) == 2
        await group.say(anna, "/history")
        assert any("review-" in (each.url or "") for each in group.last.entities)


async def set_aside(here, name):
    prefix, now = f"{here.tg.bot.id}:", here.workers[0].store.now()
    await here.redis.rename(prefix + name, f"{prefix}aside:{name}:{now}")


@pytest.mark.parametrize("record", ["paused:{}:0", "history:{}"])
@simulated
async def test_a_name_that_forget_could_not_reach_is_erased_when_its_record_returns(record):
    async with club(1, errors_expected=True) as here:
        group = await here.playing()
        anna, _, cili = group.users
        await group.finish_deal()
        with in_a_step():
            await group.tap(anna, "▶️ Deal", wait=3)
            await set_aside(here, record.format(group.chat.id))
            await group.say(cili, "/forget")
            await group.tap(cili, group.last.labels[0], wait=5)
        await new_release(here)
        stored = await everything(here)
        assert b"Anna" in stored and b"Cili" not in stored and not await here.redis.keys("*:aside:*")


@pytest.mark.parametrize("kind", ["table", "paused"])
@simulated
async def test_a_table_that_was_set_aside_returns_to_the_supergroup_that_its_group_became(kind):
    async with club(1, errors_expected=True) as here:
        group = await here.playing(kind="group")
        if kind == "paused":
            await pause(group)
        await set_aside(here, f"{kind}:{group.chat.id}:0")
        group.chat = here.tg.upgrade(group.chat)
        await asyncio.sleep(3)
        await new_release(here)
        assert not await here.redis.keys("*:paused:*") and "5♦" in await group.draw(group.users[0])


@simulated
async def test_a_match_that_a_restore_puts_back_does_not_also_return_from_its_pause():
    async with club(1, errors_expected=True) as here:
        group = await here.playing()
        saved = await backup.dump(here.workers[0].store)
        await pause(group)
        await restore(here.workers[0].store, saved, overwrite=True)
        await new_release(here)
        assert not await here.redis.keys("*:paused:*") and "5♦" in await group.draw(group.users[0])


@pytest.mark.parametrize("paused", [False, True])
@simulated
async def test_a_backup_from_before_a_move_to_a_supergroup_does_not_double_the_match(paused):
    async with club(1, errors_expected=True) as here:
        group, store = await here.playing(kind="group"), here.workers[0].store
        await group.finish_deal()
        if paused:
            with in_a_step():
                await group.tap(group.users[0], "▶️ Deal", wait=3)
        saved, old = await backup.dump(store), group.chat.id
        group.chat = here.tg.upgrade(group.chat)
        await asyncio.sleep(3)
        await restore(store, saved, overwrite=True)
        await here.workers[0].service.transact(old, lambda tables: move_chat(tables, old, group.chat.id))

        stats = await here.workers[0].service.transact(old, lambda tables: tables.chat(old).stats)
        assert not stats and len((await census.of_store(store)).paused) == paused


@simulated
async def test_a_due_entry_of_an_unknown_kind_is_left_to_others():
    async with club(1) as here:
        group = await here.playing()
        for schedule in ("due", "tidy"):
            await here.redis.zadd(f"{here.tg.bot.id}:{schedule}", {"tournament/7": 1})
        await new_release(here)
        await asyncio.sleep(90)
        assert "💤" in group.line("Anna")
        for schedule in ("due", "tidy"):
            assert await here.redis.zscore(f"{here.tg.bot.id}:{schedule}", "tournament/7")
