"""Learn the computers' weights from nothing: `OMP_NUM_THREADS=1 python -m benchmarks.strength.learn`.

Each round plays deals with the weights so far, and then fits the network to how the deals went. The method
is TD(λ): a position should be worth a blend of the later positions' worths and the deal's result.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from cambio_tg.computer import network
from cambio_tg.computer.network import Moment

from .practice import Trail, practise

HIDDEN = 16
LAMBDA = 0.5
DECAY = 3e-5
BATCH = 512
# The share of all deals that each round plays. The first rounds are short, because their play is poor.
ROUNDS = (0.003, 0.007, 0.015, 0.025, 0.04, 0.06, 0.1, 0.15, 0.18, 0.2, 0.22)
ROUNDS_KEPT = 5


def as_arrays(trails: list[Trail]) -> dict[str, np.ndarray]:
    """One row for each position. `left` counts the positions that follow it in its trail."""
    rows = [
        (read, [*trail.rules, 1.0], moment, len(trail.positions) - 1 - number, trail.result)
        for trail in trails
        for number, (moment, read) in enumerate(trail.positions)
    ]
    types = {"read": np.float32, "rules": np.float32, "moment": int, "left": int, "result": np.float32}
    return {
        name: np.array(column, types[name])
        for name, column in zip(types, zip(*rows, strict=True), strict=True)
    }


class Learner:
    """The network of `cambio_tg.computer.network` as matrices, fitted by Adam."""

    def __init__(self, features: int, rules: int) -> None:
        self.rng = np.random.default_rng(0)
        self.weights = {
            "hidden": self.rng.normal(0, 0.1, (HIDDEN, features)).astype(np.float32),
            "by_rules": self.rng.normal(0, 0.1, (HIDDEN, rules)).astype(np.float32),
            "outputs": np.zeros((len(Moment), features + HIDDEN + 1), np.float32),
        }

    def worths(self, read, rules, moment):
        """Also returns what the outputs read."""
        hidden = np.tanh(read @ self.weights["hidden"].T + rules @ self.weights["by_rules"].T)
        last = np.hstack([read, hidden, rules[:, -1:]])
        return read[:, 0] + np.einsum("ij,ij->i", last, self.weights["outputs"][moment]), last

    def targets(self, data):
        worths, _ = self.worths(data["read"], data["rules"], data["moment"])
        targets = data["result"].copy()
        for left in range(1, data["left"].max() + 1):
            (rows,) = np.nonzero(data["left"] == left)
            targets[rows] = (1 - LAMBDA) * worths[rows + 1] + LAMBDA * targets[rows + 1]
        return targets

    def fit(self, data, steps: int, passes: int = 8) -> None:
        """The targets depend on the weights, so they are worked out again for each pass."""
        mean, square = ({name: np.zeros_like(each) for name, each in self.weights.items()} for _ in range(2))
        for step in range(steps):
            if step % (steps // passes) == 0:
                targets = self.targets(data)
            rows = self.rng.integers(len(targets), size=BATCH)
            rate = 0.006 * min(1, (step + 1) / 50) * (1 - step / steps)
            batch = data["read"][rows], data["rules"][rows], data["moment"][rows], targets[rows]
            for name, slope in self._slopes(*batch).items():
                slope += DECAY * self.weights[name]
                mean[name] += 0.1 * (slope - mean[name])
                square[name] += max(0.002, 1 / (step + 1)) * (slope**2 - square[name])
                self.weights[name] -= rate * mean[name] / (np.sqrt(square[name]) + 1e-6)

    def _slopes(self, read, rules, moment, targets):
        worths, last = self.worths(read, rules, moment)
        # Rare house rules give huge results, which must not outweigh everything else.
        error = (np.clip(worths - targets, -6, 6) / len(targets))[:, None]
        units = slice(read.shape[1], -1)
        back = error * self.weights["outputs"][moment, units] * (1 - last[:, units] ** 2)
        outputs = np.eye(len(Moment), dtype=np.float32)[moment].T @ (error * last)
        return {"hidden": back.T @ read, "by_rules": back.T @ rules, "outputs": outputs}

    def as_lists(self) -> dict[str, list[list[float]]]:
        return {name: each.astype(float).round(4).tolist() for name, each in self.weights.items()}


def play_with(weights: dict[str, list[list[float]]]) -> None:
    network.WEIGHTS = network.Weights(**weights)
    network.biases.cache_clear()


def write(weights: dict[str, list[list[float]]], path: Path) -> None:
    """One row of weights on each line."""
    path.write_text(json.dumps(weights, separators=(",", ":")).replace("],", "],\n") + "\n")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.strength.learn", description="Learn the weights.")
    parser.add_argument("--deals", type=int, default=20_000, help="deals in all (default: 20000)")
    parser.add_argument(
        "--out", type=Path, default=Path(network.__file__).with_name("weights.json"), help="the file to write"
    )
    args = parser.parse_args()
    play_with({"hidden": [], "by_rules": [], "outputs": [[] for _ in Moment]})
    learner, rounds = None, []
    for number, share in enumerate(ROUNDS, 1):
        deals = range(max(1, round(share * args.deals)))
        rounds.append(as_arrays([each for deal in deals for each in practise(f"practice/{number}/{deal}")]))
        del rounds[:-ROUNDS_KEPT]
        data = {name: np.concatenate([each[name] for each in rounds]) for name in rounds[0]}
        learner = learner or Learner(data["read"].shape[1], data["rules"].shape[1])
        learner.fit(data, steps=max(8, 25 * len(data["read"]) // BATCH))
        play_with(learner.as_lists())
        print(f"Round {number} of {len(ROUNDS)}: fitted to {len(data['read']):,} positions", flush=True)
    write(learner.as_lists(), args.out)


if __name__ == "__main__":
    main()
