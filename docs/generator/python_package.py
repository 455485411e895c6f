"""The page of the Python package, from its docstrings."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator

from .markdown import page
from .sources import REPOSITORY

PYTHON_PACKAGE = REPOSITORY / "sdk/python/src/berth"


def wrapped(signature: str) -> str:
    return textwrap.fill(signature, width=100, subsequent_indent="    ")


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
            yield f"```python\n{wrapped(f'{name}({arguments}){returns}')}\n```"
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
