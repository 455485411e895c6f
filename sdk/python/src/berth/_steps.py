"""Replaces each step's `workdir` in a pipeline's text. All else stays as it was typed, and on its line."""

from __future__ import annotations

import codecs
import json
from collections.abc import Callable
from typing import Optional

import yaml

_NULLS = ("", "~", "null", "Null", "NULL")
# Takes a folder as it is written, and gives the value to send.
Replace = Callable[[str], Optional[str]]


def with_workdirs_replaced(content: bytes, replace: Replace) -> bytes:
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig")
    try:
        events = list(yaml.parse(text, yaml.BaseLoader))
    except yaml.YAMLError:
        # It is JSON that is indented with tabs.
        text = text.replace("\t", " ")
        events = list(yaml.parse(text, yaml.BaseLoader))
    # The new value, by the start and the end of the old.
    edits: dict[tuple[int, int], str | None] = {}
    for key, value in _step_workdirs(yaml.compose(text, yaml.BaseLoader)):
        if value.start_mark.index > key.start_mark.index:
            # The value's anchor goes with it, so its aliases are written out.
            for span in _alias_spans(events, value):
                edits.setdefault(span, value.value)
        edits[_span_after(events, key)] = replace(value.value)
    if not edits:
        return content
    for (start, end), new in sorted(edits.items(), reverse=True):
        text = text[:start] + json.dumps(new) + "\n" * text.count("\n", start, end) + text[end:]
    return text.encode()


def _step_workdirs(top: yaml.Node | None) -> list[tuple[yaml.Node, yaml.ScalarNode]]:
    """The key and the value of each that names a folder."""
    _, steps = _pairs(top).get("steps", (None, None))
    found: list[tuple[yaml.Node, yaml.ScalarNode]] = []
    for _, step in _pairs(steps).values():
        key, value = _pairs(step).get("workdir", (None, None))
        if key is None or not isinstance(value, yaml.ScalarNode):
            continue
        is_null = not value.style and value.value in _NULLS
        if not is_null and value.value and not value.value.startswith("sha256:"):
            found.append((key, value))
    return found


def _pairs(node: yaml.Node | None, enclosing: tuple[yaml.Node, ...] = ()) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """A map's keys and values by name, with those that `<<` brings in."""
    if not isinstance(node, yaml.MappingNode) or node in enclosing:
        return {}
    pairs: dict[str, tuple[yaml.Node, yaml.Node]]
    pairs = {key.value: (key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)}
    _, merged = pairs.pop("<<", (None, None))
    for source in merged.value if isinstance(merged, yaml.SequenceNode) else [merged]:
        pairs = {**_pairs(source, (*enclosing, node)), **pairs}
    return pairs


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark is not None and event.end_mark is not None
    return event.start_mark.index, event.end_mark.index


def _span_after(events: list[yaml.Event], key: yaml.Node) -> tuple[int, int]:
    """Where the key's value is written. For an alias, the value's node tells only where the anchor is."""
    return next(span for span in map(_span, events) if span[0] >= key.end_mark.index)


def _alias_spans(events: list[yaml.Event], value: yaml.Node) -> list[tuple[int, int]]:
    scalars = (event for event in events if isinstance(event, yaml.ScalarEvent))
    anchor = next(event.anchor for event in scalars if _span(event)[0] == value.start_mark.index)
    return [_span(event) for event in events if isinstance(event, yaml.AliasEvent) and event.anchor == anchor]
