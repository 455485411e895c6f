"""Work or a pool on its way to the master, from a dict or a file."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from berth._git import origin_of
from berth._workflow import spelt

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
            fields = spelt(spec)
            return cls(json.dumps(fields).encode(), fields)
        file = Path(spec)
        text = file.read_bytes()
        try:
            return cls(text, _top_level(text), file)
        except ValueError as error:
            return cls(text, {}, file, syntax_error=str(error))

    @property
    def route(self) -> str:
        """Where it is submitted."""
        if self._has("steps"):
            return "pipelines"
        is_experiment = "searcher" in self.fields or "hyperparameters" in self.fields or self._has("array")
        return "experiments" if is_experiment else "tasks"

    def _has(self, field: str) -> bool:
        # A file's null is read as text.
        return self.fields.get(field) not in (None, "", "~", "null")

    @property
    def is_determined(self) -> bool:
        """Whether it is one of Determined's experiment files."""
        return "entrypoint" in self.fields and "searcher" in self.fields and "run" not in self.fields

    def folder_to_upload(self) -> Path | None:
        """The folder that `workdir` names, unless that is an earlier upload."""
        workdir = self.fields.get("workdir")
        if not workdir or str(workdir).startswith("sha256:"):
            return None
        return self._folder(str(workdir))

    def _folder(self, workdir: str) -> Path:
        return Path(workdir) if self.file is None else self.file.parent / workdir

    def text_with_step_workdirs(self, workdir_for: Callable[[Path], str | None]) -> bytes:
        """The text, with the value that `workdir_for` gives in place of each folder that a step names."""
        steps = self.fields.get("steps")
        if not isinstance(steps, dict):
            return self.text
        if self.file is not None:
            # Imported here because it needs PyYAML.
            from berth._steps import with_workdirs_replaced

            return with_workdirs_replaced(self.text, lambda workdir: workdir_for(self._folder(workdir)))
        replaced = dict(steps)
        for name, step in steps.items():
            folder = Document(b"", step).folder_to_upload() if isinstance(step, dict) else None
            if folder is not None:
                replaced[name] = {**step, "workdir": workdir_for(folder), "git": origin_of(folder)}
        return json.dumps({**self.fields, "steps": replaced}).encode()

    def without_workdir(self) -> Document | None:
        """None for a file that has a `workdir`, since that file is sent as it was typed."""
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
