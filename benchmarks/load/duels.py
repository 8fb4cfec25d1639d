"""Slap races through the match's own rule, over made-up networks. Every delay is assumed, and in ms."""

import math
from collections.abc import Callable
from enum import Enum, auto
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import msgspec

from cambio_tg.game import Place, cards
from cambio_tg.match import inputs, race
from cambio_tg.match.apply import apply
from cambio_tg.match.house import House
from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Lobby, Match
from tests.harness.club import NAMES, Deck

from .figures import Duels, Races
from .gauges import tell
from .live_targets import ON_LINKS

DUELS = 10_000

# A phone's usual delay, one way. The first has half of all phones under 90.
Network = Callable[[Random], float]
NETWORKS: dict[str, Network] = {
    ON_LINKS: lambda chance: math.exp(chance.uniform(math.log(20), math.log(400))),
    "any links": lambda chance: chance.uniform(20, 400),
}
_JITTER, _STALL_CHANCE, _STALL = 0.2, 0.02, (100, 600)
_REACTION, _PAINT, _STOPWATCH_ERROR = (600, 1_500), (8, 33), (-8, 8)
_PINGS = 5
# The delays from Telegram to the bot: of its reply to the board's edit, and of an update.
_ACCEPTANCE, _WEBHOOK = 40, 60

_PEOPLE = [Person(User(number), name) for number, name in enumerate(NAMES[:4], 1)]
_DISCARDER, _RACERS = 0, (1, 2)
# The first seat draws a 5, and each racer has one in the first slot.
_CARDS = "Ac Qs Ad 10c 5s 6d 7h 3c 5h 9d 2c Kh 2h 3h 4s 9c 6s 5d"
_START = 10**12


class Screen(Enum):
    CHAT = auto()
    PAGE = auto()
    LYING_PAGE = auto()  # it claims a reaction of 0
    STALLING_PAGE = auto()  # it does that, and answers pings late to get the largest allowance


class Attempt(NamedTuple):
    """One player's slap. Times run from when the match counts the discard as shown."""

    reaction: float
    arrives: float
    round_trip: float | None = None  # as the socket has measured it; None in the chat
    claims: float = 0
    reaches_telegram: float = 0


def attempt(screen: Screen, network: Network, chance: Random) -> Attempt:
    def cross(usual: float) -> float:
        stall = chance.uniform(*_STALL) if chance.random() < _STALL_CHANCE else 0
        return usual * math.exp(chance.gauss(0, _JITTER)) + stall

    usual, reaction = network(chance), chance.uniform(*_REACTION)
    back = cross(usual) + chance.uniform(*_PAINT) + reaction + cross(usual)
    if screen is Screen.CHAT:
        back -= cross(_ACCEPTANCE)
        return Attempt(reaction, back + cross(_WEBHOOK), reaches_telegram=back)
    round_trip = median(cross(usual) + cross(usual) for _ in range(_PINGS))
    measured = reaction + chance.uniform(*_STOPWATCH_ERROR)
    if screen is Screen.PAGE:
        return Attempt(reaction, back, round_trip, measured)
    return Attempt(reaction, back, round_trip + 1_000 * (screen is Screen.STALLING_PAGE))


class Track:
    """A table of four, stopped just before a discard that two of them can slap."""

    def __init__(self) -> None:
        self._match, self._now, self._deck = Match(), _START, Deck(1)
        self._deck.stack = cards(_CARDS)
        self._give(inputs.Open(Lobby(House(), _PEOPLE[0])))
        for position in range(1, len(_PEOPLE)):
            self._ask(position, inputs.Join)
        self._ask(0, inputs.Ready)
        for position in range(len(_PEOPLE)):
            self._ask(position, inputs.Look)
        self._wait_until(_START + 10_000)
        self._ask(_DISCARDER, inputs.Draw)
        self._start = self._now, msgspec.json.encode(self._match)

    def winner(self, attempts: list[Attempt]) -> int | None:
        """Which of the two racers wins. There is an attempt for each seat, of which only theirs are made."""
        shown_at, stored = self._start
        self._now, self._match = shown_at, msgspec.json.decode(stored, type=Match)
        for person, each in zip(_PEOPLE, attempts, strict=True):
            if each.round_trip is not None:
                self._give(inputs.Present(person.user, race.allowance(each.round_trip)))
        self._ask(_DISCARDER, inputs.Discard)
        for position in sorted(_RACERS, key=lambda position: attempts[position].arrives):
            each = attempts[position]
            self._wait_until(shown_at + round(each.arrives))
            if each.round_trip is None:
                self._ask(position, inputs.Slap, Place(position, 0), round(each.reaches_telegram * 1_000))
            else:
                self._ask(position, inputs.Slap, Place(position, 0), reaction=round(each.claims))
        self._wait_until(self._now + race.LONGEST_WAIT)
        verdict = self._match.verdict
        return verdict and _RACERS.index(self._match.order.index(verdict.winner))

    def _ask(self, position: int, kind: Callable[..., inputs.Input], *more: object, **named: object) -> None:
        match = self._match
        seen = inputs.Seen(match.id, match.deal_number, match.race.token if match.race else "")
        self._give(kind(_PEOPLE[position], seen, *more, **named))

    def _give(self, given: inputs.Input) -> None:
        match, now = self._match, self._now
        apply(match, given, now, self._deck)
        if match.shown < match.version:
            apply(match, inputs.Shown(match.version, now), now, self._deck)
        apply(match, inputs.Tick(), now, self._deck)

    def _wait_until(self, end: int) -> None:
        while self._match.due is not None and self._match.due < end:
            self._now = self._match.due
            self._give(inputs.Tick())
        self._now = end


def duels(first: Screen, second: Screen, network: Network, count: int = DUELS) -> Duels:
    """The two seats that do not race have the same screens as the two that do, and never pass."""
    track, chance, wrong, won = Track(), Random(1), [], []
    screens = [Screen.CHAT if first is Screen.CHAT else Screen.PAGE, first, second, second]
    for _ in range(count):
        attempts = [attempt(screen, network, chance) for screen in screens]
        one, other = (attempts[position].reaction for position in _RACERS)
        winner = track.winner(attempts)
        wrong.append(winner != (0 if one <= other else 1))
        won.append(winner == 0)
    return Duels(fmean(wrong), fmean(won))


def measure_races() -> dict[str, Races]:
    tell(f"{DUELS:,} races for each pair of screens and each kind of link")
    return {
        name: Races(
            live=duels(Screen.PAGE, Screen.PAGE, network),
            chat=duels(Screen.CHAT, Screen.CHAT, network),
            mixed=duels(Screen.PAGE, Screen.CHAT, network),
            lying=duels(Screen.LYING_PAGE, Screen.PAGE, network),
            stalling=duels(Screen.STALLING_PAGE, Screen.PAGE, network),
        )
        for name, network in NETWORKS.items()
    }
