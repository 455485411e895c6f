"""Compares a released JSON Schema with today's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

Json = dict[str, Any]

ANY_TYPE = "any"
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
WIDER_FORMATS = {"int32": "int64", "float": "double"}


class Direction(Enum):
    """Who writes the value. The master may come to accept more, but not to promise less."""

    REQUEST = "request"
    RESPONSE = "response"


def resolve(node: Json, document: Json) -> Json:
    """What the node refers to, or the node itself."""
    if "$ref" not in node:
        return node
    target = document
    for key in node["$ref"].split("/")[1:]:
        target = target[key]
    return resolve(target, document)


def alternatives(schema: Json, document: Json) -> list[Json]:
    """The shapes that a value may have, each with one type, so that two spellings of one schema compare equal."""
    schema = resolve(schema, document)
    types = schema.get("type", ANY_TYPE)
    if isinstance(types, str):
        types = [types]
    shapes = [{**schema, "type": name} for name in dict.fromkeys(types)]
    if "const" in schema:
        shapes = [{**shape, "enum": [schema["const"]]} for shape in shapes]

    conditions = [alternatives(part, document) for part in schema.get("allOf", [])]
    for keyword in ("oneOf", "anyOf"):
        if keyword in schema:
            conditions.append([shape for choice in schema[keyword] for shape in alternatives(choice, document)])
    for choices in conditions:
        shapes = [_both(shape, choice) for shape in shapes for choice in choices]
    return _join_enums(shapes)


def _both(first: Json, second: Json) -> Json:
    merged = {**first, **second}
    if second["type"] == ANY_TYPE:
        merged["type"] = first["type"]
    merged["properties"] = {**first.get("properties", {}), **second.get("properties", {})}
    merged["required"] = [*first.get("required", []), *second.get("required", [])]
    return merged


def _join_enums(shapes: list[Json]) -> list[Json]:
    """An enum whose values have descriptions is written as one alternative for each value."""
    enums: dict[str, Json] = {}
    others = []
    for shape in shapes:
        if "enum" in shape and shape["type"] != "null":
            earlier = enums.get(shape["type"], {}).get("enum", [])
            enums[shape["type"]] = {**shape, "enum": [*earlier, *shape["enum"]]}
        else:
            others.append(shape)
    return [*enums.values(), *others]


def _covers(wide: Json, narrow: Json) -> bool:
    if wide["type"] in (narrow["type"], ANY_TYPE):
        return True
    return (wide["type"], narrow["type"]) == ("number", "integer")


@dataclass
class Comparison:
    """Compares schemas of two documents, for values that go in one direction."""

    old_document: Json
    new_document: Json
    direction: Direction
    # The pairs being compared further up, at which a schema that contains itself stops.
    _open_pairs: set[tuple[int, int]] = field(default_factory=set)

    def breaks(self, old: Json, new: Json, where: str) -> list[str]:
        pair = (id(old), id(new))
        if pair in self._open_pairs:
            return []
        self._open_pairs.add(pair)
        found = list(self._of_alternatives(old, new, where))
        self._open_pairs.remove(pair)
        return found

    def _of_alternatives(self, old: Json, new: Json, where: str) -> Iterator[str]:
        old_shapes = alternatives(old, self.old_document)
        new_shapes = alternatives(new, self.new_document)
        # Many routes share a schema. Under its own name, a break in it is reported once.
        name = _name(old) or where

        lost: list[str] = []
        for old_shape in old_shapes:
            matches = [self._of_shape(old_shape, shape, name) for shape in new_shapes if _covers(shape, old_shape)]
            is_null_response = self.direction is Direction.RESPONSE and old_shape["type"] == "null"
            if matches:
                closest = min(matches, key=len)
                lost += closest
            elif not is_null_response:
                lost.append(f"{where}: the type was narrowed, and no longer includes {old_shape['type']}")
        yield from lost

        if self.direction is Direction.REQUEST:
            return
        for new_shape in new_shapes:
            matches = [self._of_shape(shape, new_shape, name) for shape in old_shapes if _covers(shape, new_shape)]
            if not matches:
                yield f"{where}: a response may now hold {new_shape['type']}"
            elif all(matches) and not lost:
                yield f"{where}: a response may now hold another kind of {new_shape['type']}"

    def _of_shape(self, old: Json, new: Json, where: str) -> list[str]:
        found = list(_of_enum(old, new, where))
        if self.direction is Direction.REQUEST:
            found += _of_limits(old, new, where)
        elif "format" in old and old["format"] != new.get("format"):
            found.append(f"{where}: the format in a response is no longer {old['format']}")
        if old["type"] == "object":
            found += self._of_fields(old, new, where)
            found += self._of_other_fields(old, new, where)
        if old["type"] == "array":
            found += self.breaks(old.get("items", {}), new.get("items", {}), f"{where}[]")
        return found

    def _of_fields(self, old: Json, new: Json, where: str) -> Iterator[str]:
        old_required = set(old.get("required", []))
        new_required = set(new.get("required", []))
        new_fields = new.get("properties", {})
        for name, old_field in old.get("properties", {}).items():
            if name not in new_fields:
                yield f"{where}.{name}: the {self.direction.value} field was removed"
                continue
            yield from self.breaks(old_field, new_fields[name], f"{where}.{name}")
            if self.direction is Direction.RESPONSE and name in old_required - new_required:
                yield f"{where}.{name}: the response field may now be absent"
        if self.direction is Direction.REQUEST:
            for name in sorted(new_required - old_required):
                yield f"{where}.{name}: the request field is now required"

    def _of_other_fields(self, old: Json, new: Json, where: str) -> Iterator[str]:
        """Compares the values of a map, or whatever else an object may hold beside its named fields."""
        old_values = old.get("additionalProperties", True)
        new_values = new.get("additionalProperties", True)
        if old_values is False or old_values is new_values:
            return
        if new_values is not False:
            old_schema = {} if old_values is True else old_values
            new_schema = {} if new_values is True else new_values
            yield from self.breaks(old_schema, new_schema, f"{where}.*")
        elif self.direction is Direction.REQUEST or old_values is not True:
            yield f"{where}: the type was narrowed to its named fields"


def _name(schema: Json) -> str | None:
    """The name of the one schema that this refers to, even if it may also be null."""
    references: list[str] = [part["$ref"] for part in schema.get("oneOf", [schema]) if "$ref" in part]
    return references[0].rpartition("/")[2] if len(references) == 1 else None


def _of_enum(old: Json, new: Json, where: str) -> Iterator[str]:
    if "enum" not in new or old["type"] == "null":
        return
    if "enum" not in old:
        yield f"{where}: the type was narrowed to a list of values"
        return
    for value in old["enum"]:
        if value not in new["enum"]:
            yield f"{where}: the enum value {value!r} was removed"


def _of_limits(old: Json, new: Json, where: str) -> Iterator[str]:
    if old["type"] == "null":
        return
    tighter = [key for key in LOWER_BOUNDS if key in new and (key not in old or new[key] > old[key])]
    tighter += [key for key in UPPER_BOUNDS if key in new and (key not in old or new[key] < old[key])]
    if "pattern" in new and new["pattern"] != old.get("pattern"):
        tighter.append("pattern")
    old_format = old.get("format", "")
    fitting_formats = (None, old_format, WIDER_FORMATS.get(old_format))
    if old["type"] == new["type"] and new.get("format") not in fitting_formats:
        tighter.append("format")
    for key in tighter:
        yield f"{where}: the type was narrowed by {key} {new[key]}"
