"""Whether the index and the folder agree."""

import os
import re
from collections.abc import Iterator

from besom.analysis.edits import drop_lines
from besom.analysis.mentions import code_spans
from besom.analysis.similarity import Words, words
from besom.analysis.wording import phrases
from besom.checks.store.index import Entry, Index
from besom.checks.store.store import Audit, Store
from besom.checks.store.upkeep import list_in_index, retarget
from besom.model import Append, Finding, Fix, Region, Span, Splice
from besom.patterns import regex
from besom.read import paths
from besom.read.markdown import Block, covered
from besom.text import clip, count, quote

_FAMILY_RANGE = regex(r"`([^\W\d]{1,20})(\d{1,3})[\w-]{0,9}\*` ?(?:…|\.\.\.?|–|to) ?`\1(\d{1,3})")  # `p6-*`…`p16-*`


def dangling_link(audit: Audit) -> Iterator[Finding]:
    for store in audit.stores if not audit.project.settings.focus else ():
        for index in store.indexes:
            entries = [entry for entry in index.entries if _must_resolve(store, index, entry)]
            ignored = _ignored(store, index, entries)
            for entry in entries:
                span, name = index.document.span(entry.link.start), clip(entry.link.target)
                exists = bool(entry.path and os.path.exists(store.project.locate(entry.path)))
                found = Finding(
                    span,
                    "",
                    data={"target": name, "ignored": entry.path in ignored},
                    key=entry.link.target,
                    causes=(entry.path or "",),
                )
                if entry.path in ignored:
                    fact = (
                        "exists here, but git ignores it, so no clone has it"
                        if exists
                        else "is missing, and git ignores it"
                    )
                    yield found._replace(
                        message=f"{name} {fact}", advice="Track the file, or list it in an index that is ignored too."
                    )
                elif not exists and not _from_root(store, entry):
                    yield found._replace(message=f"{name} does not exist", fix=_repair(store, index, entry))


def _must_resolve(store: Store, index: Index, entry: Entry) -> bool:
    """A link must; a name in passing need not, and we cannot judge what lies beyond the store and the root."""
    if covered(index.document.structure.struck, entry.link.start):
        return False
    if entry.link.wiki:
        return entry.leads
    if entry.bare:
        others = (other for other in index.lines if other.bare and other.path in store.topics)
        return (
            entry.leads
            and "/" not in entry.link.target
            and any(others)
            and not store.project.tree.everything.named(entry.link.target)
        )
    shaped = "." in paths.name(entry.link.target) and not re.search(r"[*<>{}$\0]|\.\.\.|…", entry.link.target)
    return (
        shaped
        and bool(entry.path)
        and (paths.inside(entry.path or "", store.folder) or paths.inside(entry.path or "", ""))
    )


def _from_root(store: Store, entry: Entry) -> bool:
    """Agents also write links from the project's root, and follow them from there."""
    target = paths.join("", entry.link.target)
    return ("/" in target and store.foreign) or (paths.inside(target, "") and store.project.exists(target))


def _ignored(store: Store, index: Index, entries: list[Entry]) -> set[str]:
    project, repo = store.project, store.project.repo
    own = project.in_repo(index.document.path)
    if not repo or not own:
        return set()
    loose = {
        inside: entry.path
        for entry in entries
        if entry.path and (inside := project.in_repo(entry.path)) and inside not in repo.index
    }
    ignored = repo.ignored_among([own, *loose]) if loose else set()
    shared = own in repo.index or own not in ignored
    return {path for inside, path in loose.items() if inside in ignored and shared and paths.inside(path, store.folder)}


def _repair(store: Store, index: Index, entry: Entry) -> Fix:
    document, block = index.document, entry.block
    target = entry.path and store.renamed(entry.path)
    relisted = target in index.listed
    if target and not (relisted and entry.alone):
        return store.fix(
            f"Repoint to {clip(paths.name(target))}",
            "safe",
            [retarget(document, entry.link, target)],
            relies_on=[Region(target, 0, 0)],
        )
    if entry.alone and block:
        debrief = f"Dropped from {document.path}: {quote(document.lines[block.line - 1], 120)}"
        return store.fix("Drop the line", "safe", [document.replace(block.line, block.end)], debrief=[debrief])
    splice = (
        Splice(document.path, entry.link.end - 3, entry.link.end)
        if entry.bare
        else retarget(document, entry.link, None)
    )
    return store.fix("Keep the line's text and drop the link", "ask", [splice])


