"""Reads trials and metrics as flat rows, which `pandas.DataFrame` takes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from berth._http import BerthError, Connection
from berth._values import Json
from berth._work import is_experiment, trial_ids

T = TypeVar("T")


def trials(connection: Connection, experiment: int, query: Json) -> list[Json]:
    rows = []
    for trial in connection.items(f"experiments/{experiment}/trials", query):
        row = {key: trial[key] for key in ("id", "name", "state", "reason", "checkpoint_dir")}
        row["metric"] = None if trial["metric"] is None else float(trial["metric"])
        row["step"] = trial.get("step")
        if trial.get("index") is not None:
            row["index"] = trial["index"]
        rows.append({**row, **_flatten(trial["hparams"] or {}, "hparams.")})
    return rows


def curves(connection: Connection, ids: list[int], names: list[str] | None, points: int | None) -> list[Json]:
    rows = []
    for work in ids:
        for trial in _series_by_task(connection, work, {"name": names, "points": points}):
            hparams = _flatten(trial["hparams"] or {}, "hparams.")
            for series in trial["series"]:
                for point in series["points"]:
                    row = {"task": trial["task"], "metric": series["name"], "step": point["step"]}
                    # JSON has no NaN or infinity, so those come as text.
                    rows.append({**row, "value": float(point["value"]), **hparams})
    return rows


def _series_by_task(connection: Connection, work: int, query: Json) -> list[Json]:
    if is_experiment(connection, work):
        return connection.items(f"experiments/{work}/metrics", query)
    hparams = connection.call("GET", f"tasks/{work}")["hparams"]
    series = connection.call("GET", f"tasks/{work}/metrics", query)["items"]
    return [{"task": work, "hparams": hparams, "series": series}]


def metrics(connection: Connection, work: int, points: int | None) -> list[Json]:
    query = {"points": points}

    def of_task(task: int) -> list[Json]:
        return _rows_by_step(connection.call("GET", f"tasks/{task}/metrics", query)["items"])

    def of_trials() -> list[Json]:
        every_trial = connection.items(f"experiments/{work}/metrics", query)
        return [{**row, "task": trial["task"]} for trial in every_trial for row in _rows_by_step(trial["series"])]

    return _of_task_or_trials(connection, work, of_task, of_trials)


def _rows_by_step(all_series: list[Json]) -> list[Json]:
    rows: dict[float, Json] = {}
    for series in all_series:
        for point in series["points"]:
            rows.setdefault(point["step"], {"step": point["step"]})[series["name"]] = float(point["value"])
    return [rows[step] for step in sorted(rows)]


def system_metrics(connection: Connection, work: int, rank: int | None, points: int | None) -> list[Json]:
    query = {"system": True, "rank": rank, "points": points}

    def of_task(task: int) -> list[Json]:
        rows: dict[tuple[int, float], Json] = {}
        for series in connection.call("GET", f"tasks/{task}/metrics", query)["items"]:
            for point in series["points"]:
                empty_row = {"rank": series["rank"], "seconds": point["step"]}
                row = rows.setdefault((series["rank"], point["step"]), empty_row)
                row[series["name"]] = float(point["value"])
        return [rows[key] for key in sorted(rows)]

    def of_trials() -> list[Json]:
        return [{"task": trial, **row} for trial in trial_ids(connection, work) for row in of_task(trial)]

    return _of_task_or_trials(connection, work, of_task, of_trials)


def resources(connection: Connection, work: int) -> Json:
    def of_task(task: int) -> Json:
        return dict(connection.call("GET", f"tasks/{task}/resources"))

    def of_trials() -> Json:
        running = trial_ids(connection, work, state="Running")
        return {"items": [{"task": trial, "use": of_task(trial)} for trial in running]}

    return _of_task_or_trials(connection, work, of_task, of_trials)


def _of_task_or_trials(connection: Connection, work: int, of_task: Callable[[int], T], of_trials: Callable[[], T]) -> T:
    try:
        return of_task(work)
    except BerthError as error:
        if error.status != 404 or not is_experiment(connection, work):
            raise
    return of_trials()


def _flatten(values: Mapping[str, Any], prefix: str) -> Json:
    flat: Json = {}
    for key, value in values.items():
        flat.update(_flatten(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {prefix + key: value})
    return flat
