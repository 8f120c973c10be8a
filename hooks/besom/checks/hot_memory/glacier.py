"""Glacier archives: their headers and their index, kept true as entries arrive."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from besom.analysis.edits import set_field
from besom.checks.hot_memory.tree import Tiers, Tree
from besom.model import Append, Finding, Refresh, Span, Splice
from besom.read import paths
from besom.read.dates import dates_in, first_date
from besom.read.draft import Draft
from besom.read.frontmatter import compose, read_frontmatter, scalar
from besom.read.markdown import Block, Document
from besom.text import clip

_TAGS = re.compile(r"(?<![\[\w])\[([^\[\]\n]{1,200})\](?![\](\[])")
_L0 = re.compile(r"<!--\s*L0:[^\n]*-->[ \t]*\n", re.IGNORECASE)
_KINDS = {
    "observations": "Archived observations",
    "action-items-done": "Completed action items",
    "entities-inactive": "Inactive entities",
}
_COLUMNS = ("domain", "type", "tags", "date_range", "entries", "summary")


def observed_on(document: Document, item: Block) -> date | None:
    """The date that opens an entry; else its heading's; else the first in it."""
    text = document.entry(item)
    headings = (first_date(section.title) for section in document.sections_around(item.line) if section.level > 1)
    opening = next(
        (dated.day for dated in dates_in(text[:60]) if not re.search(r"\w", _TAGS.sub("", text[: dated.start]))), None
    )
    return opening or next(filter(None, headings), None) or first_date(text)


def tags_of(document: Document, item: Block) -> list[str]:
    """From the brackets that follow the date, or else those that end the entry."""
    own = next((block.line - 1 for block in document.blocks_in(item.line + 1, item.end)), item.end)
    text = document.entry(item._replace(end=own))
    for dated in dates_in(text[:60])[:1]:
        text = text[: dated.start].rstrip("[") + text[dated.end :].lstrip("]")
    placed = (
        match
        for match in _TAGS.finditer(text)
        if not re.search(r"[^\W\d]", text[: match.start()]) or not _TAGS.sub("", text[match.end() :]).strip(". ")
    )
    match = next(placed, None)
    return [tag.strip("# ") for tag in match[1].split(",") if tag.strip("# ")] if match else []


def _upkeep(tree: Tree, archive: str) -> tuple[Refresh, Refresh]:
    return Refresh(_keep_headers, tree, archive), Refresh(_keep_index, tree, archive, order=1)


def freeze(tree: Tree, source: Document, archive: str, text: str) -> tuple[Append, tuple[Refresh, Refresh]]:
    return Append(archive, text, like=source.path), _upkeep(tree, archive)


def _archives(tree: Tree) -> list[str]:
    return [
        path
        for path in tree.files
        if paths.inside(path, tree.glacier) and paths.name(path).lower() not in ("index.md", "readme.md")
    ]


def glacier_header(tiers: Tiers) -> Iterator[Finding]:
    for tree in tiers.trees:
        for document in filter(tree.in_scope, tree.project.documents(_archives(tree))):
            if document.front is None:
                message = "The archive does not start with frontmatter"
            elif not _L0.match(document.text, document.body_start):
                message = "The archive has no `<!-- L0: … -->` line right after its frontmatter"
            else:
                continue
            fix = tree.fix("Write its header", "safe", [], "repaired glacier headers", _upkeep(tree, document.path))
            yield Finding(Span(document.path, 1), message, fix=fix, key="")


def _facts(tree: Tree, document: Document) -> dict[str, Any]:
    """What the header of an archive should say, by its content."""
    stem = paths.name(document.path).removesuffix(".md")
    kind = next((kind for kind in _KINDS if stem.startswith(kind)), "archive")
    domain = paths.join("", paths.relative(paths.parent(document.path), tree.glacier)) or "root"
    if kind == "observations":
        days = [day for item in document.items if (day := observed_on(document, item))]
    else:
        days = [dated.day for dated in dates_in(document.prose)]
    tags = [clip(tag, 40) for item in document.items if kind == "observations" for tag in tags_of(document, item)]
    level = min(3, max((section.level for section in document.sections), default=0))
    entities = sum(section.level == level for section in document.sections)
    return {
        "type": kind,
        "domain": domain,
        "tags": list(dict.fromkeys(tags)),
        "date_range": f"{min(days)} to {max(days)}" if days else "undated",
        "entries": entities if kind == "entities-inactive" else len(document.items),
        "summary": f"{_KINDS.get(kind, 'Archive')} from {domain}",
    }


