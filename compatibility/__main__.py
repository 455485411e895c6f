"""Checks today's interface against each recorded release, or records a new release."""

from __future__ import annotations

import argparse
import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from compatibility import api, command_line, survey
from compatibility.help_text import UnreadableHelp

REPOSITORY = Path(__file__).resolve().parent.parent
API_FILE = "openapi.json"
COMMAND_LINE_FILE = "command-line.json"


class Refusal(Exception):
    pass


def check(program: Path, source: Path, releases: Path) -> int:
    folders = sorted(folder for folder in releases.glob("*") if folder.is_dir())
    if not folders:
        raise Refusal(f"{releases} holds no release to compare with")
    document = _read(source / "docs" / API_FILE)
    status = 0
    for folder in folders:
        recorded = _read(folder / COMMAND_LINE_FILE)
        released = {words: command_line.Verb.from_json(verb) for words, verb in recorded.items()}
        today = survey.survey(program, survey.guesses_from_release(released))
        found = api.breaks(_read(folder / API_FILE), document)
        found += command_line.breaks(released, today)
        if found:
            print(f"These changes break programs written against {folder.name}:", *found, sep="\n  ")
            status = 1
        else:
            print(f"The API and the command line are compatible with {folder.name}.")
    return status


def record(program: Path, source: Path, releases: Path) -> int:
    document = source / "docs" / API_FILE
    version = _read(document)["info"]["version"]
    program_version = survey.run(program, "--version").stdout.strip()
    if program_version != f"berth {version}":
        raise Refusal(f"{document} is of {version}, but {program} says {program_version!r}")
    folder = releases / version
    if folder.exists():
        raise Refusal(f"{version} is already recorded, and a recording never changes; raise the version first")

    verbs = survey.survey(program, survey.guesses_from_source(source / "cli" / "src"))
    # One verb to a line, so that a search finds a flag together with its verb.
    lines = [f"{json.dumps(words)}: {json.dumps(asdict(verbs[words]), sort_keys=True)}" for words in sorted(verbs)]
    folder.mkdir(parents=True)
    (folder / COMMAND_LINE_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    shutil.copyfile(document, folder / API_FILE)
    print(f"Recorded {version} in {folder}.")
    return 0


def _read(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m compatibility", description=__doc__)
    parser.add_argument("action", choices=["check", "record"])
    parser.add_argument("program", type=Path, help="a built `berth`")
    parser.add_argument(
        "--source", type=Path, default=REPOSITORY, help="what it was built from (default: this checkout)"
    )
    parser.add_argument(
        "--releases", type=Path, default=REPOSITORY / "compatibility" / "released", help="the folder of recordings"
    )
    arguments = parser.parse_args()
    action = check if arguments.action == "check" else record
    try:
        return action(arguments.program, arguments.source, arguments.releases)
    except (Refusal, UnreadableHelp, OSError) as error:
        print(f"compatibility: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
