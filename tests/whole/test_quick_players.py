"""Players who tap as fast as people can, against Telegram's flood limits, in simulated time."""

import asyncio
import time

import pytest

from tests.harness.club import club
from tests.harness.players import Party, Style
from tests.harness.reading import CALL, DRAW, LOOK, Kind
from tests.harness.virtual_time import simulated

MINUTES = 30


class Stopwatch:
    """Times each discard, from the mover's last pick or swap to the first board that shows it."""

    def __init__(self, party):
        self.delays, self._moved_at, self._board = [], {}, None
        party.tapped.subscribe(self._tapped)
        party.shown.subscribe(self._shown)

    def _tapped(self, tap):
        label = next(button.label for button in tap.message.buttons if button.data == tap.data)
        if label not in (DRAW, LOOK, CALL):
            self._moved_at[tap.user.name] = tap.time

    def _shown(self, screen):
        before, self._board = self._board, screen
        if screen.kind is Kind.BOARD and screen.stamp.discard and screen.stamp != before.stamp:
            mover = next(name for name, seat in before.seats.items() if seat == before.mover)
            self.delays.append(time.time() - self._moved_at[mover])


@pytest.mark.parametrize("gossip", [False, True], ids=["each knows their own looks", "all know every look"])
@simulated
async def test_quick_players_get_six_turns_a_minute_and_prompt_boards_without_a_429(gossip):
    async with club() as here:
        here.tg.faults.latency = 0.05
        party = Party(here.tg, 4, Style(pace=1.2, spread=0, slaps=1, gossip=gossip), seed=1)
        delays = Stopwatch(party).delays
        asyncio.get_running_loop().call_later(MINUTES * 60, party.stop)
        await party.play()

    prompt = sum(delay <= 1.5 for delay in delays) / len(delays)
    print(
        f"{len(delays) / MINUTES:.1f} turns a minute, {prompt:.1%} within 1.5 s, slowest {max(delays):.1f} s"
    )
    # The time between deals and between matches counts too.
    assert len(delays) / MINUTES >= 6
    assert party.done["slaps"] > len(delays) / 3
    assert here.tg.flood.refusals == 0
    assert prompt >= 0.98
