"""Whatever people do, nothing raises, no hidden card shows, every table can end and the results are right.

`make fuzz` runs this for longer, on fresh seeds, and shrinks a failure to its fewest deeds.
"""

import os
from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from cambio_tg.chat.buttons import Verb
from cambio_tg.match.state import Stage
from tests.harness.reading import CARD
from tests.product.lookout import Lookout
from tests.product.machine import Evening
from tests.product.results import Scorekeeper

EVENINGS = int(os.environ.get("EVENINGS", 0))
# More than the slowest deal takes, with ten seats and every twin slapped.
_MOVES_TO_A_COUNT = 150

seen = Counter()


class CheckedEvening(Evening):
    def watch(self, world):
        self.lookout, self.scorekeeper, self.forgetting = Lookout(world), Scorekeeper(world), None
        world.tapping.subscribe(self._note_forgetting)

    def _note_forgetting(self, tap):
        asked = tap.verb == Verb.FORGET and tap.argument == str(tap.user.id)
        self.forgetting = tap.user if asked else None

    async def after_a_deed(self, deed):
        world = self.world
        # An error that only pauses a table is logged too.
        assert not world.club.errors, "\n".join(world.club.errors)
        await self.scorekeeper.check_the_stats()
        if deed == "forget" and self.forgetting:
            stored = await world.club.stored()
            assert not [key for key, value in stored.items() if self.forgetting.name.encode() in value]
        self.forgetting = None

    async def at_the_end(self):
        world = self.world
        if world.group.bot_status == "restricted":
            await world.happen(world.tg.unmute_bot, world.group, world.admin)
        for user in (user for user in world.people if not world.group.has(user)):
            await world.happen(world.tg.join, user, world.group)
        world.tg.faults.clear()
        await world.pause(20)
        for place in (*world.places, *world.own.values()):
            await self._bring_to_an_end(place)
        await world.wait(90)
        self._check_that_all_is_told()
        await self.after_a_deed("")
        seen.update(self.scorekeeper.seen)

    def _check_that_all_is_told(self):
        """With every match over, no table owes its chat a message, and no DM shows a card."""
        world = self.world
        for place in (*world.places, *world.own.values()):
            if (table := world.tables.get(str(place.id))) and not table.match.unreachable:
                chat = table.chat
                assert not (chat.board.behind or chat.verdicts or chat.leases or chat.cleanups), chat
            if place.chat.kind == "private" and place.chat.bot_status == "member":
                assert not [
                    each.text for each in place.chat.messages if each.protected and CARD.search(each.text)
                ]

    async def _bring_to_an_end(self, place):
        """Its players wake and play to the next count. If the match goes on from there, they leave."""
        world = self.world
        if not ((match := world.match(place)) and match.running):
            return
        await world.close_phones()
        await world.say(world.seated(place)[0], place, "/cambio")
        for _ in range(_MOVES_TO_A_COUNT):
            if (match := world.match(place)).stage is not Stage.DEAL:
                break
            for seat in match.people:
                if seat.asleep or match.unreachable:
                    await world.do(world.person(seat), place, Verb.LOOK)
            await world.play(place, calling=True)
        assert match.stage is not Stage.DEAL, "the deal cannot be finished"
        for _ in range(3):
            await world.pause(10)
            for user in world.seated(place) if world.match(place).running else ():
                await world.do(user, place, Verb.LEAVE)
        assert not world.match(place).running, "the match cannot be left"


def test_the_whole_product():
    quick = {"max_examples": 9, "derandomize": True, "phases": [Phase.generate]}
    long = {"max_examples": EVENINGS, "print_blob": True, "report_multiple_bugs": False}
    common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
    chosen = settings(stateful_step_count=20, **common, **(long if EVENINGS else quick))
    run_state_machine_as_test(CheckedEvening, settings=chosen)
    print(dict(seen))
    assert all(seen[each] for each in ("results", "ties", "empty hands", "breaks")), seen
