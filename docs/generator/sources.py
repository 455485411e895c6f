"""The checkout and the program that the pages are made from."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]

# Otherwise the help breaks its lines at the width of a terminal.
UNWRAPPED = {"COLUMNS": "100000"}

Json = dict[str, Any]


class Berth:
    """The program whose manual this is."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def prints(self, *words: str) -> str:
        # The help quotes the values of variables such as BERTH_LISTEN, so it must not see them. It also calls the
        # program by the name under which it was started.
        done = subprocess.run(
            ["berth", *words], executable=self.path, env=UNWRAPPED, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        )
        return done.stdout

    def schema(self, name: str) -> Json:
        return dict(json.loads(self.prints("schema", name)))
