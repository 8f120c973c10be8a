"""Shapes that cruft has. Which paths have them is for rules/cruft.yaml to say."""

import os
import re
from collections.abc import Iterator

from besom.checks.cruft.view import Match, View
from besom.model import Patterns, Skip
from besom.read import paths
from besom.read.git import GITLINK
from besom.read.globs import Globs
from besom.text import listing


def glob(view: View, *, match: Patterns, keep_on_disk: Patterns = []) -> Iterator[Match]:  # noqa: B006
    for pattern in keep_on_disk if view.project.repo else ():
        yield from (Match(path, action="unstage", gitignore=pattern) for path in view.matching([pattern]))
    for path in view.matching(match):
        yield Match(path, gitignore=_as_pattern(path) if view.rule.action == "unstage" else None)


def _as_pattern(path: str) -> str:
    escaped = re.sub(r"[\\*?\[#! ]", r"\\\g<0>", path).replace("\n", "?")
    return escaped if "/" in path else "/" + escaped


def database(view: View, *, match: Patterns, sidecars: list[str], gitignore: str) -> Iterator[Match | Skip]:
    endings = ["", *sidecars]
    for path in view.matching(pattern + ending for pattern in match for ending in endings):
        from besom.read.protection import any_open

        main = next((path.removesuffix(ending) for ending in sidecars if path.endswith(ending)), path)
        group = tuple(main + ending for ending in endings if view.project.exists(main + ending)) or (path,)
        found = Match(path, together=group, unless_open=True, gitignore=gitignore if view.project.repo else None)
        if view.listing.state(main) == "tracked" and not view.listing.added(main) and path != main:
            found = found._replace(action="review", advice=f"It belongs to the tracked {main}: add it to .gitignore.")
        elif view.listing.state(group[0]) == "ignored":
            found = found._replace(safety="ask", at_most="note", evidence="It may be someone's development database.")
        if any_open(map(view.project.locate, group)):
            found = found._replace(
                action="review", advice="A process has it open, so there is no fix until that stops."
            )
        yield found


def skeleton(view: View, *, match: Patterns, files: list[str], folders: list[str]) -> Iterator[Match]:
    for path in view.matching(match):
        held = paths.entries(view.project.locate(path))
        hollow = (
            entry.name in folders and entry.is_dir(follow_symlinks=False) and not os.listdir(entry)
            for entry in held
            if entry.name not in files
        )
        if held and all(hollow):
            yield Match(path)


def backup(view: View, *, suffixes: list[str], swap_files: Patterns, unless: Patterns) -> Iterator[Match]:
    spared = Globs(unless)
    for suffix in suffixes:
        for path in view.matching([f"?*{suffix}"]):
            original = path.removesuffix(suffix)
            if os.path.isfile(view.project.locate(original)) and not spared.covers(path):
                yield Match(path, evidence=f"The original, {paths.name(original)}, is beside it.")
    for path in view.matching(swap_files):
        yield Match(path, "an editor's swap file", unless_open=True)


def gitlink(view: View) -> Iterator[Match]:
    repo, prefix = view.project.repo, view.project.tree.prefix
    linked = (
        [path for path, entry in repo.index.items() if entry.startswith(GITLINK) and path.startswith(prefix)]
        if repo
        else []
    )
    if not repo or not linked:
        return
    # The index's copy is the one that a checkout will see.
    query = ("config", "-z", "--blob", ":.gitmodules", "--get-regexp", r"^submodule\..*\.path$")
    declared = {field.partition("\n")[2].rstrip("/") for field in repo.fields(*query, ok=(0, 1, 128))}
    for path in (path.removeprefix(prefix) for path in linked if path not in declared):
        if not view.project.user_excluded.covers(path) and view.admits(path):
            yield Match(path, evidence=view.rule.why)


def cited_folder(view: View, *, match: Patterns) -> Iterator[Match]:
    for path in view.matching(match):
        from besom.checks.cruft.citations import citations

        comments, code = citations(view.project, path)
        if code:
            yield Match(path, evidence=f"Code refers to it, so there is no fix: {listing(code)}.", action="review")
        else:
            yield Match(path, changes=tuple(comments))
