"""Markdown, for a job summary or a pull request comment."""

import re

from besom.model import Report
from besom.report import in_full, place, skips_in_words, tally, worst_first
from besom.text import count, printable

MAX_BYTES = 1_000_000  # a job summary holds 1 MiB
# Markup, and what would become a link or a mention without any.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~$@#!]|(?<!\w)_|_(?!\w)|:(?=//)|(?<=www)\.")


def _escaped(text: str) -> str:
    return _ACTIVE.sub(lambda match: f"&#{ord(match[0])};" + "\u2060" * (match[0] in "@:."), printable(text))


def render(report: Report) -> str:
    lines = ["## Besom", "", f"Found {tally(report.findings)}." if report.findings else "No findings.", ""]
    lines += [line for sentence in skips_in_words(report)[:50] for line in (f"> {_escaped(sentence)}", "")]
    if report.baseline:
        lines += [f"The baseline hides {count(report.baseline['matched'], 'finding')}.", ""]
    if report.findings:
        lines += ["| Severity | Where | Rule | Finding | Fix |", "|---|---|---|---|---|"]
    room = MAX_BYTES - sum(len(line.encode()) + 1 for line in lines)
    for position, finding in enumerate(worst_first(report.findings)):
        cells = (
            finding.severity,
            _escaped(place(finding)),
            f"`{finding.rule}`",
            _escaped(in_full(finding)),
            finding.fix.safety if finding.fix else "",
        )
        row = f"| {' | '.join(cells)} |"
        if (room := room - len(row.encode()) - 1) < 0:
            lines += ["", f"{count(len(report.findings) - position, 'more finding')} did not fit."]
            break
        lines.append(row)
    return "\n".join(lines).rstrip() + "\n"
