"""Asks the agent of each running rank for its stacks, or to pass on a signal."""

from __future__ import annotations

import signal
from collections.abc import Callable

from berth._http import ONCE, BerthError, Connection
from berth._values import Json
from berth._work import is_experiment, trial_ids


def stacks(connection: Connection, ids: list[int], rank: int | None) -> list[Json]:
    return _ask(connection, ids, rank, lambda task: connection.call("POST", f"tasks/{task}/stacks", {"rank": rank}))


def send_signal(connection: Connection, ids: list[int], which: str | int, rank: int | None) -> list[Json]:
    # A signal's number differs between systems, so its name is sent.
    fields = {"signal": which if isinstance(which, str) else signal.Signals(which).name, "rank": rank}

    def send(task: int) -> Json:
        return connection.call_with("POST", f"tasks/{task}/signal", fields, pauses=ONCE)

    return _ask(connection, ids, rank, send)


def _ask(connection: Connection, ids: list[int], rank: int | None, request: Callable[[int], Json]) -> list[Json]:
    """Among several tasks, one that has ended meanwhile spoils no other's answer."""
    tasks = [task for work in ids for task in _running_tasks(connection, work)]
    is_alone = len(ids) == 1 and tasks == ids
    rows: list[Json] = []
    for task in dict.fromkeys(tasks):
        try:
            answers = request(task)["items"]
        except BerthError as error:
            if is_alone or error.field == "signal":
                raise
            answers = [{"rank": rank or 0, "done": False, "text": str(error)}]
        rows.extend({"task": task, **answer} for answer in answers)
    return rows


def _running_tasks(connection: Connection, work: int) -> list[int]:
    if not is_experiment(connection, work):
        return [work]
    trials = trial_ids(connection, work, state="Running")
    if not trials:
        raise BerthError(f"no trial of experiment {work} is running; `berth why {work}` says why", 409)
    return trials
