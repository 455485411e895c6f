"""Pages, tables and links."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence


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
