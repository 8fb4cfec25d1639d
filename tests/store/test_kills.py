"""`kill -9` on the embedded store, with a real process. `make chaos ARGS=--embedded` is the long run."""

import asyncio

import pytest

from tests.harness import reading
from tests.harness.group import Group
from tests.server.scene import Scene

pytestmark = pytest.mark.slow


async def test_a_move_that_was_answered_outlasts_a_kill_that_comes_at_once(tmp_path):
    async with Scene(tmp_path) as scene:
        bot = await scene.bot()
        group = Group(scene, scene.group, [scene.anna, scene.ben], scene.anna, scene.cleo)

        async def then_killed(user, label):
            answer = await group.tap(user, label, wait=0)
            await bot.kill()
            await bot.start()
            return answer

        await scene.open_lobby()
        await then_killed(scene.ben, reading.JOIN)
        await scene.shows("Anna", "Ben")
        await group.tap(scene.anna, reading.DEAL, wait=0)
        await scene.group.wait_for(lambda message: reading.LOOK in message.labels)
        for user in group.users:
            assert reading.looks(await group.tap(user, reading.LOOK, wait=0))

        await scene.group.wait_for(lambda message: (board := reading.read(message)) and board.mover)
        mover = group.mover
        card = reading.held(await then_killed(mover, reading.DRAW))
        assert card and reading.held(await group.tap(mover, reading.LOOK, wait=0)) == card

        await asyncio.sleep(0.6)  # a card is refused just after a draw
        await then_killed(mover, reading.DISCARD)
        await scene.group.wait_for(lambda message: (board := reading.read(message)) and board.pile == card)
        assert not reading.held(await group.tap(mover, reading.LOOK, wait=0))
