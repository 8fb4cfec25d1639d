"""Deals and matches among computers, with no table around them."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from cambio_tg import computer
from cambio_tg.computer import Level
from cambio_tg.game import (
    Action,
    Call,
    Count,
    Deal,
    Discarded,
    OpeningLook,
    Outcome,
    Phase,
    Rules,
    Start,
    new_deal,
    play,
    scores,
    view,
)

from .players import Computer, Stopwatch
from .simple import Simple

Player = Computer | Simple

DEALS = 3


class Wins(NamedTuple):
    """Counts of matches. A tie for the lowest total is in neither."""

    won: int
    lost: int


class Sitting:
    """A deal and its players. It is played as a table plays it, with every draw waiting for the slaps.

    The methods yield the outcome of each action.
    """

    def __init__(self, deal: Deal, players: Sequence[Player], rng: Random) -> None:
        self.deal, self.players, self.rng = deal, players, rng

    def play_out(self) -> Iterator[Outcome]:
        if self.deal.phase is Phase.OPENING:
            for seat in range(len(self.players)):
                yield self.act(OpeningLook(seat))
            yield self.act(Start())
        while self.deal.phase is not Phase.COUNTED:
            seat, last = self.deal.turn, self.deal.phase is Phase.LAST_SLAPS
            outcome = self.act(Count() if last else self.players[seat].move(view(self.deal, seat)))
            yield outcome
            if any(isinstance(event, Discarded) for event in outcome.events):
                yield from self.race(discarder=seat)

    def act(self, action: Action) -> Outcome:
        outcome = play(self.deal, action, self.rng)
        self.deal = outcome.deal
        for seat, player in enumerate(self.players):
            player.watch(outcome, seat)
        return outcome

    def race(self, discarder: int | None = None) -> Iterator[Outcome]:
        seats = [seat for seat, player in enumerate(self.players) if player.slap(view(self.deal, seat))]
        if discarder is not None and discarder not in seats:
            yield from self._offer_call(discarder)
        # Chance settles equal reflexes, so that no seat is favoured.
        seats.sort(key=lambda seat: (computer.reflex(self.players[seat].level, self.rng), self.rng.random()))
        for seat in seats:
            player, pile = self.players[seat], self.deal.pile
            if slap := player.slap(view(self.deal, seat)):
                yield self.act(slap)
                if self.deal.giver is not None:
                    yield self.act(player.move(view(self.deal, seat)))
                if self.deal.slaps_open and len(self.deal.pile) > len(pile):
                    yield from self.race()
                yield from self._offer_call(seat)

    def _offer_call(self, seat: int) -> Iterator[Outcome]:
        seen = view(self.deal, seat)
        if seen.rules.call_at_any_moment and seen.may_call and self.players[seat].calls(seen):
            yield self.act(Call(seat))


def play_out(deal: Deal, players: Sequence[Player], rng: Random) -> Iterator[Outcome]:
    return Sitting(deal, players, rng).play_out()


def match(names: Sequence[str], rules: Rules, seed: int, clock: Stopwatch) -> list[int]:
    """Each seat's total. The cards depend on the seed alone, not on who plays."""
    totals = [0] * len(names)
    for number in range(DEALS):
        rng = Random(f"{seed}/{number}")
        deal = new_deal(rules, len(names), rng, dealer=number % len(names))
        players = [Simple(rng) if name == "simple" else Computer(Level(name), rng, clock) for name in names]
        *_, last = play_out(deal, players, rng)
        totals = [total + score.total for total, score in zip(totals, scores(last.deal), strict=True)]
    return totals


def wins(first: str, second: str, rules: Rules, seeds: range, clock: Stopwatch, seats: int = 2) -> Wins:
    """One player `first` against `second` in all the other seats. It moves on a seat after each match."""
    won = lost = 0
    for seed in seeds:
        seat = seed % seats
        totals = match([first if each == seat else second for each in range(seats)], rules, seed, clock)
        own = totals.pop(seat)
        won += own < min(totals)
        lost += own > min(totals)
    return Wins(won, lost)


def wilson(won: int, played: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% interval of a win rate."""
    middle = (won + z * z / 2) / (played + z * z)
    half = z * math.sqrt(won * (played - won) / played + z * z / 4) / (played + z * z)
    return middle - half, middle + half


def deal_lengths(level: Level, rules: Rules, seats: int, seeds: range, clock: Stopwatch) -> list[int]:
    """The turns in each deal at a table of equal computers."""
    lengths = []
    for seed in seeds:
        rng = Random(seed)
        players = [Computer(level, rng, clock) for _ in range(seats)]
        outcomes = play_out(new_deal(rules, seats, rng), players, rng)
        lengths.append(sum(isinstance(event, Discarded) for each in outcomes for event in each.events))
    return lengths