def _flow(tags: Sequence[str]) -> str:
    return (
        "["
        + ", ".join(tag if re.fullmatch(r"\w[\w -]*", tag) else scalar(f"#{tag}").replace("#", "", 1) for tag in tags)
        + "]"
    )


def _keep_headers(draft: Draft, tree: Tree, archives: Sequence[str]) -> Iterator[Splice]:
    for document in filter(None, map(draft.document, dict.fromkeys(archives))):
        facts, path, text = _facts(tree, document), document.path, document.text
        stated = _L0.search(text, document.body_start, document.body_start + 2000)
        summary = (document.front and document.front.text("summary")) or facts["summary"]
        line = stated[0] if stated else f"<!-- L0: {clip(summary).replace('--', '-')} -->\n"
        if stated and (document.front is None or stated.start() != document.body_start):
            yield Splice(path, *stated.span())
        if document.front is None:
            # An L0 line that was put first hides the frontmatter after it.
            hidden = read_frontmatter(text[stated.end() :]) if stated and not text[: stated.start()].strip() else None
            place = stated.end() + hidden.end if stated and hidden else 0
            yield Splice(path, place, place, line if hidden else compose(facts) + line)
            continue
        known = document.front.get("tags")
        old = [str(tag) for tag in known] if isinstance(known, list) else re.findall(r"[^,\s]+", known or "")
        values = {"date_range": facts["date_range"], "entries": str(facts["entries"])}
        if facts["date_range"] == "undated":
            del values["date_range"]
        for key in facts:
            if key == "tags" and (known is None or not set(facts["tags"]) <= set(old)):
                yield from set_field(document, key, _flow(list(dict.fromkeys(old + facts["tags"]))), add=True, raw=True)
            elif key != "tags" and (
                document.front.get(key) is None or document.front.text(key) != values.get(key, document.front.text(key))
            ):
                yield from set_field(document, key, str(facts[key]), add=True)
        if not stated or stated.start() != document.body_start:
            yield Splice(path, document.body_start, document.body_start, line)


def _keep_index(draft: Draft, tree: Tree, archives: Sequence[str]) -> Iterator[Splice | Append]:
    path = paths.join(tree.glacier, "index.md")
    index = draft.document(path) if draft.source(path) else None
    if index is None:
        return
    rows = [block for block in index.blocks if block.kind in ("head", "row")]
    added = ""
    for document in filter(None, map(draft.document, dict.fromkeys([*archives, *_archives(tree)]))):
        name = paths.relative(document.path, tree.glacier)
        listed = re.compile(
            rf"(?<![\w/-])(?:(?:memory/)?glacier/)?{re.escape(name.removesuffix('.md'))}(?:\.md)?(?![\w/-])"
        )
        row = next((row for row in rows if listed.search(_first_cell(index, row))), None)
        values = _facts(tree, document) | (document.front.values if document.front else {})
        cells = [
            ", ".join(map(str, values[key])) if isinstance(values[key], list) else str(values[key]) for key in _COLUMNS
        ]
        text = " | ".join(clip(cell).replace("|", "\\|") for cell in cells)
        if row is None:
            added += f"| {name} | {text} |\n"
        elif document.path in archives:
            yield index.replace(row.line, row.end, f"| {_first_cell(index, row)} | {text} |\n")
    if rows:
        end = index.offset(rows[-1].end + 1 + (rows[-1].kind == "head"))
        yield Splice(path, end, end, added)
    else:
        yield Append(
            path, f"\n| File | Domain | Type | Tags | Date Range | Entries | Summary |\n{'|---' * 7}|\n{added}"
        )


def _first_cell(index: Document, row: Block) -> str:
    return index.lines[row.line - 1].strip().removeprefix("|").partition("|")[0].strip()
