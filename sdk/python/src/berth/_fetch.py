"""Fetches a file, a folder or a pattern's matches: the small files in archives, and the others one by one."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import json
import posixpath
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from berth._download import download
from berth._draft import Draft, Original
from berth._files import (
    MOUNT,
    SMALL_FILE_BYTES,
    AnyPath,
    Remote,
    Tally,
    clean,
    has_wildcards,
    in_batches,
    nanoseconds,
    search,
)
from berth._http import BROKEN, PATIENTLY, BerthError, Connection, persist
from berth._places import is_up_to_date, make_folder, make_link, place
from berth._values import Json
from berth._warn import warn
from berth._work import is_experiment


class Item(NamedTuple):
    remote: Remote
    # As it was listed. Its `path` is also its name in an archive.
    entry: Json
    # From the destination.
    local: str

    @property
    def size(self) -> int:
        return int(self.entry["size"])

    @property
    def modified_ns(self) -> int:
        """The listing's time is the earlier one, so a copy that has it misses no change since then."""
        return nanoseconds(self.entry["modified_at"])


def fetch(connection: Connection, work: int, path: AnyPath, dest: Path) -> Json:
    if is_experiment(connection, work):
        owner = f"experiments/{work}"
        items = _items_of_trials(connection, work, clean(path))
    else:
        owner = f"tasks/{work}"
        items = _items_of_task(connection, Remote(work, clean(path)))
    dest.mkdir(parents=True, exist_ok=True)
    # The destination itself is the user's choice, so it may be a link.
    return dataclasses.asdict(_Copy(connection, owner, dest.resolve()).run(items))


def _matches(connection: Connection, owner: str, pattern: Remote) -> list[Json]:
    entries = search(connection, owner, pattern.path or "**", recursive=True)
    if not entries:
        raise BerthError(f"nothing matches {pattern}; `files({pattern.task})` lists what there is", 404)
    return entries


def _items_of_trials(connection: Connection, experiment: int, pattern: str) -> list[Item]:
    items = []
    for entry in _matches(connection, f"experiments/{experiment}", Remote(experiment, pattern)):
        trial, _, path = entry["path"].partition("/")
        items.append(Item(Remote(int(trial), path), entry, entry["path"]))
    return items


def _items_of_task(connection: Connection, source: Remote) -> list[Item]:
    """As with `cp`, the copy leaves off the folders that come before the name, or before the first wildcard."""
    outer_folders = source.path.split("/")[:-1]
    try:
        # A name may hold what looks like a wildcard, so it is tried as it is first.
        entries = _entries_at(connection, source)
    except BerthError as error:
        if error.status != 404 or not has_wildcards(source.path):
            raise
        entries = _matches(connection, f"tasks/{source.task}", source)
        outer_folders = list(itertools.takewhile(lambda part: not has_wildcards(part), outer_folders))
    prefix = "".join(f"{folder}/" for folder in outer_folders)
    return [Item(Remote(source.task, entry["path"]), entry, entry["path"].removeprefix(prefix)) for entry in entries]


def _entries_at(connection: Connection, source: Remote) -> list[Json]:
    if not source.path:
        return source.entries(connection, recursive=True)
    file = source.describe(connection)
    if file is not None:
        return [file]
    return [{"path": source.path, "kind": "folder"}, *source.entries(connection, recursive=True)]


