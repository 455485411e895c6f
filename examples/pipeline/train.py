"""Fits a line by gradient descent, with the learning rate of this trial."""

import json
from pathlib import Path
from statistics import fmean

import berth


def main() -> None:
    points = json.loads(Path("/data/train.json").read_text())
    rate = berth.hparams()["lr"]
    slope = offset = 0.0
    for step in range(1, 51):
        errors = [(slope * x + offset - y, x) for x, y in points]
        slope -= rate * fmean(error * x for error, x in errors)
        offset -= rate * fmean(error for error, _ in errors)
        berth.report(step=step, loss=fmean(error**2 for error, _ in errors))
    (berth.checkpoint_dir() / "line.json").write_text(json.dumps([slope, offset]))


if __name__ == "__main__":
    main()
