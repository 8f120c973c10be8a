"""Memories that have had their day, in whole or in part."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from besom.analysis.edits import drop_lines
from besom.analysis.evidence import Gone, missing_history
from besom.analysis.mentions import code_spans, command_mentions, path_mentions
from besom.analysis.similarity import words
from besom.analysis.stale_commands import gone_branches, gone_commands
from besom.analysis.stale_paths import gone_paths
from besom.analysis.stale_symbols import gone_symbols
from besom.analysis.wording import finished_mark, is_history, phrases, sentence_around
from besom.checks.store.store import Audit, Store, Topic
from besom.checks.store.upkeep import deletion
from besom.model import Finding, Fix, Skip, Span, Splice
from besom.patterns import any_of, regex
from besom.read.dates import dates_in, first_date
from besom.read.markdown import Block, Document, unmarked
from besom.text import clip, count, listing, quote

_CORE = regex(r"[\W_]{0,6}(?:why|how to apply)\b", re.IGNORECASE)
_DEADLINE = regex(r"\b(?:until|till|through|expires?(?: on)?|valid to|ends(?: on)?):?\s+$", re.IGNORECASE)
_PAST_TENSE = regex(r"\b(?:was|were|had|used|did|ran|since|after that|then|now)\b", re.IGNORECASE)


def _delete(store: Store, topic: Topic, line: int | None, message: str, evidence: str = "") -> Finding:
    return Finding(
        Span(topic.path, line), message, evidence, data={"verdict": "DELETE"}, fix=deletion(store, topic), key=""
    )


def _openings(topic: Topic) -> Iterator[tuple[int | None, str]]:
    """Where a memory speaks of itself as a whole: its description, its title and its first line."""
    yield None, topic.description
    offset, body = topic.document.body_start, topic.body[:1000]
    for match in list(re.finditer(r"[^\n]*\S[^\n]*", body))[:2]:
        yield topic.document.text.count("\n", 0, offset + match.start()) + 1, match[0]
        if not match[0].startswith("#"):
            break


def superseded(audit: Audit, *, markers: list[str]) -> Iterator[Finding]:
    marker = any_of(markers).pattern
    labelled = re.compile(
        rf"[\W_]{{0,12}}(?:(?:status|note)[\W_]{{1,6}}|this (?:memory|note|file) (?:is|was|has been) (?:now )?)?"
        rf"(?:{marker})[*_]{{0,2}}"
        r"(?:\s*(?:$|[:.,;(\])—–]|- |\d)|\s+(?:by|on|as of|since|only|record)\b)",
        re.IGNORECASE,
    )
    for store, topic in audit.memories():
        if not any(each in topic.lowered for each in markers):
            continue
        stated = [
            (None, topic.field("status")),
            (None, "superseded by " * bool(topic.field("superseded_by"))),
            *_openings(topic),
        ]
        for line, text in stated:
            if labelled.match(text) and not re.search(
                r"\b(?:part(?:ly|ially)|still|except|remains?)\b", text, re.IGNORECASE
            ):
                yield _delete(store, topic, line, f"Marked {quote(text.strip('#>*_ '))}")
                break


def _may_outlast(topic: Topic, lasting: Sequence[str], max_characters: int) -> bool:
    kind = topic.field("type").lower()
    return (
        kind in ("user", "feedback", "reference")
        or len(topic.body) > max_characters
        or bool(any_of(lasting).search(topic.document.prose))
    )


def finished(audit: Audit, *, lasting: list[str], max_characters: int) -> Iterator[Finding]:
    for store, topic in audit.memories():
        if len(topic.body) > max_characters or not phrases("finished").search(
            topic.lowered[: topic.document.body_start + 300]
        ):
            continue
        for line, text in ((None, topic.field("status")), *_openings(topic)):
            first = re.split(r"(?<=[.;])\s", text, maxsplit=1)[0]
            if finished_mark(first) and not re.search(
                r"\b(?:is|are|be|gets?) (?:done|merged|shipped|resolved) (?:in|on|at|via)\b(?! \d)", first
            ):
                if not phrases("open").search(topic.body) and not _may_outlast(topic, lasting, max_characters):
                    yield _delete(store, topic, line, f"About finished work: {quote(first.strip('#>*_ '))}")
                break


def expired(audit: Audit) -> Iterator[Finding]:
    today, limit = audit.project.today, audit.options["finished"]["max_characters"]
    for store, topic in audit.memories():
        if not any(word in topic.lowered for word in ("until", "expir", "through", "till", "ends", "valid to")):
            continue
        ends: list[tuple[int | None, date]] = [
            (None, day)
            for key in ("expires", "until", "valid_until", "expiry")
            if (day := first_date(topic.field(key)))
        ]
        for line, text in _openings(topic) if len(topic.body) <= limit else ():
            limits = (dated.day for dated in dates_in(text) if _DEADLINE.search(text[: dated.start]))
            ends += [(line, day) for day in limits if not _PAST_TENSE.search(text)]
        if ends and all(
            day < today for day in (*(day for _, day in ends), *(dated.day for dated in dates_in(topic.body)))
        ):
            yield _delete(store, topic, ends[0][0], f"It applied until {ends[0][1]}")


def contradicted(audit: Audit) -> Iterator[Finding | Skip]:
    project = audit.project
    for store in (store for store in audit.stores if not store.foreign and store.memories):
        if skip := missing_history(project):
            yield skip
        documents = [topic.document for topic in store.memories]
        flagged = [topic.document for topic in store.memories if "`--" in topic.body]
        flags = (gone for gone in gone_symbols(project, flagged) if gone.mention.name.startswith("--"))
        by_topic: dict[str, list[Gone]] = {}
        for gone in (
            *gone_paths(project, documents),
            *gone_commands(project, documents),
            *gone_branches(project, documents),
            *flags,
        ):
            if gone.certain and not gone.current:  # what was renamed is still there
                by_topic.setdefault(gone.document.path, []).append(gone)
        for path, found in by_topic.items():
            yield _contradiction(audit, store, store.topics[path], sorted(found, key=lambda gone: gone.mention.start))


def _contradiction(audit: Audit, store: Store, topic: Topic, found: list[Gone]) -> Finding:
    document = topic.document
    named = {
        mention.start
        for mention in (*path_mentions(document), *command_mentions(document))
        if "/" in mention.name or mention.tool
    }
    starts = [mention.start for gone in found for mention in (gone.mention, *gone.repeats)]
    others = named.difference(starts) or [
        at for text, at in code_spans(document) if not any(at <= each < at + len(text) for each in starts)
    ]
    names = listing([f"`{clip(name)}`" for name in dict.fromkeys(gone.written for gone in found)])
    line, proof = document.line_at(found[0].mention.start), f"`{clip(found[0].written)}` {found[0].fact}."
    causes = tuple(cause for gone in found for cause in gone.causes)
    if not others and len(topic.body) <= audit.options["finished"]["max_characters"]:
        return _delete(store, topic, line, f"Everything that it names is gone: {names}", proof)._replace(causes=causes)
    cuts = sorted({_sentence_cut(document, gone) for gone in found})
    splices = [cut for position, cut in enumerate(cuts) if not position or cut.start >= cuts[position - 1].end]
    fix = _shrink(store, topic, splices, f"SHRINK: drop {count(len(splices), 'sentence')}")
    return Finding(
        Span(topic.path, line),
        f"Part of what it names is gone: {names}",
        proof,
        data={"verdict": "SHRINK"},
        fix=fix,
        key="",
        causes=causes,
    )


def _sentence_cut(document: Document, gone: Gone) -> Splice:
    line = document.line_at(gone.mention.start)
    block = next(
        (block for block in reversed(document.blocks_in(1, line)) if block.end >= line), Block("row", line, line)
    )
    start, end = sentence_around(document.plain, gone.mention.start, gone.mention.end, reach=2000)
    first, last = document.offset(block.line), document.offset(block.end + 1)
    start, end = max(start, first), min(end, last - 1)
    if block.kind == "row" or not words(unmarked(document.text[first:start]) + document.text[end:last]):
        return drop_lines(document, block.line, block.end)
    if not words(unmarked(document.text[first:start])):  # it opens its entry, whose list marker stays
        start = last - len(unmarked(document.text[first:last]))
        end = last - len(document.text[end:last].lstrip("*_").lstrip())
    return Splice(document.path, start, end)


def _shrink(store: Store, topic: Topic, splices: Sequence[Splice], title: str) -> Fix:
    debrief = [
        f"Cut from {topic.path}: {quote(topic.document.text[splice.start : splice.end], 120)}" for splice in splices
    ]
    return store.fix(title, "ask", splices, debrief=debrief)


def bloated(audit: Audit, *, max_characters: int, narrative: list[str]) -> Iterator[Finding]:
    telling = any_of(narrative)
    for store, topic in audit.memories():
        if len(topic.body) <= max_characters:
            continue
        document = topic.document
        blocks = [block for block in document.blocks if block.kind in ("item", "paragraph") and not block.depth]
        story = [
            block
            for position, block in enumerate(blocks)
            if (position or len(blocks) == 1)
            and not _CORE.match(text := document.entry(block))
            and (telling.search(text) or is_history(document, block.line))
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
            fix=_shrink(store, topic, splices, "SHRINK: drop the narrative") if splices else None,
            key="",
        )
