"""Reads the log of a task, or those of an experiment's trials or a pipeline's steps."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from typing import NamedTuple

from berth._http import BROKEN, BerthError, Connection
from berth._values import Json
from berth._work import FINAL_STATES, look_up

PAUSE_SECONDS = 0.5


class Wanted(NamedTuple):
    follow: bool
    rank: int | None
    tail: int | None


def lines(connection: Connection, work: int, wanted: Wanted) -> Iterator[str]:
    try:
        yield from _lines_of_task(connection, work, wanted)
        return
    except BerthError as error:
        if error.status != 404:
            raise
    for task in _tasks_within(connection, work, follow=wanted.follow):
        for line in _lines_of_task(connection, task, wanted):
            yield f"[{task}] {line}"


def _tasks_within(connection: Connection, work: int, *, follow: bool) -> Iterator[int]:
    route, found = look_up(connection, work)
    if route != "pipelines":
        yield from _trials(connection, work, follow=follow)
        return
    for step in found["progress"]:
        if step["kind"] == "task":
            yield step["id"]
        else:
            yield from _trials(connection, step["id"], follow=follow)


def _lines_of_task(connection: Connection, task: int, wanted: Wanted) -> Iterator[str]:
    query: Json = wanted._asdict()
    accept = {"Accept": "application/x-ndjson"}
    while True:
        try:
            with connection.open("GET", f"tasks/{task}/logs", query, None, accept) as response:
                pending = b""
                # Unlike reading by lines, this raises when the stream is cut short.
                while chunk := response.read1():
                    *whole, pending = (pending + chunk).split(b"\n")
                    for record in map(json.loads, whole):
                        query["after"] = record["cursor"]
                        yield record["text"]
                return
        except BerthError as error:
            if not (wanted.follow and error.is_passing):
                raise
        except BROKEN as error:
            if not wanted.follow:
                raise BerthError(f"the log broke off: {error}") from error
        time.sleep(PAUSE_SECONDS)


def _trials(connection: Connection, experiment: int, *, follow: bool) -> Iterator[int]:
    """The trials' ids, the oldest first. With `follow`, also those that are made until the experiment ends."""
    seen = 0
    while True:
        try:
            # The state is read first, so that no trial can come between the last list and the end.
            may_grow = follow and connection.call("GET", f"experiments/{experiment}")["state"] not in FINAL_STATES
            page = connection.call("GET", f"experiments/{experiment}/trials", {"cursor": seen})
        except BerthError as error:
            if not (follow and error.is_passing):
                raise
            time.sleep(PAUSE_SECONDS)
            continue
        yield from (trial["id"] for trial in page["items"])
        seen += len(page["items"])
        if page["next_cursor"] is None and not may_grow:
            return
        if not page["items"]:
            time.sleep(PAUSE_SECONDS)
