#!/usr/bin/env python3
"""Writes the pages of docs/reference from the code.

Each module of docs/generator says what its page is made from. To change a page, change that source.
"""

from __future__ import annotations

import argparse
import difflib
import sys
from pathlib import Path

from generator.commands import commands_page
from generator.metrics import metrics_page
from generator.python_package import python_page
from generator.reasons import reasons_page
from generator.routes import api_pages
from generator.schemas import file_page
from generator.sources import REPOSITORY, Berth

REFERENCE = REPOSITORY / "docs/reference"


def all_pages(berth: Berth) -> dict[str, str]:
    about_tasks = (
        "Experiments, arrays and pipelines have these fields too. [Writing a task file](../task-file.md) has\n"
        "examples, and the ways to spell sizes and times."
    )
    about_pools = "[Pools](../pools.md) has examples. Values are [spelt as in a task file](../task-file.md#spellings)."
    about_settings = (
        "These are the keys of the file that `berth serve --config` reads. [Operations](../operations.md) covers\n"
        "running the master, and [`berth serve`](commands.md#berth-serve) lists the flags and variables."
    )
    return {
        "commands.md": commands_page(berth),
        "task-fields.md": file_page(berth, "task", "Task fields", about_tasks),
        "pool-fields.md": file_page(berth, "pool", "Pool fields", about_pools),
        "settings.md": file_page(berth, "config", "Settings of the master", about_settings),
        "reasons.md": reasons_page(),
        "metrics.md": metrics_page(),
        "python.md": python_page(),
        **api_pages(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berth", type=Path, help="the `berth` program, built from this checkout")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    arguments = parser.parse_args()

    pages = all_pages(Berth(arguments.berth))
    stored = {path.name: path.read_text(encoding="utf-8") for path in REFERENCE.glob("*.md")}
    stale = sorted(name for name in pages.keys() | stored.keys() if pages.get(name) != stored.get(name))
    for name in stale:
        if arguments.check:
            old, new = stored.get(name, "").splitlines(True), pages.get(name, "").splitlines(True)
            sys.stderr.writelines(difflib.unified_diff(old, new, f"docs/reference/{name}", "the code", n=0))
        elif name in pages:
            (REFERENCE / name).write_text(pages[name], encoding="utf-8")
        else:
            (REFERENCE / name).unlink()
    if arguments.check and stale:
        print(f"docs/reference is out of date; run: python3 docs/generate.py {arguments.berth}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
