"""Paths that existed when a line was written and are gone now."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from besom.analysis.evidence import Gone, Written, date_lines, from_root, in_commit, present_files, when
from besom.analysis.mentions import Mention, hints_at_past, is_claim, path_mentions
from besom.read import paths
from besom.read.history import STAGED, Stamp
from besom.read.links import href
from besom.read.markdown import Document
from besom.read.project import Project
from besom.text import clip


class Suspect(NamedTuple):
    """A claim about a path that is missing and that git once removed."""

    document: Document
    mention: Mention
    path: str
    removal: Stamp


class Files:
    """The repository's paths, present and removed."""

    def __init__(self, project: Project) -> None:
        assert project.history
        self.project, self.history, self.repo = project, project.history, project.history.repo
        self.results: dict[str, list[Gone]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = present_files(self.project)
        named: dict[str, list[str]] = {}
        for path in (*files, *paths.folders_above(files)):
            named.setdefault(paths.name(path), []).append("/" + path)
        return named

    @cached_property
    def _removed(self) -> list[str]:
        return sorted(self.history.removals)

    def removed_under(self, folder: str) -> list[str]:
        return self._removed[bisect_left(self._removed, folder + "/") : bisect_left(self._removed, folder + "0")]

    def removal(self, path: str, may_be_folder: bool) -> Stamp | None:
        held = self.removed_under(path) if may_be_folder else []
        stamps = [self.history.removals[each] for each in (path, *held) if each in self.history.removals]
        return max(stamps, key=lambda stamp: stamp.time, default=None)

    def readings(self, document: Document, mention: Mention) -> list[str]:
        """The paths that a mention may mean: from the root, or from its document's folder or one above that."""
        name = mention.name.rstrip("/")
        if name.startswith("/"):
            return [name[len(self.repo.top) + 1 :]] if name.startswith(self.repo.top + "/") else []
        own = self.project.in_repo(document.path)
        bases = [self.project.tree.prefix.rstrip("/"), *paths.ancestors(own or ""), ""]
        if mention.tool == "link" and own:
            bases.insert(0, paths.parent(own))
        return [
            path for path in dict.fromkeys(paths.join(base, name) for base in bases) if path and paths.inside(path, "")
        ]

    def present(self, mention: Mention, readings: list[str]) -> bool:
        name = mention.name.rstrip("/")
        # A link must lead somewhere; in prose a path may be shorthand for a deeper one.
        endings = () if mention.tool == "link" else ("/" + name,)
        known = self._by_name.get(paths.name(name), ())
        if any(path.endswith(endings) or path[1:] in readings for path in known):
            return True
        return any(os.path.lexists(os.path.join(self.repo.top, path)) for path in readings)

    def successor(self, path: str) -> tuple[str, bool] | None:
        """Where a file went; or a folder, when all that it last held moved together."""
        if path in self.history.removals:
            return self.history.follow(path)
        last = self.removal(path, may_be_folder=True)
        held = [each for each in self.removed_under(path) if self.history.removals[each] == last]
        moves = [(each[len(path) :], self.history.follow(each)) for each in held[:200]]
        targets = {move[0].removesuffix(tail) if move and move[0].endswith(tail) else None for tail, move in moves}
        target = targets.pop() if len(targets) == 1 else None
        return (target, all(move and move[1] for _, move in moves)) if target else None


def gone_paths(project: Project, documents: Sequence[Document]) -> list[Gone]:
    if project.history is None:
        return []
    files = project.shared(Files)
    fresh = [document for document in documents if document.path not in files.results]
    files.results |= {document.path: [] for document in fresh}
    for gone in _prove(files, _not_ignored(files, list(_suspects(files, fresh)))):
        files.results[gone.document.path].append(gone)
    return [gone for document in documents for gone in files.results[document.path]]


def _suspects(files: Files, documents: Sequence[Document]) -> Iterator[Suspect]:
    for document in documents:
        for mention in path_mentions(document):
            readings = files.readings(document, mention)
            if not readings or files.present(mention, readings):
                continue
            removed = ((path, files.removal(path, "/" in mention.name)) for path in readings)
            path, stamp = next((pair for pair in removed if pair[1]), ("", None))
            if stamp and is_claim(document, mention):
                yield Suspect(document, mention, path, stamp)


def _not_ignored(files: Files, suspects: list[Suspect]) -> list[Suspect]:
    # A pattern such as `build/` matches a missing folder only when it is asked about with the slash.
    folders = {each.path + "/" for each in suspects if each.path not in files.history.removals}
    ignored = files.repo.ignored_among({each.path for each in suspects} | folders)
    return [each for each in suspects if each.path not in ignored and each.path + "/" not in ignored]


def _prove(files: Files, suspects: list[Suspect]) -> Iterator[Gone]:
    history = files.history
    dates = date_lines(files.project, history, [(each.document, each.mention) for each in suspects])
    dated = list(zip(suspects, dates, strict=True))
    existed = history.existing((written.commit, each.path) for each, written in dated if written.commit)
    history.renames(each.removal.commit for each in suspects)  # in one batch
    found: dict[tuple[str, int, str], Gone] = {}
    for suspect, written in dated:
        document, mention, path, removal = suspect
        certain = (written.commit, path) in existed if written.commit else removal.time > written.time
        if certain or (not written.commit and not hints_at_past(document, mention)):
            gone = _gone(files, suspect, written, certain)
            place = (document.path, document.line_at(mention.start), gone.written)
            first = found.setdefault(place, gone)
            if mention.start not in (each.start for each in (first.mention, *first.repeats)):
                found[place] = first._replace(repeats=(*first.repeats, mention))
    return iter(found.values())


def _gone(files: Files, suspect: Suspect, written: Written, certain: bool) -> Gone:
    document, mention, path, removal = suspect
    target, exact = files.successor(path) or (None, False)
    current = target and _as_written(files, document, mention, path, target)
    fate = f"was renamed to `{clip(current)}`" if current else "was removed"
    proof = f"It existed {when(written)}." if certain else "Git does not have this line, so it may be newer than that."
    return Gone(
        document,
        mention,
        fact=f"{fate} {in_commit(removal)}",
        proof=proof,
        certain=certain,
        commit=None if removal.commit == STAGED else removal.commit,
        current=current,
        exact=exact,
        causes=(from_root(files.project, path),),
    )


def _as_written(files: Files, document: Document, mention: Mention, path: str, target: str) -> str:
    """The new path, from the same base as the old one."""
    name = mention.name.rstrip("/")
    slash = "/" if mention.name.endswith("/") else ""
    if name.startswith("/"):
        return f"{files.repo.top}/{target}{slash}"
    own = paths.parent(files.project.in_repo(document.path) or "")
    if paths.join(own, name) == path and (mention.tool == "link" or name.startswith("..")):
        moved = paths.relative(target, own)
    else:
        moved = target.removeprefix(path.removesuffix(name)) if path.endswith(name) else target
    return (href(moved) if mention.tool == "link" else moved) + slash
