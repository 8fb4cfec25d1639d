"""Slap races at many tables at once, on two worker processes and a real Redis, and in virtual time.

A busy machine can deliver a slap after the grace, and then it rightly loses. No stopwatch is needed to tell:
the bot answers such a slap in the webhook's response, and holds one that came in time for the verdict. A race
counts towards the thousand only if every delivery was held. In virtual time, all must be.
"""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass

import pytest

from cambio_tg.sandbox import Limits
from cambio_tg.sandbox import taps as simulated_taps
from tests.harness.club import club
from tests.harness.players import Party, Player, Style
from tests.harness.processes import PATIENCE
from tests.harness.reading import DISCARD, SLOW, WON
from tests.harness.rig import Rig
from tests.harness.virtual_time import simulated
from tests.server.scene import PATIENT

RACES = 1_000
SIZES = range(2, 9)


@dataclass
class Race:
    """`taps` are by update id, and `delivered` in the order of setting out."""

    taps: list
    delivered: list
    statuses: list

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
        slots = [slot for slot in slots if slot in board.slots and slot[0] != board.caller]
        if not slots:
            return
        await asyncio.sleep(1.1)  # or a player's next tap on the button that they swapped would be a bounce
        aims = [(player, self.random.choice(slots)) for player in self.players]
        self.random.shuffle(aims)
        async with self.track.lanes:
            taps = [self.tg.tap(player.user, board.message, slot, queue=False) for player, slot in aims]
            order = taps + [tap for tap in taps if self.random.random() < 0.25]
            self.random.shuffle(order)
            statuses = await asyncio.gather(*(self._deliver(tap, at * 0.004) for at, tap in enumerate(order)))
        answers = [await tap.answered() for tap in taps]
        self.track.enter(Race(taps, order, statuses))
        for (player, slot), answer in zip(aims, answers, strict=True):
            await player.after_slap(board.stamp, slot, answer and answer.text)

    async def _deliver(self, tap, after):
        await asyncio.sleep(after)
        return await self.tg.deliver(tap)


class Track:
    def __init__(self, tg, tables, races):
        self.tg, self.in_time, self.late, self._wanted = tg, [], [], races
        self.lanes = asyncio.Semaphore(2)
        self.parties = [Racers(self, SIZES[seed % len(SIZES)], seed) for seed in range(tables)]
        # The marks of the answers to each tap, by its id.
        self._at_once, self._verdicts = defaultdict(set), defaultdict(set)
        tg.call_ended.subscribe(self._hear)

    def _hear(self, call):
        if call.method == "answerCallbackQuery":
            answers = self._at_once if call.rode else self._verdicts
            answers[call.params["callback_query_id"]].add(call.params.get("text", "")[:1])

    def enter(self, race):
        (self.late if any(self._at_once[tap.id] for tap in race.taps) else self.in_time).append(race)
        if len(self.in_time) == self._wanted:
            for party in self.parties:
                party.stop()

    def misjudged(self):
        whole = [race for race in self.in_time if race.marks != [WON] + [SLOW] * (len(race.taps) - 1)]
        return whole + [race for race in self.late if not self._first_held_won(race)]

    def _first_held_won(self, race):
        held = [tap for tap in race.taps if self._verdicts[tap.id]]
        winners = [tap for tap in race.taps if WON in self._verdicts[tap.id] | self._at_once[tap.id]]
        return winners == held[:1] and None not in race.marks

    async def run(self):
        async def play(party, after):
            await asyncio.sleep(after)
            await party.play()

        await asyncio.gather(*(play(party, at * 0.05) for at, party in enumerate(self.parties)))


@simulated
async def test_every_slap_that_comes_within_the_grace_is_held_for_the_verdict():
    async with club(limits=Limits.lifted()) as here:
        track = Track(here.tg, tables=len(SIZES), races=20)
        await track.run()
    assert track.late == track.misjudged() == []
    assert {len(race.taps) for race in track.in_time} == set(SIZES)


@pytest.mark.slow
async def test_each_of_a_thousand_races_has_one_winner_and_it_is_the_lowest_update_id(redis_url, monkeypatch):
    monkeypatch.setattr(simulated_taps, "ANSWER_WITHIN", PATIENCE)
    variables = {"REDIS_URL": redis_url + PATIENT, "SENDS_PER_SECOND": 100_000}
    async with Rig(2, seed=1, limits=Limits.lifted(), **variables) as rig:
        track = Track(rig.tg, tables=140, races=RACES)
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
    assert track.misjudged() == []
    assert {status for race in races + track.late for status in race.statuses} == {200}
    assert set(sizes) == set(SIZES)
    assert min(overtaken, doubled) > RACES / 2
