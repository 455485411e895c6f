"""The page of commands, from `berth --help`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .markdown import escaped, link, page, paragraphs, table
from .sources import Berth

FLAG_TITLES = ["Argument or flag", "Meaning"]
# The verbs that share most of their flags with another.
FLAGS_OF = {"rerun": "run", "doctor": "serve"}


@dataclass
class Help:
    """What one `--help` prints. `lists` has the terms and meanings under each title, such as `Options`."""

    about: str
    usage: str
    lists: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    afterword: str = ""

    @classmethod
    def of(cls, berth: Berth, words: Sequence[str]) -> Help:
        return cls.parse(berth.prints(*words, "--help"))

    @classmethod
    def parse(cls, text: str) -> Help:
        about, _, rest = text.partition("\nUsage: ")
        usage, _, rest = rest.partition("\n\n")
        parsed = cls(about.strip(), "\n".join(line.strip() for line in usage.splitlines()))
        # Each part begins with a line that is not indented.
        for part in re.split(r"\n\n(?=\S)", rest.strip()):
            title, _, body = part.partition(":\n")
            if title in ("Commands", "Arguments", "Options"):
                parsed.lists[title] = cls.parse_list(body)
            else:
                parsed.afterword = f"{parsed.afterword}\n\n{part}".strip()
        return parsed

    @staticmethod
    def parse_list(body: str) -> list[tuple[str, str]]:
        entries = []
        # A term is indented by two or six spaces. Its meaning follows on the same line, or on lines that are indented
        # by more. clap chooses the second form for a whole verb once any of its help has several paragraphs.
        for entry in re.split(r"\n(?= {2,6}\S)", body):
            term, _, meaning = entry.strip().partition("  ")
            entries.append((term.strip(), meaning))
        return [entry for entry in entries if entry[0] not in ("help", "-h, --help")]


def as_sentence(text: str) -> str:
    """clap drops the full stop from help that has only one paragraph."""
    return text if text.endswith((".", ":", "?")) else f"{text}."


def about_blocks(about: str) -> Iterator[str]:
    for paragraph in paragraphs(about):
        is_laid_out = paragraph.startswith(" ") or re.search(r"\S  ", paragraph)
        yield f"```text\n{paragraph}\n```" if is_laid_out else as_sentence(escaped(paragraph))


def term_meaning(meaning: str) -> str:
    """What clap adds to a meaning, such as a default, stays on the line of its last paragraph."""
    meaning = re.sub(r"Possible values:((\n *- .*)+)", lambda found: possible_values(found[1]), meaning)
    meaning = re.sub(r"\s+(?=\[(env|default|possible values|alias|aliases): )", " ", meaning)
    return escaped(re.sub(r"\[env: (\w+)=?\]", r"(variable `\1`)", meaning))


def possible_values(listing: str) -> str:
    values = re.findall(r"\n *- ([\w-]+):? *(.*)", listing)
    return "One of " + ", ".join(f"`{value}` ({about})" if about else f"`{value}`" for value, about in values) + "."


def verb_table(words: Sequence[str], said: Help) -> str:
    verbs = said.lists.get("Commands", [])
    rows = [(link(f"`{verb}`", " ".join(["berth", *words, verb])), meaning) for verb, meaning in verbs]
    return table(["Verb", "Does"], rows)


def flag_rows(said: Help) -> list[tuple[str, str]]:
    terms = said.lists.get("Arguments", []) + said.lists.get("Options", [])
    return [(f"`{term}`", term_meaning(meaning)) for term, meaning in terms if term != "--json"]


def borrowed_flag_blocks(rows: list[tuple[str, str]], lender: str, lent: list[tuple[str, str]]) -> Iterator[str]:
    yield table(FLAG_TITLES, [row for row in rows if row not in lent])
    shared = ", ".join(term for term, meaning in rows if (term, meaning) in lent)
    yield f"These are as for {link(f'`berth {lender}`', f'berth {lender}')}: {shared}."


def verb_blocks(berth: Berth, words: Sequence[str]) -> Iterator[str]:
    said = Help.of(berth, words)
    yield f"{'#' * (len(words) + 1)} berth {' '.join(words)}"
    yield from about_blocks(said.about)
    yield f"```text\n{said.usage}\n```"
    rows = flag_rows(said)
    if lender := FLAGS_OF.get(" ".join(words)):
        yield from borrowed_flag_blocks(rows, lender, flag_rows(Help.of(berth, [lender])))
    elif any(meaning for _, meaning in rows):
        yield table(FLAG_TITLES, rows)
    if said.afterword:
        yield f"```text\n{said.afterword}\n```"
    yield verb_table(words, said)
    for verb, _ in said.lists.get("Commands", []):
        yield from verb_blocks(berth, [*words, verb])


def commands_page(berth: Berth) -> str:
    said = Help.of(berth, [])
    blocks = [verb_table([], said)]
    for verb, _ in said.lists["Commands"]:
        blocks += verb_blocks(berth, [verb])
    introduction = (
        "Every verb also takes `--json` and `--help`. [Using the command line](../command-line.md) has examples\n"
        "and the exit codes."
    )
    return page("Commands", "`berth --help`", introduction, blocks)
