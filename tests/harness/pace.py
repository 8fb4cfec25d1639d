"""How promptly a group's board follows quick play, as the players see it. Run it in virtual time.

A move is timed from its tap, so a won slap's time includes the race's grace. It is shown by the first board
whose buttons have changed as the move demands, or by anything later in the game: a discard, or the count.
"""

import asyncio
import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from cambio_tg.sandbox import Call, Change, Message, Tap, Telegram, User

from . import reading
from .club import club
from .players import Party, Player, Style
from .reading import Kind, Screen, Stamp

LATENCY = 0.05
QUICK = Style(pace=1.2, slaps=1, guesses=0, misses=0.2, gossip=True)
FLAWLESS = replace(QUICK, misses=0, gifts=False)
# In a deal's first turns few cards are known, so these players also guess.
EAGER = replace(QUICK, guesses=0.15)
_APART = 1.5
COMMANDS = ("/help", "/rules", "/stats", "/privacy")
# After the play, for what is still to be shown. It is less than a turn's clock.
_LAST_WAIT = 40


@dataclass
class Pace:
    """Delays in seconds. What was never shown or answered has an infinite one."""

    minutes: float
    discards: list[float] = field(default_factory=list)
    won_slaps: list[float] = field(default_factory=list)
    misses: list[float] = field(default_factory=list)
    gifts: list[float] = field(default_factory=list)
    calls: list[float] = field(default_factory=list)
    commands: list[float] = field(default_factory=list)
    draws: list[float] = field(default_factory=list)  # from the board that gave the turn, to the card
    refusals: int = 0  # 429s
    held_calls: int = 0  # calls that Telegram kept waiting instead

    @property
    def turns_a_minute(self) -> float:
        return len(self.discards) / self.minutes


def share_within(delays: list[float], limit: float) -> float:
    """NaN if there are none, which meets no target."""
    return sum(delay <= limit for delay in delays) / len(delays) if delays else math.nan


class _Shown(NamedTuple):
    screen: Screen
    asked: float  # when the bot made the call
    accepted: float


class _Move(NamedTuple):
    delays: list[float]
    tapped: float
    stamp: Stamp
    is_on: Callable[[_Shown], bool]


class _TimedPlayer(Player):
    party: "_TimedParty"
    latest: Tap

    async def draw(self) -> str | None:
        turn = self.screen.stamp, self.seat
        card = await super().draw()
        if card and (since := self.party.turns_given.get(turn)):
            self.party.pace.draws.append(time.time() - since)
            # One who loses their way in a power asks for the same card again, which is no draw.
            self.party.turns_given[turn] = None
        return card

    async def play_card(self, card: str) -> None:
        stamp = self.screen.stamp
        await super().play_card(card)
        # If the card is played a second time, the first try was refused.
        self.party.moves["discard", stamp] = _Move(
            self.party.pace.discards, self.latest.time, stamp, lambda _: False
        )

    async def after_slap(self, stamp: Stamp, slot: str, answer: str | None) -> None:
        pace, hand = self.party.pace, reading.read(self.latest.message).hand(self.seat)

        def won(shown: _Shown) -> bool:
            # One edit may show the slap and its gift, which fills the slot again.
            return slot not in shown.screen.slots or shown.screen.hand(self.seat) < hand

        if answer and answer.startswith(reading.WON):
            self._note("slap", pace.won_slaps, stamp, won)
        elif answer and answer.startswith(reading.WRONG):
            self._note("slap", pace.misses, stamp, lambda shown: bool(shown.screen.hand(self.seat) - hand))
        await super().after_slap(stamp, slot, answer)

    async def give(self, gap: str) -> None:
        stamp, hand = self.screen.stamp, self.screen.hand(self.seat)
        await super().give(gap)
        self._note("gift", self.party.pace.gifts, stamp, lambda shown: shown.screen.hand(self.seat) < hand)

    async def call(self) -> None:
        """One at a time, and only the first of a deal, since only the wording tells a call from a refusal."""
        deal = self.screen.stamp[:2]
        if deal in self.party.called:
            return
        self.party.called.add(deal)
        await super().call()
        if self.screen.kind is Kind.BOARD and self.screen.stamp[:2] == deal:
            made = self.latest.answered_at or math.inf
            self._note("call", self.party.pace.calls, self.screen.stamp, lambda shown: shown.asked >= made)

    def _note(self, what: str, delays: list[float], stamp: Stamp, is_on: Callable[[_Shown], bool]) -> None:
        self.party.moves.setdefault((what, stamp, self.seat), _Move(delays, self.latest.time, stamp, is_on))


