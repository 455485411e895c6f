"""Turns a Slurm script into a submission, by the same rules as `berth sbatch`."""

from __future__ import annotations

import json
import os
import shlex
import time
from collections.abc import Iterable
from pathlib import Path

from berth._files import AnyPath
from berth._http import Connection
from berth._values import Json
from berth._warn import warn


def convert(
    connection: Connection, script: AnyPath | None, args: Iterable[object], flags: str | Iterable[str], *, lenient: bool
) -> Json:
    """The master's answer, with this process's values for the variables that `--export` names."""
    path = None if script is None else Path(script).expanduser()
    request = {
        "script": None if path is None else path.read_text(encoding="utf-8"),
        "file_name": None if path is None else path.name,
        "flags": shlex.split(flags) if isinstance(flags, str) else list(flags),
        "args": [str(word) for word in args],
        "utc_offset_seconds": time.localtime().tm_gmtoff,
        "lenient": lenient,
    }
    headers = {"Content-Type": "application/json"}
    answer = dict(connection.call("POST", "slurm/conversions", {}, json.dumps(request).encode(), headers))
    messages = list(answer["warnings"])
    for name in answer["exported"]:
        if name in os.environ:
            answer["file"].setdefault("env", {})[name] = os.environ[name]
        else:
            messages.append(f"--export: {name} is not set in this process")
    missed = ",".join(name for name in answer["unset"] if name in os.environ)
    if missed:
        messages.append(f"the script reads {missed}, which this process passes on only with --export=ALL,{missed}")
    warn(messages)
    return answer
