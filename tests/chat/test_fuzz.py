"""Damaged updates and damaged records, made by changing real ones at random."""

import asyncio
import json
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cambio_tg.bot.updates import Chat, Message
from cambio_tg.store.format import HEADER, TABLE, VERSION, NewerFormat, Unreadable
from tests.harness.club import club
from tests.harness.virtual_time import simulated

ODD = [
    None,
    True,
    0,
    -1,
    1,
    7,
    99,
    2**63,
    -(2**70),
    1.5,
    "",
    "x",
    "Kh",
    "/cambio",
    "\ud800",
    "é" * 300,
    [],
    {},
    [[]],
]
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def damaged(value, rng):
    """A copy in which one part, at any depth, is dropped or replaced."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.05:
        return rng.choice(ODD)
    copy = value.copy()
    key = rng.choice(list(copy)) if isinstance(copy, dict) else rng.randrange(len(copy))
    if rng.random() < 0.15:
        del copy[key]
    else:
        copy[key] = damaged(copy[key], rng)
    return copy


@seeded
@given(st.text() | st.from_regex(r"/[A-Za-z_0-9İ]{0,40}(@\w{0,9}|@CambioBot)?\s?.{0,9}", fullmatch=True))
def test_a_command_is_a_lower_case_word_that_the_text_begins_with(text):
    found = Message(1, Chat(1, "private"), text=text).command("CambioBot")
    assert found is None or (found[0].isascii() and text.lower().startswith(f"/{found[0]}"))


@seeded
@given(st.binary(max_size=60) | st.binary(max_size=60).map(lambda body: b'01:aaaaaaaaaaaa:{"chat":1' + body))
def test_any_bytes_are_a_table_or_are_refused_without_being_quoted(stored):
    try:
        assert TABLE.decode(stored).chat
    except (Unreadable, NewerFormat) as error:
        assert not error.args and error.__cause__ is None


@pytest.mark.parametrize("seed", range(3))
@simulated
async def test_no_damaged_update_makes_the_bot_fail(seed):
    async with club(1) as here:
        real, post, rng = [], here.tg.post, random.Random(seed)

        def overhear(url, headers, body):
            real.append(json.loads(body))
            return post(url, headers, body)

        here.tg.post = overhear
        group = await here.playing(kind="group")
        await group.choose("deals-1")
        await group.turn(group.users[0])
        await group.tap(group.users[1], "🐼2")
        for command in ("/stop", "/remove", "/stats", "/forget"):
            await group.say(group.admin, command)
        here.tg.leave(group.onlooker, group.chat)
        here.tg.upgrade(group.chat)
        await asyncio.sleep(3)
        for number, update in enumerate(rng.choices(real, k=500)):
            body = json.dumps(damaged(update | {"update_id": number}, rng)).encode()
            answer = await here.workers[0].handle(body)
            assert answer is None or json.loads(answer)["method"] == "answerCallbackQuery"
            await asyncio.sleep(0.2)


@pytest.mark.parametrize("seed", range(3))
@simulated
async def test_a_damaged_table_stops_no_other_and_its_chat_can_play_again(seed):
    async with club(1, errors_expected=True) as here:
        rng, sound, group = random.Random(seed), await here.group(2), await here.playing()
        await sound.choose("turn_seconds-0")
        await sound.start()
        await group.turn(group.users[0])
        key, board = f"{here.tg.bot.id}:table:{group.chat.id}:0", group.board
        stored, here.tg.stale_grace = await here.redis.get(key), math.inf
        for _ in range(60):
            body = json.dumps(damaged(json.loads(stored[HEADER:]), rng)).encode()
            await here.redis.set(key, b"%02d:%012d:%s" % (VERSION, rng.randrange(10**12), body))
            await group.tap(group.users[1], rng.choice(["🐼1", "🐼2", "❓ Help", "👀 Look"]), board, wait=3)
        assert " = " in await sound.draw(sound.users[0])

        await here.redis.set(key, stored.replace(b'"order":[0,1,2]', b'"order":[9]'))
        await asyncio.sleep(60)
        # Whether a timer or this command meets the damage, the table is paused and offers a new game.
        await group.say(group.users[0], "/cambio")
        await asyncio.sleep(60)
        if "▶️ Deal" not in group.last.labels:
            await group.tap(group.users[0], "🃏 New game", group.last, wait=10)
        assert "▶️ Deal" in group.last.labels
