"""Scores the best trial's line on the shard of this element."""

import json
import os
from pathlib import Path
from statistics import fmean

import berth


def main() -> None:
    slope, offset = json.loads(Path("/model/line.json").read_text())
    points = json.loads(Path(f"/data/shard-{os.environ['BERTH_INDEX']}.json").read_text())
    loss = fmean((slope * x + offset - y) ** 2 for x, y in points)
    (berth.checkpoint_dir() / "loss").write_text(str(loss))


if __name__ == "__main__":
    main()
