"""Finished sections and repeated entries, and their move to the archive."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from besom.analysis.duplicates import duplicates
from besom.analysis.edits import definitions_in, drop_lines, relocated
from besom.analysis.polarity import conflict, values_differ
from besom.analysis.similarity import flat, words
from besom.analysis.stores import is_memory_folder
from besom.analysis.wording import is_finished, is_history, phrases
from besom.checks.memory.budget import Budget
from besom.checks.memory.subject import Memory, store_of
from besom.checks.memory.truth import versions
from besom.model import Append, Finding, Fix, Safety, Span
from besom.read import paths
from besom.read.links import href, links
from besom.read.markdown import Block, Document, Section
from besom.text import any_of, clip, count, listing, quote

_HEX = re.compile(r"(?<![\w#-])[0-9a-f]{7,40}(?![\w-])")


class Finished(NamedTuple):
    section: Section
    last: int
    safety: Safety
    evidence: str
    archive: str
    stub: str


def needs_compaction(memory: Memory, budget: Budget) -> bool:
    return bool(budget.lost) or budget.lines >= memory.options("completed_section")["from_lines"]


def archive_for(memory: Memory, document: Document) -> str:
    project, folder = memory.project, paths.parent(document.path)
    options = memory.options("version")
    found = versions(project, document.path, options["file"], options["pattern"]) if document in memory.own else {}
    version = re.sub(r"[^\w.+-]", "-", next(iter(found.values()), "")[:40]) or project.today.isoformat()
    beside = (
        is_memory_folder(project, folder)
        or store_of(document)
        or any(each.is_store and each.path == folder for each in memory.folders)
    )
    return paths.join(folder, f"{'' if beside else 'memory/'}archive-v{version}.md")


def _to_archive(document: Document, archive: str, first: int, last: int, heading: str = "") -> Append:
    text = relocated(document, first, last, archive)
    own = definitions_in(text)
    borrowed = [
        line
        for label, line in definitions_in(document.text).items()
        if label not in own and f"[{label}]" in text.casefold()
    ]
    numbers = [document.line_at(document.text.index(line)) for line in borrowed]
    text += "".join("\n" + relocated(document, number, number, archive) for number in numbers)
    return Append(archive, f"\n{heading}{text}", header="# Memory archive\n", like=document.path)


def archivable(
    memory: Memory, budget: Budget, *, from_lines: int, min_detail: int, keep: list[str], warnings: list[str]
) -> Iterator[Finished]:
    document, kept, reached = budget.document, any_of(keep), 0
    if document not in memory.files or not (budget.lost or budget.lines >= from_lines):
        return
    protected = [section for section in document.sections if kept.search(section.title)]
    for section in document.sections:
        whole_file = section is document.sections[0] and section.level == 1 and section.end == len(document.lines)
        if section.line <= reached or whole_file or not is_finished(document, section):
            continue
        last = document.last_filled(section.line, section.end)
        body = document.prose_of(section.line, last)
        if any(each.line <= last and section.line <= each.end for each in protected) or phrases("open").search(body):
            continue
        if any_of(warnings).search(body):  # finished, but it has something to say to the next reader
            continue
        detail = sum(bool(line.strip()) for line in document.lines[section.body - 1 : last])
        if detail >= min_detail and (merged := _merge_state(memory, document, body)):
            archive, reached = archive_for(memory, document), last
            target = paths.relative(archive, paths.parent(document.path))
            stub = f"Archived in [{paths.name(archive)}]({href(target)}).\n"
            # Reference links elsewhere in the file may be defined in this section.
            outside = (
                (document.text[: document.offset(section.line)] + document.text[document.offset(last + 1) :]).casefold()
                if "]:" in body
                else ""
            )
            stub += "".join("\n" + line for label, line in definitions_in(body).items() if f"[{label}]" in outside)
            yield Finished(section, last, *merged, archive, stub)


def _merge_state(memory: Memory, document: Document, text: str) -> tuple[Safety, str] | None:
    """None when a commit that the text names sits on an unmerged branch."""
    history, named = memory.project.history, list(dict.fromkeys(_HEX.findall(text)))
    known = history.resolve(f"{word}^{{commit}}" for word in named) if history and document in memory.own else {}
    commits = {name.partition("^")[0]: commit for name, commit in known.items()}
    unknown = [word for word in named if word not in commits and not word.isdigit() and not word.isalpha()]
    if not history or not commits:
        return (
            "ask",
            f"This clone does not have {listing(unknown)}."
            if unknown
            else "It names no commit, so the merge cannot be confirmed.",
        )
    repo = history.repo
    unmerged = history.unmerged(commits.values(), repo.default_refs)
    if repo.default_refs and not repo.shallow and unmerged != history.unmerged(unmerged, [*repo.refs, "HEAD"]):
        return None
    if unmerged or unknown:
        doubtful = unknown + [word for word, commit in commits.items() if commit in unmerged]
        return "ask", f"The merge of {listing(doubtful)} cannot be confirmed; it may have been squashed."
    return "safe", f"{listing(list(commits))} {'is' if len(commits) == 1 else 'are'} on {repo.default_branch}."


def completed_section(
    memory: Memory, *, from_lines: int, min_detail: int, keep: list[str], warnings: list[str]
) -> Iterator[Finding]:
    for budget in memory.budgets:
        document = budget.document
        for each in archivable(
            memory, budget, from_lines=from_lines, min_detail=min_detail, keep=keep, warnings=warnings
        ):
            first, length = each.section.line, each.last - each.section.line + 1
            changes = (
                _to_archive(document, each.archive, first, each.last),
                document.replace(each.section.body, each.last, each.stub),
            )
            yield Finding(
                Span(document.path, first),
                f"{quote(each.section.title)} is finished and takes {count(length, 'line')}",
                evidence=each.evidence,
                data={
                    "title": clip(each.section.title),
                    "lines": length,
                    "end_line": each.last,
                    "saves": each.last - each.section.body + 1 - each.stub.count("\n"),
                    "archive": each.archive,
                },
                fix=Fix(f"Move it to {each.archive}", each.safety, changes, store=store_of(document)),
            )


def duplicate_entry(memory: Memory, *, similarity: float) -> Iterator[Finding]:
    for budget in memory.budgets:
        document = budget.document
        if document not in memory.files:
            continue
        entries = [item for item in document.items if len(words(document.entry(item))) >= 3]
        texts = [document.entry(item) for item in entries]
        exact = [
            f"{document.checked(item)} {flat(document.verbatim(item.line, item.end).lstrip('-*+0123456789.) '))}"
            for item in entries
        ]
        for found in duplicates(
            texts, similarity, lambda one, other: conflict(one, other) or values_differ(one, other), exact
        ):
            kept = entries[found.kept]
            for number in found.dropped:
                same = exact[number] == exact[found.kept]
                if _interchangeable(document, kept, entries[number]):
                    yield _duplicate(memory, budget, kept, entries[number], same)


def _interchangeable(document: Document, kept: Block, dropped: Block) -> bool:
    """Not if they link to different files or are in different states; and a log may well repeat itself."""

    def targets(block: Block) -> set[str]:
        return {
            link.target
            for link in links(document)
            if document.offset(block.line) <= link.start < document.offset(block.end + 1)
        }

    logged = is_history(document, kept.line) or is_history(document, dropped.line)
    return not logged and document.checked(kept) == document.checked(dropped) and targets(dropped) <= targets(kept)


def _duplicate(memory: Memory, budget: Budget, kept: Block, dropped: Block, same: bool) -> Finding:
    document, fix = budget.document, None
    if needs_compaction(memory, budget):
        archive = archive_for(memory, document)
        changes = (
            _to_archive(document, archive, dropped.line, dropped.end, "## Duplicate entry\n"),
            drop_lines(document, dropped.line, dropped.end),
        )
        relies_on = (document.region(kept.line, kept.end),)
        fix = Fix(
            f"Move this copy to {archive}", "safe" if same else "ask", changes, relies_on, store=store_of(document)
        )
    return Finding(
        Span(document.path, dropped.line),
        f"{'Repeats' if same else 'Nearly repeats'} line {kept.line}",
        evidence="" if same else f"Line {kept.line}: {quote(document.entry(kept), 110)}",
        data={"duplicate_of": kept.line, "saves": (dropped.end - dropped.line + 1) * bool(fix)},
        fix=fix,
    )
