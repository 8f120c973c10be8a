"""Whole lessons, whether written as bullets or as headings with paragraphs; and insights."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from besom.analysis.edits import drop_lines
from besom.analysis.similarity import Words, flat, words
from besom.analysis.wording import phrases
from besom.model import Region, Splice
from besom.patterns import regex
from besom.read.jsonfile import json_lines
from besom.read.markdown import Block, Document, Section, unmarked
from besom.read.project import Project
from besom.read.source import Source
from besom.text import listing

ID = regex(r"<!--\s*id:\s*([\w.-]{1,30})\s*-->", re.IGNORECASE)
REVIEW = "<!-- review:"
_FIELD = regex(r"^[ \t]*(?:[-*+] +)?(?:\*\*[^*\n]{1,30}?(?::\*\*|\*\*:)|#{1,6} [^\n]{1,30}$)", re.MULTILINE)
_HEADING_NUMBER = regex(r"#{1,6} +(?:(?:lesson +#?|#)\d{1,4}[.:)]?|\d{1,4}[.:)]) ", re.IGNORECASE)


class Entry(NamedTuple):
    line: int
    text: str  # what it says, without field labels
    words: Words
    exact: str  # all of it, code too
    region: Region
    removal: Splice
    id: str = ""
    opening: str = ""
    under_review: bool = False

    @property
    def name(self) -> str:
        return self.id or f"line {self.line}"


class Book(NamedTuple):
    path: str
    entries: list[Entry]
    source: Source


class Lessons(NamedTuple):
    books: list[Book]
    insights: list[Book]


def read_lessons(document: Document) -> Book:
    uses = Counter(map(_label, _FIELD.finditer(document.prose)))
    labels = {label for label, times in uses.items() if times > 1}
    entries = (_lesson(document, first, last, labels) for first, last in _extents(document))
    return Book(document.path, [entry for entry in entries if entry], document.source)


def _label(field: re.Match[str]) -> str:
    return flat(field[0].strip("-*+# \t:"))


def _lesson(document: Document, first: int, last: int, labels: set[str]) -> Entry | None:
    """Its text leaves out its number and the labels that other lessons have too. One struck out is no lesson."""
    written, prose = document.verbatim(first, last), document.prose_of(first, last)
    if labels:
        prose = _FIELD.sub(lambda field: "" if _label(field) in labels else field[0], prose)
    if numbered := _HEADING_NUMBER.match(prose):
        prose = prose[numbered.end() :]
    text = unmarked(prose).lstrip("# ").strip()
    if not text or text.startswith("~~"):
        return None
    named = ID.search(written)
    return Entry(
        first,
        text,
        words(text),
        exact=unmarked(ID.sub("", written)).lstrip("# "),
        region=document.region(first, last),
        removal=drop_lines(document, first, last),
        id=named[1] if named else "",
        opening=unmarked(document.prose_lines[first - 1]).strip("# "),
        under_review=REVIEW in written,
    )


def _extents(document: Document) -> Iterator[tuple[int, int]]:
    """The first and last line of each lesson."""
    sections, reached = document.sections, 0
    starts = [section.line for section in sections] + [len(document.lines) + 1]
    yield from _bullets(document.blocks_in(1, starts[0] - 1))
    for position, section in enumerate(sections):
        if section.line <= reached:
            continue
        own_end = starts[position + 1] - 1
        blocks = [
            block
            for block in document.blocks_in(section.body, own_end)
            if block.kind not in ("rule", "html") and not block.depth
        ]
        child = sections[position + 1] if own_end < section.end else None
        if section.level > 1 and child and phrases("lesson_fields").fullmatch(child.title.strip("*:? ")):
            reached = section.end
            yield section.line, _last_line(document, section.line, section.end)
        elif section.level > 1 and _is_one_lesson(document, section, blocks):
            yield section.line, _last_line(document, section.line, own_end)
        else:
            yield from _bullets(blocks)


def _bullets(blocks: list[Block]) -> Iterator[tuple[int, int]]:
    return ((block.line, block.end) for block in blocks if block.kind == "item" and not block.depth)


def _last_line(document: Document, first: int, last: int) -> int:
    return max((block.end for block in document.blocks_in(first, last) if block.kind != "rule"), default=first)


def _is_one_lesson(document: Document, section: Section, blocks: list[Block]) -> bool:
    items = [block for block in blocks if block.kind == "item"]
    if any(ID.search(document.verbatim(item.line, item.end)) for item in items):
        return False
    labels = (re.split(r"[:：]", document.entry(item)[:40])[0].strip("*_ ") for item in items)
    fields = sum(phrases("lesson_fields").fullmatch(label) is not None for label in labels)
    has_prose = len(items) < len(blocks)
    has_own_id = bool(blocks and ID.search(document.lines[section.line - 1]))
    return has_prose or has_own_id or fields * 2 > len(items)


def read_insights(project: Project, source: Source) -> Book:
    starts = [0, *accumulate(len(line) + 1 for line in source.text.split("\n"))]
    entries, broken = [], []
    for line, record in json_lines(source):
        if record is None:
            broken.append(str(line))
        elif isinstance(text := record.get("insight"), str) and text.strip():
            place = (source.path, starts[line - 1], starts[line])
            entries.append(Entry(line, text, words(text), text, Region(*place), Splice(*place)))
    if broken:
        project.unreadable[source.path] = (
            f"line {listing(broken)} is not a JSON object; it is kept, and the other lines were checked"
        )
    return Book(source.path, entries, source)
