"""--verdicts: a person or an agent supplies the judgement, and Besom enforces the hard rules."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from besom.analysis.edits import set_field
from besom.analysis.stores import is_memory_name
from besom.checks.store.overlap import distinct_lines
from besom.checks.store.store import Audit, Store, Topic
from besom.checks.store.upkeep import deletion, follow, list_in_index, touch
from besom.model import Change, Finding, Fix, Move, Refresh, Region, Remove, Span, Splice, UserError
from besom.patterns import regex
from besom.read import paths
from besom.read.draft import Draft
from besom.read.jsonfile import parse_json
from besom.read.links import links
from besom.read.markdown import Document
from besom.read.source import Source, Unreadable, read_source
from besom.text import clip, listing, suggestion

VERDICTS = ("KEEP", "SHRINK", "MERGE", "DELETE")
_TEXT_KEYS = ("path", "verdict", "reason", "digest", "into", "rename", "description", "body")
_TOKEN = regex(r"`([^`\n]{1,200})`|[\w~/-][\w./:@~%?=&#+-]*+")
_FACT = regex(r"\d|\w[/_.:@]/*\w|[a-z][A-Z]|^--?[a-z]|^[~/]\S*\w|^[A-Z]{3,}$")
Given = dict[str, Any]


def digest(topic: Topic) -> str:
    return hashlib.sha256(topic.document.source.raw).hexdigest()[:16]


def _read(location: str) -> tuple[list[Given], float]:
    try:
        source = read_source(location if location.endswith(".json") else location + ".json", location)
        listed = parse_json(source.text)
    except Unreadable as cause:
        raise UserError(f"--verdicts: {location} cannot be read: {cause}") from None
    for key in ("summary", "store", "verdicts"):  # the whole report will do, or any part of it down to the list
        listed = listed.get(key, listed) if isinstance(listed, dict) else listed
    if not isinstance(listed, list):
        raise UserError(f"--verdicts: {location} must hold the `verdicts` list from `besom-store --format json`")
    for position, given in enumerate(listed, 1):
        place = f"--verdicts: entry {position} of {location}"
        if not isinstance(given, dict) or not all(isinstance(given.get(key), str) for key in ("path", "verdict")):
            raise UserError(f"{place} needs a `path` and a `verdict`")
        for key, value in given.items():
            if key not in (*_TEXT_KEYS, "mentions", "last_mentioned"):
                raise UserError(f"{place} has the unknown key `{clip(key)}`. {suggestion(key, _TEXT_KEYS)}")
            if (
                key in _TEXT_KEYS
                and value is not None
                and (not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value))
            ):
                raise UserError(f"{place}: `{key}` must be text")
        if given["verdict"].upper() not in VERDICTS:
            raise UserError(
                f"{place} has the verdict `{clip(given['verdict'])}`. {suggestion(given['verdict'].upper(), VERDICTS)}"
            )
    return [given | {"verdict": given["verdict"].upper()} for given in listed], source.modified


def verdict(audit: Audit) -> Iterator[Finding]:
    if not (location := audit.project.settings.verdicts):
        return
    listed, written = _read(location)
    known = {path: store for store in audit.stores for path in store.topics}
    placed = [(_locate(audit, given["path"], known), given) for given in listed]
    for path, given in placed:
        if path is None and given["verdict"] != "KEEP":
            yield _refusal(
                clip(given["path"]) if paths.inside(paths.join("", given["path"]), "") else ".",
                f"{clip(given['path'])} is not a memory of a store that was read",
            )
    for store in audit.stores:
        yield from _Judgement(
            store, {path: given for path, given in placed if path in store.topics}, written
        ).findings()


def _locate(audit: Audit, named: str, known: dict[str, Store]) -> str | None:
    readings = [
        audit.project.name_of(os.path.normpath(audit.project.locate(named))),
        *(paths.join(store.folder, named) for store in audit.stores),
    ]
    return next((path for path in readings if path in known), None)


def _refusal(path: str, reason: str) -> Finding:
    return Finding(
        Span(path), f"Verdict refused: {reason}", data={"given": True, "refused": True}, severity="error", key=reason
    )


class _Judgement:
    """The verdicts on one store. A memory and those merged into it are changed together or not at all."""

    def __init__(self, store: Store, given: dict[str, Given], written: float) -> None:
        self._store, self._given, self._written = store, given, written
        self._taken = {path.casefold() for path in store.project.files_in(store.folder, ".md")}

    def _sibling(self, named: str) -> str:
        local = named if named in self._store.topics else paths.join(self._store.folder, named)
        return local if local.endswith(".md") else local + ".md"

    def findings(self) -> Iterator[Finding]:
        store, merging = self._store, dict[str, list[Topic]]()
        for path, given in self._given.items():
            into = self._sibling(given.get("into") or "")
            if given["verdict"] == "DELETE":
                yield self._finding(store.topics[path], [store.topics[path]], deletion(store, store.topics[path]))
            elif given["verdict"] != "MERGE":
                merging.setdefault(path, [])
            elif (
                into not in store.topics
                or into == path
                or self._given.get(into, {}).get("verdict") in ("MERGE", "DELETE")
            ):
                yield _refusal(path, "`into` must name another memory of this store, and one that stays")
            else:
                merging.setdefault(into, []).append(store.topics[path])
        for path, sources in merging.items():
            yield from self._rewrite(store.topics[path], sources)

    def _finding(self, topic: Topic, group: Sequence[Topic], fix: Fix) -> Finding:
        for each in group:
            recorded = self._given.get(each.path, {}).get("digest")
            if recorded != digest(each) if recorded else each.document.source.modified > self._written:
                return _refusal(topic.path, f"{each.path} has changed since it was judged")
        given = self._given.get(topic.path, {"verdict": "KEEP"})
        reason = clip(given.get("reason") or "no reason given")
        data = {"given": True, "verdict": given["verdict"], "into": given.get("into") and self._sibling(given["into"])}
        return Finding(Span(topic.path), f"{given['verdict']}: {reason}", data=data, fix=fix._replace(safety="safe"))

    def _rewrite(self, topic: Topic, sources: list[Topic]) -> Iterator[Finding]:
        store, group = self._store, [topic, *sources]
        asked = {
            key: value
            for each in reversed(group)
            for key in _TEXT_KEYS[-3:]
            if (value := self._given.get(each.path, {}).get(key))
        }
        if not sources and not asked:
            return
        target = self._sibling(asked["rename"]) if "rename" in asked else topic.path
        if refusal := self._objection(group, asked, target):
            yield _refusal((sources or group)[0].path, refusal)
            return
        document, splices = topic.document, []
        if "description" in asked:
            splices += set_field(document, "description", " ".join(asked["description"].split()), add=True)
        if "body" in asked:
            splices.append(
                Splice(
                    topic.path,
                    document.body_start,
                    len(document.text),
                    "\n" * bool(document.front) + asked["body"].replace("\r\n", "\n").strip() + "\n",
                )
            )
        else:
            added = "".join("\n" + text for source in sources if (text := distinct_lines(source, topic)))
            splices += [Splice(topic.path, len(document.text), len(document.text), added)] * bool(added)
        changes: list[Change] = [
            *splices,
            *(Remove(source.path, tracked_too=True) for source in sources),
            *[Move(topic.path, target)] * (target != topic.path),
        ]
        upkeep = [follow(store, each.path, target) for each in group if each.path != target]
        upkeep += [
            touch(store, target, paths.name(target)[:-3] if target != topic.path else None),
            list_in_index(store, target),
        ]
        upkeep += [Refresh(_describe, store, target, order=4)] * ("description" in asked)
        title = f"Merge {listing([paths.name(each.path) for each in sources])} into" if sources else "Rewrite it as"
        fix = store.fix(
            f"{title} {clip(paths.name(target))}",
            "safe",
            changes,
            upkeep,
            [Region(topic.path, 0, 0)] * (target == topic.path),
        )
        yield from (self._finding(each, group, fix) for each in sources or group)

    def _objection(self, group: Sequence[Topic], asked: dict[str, str], target: str) -> str | None:
        store, name = self._store, paths.name(target)
        if target != group[0].path:
            plain = (
                paths.parent(target) == store.folder
                and re.fullmatch(r"\w[\w .-]{0,120}", name)
                and is_memory_name(name)
            )
            if not plain or target.casefold() in self._taken:
                return "`rename` must be a free file name for a memory in the same folder"
            self._taken.add(target.casefold())
        if "description" in asked and group[0].document.front is None:
            return "it has no frontmatter to hold a description"
        known = _facts("\n".join(f"{each.document.text}\n{each.stem}" for each in group), every=True) | {
            name,
            name[:-3],
        }
        sources = "\n".join(each.document.text for each in group)
        text = f"{asked.get('description', '')}\n{asked.get('body', '')}"
        novel = sorted(fact for fact in _facts(text) - known if not (" " in fact and fact in sources))
        written = Document(Source(target, b"\n\n" + text.encode().replace(b"---", b"   ")))
        novel += [
            link.target
            for link in links(written)
            if link.wiki and f"[[{link.target}" not in sources and not store.resolve(link.target)
        ]
        return (
            f"the new text has {listing([f'`{clip(fact, 60)}`' for fact in novel])}, which none of its sources has"
            if novel
            else None
        )


def _facts(text: str, every: bool = False) -> set[str]:
    """The paths, numbers, URLs and identifiers in a text; or `every` token, to compare those against."""
    found = set()
    for match in _TOKEN.finditer(re.sub(r"(?m)^\s*\d{1,2}[.)] ", "", text)):
        token = (match[1] or match[0]).rstrip(".:?-")
        if every or match[1] or (_FACT.search(token) and token.lower() not in ("e.g", "i.e")):
            found |= {token} | (_facts(token, every) if match[1] and every else set())
    return found


def _describe(draft: Draft, store: Store, changed: Sequence[str]) -> Iterator[Splice]:
    """An index line that repeated the old description follows the new one."""
    old = {topic.description for topic in store.topics.values()} - {""}
    for document in filter(None, (draft.document(index.document.path) for index in store.indexes)):
        for link in (link for link in links(document) if link.local and link.path_from(document.path) in changed):
            end, target = document.text.index("\n", link.end), draft.document(link.path_from(document.path))
            hook = document.text[link.end : end].lstrip(" —–-:")
            if target and hook in old:
                yield Splice(document.path, end - len(hook), end, Topic(target).description)
