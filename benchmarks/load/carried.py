"""Tables under each reading of Telegram's overall limit. CPU is not the limit, so time is virtual."""

import asyncio
import math
import time
from functools import partial

from cambio_tg.sandbox import Change, Chat, Limits, Tap, Telegram, User
from tests.harness import reading, virtual_time
from tests.harness.club import club
from tests.harness.pace import share_within
from tests.harness.players import Party, Player, Style
from tests.harness.reading import Screen, Stamp

from .chat_targets import CROWD
from .figures import Carried, Trial
from .gauges import sends, tell
from .play import SEATS, playing

IN_TIME = 1.5
_LATENCY, _CROWD_COMES_IN, _LAST_WAIT = 0.05, 30, 10
# Sitting a table down takes a dozen new messages, and those have Telegram's limit in any case.
_WARM_UP, _WARM_UP_A_TABLE = 60, 0.8


class _TimedPlayer(Player):
    party: "_TimedParty"

    async def play_card(self, card: str) -> None:
        stamp = self.screen.stamp
        await super().play_card(card)
        # A turn's last tap is the one that discards.
        self.party.discarded[stamp] = self.party.last_tap[self.user.id].time

    async def tap(self, label: str, least: float = 0) -> str | None:
        answer = await super().tap(label, least)
        if answer and not answer.startswith(reading.WRONG) and (cards := reading.looks(answer)):
            self.party.looks.append((self.party.last_tap[self.user.id], next(iter(cards.values()))))
        return answer


class _TimedParty(Party):
    """Notes when each discard and each look was made, and when the board and the DM showed it."""

    def __init__(self, tg: Telegram, pace: float, seed: int) -> None:
        super().__init__(tg, SEATS, Style(pace=pace), seed=seed)
        self.last_tap: dict[int, Tap] = {}
        self.discarded: dict[Stamp, float] = {}
        self.looks: list[tuple[Tap, str]] = []
        self._replaced: dict[Stamp, float] = {}
        self._standing: Stamp | None = None
        self._dm_texts: dict[int, list[tuple[float, str]]] = {}
        self.tapped.subscribe(lambda tap: self.last_tap.update({tap.user.id: tap}))
        self.shown.subscribe(self._see_board)
        for player in self.players:
            tg.private_chat(player.user).subscribe(partial(self._see_dm, player.user))

    def seat(self, user: User) -> Player:
        return _TimedPlayer(self, user)

    def board_delays(self, start: float, end: float) -> list[float]:
        made = ((stamp, at) for stamp, at in self.discarded.items() if start <= at < end)
        return [self._replaced.get(stamp, math.inf) - at for stamp, at in made]

    def dm_delays(self, start: float, end: float) -> list[float]:
        return [self._dm_delay(tap, card) for tap, card in self.looks if start <= tap.time < end]

    def _dm_delay(self, tap: Tap, card: str) -> float:
        texts = self._dm_texts.get(tap.user.id, ())
        return next((at - tap.time for at, text in texts if at >= tap.time and card in text), math.inf)

    def _see_board(self, screen: Screen) -> None:
        if self._standing and screen.stamp != self._standing:
            self._replaced.setdefault(self._standing, time.time())
        self._standing = screen.stamp

    def _see_dm(self, user: User, change: Change) -> None:
        self._dm_texts.setdefault(user.id, []).append((time.time(), change.message.text))


async def try_tables(tables: int, pace: float, seconds: float, limits: Limits, newcomers: int = 0) -> Trial:
    """The newcomers send /start during the first half minute that is measured."""
    async with club(workers=1, limits=limits) as here:
        here.tg.faults.latency = _LATENCY
        parties = [_TimedParty(here.tg, pace, seed) for seed in range(tables)]
        async with playing(parties, max(_WARM_UP, tables * _WARM_UP_A_TABLE)):
            start, sent = time.time(), sends(here.tg)
            crowd, _ = await asyncio.gather(_crowd(here.tg, newcomers), asyncio.sleep(seconds))
            end, sent = time.time(), sends(here.tg) - sent
            await asyncio.sleep(_LAST_WAIT)
    # A table at which nothing was discarded must not pass for a prompt one.
    boards = [delay for party in parties for delay in party.board_delays(start, end) or [math.inf]]
    dms = [delay for party in parties for delay in party.dm_delays(start, end)]
    return Trial(
        tables,
        share_within(boards, IN_TIME),
        share_within(dms, IN_TIME),
        turns_a_minute=len(boards) / tables / (end - start) * 60,
        sends_a_second=sent / (end - start),
        slowest=max(boards),
        welcomed=sum(bool(chat.messages[1:]) for chat in crowd),
    )


async def _crowd(tg: Telegram, newcomers: int) -> list[Chat]:
    chats = []
    for _ in range(newcomers):
        user = tg.add_user("Newcomer")
        chats.append(tg.private_chat(user))
        tg.say(user, chats[-1], "/start")
        await asyncio.sleep(_CROWD_COMES_IN / newcomers)
    return chats


def _trial(tables: int, pace: float, seconds: float, limits: Limits, newcomers: int = 0) -> Trial:
    made = virtual_time.run(try_tables(tables, pace, seconds, limits, newcomers))
    tell(
        f"  {tables} tables: {made.boards:.1%} of discards and {made.dms:.1%} of looks in time, the slowest "
        f"discard in {made.slowest:.1f} s, {made.turns_a_minute:.1f} turns a minute, "
        f"{made.sends_a_second:.1f} sends/s"
    )
    return made


def measure_carried(pace: float, seconds: float) -> Carried:
    """Everyone has DMs on in every trial: it is the bot that sheds them."""
    tell(f"Tables if Telegram takes 30 calls a second in all, {seconds:.0f} s of virtual time for each trial")
    with_dms, shed = (_trial(tables, pace, seconds, Limits()) for tables in (40, 150))
    tell("Tables if it limits only new messages")
    return Carried(with_dms, shed, _trial(300, pace, seconds, Limits(broadcasts_only=True)))


def measure_crowd(pace: float, seconds: float) -> Trial:
    tell(f"{CROWD:,} newcomers, if Telegram takes 30 calls a second in all")
    return _trial(20, pace, seconds, Limits(), CROWD)
