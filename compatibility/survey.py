"""Asks a `berth` program what it accepts.

Its help leaves out aliases and hidden flags. So these are guessed, and the program says which guesses are right.
"""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from compatibility import help_text
from compatibility.command_line import CommandLine, Flag, Verb

# Gives the verbs and flags to try after some words, such as `berth pool`.
Guesses = Callable[[str], set[str]]

ATTRIBUTE = re.compile(r"#\[(?P<kind>arg|command)\((?P<settings>.*?)\)\]\s*(?:pub\S* )?(?P<field>\w*)", re.DOTALL)
ALIASES = re.compile(r"""alias(?:es)?\s*=\s*(\[[^\]]*\]|"[^"]*"|'.')""")


def guesses_from_source(folder: Path) -> Guesses:
    """Every alias and hidden flag in the Rust files, whichever verb it belongs to."""
    names: set[str] = set()
    for file in folder.rglob("*.rs"):
        for attribute in ATTRIBUTE.finditer(file.read_text(encoding="utf-8")):
            settings = attribute["settings"]
            aliases = re.findall(r"[\w-]+", " ".join(ALIASES.findall(settings)))
            if attribute["kind"] == "command":
                names.update(aliases)
                continue
            if re.search(r"\bhide\s*=\s*true", settings):
                aliases += [attribute["field"].replace("_", "-"), attribute["field"][:1]]
                aliases += re.findall(r"""(?:long|short)\s*=\s*["']([\w-]+)""", settings)
            names.update(f"-{alias}" if len(alias) == 1 else f"--{alias}" for alias in aliases if alias)
    return lambda _words: names


def guesses_from_release(released: CommandLine) -> Guesses:
    """All that the release accepted, since any of it may have become an alias."""

    def after(words: str) -> set[str]:
        verbs = {other.rpartition(" ")[2] for other in released if other.rpartition(" ")[0] == words}
        return verbs.union(released.get(words, Verb()).flags)

    return after


def run(program: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    # `sbatch` takes unknown flags as Slurm's and goes on. With an empty home, it finds no master to call.
    with tempfile.TemporaryDirectory() as home:
        return subprocess.run(
            [program.resolve(), *arguments],
            cwd=home,
            # With so many columns, the help breaks no line.
            env={"HOME": home, "BERTH_HOME": home, "COLUMNS": "100000"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )


def survey(program: Path, guesses: Guesses, path: tuple[str, ...] = ()) -> CommandLine:
    """The verb at this path, and all below it."""
    words = " ".join(["berth", *path])
    answer = run(program, *path, "-h")
    if answer.returncode != 0:
        raise help_text.UnreadableHelp(f"`{words} -h` failed: {answer.stderr}")
    verb = help_text.verb(answer.stdout)
    names = help_text.verb_names(answer.stdout)
    has_verbs = bool(names)

    for guess in sorted(guesses(words).difference(verb.flags, names)):
        if guess.startswith("-"):
            flag = _hidden_flag(program, path, guess, verb)
            if flag is not None:
                verb.flags[guess] = flag
        elif has_verbs and run(program, "help", *path, guess).returncode == 0:
            names.append(guess)

    found = {words: verb}
    for name in names:
        found.update(survey(program, guesses, (*path, name)))
    return found


def _hidden_flag(program: Path, path: tuple[str, ...], spelling: str, verb: Verb) -> Flag | None:
    # clap reads from the left, so it reaches `--help` only if it accepts the flag.
    alone = run(program, *path, spelling, "--help")
    works_alone = alone.returncode == 0
    if not works_alone and "a value is required" not in alone.stderr:
        return None
    with_value = run(program, *path, f"{spelling}=x", "--help")

    # A complaint about an alias names the flag that it stands for.
    named = re.search(r"for '(--[\w-]+)", alone.stderr + with_value.stderr)
    if named and named[1] in verb.flags:
        return verb.flags[named[1]]
    takes_value = not works_alone or with_value.returncode == 0 or "invalid value" in with_value.stderr
    return Flag(name=spelling, works_alone=works_alone, takes_value=takes_value)
