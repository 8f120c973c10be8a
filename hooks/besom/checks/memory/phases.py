"""Numbered phases whose status differs between memory and the plan."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from besom.analysis.wording import finished_mark, is_history, phrases, status_line
from besom.checks.memory.subject import Memory, store_of
from besom.model import Finding, Fix, Splice
from besom.patterns import regex
from besom.read import paths
from besom.read.markdown import Document, covered

_PHASE = regex(
    r"^(?:[^\w\n]|\[[xX]\]|\d{1,3}[.)]){0,16}phase[ \t]+(\d{1,3}(?:\.\d{1,3})?[a-z]?)\b(?![-–/+]\d)",
    re.IGNORECASE | re.MULTILINE,
)


class Phase(NamedTuple):
    number: str
    line: int
    complete: bool | None  # None when it does not say
    word: str
    start: int


def _phases(document: Document) -> Iterator[Phase]:
    headings = {section.line: section for section in document.sections}
    for match in _PHASE.finditer(document.prose):
        line = document.line_at(match.start())
        if covered(document.structure.struck, match.end() - 1):
            continue
        for number in filter(None, (line, line in headings and status_line(document, headings[line]))):
            text, start = document.prose_lines[number - 1][:400], document.offset(number)
            done = finished_mark(text) or re.search(r"\[[xX]\]", text[:12])
            if mark := done or phrases("open").search(text):
                yield Phase(match[1].lower(), line, bool(done), mark[0], start + mark.start())
                break
        else:
            yield Phase(match[1].lower(), line, None, "", 0)


def phase(memory: Memory, *, plan: str) -> Iterator[Finding]:
    for document in memory.own:
        claims = [each for each in _phases(document) if each.complete is not None and _is_current(document, each)]
        places = (paths.join(folder, plan) for folder in (paths.parent(document.path), ""))
        found = memory.project.documents([path for path in places if claims and memory.project.peek(path)])
        planned: dict[str, list[Phase]] = {}
        for each in _phases(found[0]) if found else ():
            planned.setdefault(each.number, []).append(each)
        tracks_status = any(each.complete for same in planned.values() for each in same)
        for claim in claims:
            same = planned.get(claim.number, [])
            stated = [each for each in same if each.complete is not None]
            # A plan that marks no phase as complete says nothing by its silence.
            against = stated or (same if tracks_status else [])
            if against and all(bool(each.complete) != claim.complete for each in against):
                yield _finding(document, claim, found[0], against[0])


def _is_current(document: Document, claim: Phase) -> bool:
    """A phase's own heading may say "COMPLETE" and still be a claim; what matters is the section around it."""
    around = [section for section in document.sections_around(claim.line) if section.line != claim.line]
    is_heading = any(section.line == claim.line for section in document.sections_around(claim.line))
    return not (around and is_history(document, around[0].line)) if is_heading else not is_history(document, claim.line)


def _finding(document: Document, claim: Phase, plan: Document, truth: Phase) -> Finding:
    current = truth.word if truth.word[:1].isalpha() else "complete" if truth.complete else "pending"
    written = current if claim.word[0] != "[" else "[x]" if truth.complete else "[ ]"
    splice = Splice(document.path, claim.start, claim.start + len(claim.word), written)
    return Finding(
        document.span(claim.start),
        f"Phase {claim.number} is recorded as {'complete' if claim.complete else 'open'}; "
        f"{plan.path}:{truth.line} {'has it as ' + current if truth.word else 'does not mark it so'}",
        data={"recorded": claim.word, "current": current},
        fix=Fix(f"Mark it {current}", "ask", (splice,), store=store_of(document)),
        causes=(plan.path,),
    )
