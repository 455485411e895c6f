"""For use inside a task. These need only the standard library, and work without Berth too."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, SupportsFloat


def hparams(defaults: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The trial's hyperparameters, laid over `defaults`. Outside a trial, just the defaults."""
    return _merge(defaults or {}, json.loads(os.environ.get("BERTH_HPARAMS", "{}")))


def _merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        is_nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = _merge(merged[key], value) if is_nested else value
    return merged


def report(metrics: Mapping[str, SupportsFloat] | None = None, /, **more: SupportsFloat) -> None:
    """Reports numbers, as in `report(step=10, loss=0.31)`. One-element tensors will do."""
    numbers: dict[str, float] = {}
    for name, value in {**(metrics or {}), **more}.items():
        try:
            numbers[name] = int(value) if isinstance(value, int) else float(value)
        except (TypeError, ValueError) as error:
            raise TypeError(f"the metric {name!r} is not a number: {value!r}") from error
    # One write, so that another process's output cannot split the line.
    sys.stdout.write(f"berth-metrics {json.dumps(numbers)}\n")
    sys.stdout.flush()


def checkpoint_dir() -> Path:
    """The folder that outlives the task's pods. Outside Berth it is `./checkpoints`."""
    if "BERTH_TASK_ID" in os.environ and "BERTH_CHECKPOINT_DIR" not in os.environ:
        raise RuntimeError("this task's pool has no checkpoint_volume, so whatever it saves would be lost")
    folder = Path(os.environ.get("BERTH_CHECKPOINT_DIR", "checkpoints")).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
