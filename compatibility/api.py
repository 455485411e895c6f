"""Compares a released OpenAPI document with today's."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

from compatibility.schemas import Comparison, Direction, Json, resolve

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
PLACEHOLDER = re.compile(r"\{([^}]*)\}")


class OptIn(NamedTuple):
    """A kind of answer that a GET gives only if a query parameter asks for it, which OpenAPI cannot say."""

    path: str
    parameter: str
    union: str
    member: str


OPT_INS = [OptIn("/api/v1/tasks/{id}/logs", parameter="live", union="LogEntry", member="LiveLines")]


def breaks(old: Json, new: Json) -> list[str]:
    documents = _Documents(old, _without_later_opt_ins(old, new))
    return sorted(set(documents.breaks()))


def _without_later_opt_ins(old: Json, new: Json) -> Json:
    """Today's document, less the answers that a program written against the release cannot have asked for."""
    new = copy.deepcopy(new)
    for opt_in in OPT_INS:
        if opt_in.path not in old["paths"]:
            continue
        if f"query parameter {opt_in.parameter}" in _parameters(old, opt_in.path, "get"):
            continue
        members = new["components"]["schemas"].get(opt_in.union, {}).get("oneOf", [])
        member = {"$ref": f"#/components/schemas/{opt_in.member}"}
        if member in members:
            members.remove(member)
    return new


def _without_names(path: str) -> str:
    """A client never sends a placeholder's name, so that may change."""
    return PLACEHOLDER.sub("{}", path)


def _parameters(document: Json, path: str, method: str) -> dict[str, Json]:
    """An operation's parameters, by how a client addresses each."""
    route = document["paths"][path]
    found = {}
    for entry in [*route.get("parameters", []), *route[method].get("parameters", [])]:
        parameter = resolve(entry, document)
        name = parameter["name"]
        if parameter["in"] == "path":
            name = PLACEHOLDER.findall(path).index(name) + 1
        elif parameter["in"] == "header":
            name = name.lower()
        found[f"{parameter['in']} parameter {name}"] = parameter
    return found


class _Documents:
    def __init__(self, old: Json, new: Json) -> None:
        self.old = old
        self.new = new
        self.requests = Comparison(old, new, Direction.REQUEST)
        self.responses = Comparison(old, new, Direction.RESPONSE)

    def breaks(self) -> Iterator[str]:
        new_paths = {_without_names(path): path for path in self.new["paths"]}
        for old_path, old_route in self.old["paths"].items():
            new_path = new_paths.get(_without_names(old_path))
            if new_path is None:
                yield f"{old_path}: the route was removed"
                continue
            new_route = self.new["paths"][new_path]
            for method in old_route.keys() & METHODS:
                where = f"{method.upper()} {old_path}"
                if method not in new_route:
                    yield f"{where}: the method was removed"
                    continue
                old_parameters = _parameters(self.old, old_path, method)
                new_parameters = _parameters(self.new, new_path, method)
                yield from self._of_parameters(old_parameters, new_parameters, where)
                yield from self._of_request(old_route[method], new_route[method], where)
                yield from self._of_responses(old_route[method], new_route[method], where)

    def _of_parameters(self, old: dict[str, Json], new: dict[str, Json], where: str) -> Iterator[str]:
        for name, parameter in old.items():
            if name in new:
                yield from self.requests.breaks(parameter["schema"], new[name]["schema"], f"{where}, {name}")
            else:
                yield f"{where}, {name}: the parameter was removed"
        for name, parameter in new.items():
            if parameter.get("required") and not old.get(name, {}).get("required"):
                yield f"{where}, {name}: the parameter is now required"

    def _of_request(self, old: Json, new: Json, where: str) -> Iterator[str]:
        old_body = resolve(old.get("requestBody", {}), self.old)
        new_body = resolve(new.get("requestBody", {}), self.new)
        if new_body.get("required") and not old_body.get("required"):
            yield f"{where}: a request body is now required"
        yield from _of_content(self.requests, old_body, new_body, f"{where}, request")

    def _of_responses(self, old: Json, new: Json, where: str) -> Iterator[str]:
        for status, response in old["responses"].items():
            if status not in new["responses"]:
                yield f"{where}: the response {status} was removed"
                continue
            old_body = resolve(response, self.old)
            new_body = resolve(new["responses"][status], self.new)
            yield from _of_content(self.responses, old_body, new_body, f"{where}, response {status}")


def _of_content(comparison: Comparison, old_body: Json, new_body: Json, where: str) -> Iterator[str]:
    new_content = new_body.get("content", {})
    for media_type, old_media in old_body.get("content", {}).items():
        if media_type in new_content:
            yield from comparison.breaks(old_media.get("schema", {}), new_content[media_type].get("schema", {}), where)
        else:
            yield f"{where}: the content type {media_type} was removed"
