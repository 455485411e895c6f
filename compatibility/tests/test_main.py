"""Records a pretend `berth`, changes it, and checks it as CI does."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from compatibility.tests.test_api import document

REPOSITORY = Path(__file__).resolve().parents[2]

# It answers as clap does.
PROGRAM = r"""#!/bin/sh
case "$*" in
    "--version") echo "berth 1.0.0" ;;
    "-h") printf 'Usage: berth <COMMAND>\n\nCommands:\n  list  List\n  show  Show\n' ;;
    "list -h" | "ls -h") printf 'Usage: berth list\n\nOptions:\n      --group-by <GROUPS>\n' ;;
    "show -h") printf 'Usage: berth show\n\nOptions:\n      --wide\n' ;;
    "help ls") ;;
    "list --by --help") echo "error: a value is required for '--group-by <GROUPS>'" >&2; exit 2 ;;
    "show -t --help" | "show --tty --help" | "show --wide --help") ;;
    *) echo "error: unexpected argument" >&2; exit 2 ;;
esac
"""

SOURCE = """
#[command(aliases = ["dir", "ls"])]
List {
    #[arg(long, alias = "by")]
    group_by: String,
},
Show {
    #[arg(short, long, hide = true)]
    pub tty: bool,
},
"""


class MainTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.source = Path(folder.name)
        self.releases = self.source / "released"
        self.program = self.source / "berth"
        self.document = self.source / "docs" / "openapi.json"

        self.program.write_text(PROGRAM)
        self.program.chmod(0o755)
        self.document.parent.mkdir()
        self.document.write_text(json.dumps({**document(), "info": {"version": "1.0.0"}}))
        (self.source / "cli" / "src").mkdir(parents=True)
        (self.source / "cli" / "src" / "main.rs").write_text(SOURCE)
        self.expect("record", 0, "Recorded 1.0.0")

    def expect(self, action: str, status: int, text: str) -> None:
        command = [sys.executable, "-m", "compatibility", action, str(self.program)]
        command += ["--source", str(self.source), "--releases", str(self.releases)]
        answer = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
        self.assertIn(text, answer.stdout + answer.stderr)
        self.assertEqual(answer.returncode, status)

    def change(self, file: Path, old: str, new: str) -> None:
        text = file.read_text()
        self.assertIn(old, text)
        file.write_text(text.replace(old, new))

    def test_no_change(self) -> None:
        self.expect("check", 0, "compatible with 1.0.0")

    def test_removed_verb(self) -> None:
        self.change(self.program, r"  show  Show\n", "")
        self.expect("check", 1, "berth show: the verb or alias was removed")

    def test_removed_alias_of_a_verb(self) -> None:
        self.change(self.program, '"help ls"', '"help other"')
        self.expect("check", 1, "berth ls: the verb or alias was removed")

    def test_removed_alias_of_a_flag(self) -> None:
        self.change(self.program, "list --by", "list --other")
        self.expect("check", 1, "berth list --by: the flag was removed")

    def test_removed_hidden_flag(self) -> None:
        self.change(self.program, '"show -t --help" | ', "")
        self.expect("check", 1, "berth show -t: the flag was removed")

    def test_a_flag_that_is_only_hidden_is_no_break(self) -> None:
        self.change(self.program, r"      --wide\n", "")
        self.expect("check", 0, "compatible with 1.0.0")

    def test_break_in_the_api(self) -> None:
        self.change(self.document, '"/tasks"', '"/jobs"')
        self.expect("check", 1, "/tasks: the route was removed")

    def test_a_recording_is_never_replaced(self) -> None:
        self.expect("record", 2, "1.0.0 is already recorded")

    def test_a_program_of_another_version_is_not_recorded(self) -> None:
        self.change(self.document, "1.0.0", "1.1.0")
        self.expect("record", 2, "says 'berth 1.0.0'")

    def test_no_recording_is_a_failure(self) -> None:
        self.releases = self.source / "missing"
        self.expect("check", 2, "holds no release")
