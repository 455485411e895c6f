"""The page of Prometheus metrics, from the calls that make them."""

from __future__ import annotations

import re
import sys

from .markdown import page, table
from .sources import REPOSITORY

METRICS_SOURCE = "master/src/metrics.rs"
# Such as: make.gauges("name", "Its help.", &["label"])
DEFINITION = r'make\.(gauge|counter|histogram)s?\(\s*"(\w+)",\s*"([^"]+)"(?:,\s*&\[(.*?)\])?'


def metrics_page() -> str:
    source = (REPOSITORY / METRICS_SOURCE).read_text(encoding="utf-8")
    definitions = re.findall(DEFINITION, source)
    if not definitions or len(definitions) != len(re.findall(r"make\.\w+\(", source)):
        sys.exit(f"{METRICS_SOURCE}: give each metric's name, help and labels as literals in its call")
    rows = [(f"`berth_{name}`", kind, labels.replace('"', "`"), meaning) for kind, name, meaning, labels in definitions]
    introduction = (
        "`/metrics` serves these, and needs no token. It moves to `pod_listen` if that is set. Only the leader\n"
        "reports the pools."
    )
    return page("Metrics", METRICS_SOURCE, introduction, [table(["Metric", "Kind", "Labels", "Meaning"], sorted(rows))])
