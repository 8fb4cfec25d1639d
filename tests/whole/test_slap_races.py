"""Slap races on two worker processes and a real Redis, at many tables at once.

A busy machine can deliver a slap after the grace, and then it rightly loses. So a race counts towards the
thousand only if the bot had acknowledged every delivery within 200 ms of the first one setting out.
"""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass

import pytest

from cambio_tg.sandbox import Limits
from tests.harness.players import Party, Player, Style
from tests.harness.reading import DISCARD, SLOW, WON
from tests.harness.rig import Rig

RACES = 1_000
TABLES = 140
SIZES = range(2, 9)
# The grace is 300 ms. The rest allows for the workers' readings of Redis's clock, which differ a little.
IN_TIME = 0.2


@dataclass
class Race:
    """`taps` are by update id, and `delivered` in the order of setting out."""

    taps: list
    delivered: list
    statuses: list
    took: float

    @property
    def marks(self):
        return [tap.answer.text[0] if tap.answer else None for tap in self.taps]


class Racer(Player):
    """Discards what the table can match, and leaves the slapping to the party."""

    async def play_card(self, card):
        unknown = [slot for slot in self.own_slots() if not self.knows(slot)]
        pairs = [slot for slot in self.own_slots() if self.knows(slot) and self.matches(self.knows(slot))[1:]]
        # A board can lag, and show them no card to swap.
        if self.matches(card) or not self.own_slots():
            await self.tap(DISCARD)
        else:
            await self.swap(card, (pairs or unknown or self.own_slots())[0])

    async def slap(self, board):
        await self.party.race_on(board)


class Racers(Party):
    def __init__(self, track, size, seed):
        super().__init__(track.tg, size, Style(pace=0.4, laps=99, gossip=True), seed=seed, dms=False)
        self.track, self._races = track, {}

    def seat(self, user):
        return Racer(self, user)

    def race_on(self, board):
        """Every player waits for the same race, so that none draws before it has been run."""
        if board.stamp not in self._races:
            self._races[board.stamp] = asyncio.create_task(self._race(board))
        return self._races[board.stamp]

    async def _race(self, board):
        slots = self.players[0].matches(board.pile)
        slots = [slot for slot in slots if slot[0] != board.caller]
        if not slots:
            return
        await asyncio.sleep(1.1)  # or a player's next tap on the button that they swapped would be a bounce
        aims = [(player, self.random.choice(slots)) for player in self.players]
        self.random.shuffle(aims)
        async with self.track.lanes:
            taps = [self.tg.tap(player.user, board.message, slot, queue=False) for player, slot in aims]
            order = taps + [tap for tap in taps if self.random.random() < 0.25]
            self.random.shuffle(order)
            began = time.monotonic()
            statuses = await asyncio.gather(*(self._deliver(tap, at * 0.004) for at, tap in enumerate(order)))
            race = Race(taps, order, statuses, time.monotonic() - began)
        answers = [await tap.answered() for tap in taps]
        self.track.enter(race)
        for (player, slot), answer in zip(aims, answers, strict=True):
            await player.after_slap(board.stamp, slot, answer and answer.text)

    async def _deliver(self, tap, after):
        await asyncio.sleep(after)
        return await self.tg.deliver(tap)


class Track:
    def __init__(self, tg):
        self.tg, self.in_time, self.late = tg, [], []
        self.lanes = asyncio.Semaphore(2)
        self.parties = [Racers(self, SIZES[seed % len(SIZES)], seed) for seed in range(TABLES)]

    def enter(self, race):
        (self.in_time if race.took <= IN_TIME else self.late).append(race)
        if len(self.in_time) == RACES:
            for party in self.parties:
                party.stop()

    async def run(self):
        async def play(party, after):
            await asyncio.sleep(after)
            await party.play()

        await asyncio.gather(*(play(party, at * 0.05) for at, party in enumerate(self.parties)))


@pytest.mark.slow
async def test_each_of_a_thousand_races_has_one_winner_and_it_is_the_lowest_update_id():
    async with Rig(2, seed=1, limits=Limits.lifted(), SENDS_PER_SECOND=100_000) as rig:
        track = Track(rig.tg)
        async with asyncio.timeout(900):
            await track.run()
        assert rig.errors == []

    races = track.in_time
    overtaken = sum(race.delivered[0] is not race.taps[0] for race in races)
    doubled = sum(len(race.delivered) > len(race.taps) for race in races)
    sizes = Counter(len(race.taps) for race in races)
    print(
        f"{len(races)} races within the grace, and {len(track.late)} slower. The winner was overtaken in "
        f"{overtaken}, and a slap came twice in {doubled}. By size: {sorted(sizes.items())}"
    )
    assert [race for race in races if race.marks != [WON] + [SLOW] * (len(race.taps) - 1)] == []
    assert [race for race in track.late if race.marks.count(WON) != 1] == []
    assert {status for race in races + track.late for status in race.statuses} == {200}
    assert set(sizes) == set(SIZES)
    assert min(overtaken, doubled) > RACES / 2
