"""Spells Python's values for `after`, `inputs`, `start_after` and `array` as a task file has them."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable, Mapping
from typing import Any

from berth._http import BerthError
from berth._values import plain
from berth._work import id_of, ids_of, is_many

# The paths of the maps that may hold such a value.
_OUTER_MAPS = ((), ("steps",), ("inputs",), ("array",))


def spelt(value: Any, path: tuple[Any, ...] = ()) -> Any:
    """Like `plain`, for a submission or for the part of one to which the keys in `path` lead."""
    if value is None:
        return None
    in_step = path[2:] if len(path) >= 2 and path[0] == "steps" else path
    field = ".".join(map(str, path))
    if in_step in _OUTER_MAPS and isinstance(value, Mapping):
        return {plain(key): spelt(inner, (*path, key)) for key, inner in value.items()}
    if in_step == ("after",):
        return _after(value)
    if len(in_step) == 2 and in_step[0] == "after":
        return _entry(value)
    if len(in_step) == 2 and in_step[0] == "inputs":
        return _reference(value)
    if in_step == ("start_after",):
        return time_or_length(value, field)
    if in_step == ("array",) and is_many(value):
        return {"indexes": _indexes(value, field)}
    if in_step == ("array", "indexes") and is_many(value):
        return _indexes(value, field)
    return plain(value)


def _reference(work: Any) -> int | str:
    """Text may be a step's name."""
    return work if isinstance(work, str) else id_of(work)


def _after(given: Any) -> list[Any]:
    if isinstance(given, Mapping):
        return [_entry(given)]
    if hasattr(given, "keys") and "id" in given:
        # A pandas row or table.
        return ids_of(given)
    values = given.tolist() if hasattr(given, "tolist") else given
    return [_entry(one) for one in values] if is_many(values) else [_entry(values)]


def _entry(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return _reference(given)
    # PyYAML reads the key `on` as True.
    entry = {"on" if key is True else key: value for key, value in given.items()}
    # Only the master's answers lose their other keys, so that a misspelt `on` is refused.
    if "state" in entry:
        entry = {key: entry[key] for key in ("id", "on") if key in entry}
    if "id" in entry:
        entry["id"] = _reference(entry["id"])
    return plain(entry)


def time_or_length(start: Any, field: str) -> Any:
    if isinstance(start, datetime.timedelta):
        # What is past already is no wait.
        return f"{max(math.ceil(start.total_seconds()), 0)}s"
    if isinstance(start, datetime.datetime) and start.utcoffset() is not None:
        return start.isoformat()
    if isinstance(start, datetime.date):
        advice = "give a datetime with `tzinfo`, or call its `astimezone()` for this machine's zone"
        raise BerthError(f"{field}: {start} names no time zone; {advice}", 422, field)
    return plain(start)


def _indexes(given: Iterable[Any], field: str) -> str:
    if isinstance(given, range):
        runs = [given if given.step > 0 else given[::-1]] if given else []
    else:
        runs = _runs_of(sorted({_index(one) for one in given}))
    if not runs:
        raise BerthError(f"{field}: is empty; an array needs at least one index", 422, field)
    if runs[0].start < 0:
        raise BerthError(f"{field}: {runs[0].start} is negative; indexes count from 0", 422, field)
    return ",".join(map(_run_text, runs))


def _index(given: Any) -> int:
    value = given.tolist() if hasattr(given, "tolist") else given
    # A mask, given by mistake, must not pass for the indexes 0 and 1.
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{given!r} is not an index of an array")
    return int(value)


def _runs_of(rising: list[int]) -> list[range]:
    """Joins evenly spaced indexes, since the master limits the number of parts."""
    runs: list[range] = []
    for index in rising:
        if runs and (len(runs[-1]) == 1 or index - runs[-1][-1] == runs[-1].step):
            runs[-1] = range(runs[-1].start, index + 1, index - runs[-1][-1])
        else:
            runs.append(range(index, index + 1))
    return runs


def _run_text(run: range) -> str:
    first, last = run[0], run[-1]
    if first == last:
        return str(first)
    if run.step == 1:
        return f"{first}-{last}"
    return f"{first},{last}" if last == first + run.step else f"{first}-{last}:{run.step}"
