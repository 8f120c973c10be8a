"""Output formats. Each module has `render(report) -> str`, and is imported only when it is chosen."""

import os
from collections import Counter
from collections.abc import Iterable
from importlib import import_module

from besom.model import SEVERITIES, Finding, Report
from besom.text import count, listing

FORMATS = ("text", "json", "sarif", "github", "gitlab", "markdown", "html", "factory")


def render(name: str, report: Report) -> str:
    rendered: str = import_module(f"{__name__}.{name}").render(report)
    return rendered


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def tally(findings: Iterable[Finding]) -> str:
    held = Counter(finding.severity for finding in findings)
    return ", ".join(count(held[severity], severity) for severity in SEVERITIES if held[severity])


def place(finding: Finding) -> str:
    path, line = finding.span
    return f"{path}:{line}" if line else path


def in_full(finding: Finding) -> str:
    """The message with its evidence and advice, for formats that have one field."""
    return " ".join(filter(None, (finding.message.rstrip(".") + ".", finding.evidence, finding.advice)))


def from_top(report: Report, finding: Finding) -> str | None:
    """The path as a code host knows it; None outside the repository."""
    location, top = os.path.join(report.root, finding.span.path), report.top.rstrip("/") + "/"
    return location[len(top) :] if location.startswith(top) else None


def skips_in_words(report: Report) -> list[str]:
    """One sentence for each reason."""
    grouped: dict[tuple[str, str], tuple[list[str], list[str]]] = {}
    for skip in report.skipped:
        rules, named = grouped.setdefault((skip.reason, skip.advice), ([], []))
        rules += [skip.rule] * (bool(skip.rule) and skip.rule not in rules)
        named += [skip.path] if skip.path else []
    sentences = []
    for (reason, advice), (rules, named) in grouped.items():
        what = " for ".join(filter(None, (listing(rules, 5), listing(list(dict.fromkeys(named))))))
        sentences.append(f"Skipped ({reason}): {what}. {advice}".strip())
    return sentences
