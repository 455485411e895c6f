"""Reads what clap prints for `-h`."""

from __future__ import annotations

import re

from compatibility.command_line import Argument, Flag, Verb

FLAG_NAME = re.compile(r"(?<![\w-])--?\w[\w-]*")
# The part of an entry before its description: `-n, --tail <LINES>`.
FLAG_HEAD = re.compile(r"(?P<spellings>-\w, --[\w-]+|--?[\w-]+)(?:\.\.\.)?(?P<value>.*)")
INNERMOST_BRACKETS = re.compile(r"\[[^\[\]]*\]")


class UnreadableHelp(Exception):
    pass


def verb_names(text: str) -> list[str]:
    names = [entry.split()[0] for entry in _sections(text).get("Commands", [])]
    # It only repeats the tree of verbs.
    return [name for name in names if name != "help"]


def verb(text: str) -> Verb:
    usage = re.search(r"^Usage: (.*)", text, re.MULTILINE)
    if usage is None:
        raise UnreadableHelp(f"this help has no usage line:\n{text}")
    sections = _sections(text)
    # Flags may be under any heading.
    entries = [entry for section in sections.values() for entry in section]
    return Verb(
        flags={spelling: flag for entry in entries for spelling, flag in _flags(entry).items()},
        arguments=_arguments(sections.get("Arguments", []), usage[1]),
        required_flags=_required_flags(usage[1]),
        needs_verb="Commands" in sections and usage[1].endswith("<COMMAND>"),
    )


def _sections(text: str) -> dict[str, list[str]]:
    """The entries under each heading, each on one line."""
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in text.splitlines():
        indent = len(line) - len(line.lstrip())
        if indent == 0 and line.endswith(":"):
            entries = sections.setdefault(line[:-1], [])
        elif indent in (2, 6):
            entries.append(line.strip())
        elif indent > 6 and entries:
            entries[-1] += "  " + line.strip()
    return sections


def _head(entry: str) -> str:
    return entry.split("  ")[0]


def _values(entry: str) -> list[str]:
    listed = re.search(r"\[possible\s+values:\s+([^\]]*)\]", entry)
    return re.split(r",\s+", listed[1]) if listed else []


def _flags(entry: str) -> dict[str, Flag]:
    head = FLAG_HEAD.fullmatch(_head(entry))
    if head is None:
        return {}
    spellings = head["spellings"].split(", ")
    value = head["value"].strip()
    variable = re.search(r"\[env:\s+(\w+)", entry)
    flag = Flag(
        name=spellings[-1],
        works_alone=not value or value.startswith("["),
        takes_value=bool(value),
        values=_values(entry),
        variable=variable[1] if variable else None,
    )
    return dict.fromkeys(spellings, flag)


def _arguments(entries: list[str], usage: str) -> dict[str, Argument]:
    places = [str(number) for number in range(1, len(entries) + 1)]
    if re.search(r"[ \[]-- ", usage):
        places[-1] = "--"
    return {
        place: Argument(required=entry.startswith("<"), repeats=_head(entry).endswith("..."), values=_values(entry))
        for place, entry in zip(places, entries)
    }


def _required_flags(usage: str) -> list[list[str]]:
    """The flags outside square brackets. clap writes a choice between some as `<--all|--label <LABEL>>`."""
    while INNERMOST_BRACKETS.search(usage):
        usage = INNERMOST_BRACKETS.sub("", usage)
    without_values = re.sub(r" <[^<>|]*>(\.\.\.)?", "", usage)
    choices = [FLAG_NAME.findall(word) for word in without_values.split()]
    return [names for names in choices if names]
