"""Fetches the code that work was submitted with."""

from __future__ import annotations

import io
import tarfile
from pathlib import Path

from berth._http import BerthError, Connection, path_of
from berth._values import Json
from berth._work import look_up


def fetch_code(connection: Connection, work: int, folder: Path) -> Json:
    spec = look_up(connection, work)[1].get("spec") or {}
    if "workdir" not in spec:
        raise BerthError(f"{work} has no workdir that you may see", 404)
    if folder.exists() and any(folder.iterdir()):
        raise BerthError(f"{folder} is not empty, and newer code may be in it; name a new folder", 409)
    if not hasattr(tarfile, "data_filter"):
        raise BerthError("this Python cannot unpack an archive safely; update it, or use `berth cp --code`", 422)
    with connection.open("GET", path_of("workdirs", spec["workdir"])) as response:
        packed = io.BytesIO(response.read())
    with tarfile.open(fileobj=packed) as archive:
        archive.extractall(folder, filter="data")
    return {"folder": folder, "workdir": spec["workdir"], "git": spec.get("git")}
