"""Uploads the folders that a submission names, and sends it."""

from __future__ import annotations

import hashlib
import json
import re
import uuid
from pathlib import Path
from typing import TYPE_CHECKING

from berth._document import Document
from berth._files import AnyPath
from berth._git import origin_of
from berth._http import BerthError, Connection
from berth._values import Json
from berth._warn import warn
from berth._workdir import check_size, pack

if TYPE_CHECKING:
    from berth._selection import Selection

# Determined sources this file, from the top of the folder, before the entrypoint.
STARTUP_HOOK = "startup-hook.sh"


def submit(connection: Connection, document: Document, workdir: AnyPath | None, *, dry_run: bool) -> Json:
    uploads = Uploads(connection, is_for_determined=document.is_determined)
    query: Json = {"dry_run": dry_run}
    folder = document.folder_to_upload() if workdir is None else Path(workdir)
    if folder is not None:
        selection = uploads.select(folder)
        if document.is_determined and selection.has_file(STARTUP_HOOK):
            query["startup_hook"] = "true"
        # The master refuses a `workdir` that is not uploaded, even in a dry run.
        # So a dry run can skip the upload only if the text can be sent without one.
        bare_document = document.without_workdir()
        if dry_run and bare_document is not None:
            document = bare_document
        else:
            query["workdir"] = uploads.store(folder)
            origin = origin_of(folder)
            query["git"] = origin and json.dumps(origin)

    def workdir_of_step(folder: Path) -> str | None:
        uploads.select(folder)
        return None if dry_run else uploads.store(folder)

    text = document.text_with_step_workdirs(workdir_of_step)
    headers = {"Content-Type": "application/yaml", "Idempotency-Key": uuid.uuid4().hex}
    answer = dict(connection.call("POST", document.route, query, text, headers))
    if dry_run and uploads.selections:
        answer["workdir_files"] = next(iter(uploads.selections.values())).listing()
    warn(answer.get("warnings", []))
    return answer


class Uploads:
    """Reads and uploads each folder once, however it is spelt."""

    def __init__(self, connection: Connection, *, is_for_determined: bool = False) -> None:
        self._connection = connection
        self._is_for_determined = is_for_determined
        self._names: dict[Path, str] = {}
        self.selections: dict[Path, Selection] = {}

    def select(self, folder: Path) -> Selection:
        """Chooses its files, and checks their size."""
        # Imported here because it needs pathspec, and the helpers for tasks need only the standard library.
        from berth._selection import select

        key = folder.resolve()
        if key not in self.selections:
            selection = select(folder, is_for_determined=self._is_for_determined)
            warn(selection.warnings())
            check_size(selection, _bytes(self._connection.call("GET", "info")["max_workdir_size"]))
            self.selections[key] = selection
        return self.selections[key]

    def store(self, folder: Path) -> str:
        """Returns the value for `workdir`."""
        key = folder.resolve()
        if key not in self._names:
            self._names[key] = self._store_archive(pack(self.select(folder)))
        return self._names[key]

    def _store_archive(self, archive: bytes) -> str:
        name = f"sha256:{hashlib.sha256(archive).hexdigest()}"
        try:
            self._connection.call("HEAD", f"workdirs/{name}")
        except BerthError as error:
            if error.status != 404:
                raise
            self._connection.call("POST", "workdirs", None, archive, {"Content-Type": "application/octet-stream"})
        return name


def _bytes(size: str) -> int:
    """Reads a size as the master writes it, such as `100Mi`."""
    number, unit = re.findall(r"(\d+)(\D+)", size)[0]
    return int(int(number) * (1024 if unit.endswith("i") else 1000) ** "BKMGTP".index(unit[0].upper()))
