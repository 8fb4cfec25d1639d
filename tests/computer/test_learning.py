"""The program that learns the weights, and the network that plays with them, must agree."""

from random import Random

import msgspec
import numpy as np
import pytest

from benchmarks.strength import learn
from benchmarks.strength.practice import practise
from cambio_tg.computer import Memory, network
from cambio_tg.computer.features import NO_RISKS, features, rule_features
from cambio_tg.computer.outlook import Outlook
from cambio_tg.game import CABO, new_deal, view


def outlook_and_features():
    outlook = Outlook(Memory(), view(new_deal(CABO, 3, Random(0)), 0))
    return outlook, features(outlook, outlook.hands, NO_RISKS), [*rule_features(CABO, 3), 1.0]


def test_the_weights_have_one_number_for_each_feature():
    """If this fails, a feature was added or removed, and the weights must be learnt again."""
    _, read, rules = outlook_and_features()
    weights = network.WEIGHTS
    assert [len(row) for row in weights.hidden] == [len(read)] * learn.HIDDEN
    assert [len(row) for row in weights.by_rules] == [len(rules)] * learn.HIDDEN
    assert [len(row) for row in weights.outputs] == [len(read) + learn.HIDDEN + 1] * len(network.Moment)


@pytest.mark.parametrize("moment", network.Moment)
def test_the_learner_and_the_computers_give_a_position_the_same_worth(moment):
    outlook, read, rules = outlook_and_features()
    learner = learn.Learner(len(read), len(rules))
    learner.weights = {name: np.array(rows) for name, rows in msgspec.structs.asdict(network.WEIGHTS).items()}
    (worth,), _ = learner.worths(np.array([read]), np.array([rules]), np.array([moment]))
    assert worth == pytest.approx(network.worth(outlook, outlook.hands, moment))


def test_fitting_brings_the_worths_closer_to_how_the_deals_went():
    data = learn.as_arrays([trail for deal in range(8) for trail in practise(f"test/{deal}")])
    learner = learn.Learner(data["read"].shape[1], data["rules"].shape[1])

    def error():
        worths, _ = learner.worths(data["read"], data["rules"], data["moment"])
        return np.mean((worths - data["result"]) ** 2)

    before = error()
    learner.fit(data, steps=200)
    assert error() < before / 2
