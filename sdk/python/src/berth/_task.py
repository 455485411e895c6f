"""For use inside a task. These need only the standard library, and work without Berth too."""

from __future__ import annotations

import json
import math
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

# The master drops a whole line that breaks one of its limits, so `report` keeps within them.
_NUMBERS_PER_LINE = 200
_MAX_DEPTH = 32
_NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,200}")


def hparams(defaults: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The trial's hyperparameters, laid over `defaults`. Outside a trial, just the defaults."""
    return _merge(defaults or {}, json.loads(os.environ.get("BERTH_HPARAMS", "{}")))


def _merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        is_nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = _merge(merged[key], value) if is_nested else value
    return merged


def index() -> int | None:
    """This element's index. Outside an array it is None."""
    text = os.environ.get("BERTH_INDEX")
    return int(text) if text else None


def inputs() -> dict[str, dict[str, Any]]:
    """For each mount path under `inputs`, the `id` of the work that is there, and its `hparams` if it is a trial."""
    return dict(json.loads(os.environ.get("BERTH_INPUTS") or "{}"))


def report(metrics: Mapping[Any, object] | None = None, /, **more: object) -> None:
    """Reports numbers, as in `report(step=10, loss=0.31, val={"top1": 0.9})`. One-element tensors will do.

    Whatever is not a number is left out, and so is a step that is not finite. So is a name that is over 200 characters
    or holds a control character. No value makes it raise. More than 200 numbers are spread over several lines of the
    log.
    """
    numbers = dict(_numbers_in(metrics, (), ()))
    numbers.update(_numbers_in(more, (), ()))
    step = numbers.pop(("step",), math.nan)
    first = [(("step",), step)] if math.isfinite(step) else []
    others = list(numbers.items())
    if not first and not others:
        return
    room = _NUMBERS_PER_LINE - len(first)
    for start in range(0, max(len(others), 1), room):
        fields = _nest([*first, *others[start : start + room]])
        # One write, so that another process's output cannot split the line.
        sys.stdout.write(f"berth-metrics {json.dumps(fields)}\n")
    sys.stdout.flush()


def _numbers_in(
    values: object, path: tuple[str, ...], enclosing: tuple[int, ...]
) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each number with the keys that lead to it. `enclosing` has the ids of the maps around this one."""
    if not isinstance(values, Mapping) or id(values) in enclosing or len(path) >= _MAX_DEPTH:
        return
    try:
        items = list(values.items())
    except Exception:
        return
    for key, value in items:
        # Each library has its own exceptions for what is not a number.
        try:
            inner = (*path, str(key))
            if isinstance(value, Mapping):
                yield from _numbers_in(value, inner, (*enclosing, id(values)))
            elif _NAME.fullmatch(".".join(inner)):
                yield inner, _number(value)
        except Exception:
            continue


def _number(value: Any) -> float:
    if hasattr(value, "item"):
        value = value.item()
    if not isinstance(value, int):
        return float(value)
    if abs(value) > sys.float_info.max:
        return math.inf if value > 0 else -math.inf
    return int(value) if abs(value) < 2**63 else float(value)


def _nest(numbers: list[tuple[tuple[str, ...], float]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for path, number in numbers:
        place = fields
        for key in path[:-1]:
            if not isinstance(place.get(key), dict):
                place[key] = {}
            place = place[key]
        place[path[-1]] = number
    return fields


def checkpoint_dir() -> Path:
    """The folder that outlives the task's pods. Outside Berth it is `./checkpoints`.

    In a pool without a checkpoint volume, it raises `RuntimeError`.
    """
    if "BERTH_TASK_ID" in os.environ and "BERTH_CHECKPOINT_DIR" not in os.environ:
        raise RuntimeError("this task's pool has no checkpoint_volume, so whatever it saves would be lost")
    folder = Path(os.environ.get("BERTH_CHECKPOINT_DIR", "checkpoints")).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def mark_checkpoint() -> None:
    """Says that the work so far is saved, so that a preemption now would lose the least.

    Any rank's mark counts for the whole task, and the scheduler learns of it within 10 s. Printing the line
    `berth-checkpoint` does the same, even after a logger's prefix.
    """
    sys.stdout.write("berth-checkpoint\n")
    sys.stdout.flush()
