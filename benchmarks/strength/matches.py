"""Deals and matches among computers, with no table around them."""

import math
from collections.abc import Iterator, Sequence
from random import Random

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

from .players import Computer, Plain, Stopwatch

DEALS = 3
PAIRINGS = (("medium", "easy", 0.65), ("hard", "medium", 0.65), ("hard", "plain", 0.60))


def play_out(deal: Deal, players: Sequence[Computer], rng: Random) -> Iterator[Outcome]:
    """Play a deal as a table does, with every draw waiting for the slaps. Yields each action's outcome."""

    def act(action: Action) -> Iterator[Outcome]:
        nonlocal deal
        outcome = play(deal, action, rng)
        deal = outcome.deal
        for seat, player in enumerate(players):
            player.watch(outcome, seat)
        yield outcome
        if any(isinstance(event, Discarded) for event in outcome.events):
            yield from race(outcome.events[-1].seat)

    def race(discarder: int) -> Iterator[Outcome]:
        slaps = [slap for seat, player in enumerate(players) if (slap := player.slap(view(deal, seat)))]
        if all(slap.seat != discarder for slap in slaps):
            yield from offer_call(discarder)
        # Chance settles equal reflexes, so that no seat is favoured.
        slaps.sort(key=lambda slap: (computer.reflex(players[slap.seat].level, rng), rng.random()))
        for seat in (slap.seat for slap in slaps):
            if slap := players[seat].slap(view(deal, seat)):
                yield from act(slap)
                if deal.giver is not None:
                    yield from act(players[seat].move(view(deal, seat)))
                yield from offer_call(seat)

    def offer_call(seat: int) -> Iterator[Outcome]:
        may_call = deal.rules.call_at_any_moment and deal.caller is None and deal.phase is not Phase.COUNTED
        if may_call and players[seat].calls(view(deal, seat)):
            yield from act(Call(seat))

    for seat in range(len(players)):
        yield from act(OpeningLook(seat))
    yield from act(Start())
    while deal.phase is not Phase.COUNTED:
        last = deal.phase is Phase.LAST_SLAPS
        yield from act(Count() if last else players[deal.turn].move(view(deal, deal.turn)))


def match(names: Sequence[str], rules: Rules, seed: int, clock: Stopwatch) -> list[int]:
    """Each seat's total. The cards depend on the seed alone, not on who plays."""
    totals = [0] * len(names)
    for number in range(DEALS):
        rng = Random(f"{seed}/{number}")
        deal = new_deal(rules, len(names), rng, dealer=number % len(names))
        players = [Plain(rng) if name == "plain" else Computer(Level(name), rng, clock) for name in names]
        *_, last = play_out(deal, players, rng)
        totals = [total + score.total for total, score in zip(totals, scores(last.deal), strict=True)]
    return totals


def wins(first: str, second: str, rules: Rules, seeds: range, clock: Stopwatch) -> int:
    """How many matches `first` wins outright. The two change seats from one match to the next."""
    won = 0
    for seed in seeds:
        seat = seed % 2
        totals = match((second, first) if seat else (first, second), rules, seed, clock)
        won += totals[seat] < totals[1 - seat]
    return won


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
