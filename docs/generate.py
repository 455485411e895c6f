#!/usr/bin/env python3
"""Writes the pages of docs/reference from the code.

Commands come from `berth --help`, fields and settings from `berth schema`, routes and their objects from
docs/openapi.json, reasons from the comments in reason.rs, and the Python page from the package's docstrings.
To change a page, change its source.
"""

from __future__ import annotations

import argparse
import ast
import difflib
import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent
REFERENCE = DOCS / "reference"
PYTHON_PACKAGE = DOCS.parent / "sdk/python/src/berth"
REASONS_SOURCE = "rm/planner/src/reason.rs"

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


# Markdown


def page(title: str, source: str, introduction: str, blocks: Iterable[str]) -> str:
    notice = f"<!-- Made by docs/generate.py from {source}. Do not edit. -->"
    return "\n\n".join(block for block in [notice, f"# {title}", introduction, *blocks] if block) + "\n"


def paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def cell(text: str) -> str:
    return "<br><br>".join(" ".join(paragraph.split()) for paragraph in paragraphs(text)).replace("|", "\\|")


def escaped(text: str) -> str:
    """Help is written for a terminal, so only its backticks are meant as Markdown."""
    return re.sub(r"(`[^`]*`)|[*<]", lambda found: found[1] or f"\\{found[0]}", text)


def table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Leaves out the columns that are empty in every row. With no row, there is no table."""
    if not rows:
        return ""
    columns = [column for column in range(len(titles)) if any(row[column] for row in rows)]

    def line(row: Sequence[str]) -> str:
        return "| " + " | ".join(cell(row[column]) for column in columns) + " |"

    return "\n".join([line(titles), "|" + "---|" * len(columns), *map(line, rows)])


def link(text: str, heading: str, file: str = "") -> str:
    anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    return f"[{text}]({file}#{anchor})"


# Commands


@dataclass
class Help:
    """What one `--help` prints. `lists` has the terms and meanings under each title, such as `Options`."""

    about: str
    usage: str
    lists: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    afterword: str = ""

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


def verb_blocks(berth: Berth, words: Sequence[str]) -> Iterator[str]:
    said = Help.parse(berth.prints(*words, "--help"))
    yield f"{'#' * (len(words) + 1)} berth {' '.join(words)}"
    yield from about_blocks(said.about)
    yield f"```text\n{said.usage}\n```"
    terms = said.lists.get("Arguments", []) + said.lists.get("Options", [])
    rows = [(f"`{term}`", term_meaning(meaning)) for term, meaning in terms if term != "--json"]
    yield table(["Argument or flag", "Meaning"], rows)
    if said.afterword:
        yield f"```text\n{said.afterword}\n```"
    yield verb_table(words, said)
    for verb, _ in said.lists.get("Commands", []):
        yield from verb_blocks(berth, [*words, verb])


def commands_page(berth: Berth) -> str:
    said = Help.parse(berth.prints("--help"))
    blocks = [verb_table([], said)]
    for verb, _ in said.lists["Commands"]:
        blocks += verb_blocks(berth, [verb])
    introduction = (
        "Every verb also takes `--json` and `--help`. [Using the command line](../command-line.md) has examples\n"
        "and the exit codes."
    )
    return page("Commands", "`berth --help`", introduction, blocks)


# Schemas

KINDS_HEADING = "Kinds of value"
PLAIN_TYPES = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "flag",
    "object": "map",
    "array": "list",
}


class Schemas:
    """Describes values. Each named object that is met gets a section, to which the descriptions link."""

    def __init__(self, definitions: Json, file: str = "", elsewhere: Mapping[str, str] | None = None) -> None:
        """`file` is the page that holds the sections. `elsewhere` has links for the definitions that get none."""
        self.definitions = definitions
        self.file = file
        self.elsewhere = elsewhere or {}
        # Of the definitions met so far: each object's heading, and what each other kind of value is.
        self.headings: dict[str, str] = {}
        self.kinds: dict[str, str] = {}

    def named(self, schema: Json) -> tuple[str, Json]:
        name = schema["$ref"].rpartition("/")[2]
        return name, self.definitions[name]

    def fields(self, schema: Json) -> Iterator[tuple[str, Json, bool]]:
        """Each field's name and schema, and whether it is required."""
        for part in schema.get("allOf", []):
            yield from self.fields(self.named(part)[1] if "$ref" in part else part)
        for name, value in schema.get("properties", {}).items():
            yield name, value, name in schema.get("required", [])

    def is_object(self, schema: Json) -> bool:
        return any(self.fields(schema))

    def describe(self, schema: Json, path: str = "") -> str:
        """Says what kind of value it is. An object is headed by the `path` at which it is first met, if any."""
        if "$ref" in schema:
            return self.describe_named(schema, path)
        if "enum" in schema:
            return ", ".join(f"`{value}`" for value in schema["enum"] if value is not None)
        if "const" in schema:
            return f"`{schema['const']}`"
        if alternatives(schema):
            choices = list(dict.fromkeys(self.describe(choice, path) for choice in alternatives(schema)))
            if len(choices) == 2 and choices[0] == f"list of {choices[1]}":
                return f"{choices[1]}, or a list of them"
            return " or ".join(choices)
        if schema.get("items"):
            return f"list of {self.describe(schema['items'], path)}"
        if isinstance(schema.get("additionalProperties"), dict) and schema["additionalProperties"]:
            return f"map to {self.describe(schema['additionalProperties'], path and f'{path}.NAME')}"
        if self.is_object(schema):
            # utoipa writes the items of a page out in full, where it could have named them.
            for name, definition in self.definitions.items():
                if definition == schema:
                    return self.describe_named({"$ref": name}, path)
            return "`{" + ", ".join(name for name, _, _ in self.fields(schema)) + "}`"
        kinds = schema.get("type", [])
        kinds = [kinds] if isinstance(kinds, str) else kinds
        # YAML takes text such as `007` or `no` for a number or a flag, so the schemas allow those for editors' sake.
        if kinds == ["string", "number", "boolean"]:
            return "text"
        return " or ".join(dict.fromkeys(PLAIN_TYPES[kind] for kind in kinds if kind != "null")) or "any"

    def describe_named(self, schema: Json, path: str) -> str:
        name, definition = self.named(schema)
        if name in self.elsewhere:
            return self.elsewhere[name]
        if self.is_object(definition):
            heading = self.headings.setdefault(name, path or name)
            return link("fields" if path else name, heading, self.file)
        # A choice of words gets a section only if it has more to say than its field does.
        if "enum" in definition and len(paragraphs(description(definition))) > 1:
            heading = self.headings.setdefault(name, path or name)
            return f"{self.describe(definition)} ({link('rules', heading, self.file)})"
        if "enum" in definition or "description" not in definition:
            return self.describe(definition, path)
        self.kinds[name] = description(definition)
        return link(name, KINDS_HEADING, self.file)

    def field_table(self, schema: Json, path: str | None) -> str:
        rows = []
        for name, value, is_required in self.fields(schema):
            inner_path = "" if path is None else f"{path}.{name}".lstrip(".")
            meaning = description(value)
            default = value.get("default")
            # A default that is a map repeats those of its own fields.
            if isinstance(default, (str, int, float)) and default != "" and "Default" not in meaning:
                meaning += f" Default: `{default if isinstance(default, str) else json.dumps(default)}`."
            label = f"`{name}` (required)" if is_required else f"`{name}`"
            rows.append((label, self.describe(value, inner_path), meaning.strip()))
        return table(["Field", "Value", "Meaning"], rows)

    def sections(self, by_path: bool) -> list[str]:
        """For the objects that have been met and all that they lead to, and then for the kinds of value."""
        sections: dict[str, list[str]] = {}
        while waiting := [name for name in self.headings if name not in sections]:
            for name in waiting:
                heading, definition = self.headings[name], self.definitions[name]
                fields = self.field_table(definition, heading if by_path else None)
                sections[name] = [f"## {heading}", description(definition), fields]
        blocks = [block for section in sorted(sections.values()) for block in section]
        return [*blocks, f"## {KINDS_HEADING}", table(["Kind", "Is"], sorted(self.kinds.items()))]


