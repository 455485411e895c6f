"""Makes the submission that runs stored work again, by the same rules as `berth rerun`."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from berth._http import BerthError, Connection
from berth._values import Json, plain
from berth._warn import warn
from berth._work import is_experiment

DATA_LABEL = "berth.dev/data"
# Begins the command that `berth run -it` gives its task.
SHELL_MARK = "# Holds this room for `berth run -it`."
# The keys of these maps may hold dots themselves.
TEXT_MAPS = ("env", "labels", "secrets", "volumes")
RANKING_FIELDS = ("metric", "smaller_is_better", "time_metric", "rank_by")


def spec_for(connection: Connection, work: int, changes: Iterable[Mapping[str, Any]], *, continues: bool) -> Json:
    if not is_experiment(connection, work):
        stored = _stored_task(connection, work)
    elif continues:
        raise BerthError(f"{work} is an experiment, which has no folder of its own; continue one of its trials", 422)
    else:
        stored = _spec_of(connection.call("GET", f"experiments/{work}"))
    spec = copy.deepcopy(stored)
    if continues:
        spec["checkpoint_from"] = work
    for overrides in changes:
        for path, value in plain(overrides).items():
            _override(spec, path, value)
    warn(_surprises(work, stored, spec))
    return spec


def _spec_of(work: Json) -> Json:
    if work["spec"] is None:
        raise BerthError(f"only the team {work['team']} may see what {work['id']} ran, and so run it again", 403)
    return dict(work["spec"])


def _stored_task(connection: Connection, work: int) -> Json:
    task = connection.call("GET", f"tasks/{work}")
    spec = _spec_of(task)
    commands = [role.get("run") for role in [spec, *spec.get("roles", [])]]
    if any(isinstance(command, str) and command.startswith(SHELL_MARK) for command in commands):
        raise BerthError(f"task {work} was a shell; start another with `berth run -it`", 422)
    if DATA_LABEL in spec.get("labels", {}):
        raise BerthError(f"{work} is stored data; give it to a task with `checkpoint_from: {work}`", 422)
    # A trial runs again as an experiment of one, which is what gives it its hyperparameters.
    if task["hparams"] is not None:
        searcher = _spec_of(connection.call("GET", f"experiments/{task['experiment']}"))["searcher"]
        spec["hyperparameters"] = _constants(task["hparams"])
        spec["searcher"] = {"name": "single", **{key: searcher[key] for key in RANKING_FIELDS if key in searcher}}
    return spec


def _constants(hparams: Json) -> Json:
    """A chosen value that has a `type` of its own must not be taken for a range."""

    def constant(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {"type": "const", "val": value} if "type" in value else _constants(value)

    return {name: constant(value) for name, value in hparams.items()}


def _override(spec: Json, path: str, value: Any) -> None:
    """`path` is a field, or the keys that lead to one with dots between, as `--set` takes them."""
    field = path.partition(".")[0]
    *outer_keys, last_key = path.split(".", 1 if field in TEXT_MAPS else -1)
    place: Any = spec
    for key in outer_keys:
        if isinstance(place, dict) and place.get(key) is None:
            place[key] = {}
        place = place[_slot(place, key, path)]
    # To a hyperparameter, None is a value like any other.
    keeps_none = field == "hyperparameters" and (value is not None or path != field)
    _lay_over(place, _slot(place, last_key, path), value, keeps_none=keeps_none)


def _slot(place: object, key: str, path: str) -> str | int:
    if isinstance(place, dict):
        return key
    if isinstance(place, list) and key.isdecimal() and int(key) < len(place):
        return int(key)
    raise BerthError(f"{path}: there is no `{key}` to set here", 422, path)


def _lay_over(place: Any, slot: str | int, value: Any, *, keeps_none: bool) -> None:
    if value is None and not keeps_none and isinstance(place, dict):
        place.pop(slot, None)
        return
    # A range of one type has no use for the bounds of another.
    is_range = keeps_none and isinstance(value, dict) and "type" in value
    if not isinstance(value, dict) or is_range:
        place[slot] = value
        return
    present = place.get(slot) if isinstance(place, dict) else place[slot]
    if not isinstance(present, dict):
        place[slot] = {}
    for key, inner in value.items():
        _lay_over(place[slot], key, inner, keeps_none=keeps_none)


def _surprises(work: int, stored: Json, spec: Json) -> list[str]:
    """Tells of what is carried over though the user may not expect it."""
    messages = []
    source = spec.get("checkpoint_from")
    if source is not None and source == stored.get("checkpoint_from"):
        messages.append(
            f"Like {work}, it uses task {source}'s checkpoint folder. For a new one, pass checkpoint_from=None."
        )
    before = stored.get("resources", {})
    after = spec.get("resources")
    if isinstance(after, dict):
        is_moved = before.get("gpus") != after.get("gpus") or stored.get("pool") != spec.get("pool")
        if is_moved and before.get("memory") is not None and before["memory"] == after.get("memory"):
            messages.append(
                f"It keeps the memory and CPU of {work}. "
                'For the pool\'s defaults, add "memory": None and "cpu": None to `resources`.'
            )
    return messages
