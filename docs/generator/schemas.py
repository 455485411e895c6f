"""The pages of files' fields, from `berth schema`. The API's objects are described in the same way."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from .markdown import link, page, paragraphs, table
from .sources import Berth, Json

KINDS_HEADING = "Kinds of value"
# The types' own names would suggest that a bare number will do.
KIND_NAMES = {"Seconds": "Time", "Bytes": "Size", "Cpu": "Cores"}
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
        kind = KIND_NAMES.get(name, name)
        self.kinds[kind] = description(definition)
        return link(kind, KINDS_HEADING, self.file)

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
            if path == "":
                label = f'<a id="{name}-field"></a>{label}'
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
