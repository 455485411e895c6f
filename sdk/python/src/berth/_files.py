"""Paths and listings of checkpoint folders, and what copies in both directions share."""

from __future__ import annotations

import calendar
import os
import time
import urllib.parse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from http.client import HTTPMessage, HTTPResponse
from typing import NamedTuple, TypeVar, Union

from berth._http import PATIENTLY, BerthError, Connection, persist
from berth._values import Json
from berth._work import is_experiment

T = TypeVar("T")
AnyPath = Union[str, "os.PathLike[str]"]
# An archive holds only files up to this size, and only so many of them and of their bytes.
SMALL_FILE_BYTES = 256 << 10
ARCHIVE_FILES = 1000
ARCHIVE_BYTES = 8 << 20
# Where a pod has the checkpoint folders.
MOUNT = "/berth/checkpoints/"


@dataclass
class Tally:
    """What a copy has done."""

    files: int = 0
    bytes: int = 0
    unchanged: int = 0

    def add_file(self, size: int) -> None:
        self.files += 1
        self.bytes += size


class Remote(NamedTuple):
    """A path in a task's checkpoint folder."""

    task: int
    path: str

    def __str__(self) -> str:
        return f"{self.task}:{self.path}"

    @property
    def route(self) -> str:
        return join(f"tasks/{self.task}/files", urllib.parse.quote(self.path))

    def open(self, connection: Connection, method: str, headers: dict[str, str] | None = None) -> HTTPResponse:
        return persist(lambda: connection.open(method, self.route, None, None, headers), PATIENTLY)

    def describe(self, connection: Connection) -> Json | None:
        """A file's entry as a listing has it, or None for a folder. The master follows links."""
        try:
            response = self.open(connection, "HEAD")
        except BerthError as error:
            if error.is_passing:
                raise
            # The refusal of a HEAD has no words.
            response = self.open(connection, "GET")
        with response:
            headers = response.headers
        if is_listing(headers):
            return None
        return {
            "path": self.path,
            "kind": "file",
            "size": int(headers["Content-Length"]),
            "modified_at": headers["Berth-Modified"],
            "executable": bool(int(headers["Berth-Mode"], 8) & 0o100),
            "target": None,
        }

    def entries(self, connection: Connection, *, recursive: bool) -> list[Json]:
        """A folder's entries, with paths from the top of the checkpoint folder."""
        page = connection.call("GET", self.route, {"recursive": recursive}, pauses=PATIENTLY)
        return [{**entry, "path": join(self.path, entry["path"])} for entry in page["items"]]


def is_listing(headers: HTTPMessage) -> bool:
    return headers.get_content_type() == "application/json"


def join(*paths: str) -> str:
    return "/".join(path for path in paths if path)


def clean(path: AnyPath) -> str:
    """The path from the top of the checkpoint folder. It may be given as the task saw it."""
    text = os.fspath(path).replace(os.sep, "/")
    if text.startswith(MOUNT):
        text = text.removeprefix(MOUNT).partition("/")[2]
    parts = [part for part in text.split("/") if part not in ("", ".")]
    if ".." in parts:
        raise BerthError("path: must lie inside the checkpoint folder, with no `..` in it", 422, "path")
    return "/".join(parts)


def has_wildcards(text: str) -> bool:
    return any(wildcard in text for wildcard in "*?[{")


def nanoseconds(timestamp: str) -> int:
    """Reads a time such as `2026-01-05T22:00:00.25Z`, of which `datetime` would lose digits."""
    whole, _, fraction = timestamp.removesuffix("Z").partition(".")
    seconds = calendar.timegm(time.strptime(whole, "%Y-%m-%dT%H:%M:%S"))
    return seconds * 10**9 + int(fraction.ljust(9, "0"))


def search(connection: Connection, owner: str, pattern: str | None, *, recursive: bool) -> list[Json]:
    """`owner` is `tasks/ID` or `experiments/ID`."""
    page = connection.call("GET", f"{owner}/files", {"match": pattern, "recursive": recursive}, pauses=PATIENTLY)
    return list(page["items"])


def listing(connection: Connection, work: int, path: AnyPath, match: str | None, *, recursive: bool) -> list[Json]:
    folder = clean(path)
    if is_experiment(connection, work):
        return search(connection, f"experiments/{work}", join(folder, match or "*"), recursive=recursive)
    if match is not None:
        return search(connection, f"tasks/{work}", join(folder, match), recursive=recursive)
    remote = Remote(work, folder)
    file = remote.describe(connection) if folder else None
    return remote.entries(connection, recursive=recursive) if file is None else [file]


def in_batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Splits what has these sizes into runs that each fit one archive."""
    batch: list[T] = []
    total = 0
    for item in items:
        if len(batch) == ARCHIVE_FILES or total + size_of(item) > ARCHIVE_BYTES:
            yield batch
            batch = []
            total = 0
        batch.append(item)
        total += size_of(item)
    if batch:
        yield batch
