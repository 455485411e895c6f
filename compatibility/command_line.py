"""What a command line accepts, and how a released one compares with today's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Flag:
    # The name in the help, which a short flag and an alias share with their long flag.
    name: str
    works_alone: bool
    takes_value: bool
    # Empty if the help lists none.
    values: list[str] = field(default_factory=list)
    variable: str | None = None


@dataclass
class Argument:
    required: bool
    repeats: bool
    values: list[str] = field(default_factory=list)


@dataclass
class Verb:
    # By spelling, such as `-f` and `--follow`.
    flags: dict[str, Flag] = field(default_factory=dict)
    # By place: `1`, `2` and so on, or `--` for what follows that.
    arguments: dict[str, Argument] = field(default_factory=dict)
    # One flag of each list must be given.
    required_flags: list[list[str]] = field(default_factory=list)
    needs_verb: bool = False

    @staticmethod
    def from_json(recorded: dict[str, Any]) -> Verb:
        return Verb(
            flags={spelling: Flag(**flag) for spelling, flag in recorded["flags"].items()},
            arguments={place: Argument(**argument) for place, argument in recorded["arguments"].items()},
            required_flags=recorded["required_flags"],
            needs_verb=recorded["needs_verb"],
        )


# By the words that call each verb, such as `berth pool list`. An alias is a verb like any other.
CommandLine = dict[str, Verb]


def breaks(old: CommandLine, new: CommandLine) -> list[str]:
    found = []
    for words, old_verb in old.items():
        if words not in new:
            found.append(f"{words}: the verb or alias was removed")
            continue
        new_verb = new[words]
        found += _of_flags(old_verb, new_verb, words)
        found += _of_required_flags(old_verb, new_verb, words)
        found += _of_arguments(old_verb, new_verb, words)
        if new_verb.needs_verb and not old_verb.needs_verb:
            found.append(f"{words}: a further verb is now required")
    return sorted(found)


def _of_flags(old: Verb, new: Verb, words: str) -> Iterator[str]:
    for spelling, old_flag in old.flags.items():
        where = f"{words} {spelling}"
        new_flag = new.flags.get(spelling)
        if new_flag is None:
            yield f"{where}: the flag was removed"
            continue
        if old_flag.works_alone and not new_flag.works_alone:
            yield f"{where}: the flag now needs a value"
        if old_flag.takes_value and not new_flag.takes_value:
            yield f"{where}: the flag no longer takes a value"
        if old_flag.variable not in (None, new_flag.variable):
            yield f"{where}: the variable {old_flag.variable} is no longer read"
        if old_flag.takes_value:
            yield from _of_values(old_flag.values, new_flag.values, where)


def _of_required_flags(old: Verb, new: Verb, words: str) -> Iterator[str]:
    def name_today(spelling: str) -> str:
        return new.flags[spelling].name if spelling in new.flags else spelling

    always_given = [{name_today(spelling) for spelling in choices} for choices in old.required_flags]
    for choices in new.required_flags:
        if not any(given.issubset(choices) for given in always_given):
            yield f"{words} {'|'.join(choices)}: the flag is now required"


def _of_arguments(old: Verb, new: Verb, words: str) -> Iterator[str]:
    for place, old_argument in old.arguments.items():
        where = f"{words}, argument {place}"
        new_argument = _argument_at(new, place)
        if new_argument is None:
            yield f"{where}: the argument was removed"
            continue
        if old_argument.repeats and not new_argument.repeats:
            yield f"{where}: the argument no longer repeats"
        yield from _of_values(old_argument.values, new_argument.values, where)
    for place, new_argument in new.arguments.items():
        was_required = place in old.arguments and old.arguments[place].required
        if new_argument.required and not was_required:
            yield f"{words}, argument {place}: the argument is now required"


def _argument_at(verb: Verb, place: str) -> Argument | None:
    if place in verb.arguments or place == "--":
        return verb.arguments.get(place)
    # One that repeats also takes the places after its own.
    repeating = [argument for own, argument in verb.arguments.items() if argument.repeats and own != "--"]
    return repeating[-1] if repeating else None


def _of_values(old: list[str], new: list[str], where: str) -> Iterator[str]:
    if not new:
        return
    if not old:
        yield f"{where}: the value must now be one of a list"
    for value in old:
        if value not in new:
            yield f"{where}: the possible value {value!r} was removed"
