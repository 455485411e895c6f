"""Submits work and reads its results. Answers are the REST API's JSON, as dicts."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, Literal, overload

from berth import _code, _fetch, _files, _lists, _logs, _ranks, _rerun, _results, _send, _slurm, _submit
from berth._account import Account
from berth._document import Document, Spec
from berth._files import AnyPath
from berth._http import ONCE, BerthError, Connection, discover, path_of
from berth._values import Json, label_texts
from berth._warn import warn
from berth._work import FINAL_STATES, Work, call_any, for_each, id_of, ids_of, look_up, update
from berth._workflow import time_or_length


class Client(Account):
    """Without arguments it uses BERTH_URL and BERTH_TOKEN, a running `berth dev`, or what `berth login` saved."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._connection = Connection(*discover(url, token))

    def submit(self, spec: Spec, *, workdir: AnyPath | None = None, dry_run: bool = False) -> Json:
        """Submits a task, an experiment, an array or a pipeline, as a dict or a file, and uploads each `workdir`.

        A workdir is relative to the file, or for a dict to the current folder. Its files are chosen as `berth run`
        chooses them. `array` takes any collection of indexes. `start_after` takes a `timedelta`, or a `datetime` with a
        time zone.

        A dry run lists the files in the answer's `workdir_files`, as `uploaded` and `left_out`. It uploads nothing,
        unless you submit a file that has a top-level `workdir`.
        """
        return _submit.submit(self._connection, Document.read(spec), workdir, dry_run=dry_run)

    def sbatch(
        self, script: AnyPath | None = None, *args: object, flags: str | Iterable[str] = (), workdir: AnyPath = "."
    ) -> Json:
        """Submits a Slurm script with its folder, as in `sbatch("train.sh", 0.1, flags="-N 2")`."""
        converted = _slurm.convert(self._connection, script, args, flags, lenient=False)
        work = self.submit(converted["file"], workdir=workdir, dry_run=converted["test_only"])
        return self.wait(work) if converted["wait"] and not converted["test_only"] else work

    def convert_slurm(self, script: AnyPath, *args: object, flags: str | Iterable[str] = ()) -> Json:
        """The task for a Slurm script, to change and then give to `submit`."""
        return dict(_slurm.convert(self._connection, script, args, flags, lenient=True)["file"])

    def upload(self, folder: AnyPath) -> str:
        """Uploads a folder unless the master has it, and returns the value for `workdir`.

        Determined's `.detignore` and `startup-hook.sh` apply only with `submit`, and not here.
        """
        return _submit.Uploads(self._connection).store(Path(folder))

    def rerun(
        self,
        work: Work,
        overrides: Mapping[str, Any] | None = None,
        /,
        *,
        continue_: bool = False,
        failed: bool = False,
        workdir: AnyPath | None = None,
        dry_run: bool = False,
        **fields: Any,
    ) -> Json:
        """Submits work again, as in `rerun(42, {"env.LR": 0.1}, time_limit="4h")`.

        Maps are merged with the stored ones, and None takes a field out. Hyperparameters differ in two ways: one that
        has a `type` replaces the stored one, and None is taken as a value. To change a step of a pipeline, use a path
        such as `"steps.train.env.LR"`.

        With `continue_`, it goes on in that task's checkpoint folder. With `failed`, only its failed trials, elements
        or steps run again, under the same id. That request is never sent twice.
        """
        if failed:
            if overrides or fields or continue_ or dry_run or workdir is not None:
                raise BerthError("failed=True runs the work again as it was; to change it, leave that out", 422)
            return _rerun.retry(self._connection, id_of(work))
        changes = [overrides or {}, fields]
        has_new_workdir = workdir is not None
        spec = _rerun.spec_for(
            self._connection, id_of(work), changes, continues=continue_, has_new_workdir=has_new_workdir
        )
        return self.submit(spec, workdir=workdir, dry_run=dry_run)

    def tasks(
        self,
        *,
        state: str | Iterable[str] | None = None,
        pool: str | None = None,
        user: str | None = None,
        team: str | None = None,
        experiment: Work | None = None,
        elements: bool | None = None,
        search: str | None = None,
        labels: Mapping[str, object] | None = None,
        idle: bool | None = None,
        limit: int | None = None,
    ) -> list[Json]:
        """The tasks that match every filter, the newest first. A label's value of None matches any value.

        `elements=False` leaves out the elements of arrays, and `search` is a part of the name.
        `idle=True` picks those that are warned of idle GPUs.
        """
        query = {
            "idle": idle,
            "state": _lists.states(state),
            "pool": pool,
            "user": user,
            "team": team,
            "experiment": None if experiment is None else id_of(experiment),
            "elements": elements,
            "search": search,
            "label": _lists.labels(labels),
        }
        return self._connection.items("tasks", query, limit)

    def experiments(
        self,
        *,
        state: str | Iterable[str] | None = None,
        user: str | None = None,
        array: bool | None = None,
        search: str | None = None,
        limit: int | None = None,
    ) -> list[Json]:
        """The experiments that match every filter, the newest first. `array` picks only arrays, or only the others."""
        query = {"state": _lists.states(state), "user": user, "array": array, "search": search}
        return self._connection.items("experiments", query, limit)

    def pipelines(self, *, user: str | None = None, limit: int | None = None) -> list[Json]:
        """The newest first."""
        return self._connection.items("pipelines", {"user": user}, limit)

    def failures(self, experiment: Work) -> list[Json]:
        """An array's or a search's failures by their cause, as rows of `count`, `cause`, `tasks` and `indexes`."""
        return list(self._connection.call("GET", f"experiments/{id_of(experiment)}/failures")["items"])

    @overload
    def get(self, work: Work) -> Json: ...
    @overload
    def get(self, work: Iterable[Work]) -> list[Json]: ...
    def get(self, work: Work | Iterable[Work]) -> Json | list[Json]:
        """The task, the experiment or the pipeline, as it is now."""
        return for_each(work, lambda one: call_any(self._connection, "GET", str(one)))

    @overload
    def pause(self, work: Work) -> Json: ...
    @overload
    def pause(self, work: Iterable[Work]) -> list[Json]: ...
    def pause(self, work: Work | Iterable[Work]) -> Json | list[Json]:
        """Stops it and frees what it holds, until it is resumed."""
        return for_each(work, lambda one: call_any(self._connection, "POST", f"{one}/pause"))

    @overload
    def resume(self, work: Work) -> Json: ...
    @overload
    def resume(self, work: Iterable[Work]) -> list[Json]: ...
    def resume(self, work: Work | Iterable[Work]) -> Json | list[Json]:
        """Queues paused work again."""
        return for_each(work, lambda one: call_any(self._connection, "POST", f"{one}/resume"))

    @overload
    def cancel(self, work: Work) -> Json: ...
    @overload
    def cancel(self, work: Iterable[Work]) -> list[Json]: ...
    def cancel(self, work: Work | Iterable[Work]) -> Json | list[Json]:
        """Ends it for good."""
        return for_each(work, lambda one: call_any(self._connection, "POST", f"{one}/cancel"))

    def pause_matching(self, labels: Mapping[str, object], *, user: str | None = None) -> int:
        """Pauses all your tasks that have these labels, with one request, and returns how many had not ended."""
        return self._steer_matching("pause", labels, user)

    def resume_matching(self, labels: Mapping[str, object], *, user: str | None = None) -> int:
        """Resumes all your tasks that have these labels, with one request, and returns how many had not ended."""
        return self._steer_matching("resume", labels, user)

    def cancel_matching(self, labels: Mapping[str, object], *, user: str | None = None) -> int:
        """Cancels all your tasks that have these labels, with one request, and returns how many had not ended."""
        return self._steer_matching("cancel", labels, user)

    def _steer_matching(self, verb: str, labels: Mapping[str, object], user: str | None) -> int:
        return int(
            self._connection.call("POST", f"tasks/{verb}", {"label": _lists.labels(labels), "user": user})["count"]
        )

    @overload
    def update(self, work: Work, /, **fields: Any) -> Json: ...
    @overload
    def update(self, work: Iterable[Work], /, **fields: Any) -> list[Json]: ...
    def update(self, work: Work | Iterable[Work], /, **fields: Any) -> Json | list[Json]:
        """Changes the given fields. `time_limit=None` gives the pool's default, and a label of None is removed.

        The fields and their rules are those of `berth update`.
        """
        if isinstance(fields.get("labels"), Mapping):
            fields["labels"] = label_texts(fields["labels"])
        return for_each(work, lambda one: update(self._connection, one, fields))

    @overload
    def wait(self, work: Work, timeout: float | None = None) -> Json: ...
    @overload
    def wait(self, work: Iterable[Work], timeout: float | None = None) -> list[Json]: ...
    def wait(self, work: Work | Iterable[Work], timeout: float | None = None) -> Json | list[Json]:
        """Returns it once it has ended, in whatever state. It goes on waiting through a pause or an outage.

        It raises `TimeoutError` after `timeout` seconds, which are for a whole list.
        """
        began = time.monotonic()
        return for_each(work, lambda one: self._wait_for(one, began, timeout), stops_at_failure=True)

    def _wait_for(self, work: int, began: float, timeout: float | None) -> Json:
        pause = 0.1
        while True:
            try:
                current = self.get(work)
                if current["state"] in FINAL_STATES:
                    return current
            except BerthError as error:
                if not error.is_passing:
                    raise
            if timeout is not None and time.monotonic() - began >= timeout:
                raise TimeoutError(f"{work} has not ended after {timeout} seconds")
            time.sleep(pause)
            pause = min(pause * 1.1, 2)

    def remove(self, work: Work, *, checkpoints: bool = False, dry_run: bool = False) -> Json:
        """Removes ended work for good, with its logs and metrics. Returns what went, or with `dry_run` what would."""
        route, found = look_up(self._connection, id_of(work))
        query = {"checkpoints": checkpoints, "dry_run": dry_run}
        answer: Json = self._connection.call("DELETE", f"{route}/{found['id']}", query, pauses=ONCE)
        warn(answer["warnings"])
        return answer

    def stacks(self, work: Work | Iterable[Work], *, rank: int | None = None) -> list[Json]:
        """The Python stacks of each running rank, as rows of `task`, `rank`, `done` and `text`."""
        return _ranks.stacks(self._connection, ids_of(work), rank)

    def signal(self, work: Work | Iterable[Work], signal: str | int, *, rank: int | None = None) -> list[Json]:
        """Sends a signal, such as "USR1", to each running rank's command. Returns rows as `stacks` does.

        The request is not retried, so no signal is sent twice.
        """
        return _ranks.send_signal(self._connection, ids_of(work), signal, rank)

    def logs(
        self, task: Work, *, follow: bool = False, rank: int | None = None, tail: int | None = None
    ) -> Iterator[str]:
        """Yields each line, without its newline. With `follow`, until the task ends, through any outage.

        An experiment's trials and a pipeline's steps come one after another, and each line starts with its task's id.
        """
        yield from _logs.lines(self._connection, id_of(task), _logs.Wanted(follow, rank, tail))

    def metrics(self, task: Work, *, points: int | None = None) -> list[Json]:
        """A row for each step, with a column for each metric. `points` thins long series."""
        return _results.metrics(self._connection, id_of(task), points)

    def curves(
        self, experiment: Work | Iterable[Work], names: str | Iterable[str] | None = None, *, points: int | None = None
    ) -> list[Json]:
        """A flat row for each point of each trial: `task`, `metric`, `step`, `value`, and `hparams.NAME`.

        `names` picks metrics, and `points` thins long series. Tasks will do in place of an experiment.
        """
        return _results.curves(self._connection, ids_of(experiment), _lists.words(names), points)

    def system_metrics(self, task: Work, *, rank: int | None = None, points: int | None = None) -> list[Json]:
        """A row for each sample of each rank: its `rank`, its `seconds`, and the `system.` figures that it has."""
        return _results.system_metrics(self._connection, id_of(task), rank, points)

    def resources(self, task: Work) -> Json:
        """What the task really uses: its peak memory, its means, and each rank's latest sample."""
        return _results.resources(self._connection, id_of(task))

    def trials(
        self,
        experiment: Work,
        *,
        sort: Literal["number", "metric"] | None = None,
        metric: str | None = None,
        smaller_is_better: bool | None = None,
        rank_by: Literal["last", "best"] | None = None,
    ) -> list[Json]:
        """A flat row for each trial, in the order in which they were made, as `pandas.DataFrame` takes them.

        With `sort="metric"` the best comes first. So it does with any of the others, which rank the trials again.
        """
        query = {"sort": sort, "metric": metric, "smaller_is_better": smaller_is_better, "rank_by": rank_by}
        return _results.trials(self._connection, id_of(experiment), query)

    def files(self, work: Work, path: AnyPath = "", *, match: str | None = None, recursive: bool = False) -> list[Json]:
        """Lists a folder in the checkpoint folder, or what matches a pattern such as `step-*/model.pt`.

        Each entry's `path` starts from the top of the checkpoint folder, and for an experiment with a trial's id.
        """
        return _files.listing(self._connection, id_of(work), path, match, recursive=recursive)

    def download(self, work: Work, path: AnyPath = "", dest: AnyPath = ".") -> Json:
        """Copies a file, a folder or a pattern's matches into the folder `dest`, and skips what is unchanged.

        An experiment's go to `dest/TRIAL_ID/PATH`. Returns the counts `files`, `bytes` and `unchanged`.

        It resumes a large file as `berth cp` does. A link to a file outside the copy becomes that file, if it is in the
        checkpoint folder. Other links that lead outside are left out with a warning.
        """
        return _fetch.fetch(self._connection, id_of(work), path, Path(dest).expanduser())

    def download_code(self, work: Work, dest: AnyPath) -> Json:
        """Unpacks the code that it was submitted with in the new folder `dest`. Returns its `git`, among others."""
        return _code.fetch_code(self._connection, id_of(work), Path(dest).expanduser())

    def send(self, task: Work, source: AnyPath, dest: AnyPath = "") -> Json:
        """Copies a file or a folder to a task's checkpoint folder, and skips what is unchanged.

        The copy is named `dest`, or goes inside it if that is empty or ends with a slash. It resumes a large file as
        `berth cp` does. Returns as `download` does.
        """
        return _send.send(self._connection, id_of(task), source, dest)

    def put_data(
        self,
        folder: AnyPath,
        *,
        name: str | None = None,
        pool: str | None = None,
        team: str | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> Json:
        """Stores a folder's contents, or a file. Returns a task whose id `inputs` and `download` take.

        Each call makes a new task. To finish one that broke off, `send` the rest to it.
        """
        fields = {"name": name, "pool": pool, "team": team, "labels": labels}
        given = {key: value for key, value in fields.items() if value is not None}
        return _send.put_data(self._connection, Path(folder).expanduser(), given)

    def apply_pool(self, spec: Spec, *, dry_run: bool = False) -> Json:
        """Makes or replaces a pool, from a dict or a file. Only admins may."""
        document = Document.read(spec)
        if document.syntax_error is not None:
            raise BerthError(f"{document.file} is not valid YAML: {document.syntax_error}", 422)
        name = document.fields.get("name")
        if not name:
            raise BerthError("name: is missing; a pool needs one, as in `name: a100`", 422, "name")
        headers = {"Content-Type": "application/yaml"}
        path = path_of("pools", str(name))
        answer: Json = self._connection.call("PUT", path, {"dry_run": dry_run}, document.text, headers)
        warn(answer.get("warnings", []))
        return answer

    def pool(self, name: str) -> Json:
        """The pool's settings, with its capacity and health in `status`."""
        return dict(self._connection.call("GET", path_of("pools", name)))

    def pool_queue(self, name: str) -> list[Json]:
        """The pool's first 1,000 waiting tasks, in order."""
        page = self._connection.call("GET", path_of("pools", name) + "/queue", {"limit": 1000})
        return list(page["items"])

    def clusters(self) -> list[Json]:
        """Each cluster with its state, its version and its nodes."""
        return list(self._connection.call("GET", "clusters")["items"])

    def declare_lost(self, cluster: str) -> Json:
        """Gives up the tasks of a cluster that is away, and queues them again. Only admins may."""
        return dict(self._connection.call("POST", path_of("clusters", cluster) + "/lost"))

    def reservations(self, *, pool: str | None = None) -> list[Json]:
        """Those that have not ended, the earliest first."""
        return list(self._connection.call("GET", "reservations", {"pool": pool})["items"])

    def reserve(
        self,
        name: str,
        *,
        end: str | datetime | timedelta,
        start: str | datetime | timedelta | None = None,
        pool: str | None = None,
        nodes: str | Iterable[str] | None = None,
        count: int | None = None,
        team: str | None = None,
        reason: str | None = None,
        dry_run: bool = False,
    ) -> Json:
        """Keeps nodes for a team, or without one for maintenance. The answer lists the tasks that are `in_the_way`.

        A length counts from now for `start`, and from the start for `end`. Only admins may.
        """
        times = {key: time_or_length(when, key) for key, when in [("start", start), ("end", end)] if when is not None}
        fields = {"pool": pool, "nodes": _lists.words(nodes), "count": count, "team": team, "reason": reason, **times}
        given = {key: value for key, value in fields.items() if value is not None}
        answer = self._connection.call_with("PUT", path_of("reservations", name), given, query={"dry_run": dry_run})
        warn(answer["warnings"])
        return answer

    def delete_reservation(self, name: str) -> None:
        self._connection.call("DELETE", path_of("reservations", name), pauses=ONCE)

    def usage(
        self,
        group_by: str | Iterable[str] | None = None,
        *,
        since: str | date | None = None,
        until: str | date | None = None,
        cluster: str | None = None,
        pool: str | None = None,
        team: str | None = None,
        user: str | None = None,
    ) -> list[Json]:
        """Rows of the GPU-hours and CPU-hours that were held, and of the GPU-hours that were used."""
        period = {"from": since, "to": until}
        query = {key: when.isoformat() if isinstance(when, date) else when for key, when in period.items()}
        filters = {"group_by": _lists.words(group_by), "cluster": cluster, "pool": pool, "team": team, "user": user}
        return list(self._connection.call("GET", "usage", {**query, **filters})["items"])
