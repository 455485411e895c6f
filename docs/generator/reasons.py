"""The page of states and reasons, from the comments where the reasons are listed."""

from __future__ import annotations

import re
import sys
import textwrap
from dataclasses import dataclass, field

from .markdown import page, table
from .sources import REPOSITORY

REASONS_SOURCE = "rm/planner/src/reason.rs"
DOCUMENTED_REASON = r"((?:///.*\n)+)(\w+),\n"


@dataclass
class ReasonGroup:
    """A plain comment in the list of reasons, with the reasons that follow it."""

    heading: str
    introduction: str
    meanings: list[tuple[str, str]] = field(default_factory=list)


def reason_groups(source: str) -> list[ReasonGroup]:
    listing = source.partition("\nreasons! {\n")[2].partition("\n}\n")[0]
    groups: list[ReasonGroup] = []
    for paragraph in filter(None, textwrap.dedent(listing).split("\n\n")):
        if re.fullmatch(r"// .+(\n//( .*)?)*", paragraph):
            heading, _, introduction = re.sub(r"(?m)^// ?", "", paragraph).partition("\n")
            groups.append(ReasonGroup(heading, introduction.strip()))
        elif groups and re.fullmatch(f"({DOCUMENTED_REASON})+", paragraph + "\n"):
            for comment, name in re.findall(DOCUMENTED_REASON, paragraph + "\n"):
                groups[-1].meanings.append((f"`{name}`", re.sub(r"(?m)^///", "", comment)))
        else:
            sys.exit(f"{REASONS_SOURCE}: this is neither a heading nor documented reasons under one:\n{paragraph}")
    if not any(group.meanings for group in groups):
        sys.exit(f"{REASONS_SOURCE}: found no reasons in `reasons! {{ … }}`")
    return groups


def reasons_page() -> str:
    groups = reason_groups((REPOSITORY / REASONS_SOURCE).read_text(encoding="utf-8"))
    blocks = []
    for group in groups:
        blocks += [f"## {group.heading}", group.introduction, table(["Reason", "Meaning"], group.meanings)]
    introduction = "[The life of a task](../concepts/tasks.md) gives the idea, and the rules that span several reasons."
    return page("States and reasons", REASONS_SOURCE, introduction, blocks)
