"""Sums up the shards. Each has a folder under /scores, and the hyperparameters are the best trial's."""

from pathlib import Path
from statistics import fmean

import berth


def main() -> None:
    losses = [float(file.read_text()) for file in Path("/scores").glob("*/loss")]
    print(f"lr {berth.hparams()['lr']} has a mean loss of {fmean(losses):.2f} on {len(losses)} shards")


if __name__ == "__main__":
    main()