def alternatives(schema: Json) -> list[Json]:
    choices = schema.get("oneOf", []) + schema.get("anyOf", [])
    return [choice for choice in choices if choice.get("type") != "null"]


def description(schema: Json) -> str:
    """An optional field has its description on the choice that is not null."""
    found = (choice["description"] for choice in [schema, *alternatives(schema)] if "description" in choice)
    return str(next(found, ""))


def file_page(berth: Berth, name: str, title: str, introduction: str) -> str:
    schema = berth.schema(name)
    # A pipeline's steps and the settings' pools have the fields of a whole file, and need no second table.
    elsewhere = {"TaskFile": "[a task's fields](task-fields.md)", "PoolSpec": "[a pool's fields](pool-fields.md)"}
    schemas = Schemas(schema.get("$defs", {}), elsewhere=elsewhere)
    fields = schemas.field_table(schema, "")
    sections = schemas.sections(by_path=True)
    return page(title, f"`berth schema {name}`", introduction, [fields, *sections])


# Routes


def route_blocks(schemas: Schemas, route: str, operation: Json) -> Iterator[str]:
    def content(body: Json) -> str:
        kinds = body.get("content", {})
        if "application/json" in kinds:
            others = [f"`{kind}`" for kind in kinds if kind != "application/json"]
            return ", also as ".join([schemas.describe(kinds["application/json"].get("schema", {})), *others])
        return " or ".join(f"`{kind}`" for kind in kinds)

    yield f"### {route}"
    yield f"{operation['summary'].rstrip('.')}. {operation.get('description', '')}".strip()
    rows = []
    for parameter in operation.get("parameters", []):
        if parameter["in"] != "path":
            label = f"`?{parameter['name']}`" if parameter["in"] == "query" else f"Header `{parameter['name']}`"
            label += " (required)" if parameter.get("required") else ""
            rows.append((label, schemas.describe(parameter["schema"]), description(parameter)))
    if "requestBody" in operation:
        rows.append(("Body", content(operation["requestBody"]), description(operation["requestBody"])))
    for status, answer in operation["responses"].items():
        if status != "default":
            rows.append((f"Answer {status}", content(answer), description(answer)))
    yield table(["Part", "Value", "Meaning"], rows)


