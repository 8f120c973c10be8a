"""One self-contained page."""

import base64
import hashlib
import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from besom import __version__
from besom.model import SEVERITIES, Report
from besom.report import place, skips_in_words, worst_first
from besom.text import clip, count, printable, size

_ASSETS = os.path.join(os.path.dirname(__file__), "page")


def _asset(name: str) -> str:
    with open(os.path.join(_ASSETS, name), encoding="utf-8") as file:
        return file.read()


def _gauge(file: Mapping[str, Any]) -> dict[str, Any]:
    """A file's sections on a scale of whichever cap it is nearer to."""
    by_lines = bool(file["max_lines"]) and file["lines"] / file["max_lines"] >= file["units"] / file["max_size"]
    measure, cap = ("lines", file["max_lines"]) if by_lines else ("units", file["max_size"])
    scale = max(file[measure], cap * 1.04)
    parts = [(section["title"], section[measure]) for section in file["outline"]]
    parts.insert(0, ("Top of the file" if parts else "", max(0, file[measure] - sum(amount for _, amount in parts))))
    return {
        **file,
        "percent": round(100 * file[measure] / cap),
        "cap_at": 100 * cap / scale,
        "end_at": 100 * file[measure] / scale,
        "cap_label": f"{cap:,} {'lines' if by_lines else file['unit'].replace('utf-16', 'UTF-16 units')}",
        "parts": [
            {"title": title, "amount": amount, "width": 100 * amount / scale} for title, amount in parts if amount
        ],
    }


def render(report: Report) -> str:
    pages = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    pages.filters |= {"size": size, "clip": clip, "place": place, "counted": count}
    measures = {hook: account.measures for hook, account in report.accounts.items()}
    script = _asset("filters.js")
    cruft: dict[str, list[int]] = {}
    for finding in (finding for finding in report.findings if "bytes" in finding.data):
        cruft.setdefault(finding.rule, []).append(finding.data["bytes"])
    return (
        pages.get_template("report.html").render(
            name=os.path.basename(report.root),
            version=__version__,
            style=Markup(_asset("report.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            findings=worst_first(report.findings),
            counts={
                severity: Counter(finding.severity for finding in report.findings)[severity] for severity in SEVERITIES
            },
            hooks=list(report.accounts),
            measures=measures,
            gauges=[_gauge(file) for file in measures.get("memory", {}).get("files", ())],
            stale=[finding for finding in report.findings if "recorded" in finding.data],
            cruft=sorted(cruft.items(), key=lambda pair: -sum(pair[1])),
            fixable=[finding for finding in report.findings if finding.fix],
            skips=skips_in_words(report),
            baseline=report.baseline,
        )
        + "\n"
    )
