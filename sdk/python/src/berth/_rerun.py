"""Makes the submission that runs stored work again, by the same rules as `berth rerun`."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from berth._http import ONCE, BerthError, Connection
from berth._values import Json
from berth._warn import warn
from berth._work import look_up
from berth._workflow import spelt

DATA_LABEL = "berth.dev/data"
# Begins the command that `berth run -it` gives its task.
SHELL_MARK = "# Holds this room for `berth run -it`."
# The keys of these maps may hold dots themselves.
TEXT_MAPS = ("env", "labels", "secrets", "volumes", "inputs")
ARRAY_SIZES = ("count", "indexes")
RANKING_FIELDS = ("metric", "smaller_is_better", "time_metric", "rank_by")


def retry(connection: Connection, work: int) -> Json:
    """Runs again what fell short, under the same id."""
    route, _ = look_up(connection, work)
    if route == "tasks":
        raise BerthError(f"failed=True is for an array, a search or a pipeline; `rerun({work})` runs a task again", 422)
    return dict(connection.call("POST", f"{route}/{work}/retry", pauses=ONCE))


def spec_for(
    connection: Connection, work: int, changes: Iterable[Mapping[str, Any]], *, continues: bool, has_new_workdir: bool
) -> Json:
    route, found = look_up(connection, work)
    if route == "tasks":
        stored = _stored_task(connection, found)
    elif continues:
        raise BerthError(f"{work} has no folder of its own; continue one of its tasks", 422)
    elif route == "experiments":
        stored = _spec_of(found)
    else:
        stored = _stored_pipeline(connection, found)
    spec = copy.deepcopy(stored)
    if continues:
        spec["checkpoint_from"] = work
    for overrides in changes:
        for path, value in overrides.items():
            _override(spec, path, value)
    warn(_surprises(work, stored, spec))
    if route == "pipelines" and (has_new_workdir or spec.keys() - {"name", "steps"}):
        warn(['Each step keeps what it had, and a field only fills a gap. Change one with {"steps.NAME.KEY": VALUE}.'])
    return spec


def _spec_of(work: Json) -> Json:
    if work["spec"] is None:
        raise BerthError(f"only the team {work['team']} may see what {work['id']} ran, and so run it again", 403)
    spec: Json = copy.deepcopy(work["spec"])
    # Work with several pools gets its list again, and each of them fills in its own defaults.
    if pools := work.get("pools"):
        spec["pool"] = [pool["name"] if isinstance(pool, dict) else pool for pool in pools]
    for path in work.get("by_pool", []):
        _override(spec, path, None)
    return spec


def _stored_task(connection: Connection, task: Json) -> Json:
    work = task["id"]
    spec = _spec_of(task)
    commands = [role.get("run") for role in [spec, *spec.get("roles", [])]]
    if any(isinstance(command, str) and command.startswith(SHELL_MARK) for command in commands):
        raise BerthError(f"task {work} was a shell; start another with `berth run -it`", 422)
    if DATA_LABEL in spec.get("labels", {}):
        raise BerthError(f"{work} is stored data; give it to a task with `inputs: {{/data: {work}}}`", 422)
    # An element runs again as an array of one, which is what gives it its index.
    if task.get("index") is not None:
        spec["array"] = {"indexes": task["index"]}
    # A trial runs again as an experiment of one, which is what gives it its hyperparameters.
    if task["hparams"] is not None:
        searcher = _spec_of(connection.call("GET", f"experiments/{task['experiment']}"))["searcher"]
        spec["hyperparameters"] = _constants(task["hparams"])
        spec["searcher"] = {"name": "single", **{key: searcher[key] for key in RANKING_FIELDS if key in searcher}}
    return spec


def _stored_pipeline(connection: Connection, pipeline: Json) -> Json:
    """The steps' stored specs, with their names in place of each other's ids."""
    names = {work: step["name"] for step in pipeline["progress"] for work in [step["id"], *step["earlier_ids"]]}
    steps = {}
    for step in pipeline["progress"]:
        if step["kind"] == "task":
            spec = _stored_task(connection, connection.call("GET", f"tasks/{step['id']}"))
        else:
            spec = _spec_of(connection.call("GET", f"experiments/{step['id']}"))
        for entry in spec.get("after", []):
            entry["id"] = names.get(entry["id"], entry["id"])
        for path, work in spec.get("inputs", {}).items():
            spec["inputs"][path] = names.get(work, work)
        steps[step["name"]] = spec
    return {"name": pipeline["name"], "steps": steps}


def _constants(hparams: Json) -> Json:
    """A chosen value that has a `type` of its own must not be taken for a range."""

    def constant(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {"type": "const", "val": value} if "type" in value else _constants(value)

    return {name: constant(value) for name, value in hparams.items()}


def _override(spec: Json, path: str, value: Any) -> None:
    """`path` is a field, or the keys that lead to one with dots between, as `--set` takes them."""
    field, _, rest = path.partition(".")
    if field == "steps" and isinstance(spec.get("steps"), dict):
        _override_steps(spec["steps"], rest, value)
        return
    *outer_keys, last_key = path.split(".", 1 if field in TEXT_MAPS else -1)
    value = spelt(value, (*outer_keys, last_key))
    if field == "array" and isinstance(spec.get("array"), dict):
        # An array has `count` or `indexes`, so a new one of these takes the place of either.
        given = value if isinstance(value, dict) else {last_key: value}
        if any(given.get(key) is not None for key in ARRAY_SIZES):
            spec["array"] = {key: old for key, old in spec["array"].items() if key not in ARRAY_SIZES}
    place: Any = spec
    for key in outer_keys:
        if isinstance(place, dict) and place.get(key) is None:
            place[key] = {}
        place = place[_slot(place, key, path)]
    # To a hyperparameter, None is a value like any other.
    keeps_none = field == "hyperparameters" and (value is not None or path != field)
    _lay_over(place, _slot(place, last_key, path), value, keeps_none=keeps_none)


def _override_steps(steps: Json, path: str, value: Any) -> None:
    """`path` is what follows `steps.`, if anything does."""
    name, _, rest = path.partition(".")
    if rest and name not in steps:
        raise BerthError(f"steps.{name}: there is no such step; use one of {', '.join(steps)}", 422, f"steps.{name}")
    if rest:
        _override(steps[name], rest, value)
    elif name and value is None:
        steps.pop(name, None)
    elif not isinstance(value, Mapping):
        raise TypeError(f"steps and their fields are dicts, and {value!r} is not one")
    elif name:
        for key, inner in value.items():
            _override(steps.setdefault(name, {}), key, inner)
    else:
        for key, inner in value.items():
            _override_steps(steps, key, inner)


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
