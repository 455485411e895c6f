"""A task, an experiment or a pool on its way to the master, from a dict or a file."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from berth._values import plain

Spec = Union[Mapping[str, Any], str, "os.PathLike[str]"]


@dataclass(frozen=True)
class Document:
    # A file is sent as it was typed, so that the master's errors give its lines and `3.10` stays `3.10`.
    text: bytes
    # The top-level keys, for choosing a route and finding `workdir`. Empty if the text is malformed.
    fields: Mapping[str, Any]
    # None for a dict.
    file: Path | None = None
    syntax_error: str | None = None

    @classmethod
    def read(cls, spec: Spec) -> Document:
        if isinstance(spec, Mapping):
            fields = plain(spec)
            return cls(json.dumps(fields).encode(), fields)
        file = Path(spec)
        text = file.read_bytes()
        try:
            return cls(text, _top_level(text), file)
        except ValueError as error:
            return cls(text, {}, file, syntax_error=str(error))

    @property
    def is_experiment(self) -> bool:
        return "searcher" in self.fields or "hyperparameters" in self.fields

    @property
    def is_determined(self) -> bool:
        """Whether it is one of Determined's experiment files."""
        return "entrypoint" in self.fields and "searcher" in self.fields and "run" not in self.fields

    def folder_to_upload(self) -> Path | None:
        """The folder that `workdir` names, unless that is an earlier upload."""
        workdir = self.fields.get("workdir")
        if not workdir or str(workdir).startswith("sha256:"):
            return None
        base = Path() if self.file is None else self.file.parent
        return base / str(workdir)

    def without_workdir(self) -> Document | None:
        """None for a file that has a `workdir`, since a file's text is never rewritten."""
        if "workdir" not in self.fields:
            return self
        if self.file is not None:
            return None
        return Document.read({key: value for key, value in self.fields.items() if key != "workdir"})


def _top_level(text: bytes) -> dict[str, Any]:
    # Imported here so that the helpers for tasks need only the standard library.
    import yaml

    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as yaml_error:
        # PyYAML refuses some JSON, such as that indented with tabs.
        try:
            fields = json.loads(text)
        except ValueError:
            raise ValueError(str(yaml_error)) from None
    return fields if isinstance(fields, dict) else {}