class _TimedParty(Party):
    def __init__(self, tg: Telegram, size: int, style: Style, seed: int, pace: Pace) -> None:
        super().__init__(tg, size, style, seed=seed)
        self.pace = pace
        self.moves: dict[object, _Move] = {}
        self.called: set[tuple[str, int]] = set()
        self.turns_given: dict[tuple[Stamp, str], float | None] = {}
        self._screens: defaultdict[tuple[str, int], list[_Shown]] = defaultdict(list)
        self._landing: Screen | None = None
        self.tapped.subscribe(self._see_tap)
        self.shown.subscribe(self._see_screen)
        tg.call_ended.subscribe(self._see_call)

    def seat(self, user: User) -> Player:
        return _TimedPlayer(self, user)

    def time_moves(self) -> None:
        for move in self.moves.values():
            screens = self._screens[move.stamp[:2]]
            first = next(at for at, shown in enumerate(screens) if shown.screen.stamp == move.stamp)
            showing = (
                shown.accepted
                for shown in screens[first:]
                if shown.screen.kind is Kind.COUNT or shown.screen.stamp != move.stamp or move.is_on(shown)
            )
            move.delays.append(next((at for at in showing if at >= move.tapped), math.inf) - move.tapped)

    def _see_tap(self, tap: Tap) -> None:
        next(player for player in self.players if player.user is tap.user).latest = tap

    def _see_screen(self, screen: Screen) -> None:
        self._landing = screen
        if screen.mover:
            self.turns_given.setdefault((screen.stamp, screen.mover), time.time())

    def _see_call(self, call: Call) -> None:
        """A chat's calls run one at a time, so the next to succeed is the one that brought the screen."""
        if self._landing and call.status == 200 and call.params.get("chat_id") == self.chat.id:
            self._screens[self._landing.stamp[:2]].append(_Shown(self._landing, call.time, time.time()))
            self._landing = None


class _Commands:
    """The players take turns to send one. Its reply is the bot's next new message that is no part of play."""

    def __init__(self, party: Party, delays: list[float]) -> None:
        self._party, self._delays = party, delays
        self._sent: list[Message] = []
        for chat in (party.chat, *(party.tg.private_chat(player.user) for player in party.players)):
            chat.subscribe(self._see)

    async def send(self, a_minute: float, rng: Random) -> None:
        party = self._party
        for player, command in zip(itertools.cycle(party.players), itertools.cycle(COMMANDS)):
            await asyncio.sleep(60 / a_minute * rng.uniform(2 / 3, 4 / 3))
            if party.stopping:
                return
            self.say(player.user, command)

    def say(self, user: User, command: str) -> None:
        self._sent.append(self._party.tg.say(user, self._party.chat, command))
        self._delays.append(math.inf)

    def _see(self, change: Change) -> None:
        message = change.message
        is_new = change.kind == "sent" and message.sender is self._party.tg.bot
        # A protected message is the one in which a player's looks appear.
        if not is_new or message.protected or reading.read(message):
            return
        for index, command in reversed(list(enumerate(self._sent))):
            quoted = message.reply_to is None or message.reply_to.id == command.id
            if quoted and message.chat.id in (command.chat.id, command.sender.id):
                self._delays[index] = min(self._delays[index], message.time - command.time)
                return


class _SlowStarter(_TimedPlayer):
    """The players join, and take their first look, one after another."""

    async def tap(self, label: str, least: float = 0) -> str | None:
        opening = label == reading.JOIN or (label == reading.LOOK and self.screen.mover is None)
        return await super().tap(label, _APART * (self.party.players.index(self) + 1) if opening else least)


class _SlowParty(_TimedParty):
    def seat(self, user: User) -> Player:
        return _SlowStarter(self, user)


async def first_minute(seed: int = 1, style: Style = EAGER) -> Pace:
    """Six people join and look 1.5 s apart, and play for a minute from the first turn.

    Three onlookers each send a command, at random times from the lobby to the first turns. They have not
    started the bot, so their replies cannot go by DM.
    """
    pace, rng = Pace(minutes=1), Random(seed)
    async with club(seed=seed) as here, asyncio.TaskGroup() as tasks:
        here.tg.faults.latency = LATENCY
        party, loop = _SlowParty(here.tg, 6, style, seed, pace), asyncio.get_running_loop()
        commands = _Commands(party, pace.commands)
        for command in COMMANDS[:3]:
            onlooker = here.tg.add_user("Onlooker")
            here.tg.join(onlooker, party.chat)
            loop.call_later(rng.uniform(5, 45), commands.say, onlooker, command)
        tasks.create_task(party.play())
        first_turn = asyncio.Event()
        party.shown.subscribe(lambda screen: screen.mover and first_turn.set())
        await first_turn.wait()
        await asyncio.sleep(60)
        party.stop()
        await asyncio.sleep(_LAST_WAIT)
        party.time_moves()
        pace.refusals, pace.held_calls = here.tg.flood.refusals, here.tg.flood.waits
    return pace


async def group_pace(
    players: int,
    minutes: float,
    *,
    seed: int = 1,
    style: Style = QUICK,
    commands_a_minute: float = 2,
    latency: float = LATENCY,
) -> Pace:
    """One table in a group, match after match. The time in lobbies and counts is part of the minutes."""
    pace = Pace(minutes)
    async with club(seed=seed) as here, asyncio.TaskGroup() as tasks:
        here.tg.faults.latency = latency
        party = _TimedParty(here.tg, players, style, seed, pace)
        if commands_a_minute:
            tasks.create_task(_Commands(party, pace.commands).send(commands_a_minute, Random(seed)))
        asyncio.get_running_loop().call_later(minutes * 60, party.stop)
        await party.play()
        await asyncio.sleep(_LAST_WAIT)
        party.time_moves()
        pace.refusals, pace.held_calls = here.tg.flood.refusals, here.tg.flood.waits
    return pace