def _link_target(link: Item) -> Remote:
    """What a link names. If that is outside the checkpoint folder, no item has such a path."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link.remote.path), link.entry["target"] or ""))
    return Remote(link.remote.task, clean(target) if target.startswith(MOUNT) else target)


class _Copy:
    """It goes on past a file that fails, since a running task may remove old checkpoints meanwhile."""

    def __init__(self, connection: Connection, owner: str, root: Path) -> None:
        self._connection = connection
        self._owner = owner
        self._root = root
        self._tally = Tally()
        self._failures: dict[str, Exception] = {}

    def run(self, items: list[Item]) -> Tally:
        copied = {item.remote: item for item in items}
        wanted: list[Item] = []
        for item in items:
            with self._noting_failure(item):
                file = self._prepare(item, copied)
                if file is not None:
                    wanted.append(file)
        small = [item for item in wanted if item.size <= SMALL_FILE_BYTES and "\n" not in item.remote.path]
        archived: set[Remote] = set()
        for batch in in_batches(small, lambda item: item.size):
            archived.update(self._copy_as_archive(batch))
        # Asking for a file by itself gets it, or tells why the archive lacks it.
        for item in wanted:
            if item.remote not in archived:
                with self._noting_failure(item):
                    target = place(self._root, item.local)
                    self._tally.add_file(download(self._connection, item.remote, target, item.modified_ns))
        self._raise_failures()
        return self._tally

    def _prepare(self, item: Item, copied: dict[Remote, Item]) -> Item | None:
        """Makes a folder or a link, or returns a file that must be fetched."""
        target = place(self._root, item.local)
        kind = item.entry["kind"]
        if kind == "folder":
            make_folder(target)
            return None
        if kind == "link" and _link_target(item) in copied:
            make_link(target, place(self._root, copied[_link_target(item)].local))
            return None
        file = item if kind == "file" else self._file_behind(item)
        if file is None:
            warn([f"left out {item.local}, which is not a file or leads out of the copy"])
            return None
        if is_up_to_date(target, file.size, file.modified_ns):
            self._tally.unchanged += 1
            return None
        return file

    def _file_behind(self, item: Item) -> Item | None:
        """A link to a file that is not in the copy is fetched as that file, if it is in the checkpoint folder."""
        if item.entry["kind"] != "link":
            return None
        try:
            entry = item.remote.describe(self._connection)
        except BerthError as error:
            if error.is_passing:
                raise
            return None
        return None if entry is None else item._replace(entry={**entry, "path": item.entry["path"]})

    def _copy_as_archive(self, batch: list[Item]) -> list[Remote]:
        """Returns those that the archive held."""
        by_name = {item.entry["path"]: item for item in batch}
        archived = []
        for member, content in self._archived_files(list(by_name)):
            item = by_name.pop(member.name, None)
            if item is None:
                continue
            with self._noting_failure(item):
                archived.append(item.remote)
                with Draft(place(self._root, item.local), Original(member.size, member.mode)) as draft:
                    draft.write(content)
                    draft.finish(item.modified_ns)
                self._tally.add_file(member.size)
        return archived

    def _archived_files(self, names: list[str]) -> Iterator[tuple[tarfile.TarInfo, bytes]]:
        """An archive that breaks off just ends early."""
        body = json.dumps({"paths": names}).encode()
        headers = {"Content-Type": "application/json"}
        route = f"{self._owner}/archive"
        with (
            persist(lambda: self._connection.open("POST", route, None, body, headers), PATIENTLY) as response,
            contextlib.suppress(tarfile.TarError, *BROKEN),
            tarfile.open(fileobj=response, mode="r|", encoding="utf-8") as archive,
        ):
            for member in archive:
                is_small_file = member.isfile() and member.size <= SMALL_FILE_BYTES
                file = archive.extractfile(member) if is_small_file else None
                if file is not None:
                    yield member, file.read()

    @contextlib.contextmanager
    def _noting_failure(self, item: Item) -> Iterator[None]:
        try:
            yield
        except (BerthError, OSError) as error:
            if isinstance(error, BerthError) and error.is_passing:
                raise
            self._failures[item.local] = error

    def _raise_failures(self) -> None:
        if not self._failures:
            return
        first = next(iter(self._failures.values()))
        lines = "".join(f"\n{path}: {error}" for path, error in self._failures.items())
        status = first.status if isinstance(first, BerthError) else 409
        raise BerthError(f"not everything was copied:{lines}", status) from first
