"""Ids. Tasks, experiments and pipelines share them, so most methods take any."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex, Union

from berth._http import BerthError, Connection
from berth._values import Json

# An id, or what `submit` returned.
Work = Union[SupportsIndex, Mapping[str, Any]]
FINAL_STATES = ("Succeeded", "Failed", "Cancelled")
ROUTES = ("tasks", "experiments", "pipelines")


def _unwrapped(work: Any) -> Any:
    """Takes the `id` of a dict, of a pandas row or of a pandas table, and makes numpy's values Python's."""
    if isinstance(work, Mapping) or (hasattr(work, "keys") and "id" in work):
        work = work["id"]
    return work.tolist() if hasattr(work, "tolist") else work


def is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def id_of(work: Work) -> int:
    value = _unwrapped(work)
    # A mask or a column of metrics, given by mistake, must not pass for the ids 0 and 1.
    is_fraction = isinstance(value, float) and not value.is_integer()
    if isinstance(value, bool) or is_fraction or is_many(value):
        raise TypeError(f"{value!r} is not the id of a task or an experiment")
    return int(value)


def ids_of(work: Work | Iterable[Work]) -> list[int]:
    value = _unwrapped(work)
    return [id_of(one) for one in value] if is_many(value) else [id_of(value)]


def for_each(
    work: Work | Iterable[Work], action: Callable[[int], Json], *, stops_at_failure: bool = False
) -> Json | list[Json]:
    """One answer for one id, and a list for many. A refusal of one is raised once the others have been tried."""
    if not is_many(_unwrapped(work)):
        return action(ids_of(work)[0])
    answers = []
    refusals: dict[int, BerthError] = {}
    for one in ids_of(work):
        try:
            answers.append(action(one))
        except BerthError as error:
            if stops_at_failure or error.is_passing:
                raise
            refusals[one] = error
    if refusals:
        first = next(iter(refusals.values()))
        detail = "\n".join(f"{one}: {error}" for one, error in refusals.items())
        raise BerthError(detail, first.status, first.field)
    return answers


def call_any(connection: Connection, method: str, path: str) -> Json:
    """Calls `tasks/PATH`, and if there is no such task, the same for an experiment and then for a pipeline."""
    return _first_found(ROUTES, lambda route: dict(connection.call(method, f"{route}/{path}")))[1]


def update(connection: Connection, work: int, fields: Json) -> Json:
    routes = ("tasks", "experiments")
    return _first_found(routes, lambda route: connection.call_with("PATCH", f"{route}/{work}", fields))[1]


def look_up(connection: Connection, work: int) -> tuple[str, Json]:
    """Its route, and how it stands."""
    return _first_found(ROUTES, lambda route: dict(connection.call("GET", f"{route}/{work}")))


def _first_found(routes: Iterable[str], call: Callable[[str], Json]) -> tuple[str, Json]:
    """If no route knows the id, the first one's refusal is raised."""
    refusals = []
    for route in routes:
        try:
            return route, call(route)
        except BerthError as error:
            if error.status != 404:
                raise
            refusals.append(error)
    raise refusals[0]


def is_experiment(connection: Connection, work: int) -> bool:
    """An id of nothing is taken for a task's, of which the next request tells the truth."""
    try:
        connection.call("GET", f"experiments/{work}")
    except BerthError as error:
        if error.is_passing:
            raise
        return False
    return True


def trial_ids(connection: Connection, experiment: int, *, state: str | None = None) -> list[int]:
    """The oldest first."""
    trials = connection.items("tasks", {"experiment": experiment, "state": state})
    return [trial["id"] for trial in reversed(trials)]
