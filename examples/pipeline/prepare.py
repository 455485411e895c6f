"""Writes noisy points of a line: one file to train on, and four shards to score."""

import json
import random

import berth


def main() -> None:
    noise = random.Random(1)
    for name in ["train", "shard-0", "shard-1", "shard-2", "shard-3"]:
        inputs = [noise.uniform(-1, 1) for _ in range(200)]
        points = [(x, 3 * x + 1 + noise.gauss(0, 0.1)) for x in inputs]
        (berth.checkpoint_dir() / f"{name}.json").write_text(json.dumps(points))


if __name__ == "__main__":
    main()
