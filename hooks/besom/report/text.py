"""Text for a person."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from besom.model import Finding, Report
from besom.report import place, skips_in_words, tally
from besom.text import clip, count, inert

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "bold": "1", "dim": "2"}


class Style(NamedTuple):
    colour: bool = False
    brief: bool = False  # under a hook runner
    fix_command: str = "besom fix"
    check_command: str = "besom check"

    def paint(self, text: str, role: str) -> str:
        return f"\033[{_COLOURS[role]}m{inert(text)}\033[0m" if self.colour else inert(text)


def render(report: Report, style: Style = Style()) -> str:  # noqa: B008
    return "".join(f"{line}\n" for line in (_brief if style.brief else _full)(report, style))


def entry(finding: Finding, style: Style) -> Iterator[str]:
    label = f"{style.paint(finding.severity, finding.severity)} {style.paint(f'[{finding.rule}]', 'dim')}"
    yield f"{style.paint(place(finding), 'bold')}: {label} {inert(finding.message)}"
    if finding.excerpt.strip(" -"):
        yield style.paint(f"  {finding.span.line:>4} | {_excerpt(finding)}", "dim")
    fixes = (finding.fix, *finding.fix.further) if finding.fix else ()
    notes = [finding.evidence, finding.advice, *(f"Fix ({fix.safety}): {fix.title}." for fix in fixes)]
    yield from (f"       = {inert(note)}" for note in notes if note)


def _excerpt(finding: Finding) -> str:
    """Of a long line, the part that the finding is about."""
    at = finding.excerpt.find(finding.data.get("recorded") or finding.data.get("target") or "")
    return clip(finding.excerpt if at < 70 else "…" + finding.excerpt[at - 40 :], 110)


def _fix_hint(findings: list[Finding], style: Style) -> str:
    fixes = [finding.fix for finding in findings if finding.fix]
    safe = sum(fix.safety == "safe" for fix in fixes)
    return f" {len(fixes):,} can be fixed ({safe:,} safely): run `{style.fix_command}`." if fixes else ""


def account_lines(report: Report, style: Style) -> Iterator[str]:
    for hook, account in report.accounts.items():
        if len(account.lines) == 1:
            yield f"{style.paint(hook, 'bold')}: {inert(account.lines[0])}"
        elif account.lines:
            yield f"{style.paint(hook, 'bold')}:"
            yield from (f"  {inert(line)}" for line in account.lines)


def review_lines(report: Report, style: Style) -> Iterator[str]:
    if doubtful := [finding for finding in report.findings if _for_review(finding)]:
        yield style.paint("REVIEW (no fix: only you can tell)", "bold")
        yield from (line for finding in doubtful for line in entry(finding, style))
        yield ""


def _for_review(finding: Finding) -> bool:
    return finding.data.get("action") == "review" and finding.severity != "error"


def _full(report: Report, style: Style) -> Iterator[str]:
    for finding in report.findings:
        if not _for_review(finding):
            yield from (*entry(finding, style), "")
    yield from review_lines(report, style)
    yield from (style.paint(line, "dim") for line in skips_in_words(report))
    if report.baseline:
        stale = report.baseline["unmatched"]
        tail = f"; {count(stale, 'entry no longer matches', 'entries no longer match')} (run `besom baseline`)" * bool(
            stale
        )
        yield f"The baseline hides {count(report.baseline['matched'], 'finding')}{tail}."
    yield from account_lines(report, style)
    if report.findings:
        yield ""
        yield style.paint(f"Found {tally(report.findings)}.", "bold") + _fix_hint(list(report.findings), style)
    elif len(report.accounts) > 1:
        yield ""
        yield "No findings."


def _brief(report: Report, style: Style) -> Iterator[str]:
    shown, rest = list[Finding](), list[Finding]()
    for finding in report.findings:
        outside = os.path.isabs(finding.span.path)
        (shown if finding.touched or (finding.severity == "error" and (finding.blocks or outside)) else rest).append(
            finding
        )
    for finding in shown:
        yield from entry(finding, style)
        if os.path.isabs(finding.span.path):
            yield "       = This is outside the repository, so it does not fail the commit."
    if hint := _fix_hint(shown, style):
        yield hint.strip()
    if rest:
        yield f"{'Also ' if shown else ''}{tally(rest)} not shown; see `{style.check_command}`."
