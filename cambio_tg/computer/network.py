"""What a position is worth: a small neural network, whose weights `benchmarks.strength.learn` writes."""

from enum import IntEnum
from functools import lru_cache
from importlib.resources import files
from math import tanh
from operator import add, mul

import msgspec
from msgspec import Struct

from cambio_tg.game import Rules

from .features import NO_RISKS, Risks, features, rule_features
from .hands import Hands
from .outlook import Outlook


class Moment(IntEnum):
    """When a position is judged. The network has one output for each."""

    DISCARDED = 0  # the computer's turn is over, and its slap is taken as made
    WAITING = 1  # it has let the chance to call go by
    DRAWING = 2
    CALLED = 3
    LAST_DISCARDED = 4  # as DISCARDED, once a rival has called
    LAST_DRAWING = 5
    OUT = 6


class Weights(Struct):
    """`hidden` and `by_rules` have a row for each hidden unit, and `outputs` one for each `Moment`.

    A row of `by_rules` ends with the unit's bias. An output reads the features, the hidden units, and a 1.
    """

    hidden: list[list[float]]
    by_rules: list[list[float]]
    outputs: list[list[float]]


WEIGHTS = msgspec.json.decode((files(__package__) / "weights.json").read_bytes(), type=Weights)


def worth(outlook: Outlook, hands: Hands, moment: Moment, risks: Risks = NO_RISKS) -> float:
    """By how much the computer expects to beat the mean of its rivals' scores in this deal, as a value."""
    read = features(outlook, hands, risks)
    sums = [sum(map(mul, row, read)) for row in WEIGHTS.hidden]
    hidden = map(tanh, map(add, sums, biases(outlook.rules, len(hands))))
    return read[0] + sum(map(mul, WEIGHTS.outputs[moment], [*read, *hidden, 1.0]))


def after_discard(outlook: Outlook, hands: Hands) -> Moment:
    caller = outlook.view.caller
    if not hands[outlook.seat].count:
        return Moment.OUT
    if caller is None:
        return Moment.DISCARDED
    return Moment.CALLED if caller == outlook.seat else Moment.LAST_DISCARDED


def before_draw(outlook: Outlook) -> Moment:
    return Moment.DRAWING if outlook.view.caller is None else Moment.LAST_DRAWING


@lru_cache(maxsize=256)
def biases(rules: Rules, seats: int) -> list[float]:
    read = [*rule_features(rules, seats), 1.0]
    return [sum(map(mul, row, read)) for row in WEIGHTS.by_rules]