def orphan(audit: Audit) -> Iterator[Finding]:
    for store in (store for store in audit.stores if not store.index_unreadable):
        listed = {entry.path for index in store.indexes for entry in index.entries}
        text = "".join(index.document.prose for index in store.indexes)
        quoted = {span for index in store.indexes for span, _ in code_spans(index.document)}
        families = [span.partition("*")[0] for span in quoted if re.fullmatch(r"[\w-]{3,}\*(?:\.md)?", span)]
        for stem, first, last in _FAMILY_RANGE.findall(text):
            families += [f"{stem}{number}" for number in range(int(first), int(last) + 1)]
        for topic in store.judged:
            # Without a link it may still be named: by its `stem`, its `family-*`, or a file name with spaces.
            named = (
                topic.stem in quoted
                or topic.stem.startswith(tuple(families))
                or (" " in topic.stem and paths.name(topic.path) in text)
            )
            if topic.path not in listed and not named:
                yield Finding(
                    Span(topic.path),
                    "No index lists this memory"
                    if store.index
                    else "No index lists this memory: the folder has no MEMORY.md",
                    fix=store.fix("Add a line to the index", "safe", [], [list_in_index(store, topic.path)])
                    if store.index
                    else None,
                    causes=(store.index.path,) if store.index else (),
                )


def duplicate_link(audit: Audit) -> Iterator[Finding]:
    for store, index in audit.indexes():
        document, first = index.document, dict[tuple[str, str], Block]()
        for entry in index.lines:
            if entry.block is None or entry.path not in store.topics or not store.in_focus(entry.path):
                continue
            anchor = document.text[entry.link.target_end : entry.link.end].partition("#")[2]
            kept = first.setdefault((entry.path, anchor), entry.block)
            if kept != entry.block and entry.alone:
                debrief = f"Dropped from {document.path}: {quote(document.lines[entry.block.line - 1], 120)}"
                splice, stays = (
                    document.replace(entry.block.line, entry.block.end),
                    Region(document.path, *[document.offset(kept.line) + 1] * 2),
                )
                yield Finding(
                    Span(document.path, entry.block.line),
                    f"Line {kept.line} already lists {clip(paths.name(entry.path))}",
                    fix=store.fix("Drop this line", "safe", [splice], relies_on=[stays], debrief=[debrief]),
                )


def _stems(said: Words) -> set[str]:
    return {word[:4] for word in said}


def stale_line(audit: Audit) -> Iterator[Finding]:
    for store, index in audit.indexes():
        memories = {topic.path: topic for topic in store.memories}
        for entry in index.lines:
            topic, said = memories.get(entry.path or ""), words(entry.hook.replace("_", " "))
            # A hook is a paraphrase, so only one that shares no word with its file counts.
            if (
                not topic
                or not entry.alone
                or len(said) < 3
                or not said.isdisjoint(topic.words)
                or entry.hook.isascii() != topic.body[:400].isascii()
            ):
                continue
            if _stems(said).isdisjoint(_stems(topic.all_words)):
                start = index.document.text.find(
                    entry.hook, entry.link.end, index.document.text.index("\n", entry.link.end)
                )
                splice = Splice(
                    index.document.path, start, start + len(entry.hook), topic.description.replace("|", "\\|")
                )
                yield Finding(
                    index.document.span(entry.link.start),
                    f"Nothing in {clip(paths.name(topic.path))} is about {quote(entry.hook)}",
                    evidence=f"Its description is {quote(topic.description, 110)}." if topic.description else "",
                    fix=store.fix("Use the file's description", "ask", [splice])
                    if topic.description and start >= 0
                    else None,
                    causes=(topic.path,),
                )


def inline_content(audit: Audit) -> Iterator[Finding]:
    for store in audit.stores if not audit.project.settings.focus else ():
        for index in (index for index in store.indexes[:1] if index.of_links):
            for run in _content_runs(index):
                document, (first, last) = index.document, (run[0].line, run[-1].end)
                home, fix = store.home_of(document.prose_of(first, last)), None
                if home:
                    changes = (
                        Append(home.path, "\n" + document.verbatim(first, last)),
                        drop_lines(document, first, last),
                    )
                    fix = store.fix(f"Fold it into {clip(paths.name(home.path))}", "ask", changes)
                yield Finding(
                    Span(document.path, first),
                    f"{count(last - first + 1, 'line')} of content in an index of links",
                    advice="" if home else "Move it to the memory that it belongs to.",
                    data={"into": home and home.path},
                    fix=fix,
                )


def _content_runs(index: Index) -> Iterator[list[Block]]:
    """Neighbouring blocks that state facts: not the index lines, their group labels, or a word on the index itself."""
    document, run = index.document, list[Block]()
    linked = {document.line_at(entry.link.start) for entry in index.entries}
    headings = {section.line for section in document.sections}
    for block in (block for block in document.blocks if not block.depth):
        text = document.entry(block)
        preamble = block.kind == "paragraph" and phrases("about_the_index").search(text)
        is_content = (
            block.kind in ("item", "paragraph")
            and len(words(text)) >= 3
            and not text.rstrip("*_").endswith(":")
            and not preamble
        )
        is_content = is_content and "][" not in text and linked.isdisjoint(range(block.line, block.end + 1))
        if run and (not is_content or not headings.isdisjoint(range(run[-1].end, block.line))):
            yield run
            run = []
        run += [block] * is_content
    if run:
        yield run
