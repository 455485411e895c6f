"""The pages of routes and their objects, from docs/openapi.json."""

from __future__ import annotations

import json
from collections.abc import Iterator

from .markdown import link, page, table
from .schemas import Schemas, description
from .sources import REPOSITORY, Json


def route_blocks(schemas: Schemas, route: str, operation: Json) -> Iterator[str]:
    def content(body: Json) -> str:
        kinds = body.get("content", {})
        if "application/json" in kinds:
            others = [f"`{kind}`" for kind in kinds if kind != "application/json"]
            return ", also as ".join([schemas.describe(kinds["application/json"].get("schema", {})), *others])
        return " or ".join(f"`{kind}`" for kind in kinds)

    # Outside backticks, some renderers take a last `{id}` for an attribute of the heading.
    yield f"### `{route}`"
    yield f"{operation['summary'].rstrip('.')}."
    yield operation.get("description", "")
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
    document = json.loads((REPOSITORY / "docs/openapi.json").read_text(encoding="utf-8"))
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

    # Any route may answer with it.
    schemas.describe({"$ref": "#/components/schemas/Problem"})

    about_routes = (
        "Every route is under `/api/v1`. [Using the REST API](../api.md) covers access, errors, paging and\n"
        "idempotency."
    )
    about_objects = "These are the bodies that [the routes](routes.md) take and answer with."
    return {
        "routes.md": page("Routes", "docs/openapi.json", about_routes, blocks),
        "objects.md": page("Objects of the API", "docs/openapi.json", about_objects, schemas.sections(by_path=False)),
    }
