"""Trains a network with one hidden layer, in plain Python, so that it runs in any Python image."""

import json
import math
import os
import random
from pathlib import Path

EPOCHS = 64
Example = tuple[float, float, float]


def rings(count: int) -> list[Example]:
    """Points in a square, labelled 1 if they lie near its centre."""
    points = [(random.uniform(-2, 2), random.uniform(-2, 2)) for _ in range(count)]
    return [(x, y, float(math.hypot(x, y) < 1.5)) for x, y in points]


class Network:
    def __init__(self, width: int) -> None:
        # For each hidden unit: two input weights, a bias and an output weight.
        self.units = [[random.gauss(0, 0.5) for _ in range(4)] for _ in range(width)]
        self.bias = 0.0

    def predict(self, x: float, y: float) -> tuple[float, list[float]]:
        hidden = [math.tanh(a * x + b * y + c) for a, b, c, _ in self.units]
        logit = self.bias + sum(unit[3] * value for unit, value in zip(self.units, hidden))
        return 1 / (1 + math.exp(-max(-30, min(30, logit)))), hidden

    def learn(self, example: Example, rate: float) -> None:
        x, y, label = example
        chance, hidden = self.predict(x, y)
        error = rate * (chance - label)
        self.bias -= error
        for unit, value in zip(self.units, hidden):
            inner = error * unit[3] * (1 - value * value)
            unit[:] = [unit[0] - inner * x, unit[1] - inner * y, unit[2] - inner, unit[3] - error * value]


def main() -> None:
    hparams = json.loads(os.environ.get("BERTH_HPARAMS", '{"lr": 0.03, "width": 8}'))
    random.seed(0)
    training, held_out, network = rings(1500), rings(500), Network(hparams["width"])
    for epoch in range(1, EPOCHS + 1):
        for example in training:
            network.learn(example, hparams["lr"])
        rights = [1 - abs(label - network.predict(x, y)[0]) for x, y, label in held_out]
        loss = -sum(map(math.log, rights)) / len(rights)
        accuracy = sum(right > 0.5 for right in rights) / len(rights)
        print("berth-metrics", json.dumps({"epoch": epoch, "loss": loss, "accuracy": accuracy}))
    (Path(os.environ.get("BERTH_CHECKPOINT_DIR", ".")) / "model.json").write_text(json.dumps(vars(network)))


if __name__ == "__main__":
    main()
