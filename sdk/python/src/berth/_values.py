"""Turns a notebook's values into those that JSON has, without importing numpy or pandas."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]


def plain(value: Any) -> Any:
    """A copy that is made of dicts, lists, text, numbers and None."""
    if isinstance(value, Mapping):
        return {plain(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(inner) for inner in value]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if _has_other_precision(value):
        # `tolist` would make 0.10000000149 of a float32's 0.1.
        return [plain(inner) for inner in value.__array__()] if value.ndim else float(str(value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if value is None or isinstance(value, (str, int, float)):
        return value
    raise TypeError(f"cannot send a {type(value).__name__}; use text, a number, a path, a list or a dict")


def label_texts(labels: Mapping[str, object]) -> dict[str, str | None]:
    """A number or a flag becomes the text that a submission would store for it. None stays."""
    values = plain(labels)
    return {key: json.dumps(value) if isinstance(value, (int, float)) else value for key, value in values.items()}


def _has_other_precision(value: object) -> bool:
    """Whether it holds numpy floats that are not doubles."""
    dtype = getattr(value, "dtype", None)
    return getattr(dtype, "kind", None) == "f" and getattr(dtype, "itemsize", 8) != 8
