"""Practice deals of the hard level. Each position that it passes through is noted, for learning."""

from collections import deque
from copy import copy
from dataclasses import dataclass, field
from random import Random
from statistics import fmean

from msgspec.structs import replace

from cambio_tg.computer import Level
from cambio_tg.computer.calls import risks_now
from cambio_tg.computer.features import NO_RISKS, features, rule_features
from cambio_tg.computer.kinds import kinds_of
from cambio_tg.computer.memory import after_the_slaps
from cambio_tg.computer.network import Moment, after_discard, before_draw, worth
from cambio_tg.computer.outlook import Outlook
from cambio_tg.computer.plans import discarded
from cambio_tg.game import (
    CABO,
    DUTCH,
    INTERNATIONAL,
    ITALIAN,
    Call,
    Discarded,
    Draw,
    Phase,
    new_deal,
    scores,
    view,
)
from tests.harness.house_rules import random_rules

from .matches import Sitting
from .players import Computer
from .simple import Simple

# A call is a close choice if the worths of calling and of playing on differ by less than this.
CLOSE = 1.5
# The share of the close choices whose other branch is played too. Playing on takes longer than a last lap.
TRIES_CALL, TRIES_PLAYING_ON = 0.6, 0.5


@dataclass
class Trail:
    """The positions of one seat in one deal, and the `result` that `worth` should have foreseen."""

    rules: list[float]
    positions: list[tuple[Moment, list[float]]] = field(default_factory=list)
    result: float = 0.0


class Pupil(Computer):
    """The hard level, taking notes.

    It could never find out that it calls too early or too late by following its own habits. So at a close
    choice it also leaves a copy of the deal in `branches`, where the other choice is played out later.
    """

    def __init__(self, rng: Random) -> None:
        super().__init__(Level.HARD, rng)
        self.positions, self.branches, self.sitting = [], [], None

    def watch(self, outcome, seat):
        super().watch(outcome, seat)
        for event in outcome.events:
            if isinstance(event, Discarded) and event.seat == seat:
                # The choice of this discard was made while the turn was still going on.
                outlook = Outlook(replace(self.memory, turns=self.memory.turns - 1), view(outcome.deal, seat))
                hands, risks = discarded(outlook, outlook.hands, outlook.seen_card(event.card))
                self.positions.append((after_discard(outlook, hands), features(outlook, hands, risks)))

    def move(self, seen):
        move = super().move(seen)
        if seen.phase is Phase.DRAW and seen.giver is None:
            outlook = Outlook(after_the_slaps(self.memory, seen), seen)
            if isinstance(move, Call | Draw):
                self._note_choice(outlook, before_draw(outlook), NO_RISKS, isinstance(move, Call))
        return move

    def calls(self, seen):
        # With its own turn next, it chooses at the start of that turn.
        if seen.turn == seen.seat:
            return False
        calls, outlook = super().calls(seen), Outlook(self.memory, seen)
        self._note_choice(outlook, Moment.WAITING, risks_now(outlook), calls)
        return calls

    def _timed(self, decide, seen):
        return decide(self.memory, self.level, seen, self.rng)

    def _note_choice(self, outlook, going_on, risks, calls):
        read = features(outlook, outlook.hands, risks)
        made, other = (Moment.CALLED, going_on) if calls else (going_on, Moment.CALLED)
        self.positions.append((made, read))
        if self.sitting and outlook.view.may_call:
            gap = worth(outlook, outlook.hands, made, risks) - worth(outlook, outlook.hands, other, risks)
            share = (TRIES_PLAYING_ON if calls else TRIES_CALL) * (1 if gap < CLOSE else 0.15)
            if self.rng.random() < share:
                players = [copy(player) for player in self.sitting.players]
                self.branches.append((Sitting(self.sitting.deal, players, self.rng), other, read))


def practise(seed: str) -> list[Trail]:
    """Play one deal, and its branches."""
    rng = Random(seed)
    rules = rng.choices([ITALIAN, INTERNATIONAL, CABO, DUTCH, random_rules(rng)], [38, 30, 8, 9, 15])[0]
    seats = rng.choices([2, 3, 4, 6, 9], [68, 8, 21, 2.5, 0.5])[0]
    # Some rivals play by rules of thumb, as people do. Self-play alone would expect every rival to be sharp.
    players = [Pupil(rng) if rng.random() < 0.5 else Simple(rng, rng.uniform(4, 11)) for _ in range(seats)]
    players[0] = Pupil(rng)
    sitting = Sitting(new_deal(rules, seats, rng, dealer=rng.randrange(seats)), players, rng)
    pupils = {seat: player for seat, player in enumerate(players) if isinstance(player, Pupil)}
    players[0].sitting = sitting
    deque(sitting.play_out(), maxlen=0)
    trails = [_trail(sitting, seat) for seat in pupils]
    return trails + [_play_branch(*branch) for branch in players[0].branches]


def _play_branch(sitting: Sitting, moment: Moment, read: list[float]) -> Trail:
    for player in sitting.players:
        player.positions, player.sitting = [], None
    sitting.players[0].positions.append((moment, read))
    racing = sitting.deal.turn != 0
    if moment is not Moment.WAITING:
        sitting.act(Call(0) if moment is Moment.CALLED else Draw(0))
    if racing:
        deque(sitting.race(), maxlen=0)
    deque(sitting.play_out(), maxlen=0)
    return _trail(sitting, 0)


def _trail(sitting: Sitting, seat: int) -> Trail:
    rules, totals = sitting.deal.rules, [score.total for score in scores(sitting.deal)]
    own = totals.pop(seat)
    result = (fmean(totals) - own) / kinds_of(rules).unit
    return Trail(rule_features(rules, len(totals) + 1), sitting.players[seat].positions, result)