def api_pages() -> dict[str, str]:
    document = json.loads((DOCS / "openapi.json").read_text(encoding="utf-8"))
    schemas = Schemas(document["components"]["schemas"], file="objects.md")
    by_tag: dict[str, dict[str, Json]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path.removeprefix('/api/v1')}"
            by_tag.setdefault(operation["tags"][0], {})[route] = operation

    blocks = [", ".join(link(tag.capitalize(), tag) for tag in sorted(by_tag)) + "."]
    for tag, routes in sorted(by_tag.items()):
        blocks.append(f"## {tag.capitalize()}")
        summaries = [(link(f"`{route}`", route), operation["summary"]) for route, operation in routes.items()]
        blocks.append(table(["Route", "Does"], summaries))
        for route, operation in routes.items():
            blocks += route_blocks(schemas, route, operation)

    about_routes = (
        "Every route is under `/api/v1`. [Using the REST API](../api.md) covers access, errors, paging and\n"
        "idempotency."
    )
    about_objects = "These are the bodies that [the routes](routes.md) take and answer with."
    return {
        "routes.md": page("Routes", "docs/openapi.json", about_routes, blocks),
        "objects.md": page("Objects of the API", "docs/openapi.json", about_objects, schemas.sections(by_path=False)),
    }


# Reasons

DOCUMENTED_REASON = r"((?:///.*\n)+)(\w+),\n"


@dataclass
class ReasonGroup:
    """A plain comment in the list of reasons, with the reasons that follow it."""

    heading: str
    introduction: str
    meanings: list[tuple[str, str]] = field(default_factory=list)


def reason_groups(source: str) -> list[ReasonGroup]:
    listing = source.partition("\nreasons! {\n")[2].partition("\n}\n")[0]
    groups: list[ReasonGroup] = []
    for paragraph in filter(None, textwrap.dedent(listing).split("\n\n")):
        if re.fullmatch(r"// .+(\n//( .*)?)*", paragraph):
            heading, _, introduction = re.sub(r"(?m)^// ?", "", paragraph).partition("\n")
            groups.append(ReasonGroup(heading, introduction.strip()))
        elif groups and re.fullmatch(f"({DOCUMENTED_REASON})+", paragraph + "\n"):
            for comment, name in re.findall(DOCUMENTED_REASON, paragraph + "\n"):
                groups[-1].meanings.append((f"`{name}`", re.sub(r"(?m)^///", "", comment)))
        else:
            sys.exit(f"{REASONS_SOURCE}: this is neither a heading nor documented reasons under one:\n{paragraph}")
    if not any(group.meanings for group in groups):
        sys.exit(f"{REASONS_SOURCE}: found no reasons in `reasons! {{ … }}`")
    return groups


def reasons_page() -> str:
    groups = reason_groups((DOCS.parent / REASONS_SOURCE).read_text(encoding="utf-8"))
    blocks = []
    for group in groups:
        blocks += [f"## {group.heading}", group.introduction, table(["Reason", "Meaning"], group.meanings)]
    introduction = "[The life of a task](../concepts/tasks.md) gives the idea, and the rules that span several reasons."
    return page("States and reasons", REASONS_SOURCE, introduction, blocks)


# Python


def function_blocks(module: str, class_name: str | None = None) -> Iterator[str]:
    """For the public functions of a module of the package, or the public methods of one of its classes."""
    body = ast.parse((PYTHON_PACKAGE / module).read_text(encoding="utf-8")).body
    if class_name:
        body = next(node.body for node in body if isinstance(node, ast.ClassDef) and node.name == class_name)
    # Of a function's overloads, the last is the one that runs.
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    for name, function in functions.items():
        if not name.startswith("_"):
            arguments = re.sub(r"^self(, )?", "", ast.unparse(function.args))
            returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
            yield f"### {name}"
            yield f"```python\n{name}({arguments}){returns}\n```"
            yield ast.get_docstring(function) or ""


def python_page() -> str:
    blocks = [
        "## Client",
        *function_blocks("_client.py", "Client"),
        *function_blocks("_account.py", "Account"),
        "## In a task",
        *function_blocks("_task.py"),
    ]
    introduction = "[Using Python](../python.md) has examples, and says what a `work` may be."
    return page("The Python package", "the docstrings in sdk/python", introduction, blocks)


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
