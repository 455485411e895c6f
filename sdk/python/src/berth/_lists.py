"""Spells the filters of a list as the REST API takes them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from berth._values import label_texts


def words(given: str | Iterable[str] | None) -> list[str] | None:
    if given is None:
        return None
    return [given] if isinstance(given, str) else list(given)


def states(given: str | Iterable[str] | None) -> str | None:
    names = words(given)
    return None if names is None else ",".join(names)


def labels(given: Mapping[str, object] | None) -> list[str]:
    """`key=value`, or `key` for any value."""
    return [key if text is None else f"{key}={text}" for key, text in label_texts(given or {}).items()]
