"""Steps that the live table's tests share."""

import asyncio
import json

from cambio_tg.store.format import TABLE
from tests.harness.club import FIVES
from tests.harness.phones import Hangup, Pipe

ANNA, BEN, CILI = 0, 1, 2  # their badges


async def lobby(here, count=3, **options):
    group = await here.group(count, **options)
    await group.lobby()
    await asyncio.sleep(5)
    return group


async def all_live(here, stack=FIVES, count=3, **options):
    """Everyone has looked and put the cards down, and Anna is to draw."""
    here.stack(stack)
    group = await lobby(here, count)
    phones = await here.phones(group, **options)
    await phones[0].move("deal")
    for phone in phones:
        await phone.until(lambda view: "look" in view["may"])
        await phone.move("look")
        await phone.move("put_down")
    await phones[0].until(lambda view: "draw" in view["may"])
    await asyncio.sleep(3)
    return group, phones


async def discard(phone):
    view = await phone.until(lambda view: "draw" in view["may"] and not view["deal"]["covered"])
    await asyncio.sleep(max(0, view["held"]["draw"] + 1 - phone.now) / 1_000)
    assert (await phone.move("draw"))["ok"]
    assert (await phone.move("discard"))["ok"]


async def stored_table(here, group):
    return TABLE.decode(await here.redis.get(f"{here.tg.bot.id}:table:{group.chat.id}:0"))


def hello(here, user, group):
    return json.dumps({"type": "hello", "launch": here.tg.launch_data(user), "start": here.start_of(group)})


async def bare_socket(here, user, group, **options):
    """One that has said hello, and does nothing more by itself."""
    pipe = Pipe(here.app(0), **options)
    await pipe.send(hello(here, user, group))
    await asyncio.sleep(0.1)
    return pipe


async def until_closed(pipe):
    frames = []
    try:
        while True:
            frames.append(json.loads(await pipe.receive()))
    except Hangup:
        return frames
