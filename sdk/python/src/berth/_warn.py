"""Gives warnings that point at the user's own line."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable


def warn(messages: Iterable[str]) -> None:
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level += 1
        frame = frame.f_back
    for message in messages:
        warnings.warn(message, stacklevel=level)
