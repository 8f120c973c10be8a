"""Whole lessons, whether written as bullets or as headings with paragraphs; and insights."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from besom.analysis.edits import drop_lines
from besom.analysis.similarity import flat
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


class Entry(NamedTuple):
    line: int
    text: str  # what it says, without field labels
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
    labels = Counter(flat(match[0].strip("-*+# \t:")) for match in _FIELD.finditer(document.prose))

    def without_labels(text: str) -> str:
        return _FIELD.sub(lambda match: "" if labels[flat(match[0].strip("-*+# \t:"))] > 1 else match[0], text)

    entries = []
    for first, last in _extents(document):
        written = document.verbatim(first, last)
        named = ID.search(written) if "<!--" in written else None
        text = " ".join(unmarked(without_labels(document.prose_of(first, last))).lstrip("# ").split(" ")).strip()
        if text and not text.startswith("~~"):
            exact = unmarked(ID.sub("", written)).lstrip("# ")
            opening = unmarked(document.prose_lines[first - 1]).strip("# ")
            region, removal = document.region(first, last), drop_lines(document, first, last)
            entries.append(
                Entry(first, text, exact, region, removal, named[1] if named else "", opening, REVIEW in written)
            )
    return Book(document.path, entries, document.source)


def _extents(document: Document) -> Iterator[tuple[int, int]]:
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
    return (
        len(items) < len(blocks)
        or fields * 2 > len(items)
        or bool(blocks and ID.search(document.lines[section.line - 1]))
    )


def read_insights(project: Project, source: Source) -> Book:
    starts = [0, *accumulate(len(line) + 1 for line in source.text.split("\n"))]
    entries, broken = [], []
    for line, record in json_lines(source):
        if record is None:
            broken.append(str(line))
        elif isinstance(text := record.get("insight"), str) and text.strip():
            place = (source.path, starts[line - 1], starts[line])
            entries.append(Entry(line, text, text, Region(*place), Splice(*place)))
    if broken:
        project.unreadable[source.path] = (
            f"line {listing(broken)} is not a JSON object; it is kept, and the other lines were checked"
        )
    return Book(source.path, entries, source)
