"""A person in a hurry, against two computers in a private chat. Run it in virtual time."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import replace

from cambio_tg.sandbox import Chat, User

from . import reading
from .club import club
from .pace import LATENCY, QUICK
from .players import Party, Player
from .reading import ADD_COMPUTER, DEAL, DRAW, Kind, Screen

_SEATS = 3
_BOARD_COMES_WITHIN = 3


class _Hurried(Player):
    """Taps Draw whenever there is nothing else to do. `busy` is the time spent on taps that were of use."""

    busy = 0.0

    def _next(self) -> Awaitable[object] | None:
        screen = self.party.screen
        if screen is None or screen.kind is not Kind.LOBBY:
            return super()._next()
        return self._in_lobby(ADD_COMPUTER if len(screen.seats) < _SEATS else DEAL)

    async def _in_lobby(self, label: str) -> None:
        await super().tap(label)
        await asyncio.sleep(_BOARD_COMES_WITHIN)

    def _at_board(self, board: Screen) -> Awaitable[object] | None:
        return super()._at_board(board) or self._turn()

    async def tap(self, label: str, least: float = 0) -> str | None:
        began, in_match = time.time(), not self.screen.ends_match
        answer = await super().tap(label, least)
        if in_match and answer and (label != DRAW or reading.held(answer)):
            self.busy += time.time() - began
        return answer

    async def draw(self) -> str | None:
        card = reading.held(await self.tap(DRAW) or "")
        if card and self.screen.mover != self.seat:
            # The tap has skipped the computers' turns, and the board has yet to show them.
            self.news.clear()
            await self._watch(_BOARD_COMES_WITHIN)
        if card is None and self.screen.mover == self.seat:
            # They may hold a card already, and no clock would ever play it for them.
            card = reading.held(await Player.tap(self, reading.LOOK) or "")
        return card


class _Alone(Party):
    def seat(self, user: User) -> Player:
        return _Hurried(self, user)

    def make_chat(self, title: str) -> Chat:
        return self.tg.private_chat(self.players[0].user)


async def waiting_share(minutes: float, *, seed: int = 1) -> float:
    """The share of whole matches, from the first board to the last count, in which they only wait.

    A Draw that brings no card is waiting. Matches are played until the minutes are over.
    """
    async with club(seed=seed) as here:
        here.tg.faults.latency = LATENCY
        party = _Alone(here.tg, 1, replace(QUICK, misses=0), seed=seed, dms=False)
        over, began, lasted = time.time() + minutes * 60, dict[str, float](), dict[str, float]()

        def time_the_match(screen: Screen) -> None:
            match = screen.stamp.match
            if screen.kind is Kind.BOARD:
                began.setdefault(match, time.time())
            elif screen.ends_match:
                lasted.setdefault(match, time.time() - began[match])
                if time.time() >= over:
                    party.stop()

        party.shown.subscribe(time_the_match)
        await party.play()
    return 1 - party.players[0].busy / sum(lasted.values())
