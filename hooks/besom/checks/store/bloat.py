"""Memories that tell the story of a fact at length."""

import re
from collections.abc import Iterator

from besom.analysis.edits import drop_lines
from besom.analysis.wording import is_history
from besom.checks.store.store import Audit
from besom.checks.store.upkeep import shrinking
from besom.model import Finding, Span
from besom.patterns import Phrases, any_of, regex
from besom.read.markdown import Block, Document

_DIARY = regex(r"[\W_]{0,4}(?:(?:on )?(?:day|session) \d|(?:\w+,? )?(?:we|i) \w{2,20}[^\We]ed\b)", re.IGNORECASE)
_CORE = regex(r"[\W_]{0,6}(?:why|how to apply)\b", re.IGNORECASE)


def bloated(audit: Audit, *, max_characters: int, narrative: list[str], headings: list[str]) -> Iterator[Finding]:
    for store, topic in audit.memories():
        if len(topic.body) <= max_characters:
            continue
        document = topic.document
        blocks = [block for block in document.blocks if block.kind in ("item", "paragraph") and not block.depth]
        story = [
            block
            for position, block in enumerate(blocks)
            if (position or len(blocks) == 1) and _is_story(document, block, any_of(narrative), any_of(headings))
        ]
        told = sum(len(document.verbatim(block.line, block.end)) for block in story)
        if told * 3 < len(topic.body):  # a long reference is not bloated
            continue
        splices = [drop_lines(document, block.line, block.end) for block in story if block != blocks[0]]
        yield Finding(
            Span(topic.path, story[0].line),
            f"{len(topic.body):,} characters, of which {told / len(topic.body):.0%} tell a story",
            evidence=f"The narrative runs from here to line {story[-1].end}.",
            advice="Keep the fact, its why and how to apply it.",
            data={"verdict": "SHRINK", "characters": len(topic.body)},
            fix=shrinking(store, topic, splices, "SHRINK: drop the narrative") if splices else None,
            key="",
        )


def _is_story(document: Document, block: Block, narrative: Phrases, headings: Phrases) -> bool:
    text = document.entry(block)
    if _CORE.match(text):
        return False
    section = next(document.sections_around(block.line), None)
    under_heading = section is not None and section.level > 1 and headings.fullmatch(section.title)
    return bool(under_heading or narrative.search(text) or _DIARY.match(text) or is_history(document, block.line))
