"""Scripts and targets that were defined when a line was written and are not now."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from besom.analysis.evidence import Gone, date_lines, from_root, present_files, when
from besom.analysis.mentions import branch_mentions, command_mentions, hints_at_past, is_claim
from besom.patterns import regex
from besom.read import paths
from besom.read.history import History
from besom.read.jsonfile import json_object
from besom.read.markdown import Document
from besom.read.project import Project
from besom.read.source import MARKDOWN_LIMIT, Source, Unreadable, read_bytes

_MANIFESTS = {
    "npm": regex(r"(?:^|/)package\.json$"),
    "make": regex(r"(?:^|/)(?:GNUm|[Mm])akefile$|\.mk$"),
    "just": regex(r"(?:^|/)\.?[Jj]ustfile$|\.just$"),
}
_ANYTHING = "%"  # as make writes it
_MAKE_RULE = regex(r"^([^\s:=#.][^:=#\n]{0,400}+)::?(?!=)", re.MULTILINE)
_JUST_RECIPE = regex(r"^(?:alias +([\w-]++) *:=|@?([\w-]++)[^:\n]{0,400}+:(?!=))", re.MULTILINE)


def _defined(tool: str, raw: bytes) -> set[str]:
    try:
        source = Source("", raw)
    except Unreadable:
        return set()
    if tool == "npm":
        manifest = json_object(source)
        if not manifest and source.text.strip() != "{}":
            return {_ANYTHING}  # it is broken
        scripts = manifest.get("scripts")
        return set(scripts) if isinstance(scripts, dict) else set()
    if tool == "make":
        return {target for targets in _MAKE_RULE.findall(source.text) for target in targets.split()}
    return {alias or recipe for alias, recipe in _JUST_RECIPE.findall(source.text)}


def _defined_now(project: Project, tool: str) -> set[str]:
    assert project.repo
    names: set[str] = set()
    for path in filter(_MANIFESTS[tool].search, present_files(project)):
        try:
            if paths.inside(location := paths.real(f"{project.repo.top}/{path}"), project.repo.top):
                names |= _defined(tool, read_bytes(location, MARKDOWN_LIMIT)[0])
        except Unreadable:
            continue
    return names


def _offered(name: str, defined: set[str]) -> bool:
    """By name, or by a pattern or variable that could stand for it."""
    open_ended = (re.split(r"[%$]", each)[0] for each in defined if each.endswith(_ANYTHING) or "-$" in each)
    return name in defined or any(map(name.startswith, open_ended))


def gone_commands(project: Project, documents: Sequence[Document]) -> Iterator[Gone]:
    history = project.history
    named = [(document, mention) for document in documents for mention in command_mentions(document)]
    if history is None or history.repo.head is None or not named:
        return
    now = {tool: _defined_now(project, tool) for tool in {mention.tool for _, mention in named}}
    suspects = [pair for pair in named if not _offered(pair[1].name, now[pair[1].tool]) and is_claim(*pair)]
    tools = {mention.tool for _, mention in suspects}
    manifests = {
        tool: list(filter(_MANIFESTS[tool].search, {*history.repo.index, *history.removals})) for tool in tools
    }
    suspects = [pair for pair in suspects if manifests[pair[1].tool]]
    files = {tool: sorted(found)[:200] for tool, found in manifests.items()}
    defined_in = cache(lambda commit, tool: _defined_then(history, commit, tool, files[tool]))
    for (document, mention), written in zip(suspects, date_lines(project, history, suspects), strict=True):
        commits = [written.commit]
        if not written.commit:
            commits = [history.commit_at(written.time), *history.commits_since(written.time, files[mention.tool])]
        for commit in filter(None, commits):
            if manifest := defined_in(commit, mention.tool).get(mention.name):
                proof = f"{manifest} defined `{mention.name}` {when(written)}."
                yield Gone(document, mention, "is no longer defined", proof, causes=(from_root(project, manifest),))
                break


def _defined_then(history: History, commit: str, tool: str, manifests: list[str]) -> dict[str, str]:
    """Each name that a commit defined, with its manifest."""
    resolved = history.resolve(f"{commit}:{path}" for path in manifests)
    path_of = {blob: name.partition(":")[2] for name, blob in resolved.items()}
    return {name: path_of[blob] for blob, raw in history.contents(path_of) for name in _defined(tool, raw)}


def gone_branches(project: Project, documents: Sequence[Document]) -> Iterator[Gone]:
    history = project.history
    if history is None or history.repo.shallow:
        return
    for document in documents:
        for mention in branch_mentions(document):
            deleted = mention.name not in history.repo.branch_names and mention.name in history.past_branches
            if deleted and is_claim(document, mention) and not hints_at_past(document, mention):
                yield Gone(document, mention, "is no longer a branch", "A merge or the reflog shows that it was one.")
