"""Submits work and reads its results. Answers are the REST API's JSON, as dicts."""

from __future__ import annotations

import hashlib
import json
import os
import re
import time
import uuid
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Union

from berth._http import BROKEN, BerthError, Connection, discover

Json = dict[str, Any]
# An id, or what `submit` returned.
Work = Union[int, Mapping[str, Any]]
FINAL_STATES = ("Succeeded", "Failed", "Cancelled")


def _id(work: Work) -> int:
    return int(work["id"] if isinstance(work, Mapping) else work)


def _flatten(values: Mapping[str, Any], prefix: str) -> Json:
    flat: Json = {}
    for key, value in values.items():
        flat.update(_flatten(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {prefix + key: value})
    return flat


def _bytes(size: str) -> int:
    """Reads a size as the master writes it, such as `100Mi`."""
    number, unit = re.findall(r"(\d+)(\D+)", size)[0]
    return int(int(number) * (1024 if unit.endswith("i") else 1000) ** "BKMGTP".index(unit[0].upper()))


def _top_level(text: bytes) -> Json:
    """Only for finding `workdir` and `searcher`. The master reads the text itself, and reports its mistakes."""
    import yaml

    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        try:
            fields = json.loads(text)
        except ValueError:
            return {}
    return fields if isinstance(fields, dict) else {}


class Client:
    """Without arguments it uses BERTH_URL and BERTH_TOKEN, a running `berth dev`, or what `berth login` saved."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._connection = Connection(*discover(url, token))

    def submit(
        self,
        spec: Mapping[str, Any] | str | os.PathLike[str],
        *,
        workdir: str | os.PathLike[str] | None = None,
        dry_run: bool = False,
    ) -> Json:
        """Submits a task or an experiment, as a dict or a file, and uploads its `workdir`."""
        if isinstance(spec, Mapping):
            base, text, fields = Path(), json.dumps(dict(spec), default=os.fspath).encode(), dict(spec)
        else:
            base, text = Path(spec).parent, Path(spec).read_bytes()
            fields = _top_level(text)
        named = fields.get("workdir")
        if workdir is None and named and not str(named).startswith("sha256:"):
            workdir = base / str(named)
        query = {"dry_run": dry_run, "workdir": None if workdir is None else self.upload(workdir)}
        path = "experiments" if "searcher" in fields or "hyperparameters" in fields else "tasks"
        headers = {"Content-Type": "application/yaml", "Idempotency-Key": uuid.uuid4().hex}
        answer: Json = self._connection.call("POST", path, query, text, headers)
        for warning in answer.get("warnings", []):
            warnings.warn(warning, stacklevel=2)
        return answer

    def upload(self, folder: str | os.PathLike[str]) -> str:
        """Uploads a folder unless the master has it, and returns the value for `workdir`."""
        from berth._workdir import pack

        archive = pack(Path(folder), _bytes(self._connection.call("GET", "info")["max_workdir_size"]))
        name = f"sha256:{hashlib.sha256(archive).hexdigest()}"
        try:
            self._connection.call("HEAD", f"workdirs/{name}")
        except BerthError as error:
            if error.status != 404:
                raise
            self._connection.call("POST", "workdirs", None, archive, {"Content-Type": "application/octet-stream"})
        return name

    def get(self, work: Work) -> Json:
        """The task or the experiment, as it is now."""
        return self._either("GET", str(_id(work)))

    def pause(self, work: Work) -> Json:
        return self._either("POST", f"{_id(work)}/pause")

    def resume(self, work: Work) -> Json:
        return self._either("POST", f"{_id(work)}/resume")

    def cancel(self, work: Work) -> Json:
        return self._either("POST", f"{_id(work)}/cancel")

    def _either(self, method: str, path: str) -> Json:
        try:
            return dict(self._connection.call(method, f"tasks/{path}"))
        except BerthError as error:
            if error.status != 404:
                raise
        return dict(self._connection.call(method, f"experiments/{path}"))

    def wait(self, work: Work, timeout: float | None = None) -> Json:
        """Returns it once it has ended, in whatever state. It goes on waiting through a pause or an outage."""
        began, pause = time.monotonic(), 0.1
        while True:
            try:
                current = self.get(work)
                if current["state"] in FINAL_STATES:
                    return current
            except BerthError as error:
                if not error.is_passing:
                    raise
            if timeout is not None and time.monotonic() - began >= timeout:
                raise TimeoutError(f"{_id(work)} has not ended after {timeout} seconds")
            time.sleep(pause)
            pause = min(pause * 1.1, 2)

    def logs(
        self, task: Work, *, follow: bool = False, rank: int | None = None, tail: int | None = None
    ) -> Iterator[str]:
        """Yields each line, without its newline. With `follow`, until the task ends, through any outage."""
        query: Json = {"follow": follow, "rank": rank, "tail": tail}
        accept = {"Accept": "application/x-ndjson"}
        while True:
            try:
                with self._connection.open("GET", f"tasks/{_id(task)}/logs", query, None, accept) as response:
                    pending = b""
                    # Unlike reading by lines, this raises when the stream is cut short.
                    while chunk := response.read1():
                        *lines, pending = (pending + chunk).split(b"\n")
                        for record in map(json.loads, lines):
                            query["after"] = record["cursor"]
                            yield record["text"]
                    return
            except BerthError as error:
                if not (follow and error.is_passing):
                    raise
            except BROKEN as error:
                if not follow:
                    raise BerthError(f"the log broke off: {error}") from error
            time.sleep(0.5)

    def metrics(self, task: Work, *, points: int | None = None) -> list[Json]:
        """A row for each step, with a column for each metric. `points` thins long series."""
        rows: dict[float, Json] = {}
        for series in self._connection.call("GET", f"tasks/{_id(task)}/metrics", {"points": points})["items"]:
            for point in series["points"]:
                rows.setdefault(point["step"], {"step": point["step"]})[series["name"]] = float(point["value"])
        return [rows[step] for step in sorted(rows)]

    def trials(self, experiment: Work) -> list[Json]:
        """A flat row for each trial, in the order in which they were made, as `pandas.DataFrame` takes them."""
        rows: list[Json] = []
        query: Json = {"limit": 1000}
        while True:
            page = self._connection.call("GET", f"experiments/{_id(experiment)}/trials", query)
            for trial in page["items"]:
                row = {key: trial[key] for key in ("id", "name", "state", "reason", "checkpoint_dir")}
                row["metric"] = None if trial["metric"] is None else float(trial["metric"])
                rows.append({**row, **_flatten(trial["hparams"] or {}, "hparams.")})
            if page["next_cursor"] is None:
                return rows
            query["cursor"] = page["next_cursor"]
