"""Bring a hot-memory.md under its cap by taking the entries that matter least."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from besom.analysis.evidence import line_stamps
from besom.analysis.polarity import negations
from besom.analysis.similarity import Words, flat, stands_in, words
from besom.analysis.wording import phrases
from besom.checks.hot_memory.expiry import expired_in
from besom.checks.hot_memory.tree import OBSERVATIONS, Tiers, Tree
from besom.model import Change, Finding, Fix, Region, Safety, Span
from besom.read import paths
from besom.read.dates import dates_in
from besom.read.markdown import Block, Document
from besom.read.places import HOT
from besom.text import any_of, clip, count, listing, quote


class Candidate(NamedTuple):
    block: Block
    reason: str
    safety: Safety
    relies_on: tuple[Region, ...] = ()


class Wording(NamedTuple):
    resolved: re.Pattern[str]
    events: re.Pattern[str]
    not_events: re.Pattern[str]
    actions: re.Pattern[str]
    low_signal: re.Pattern[str]


def over_cap(
    tiers: Tiers,
    *,
    cap: int,
    idle_days: int,
    resolved: list[str],
    events: list[str],
    not_events: list[str],
    actions: list[str],
    low_signal: list[str],
) -> Iterator[Finding]:
    for tree, document in tiers.named(HOT):
        if len(document.lines) < cap:
            continue
        wording = Wording(*map(any_of, (resolved, events, not_events, actions, low_signal)))
        expiring = [each.entry for each in expired_in(document, tree.project.today) if each.entry and tiers.expires]
        leaving = {number for block in expiring for number in range(block.line, block.end + 1)}
        entries = [item for item in document.items if leaving.isdisjoint(range(item.line, item.end + 1))]
        excess, chosen = len(document.lines) - len(leaving) - cap + 1, {}
        for candidate in _Judge(tree, document, wording, idle_days).candidates(entries) if excess > 0 else ():
            if candidate.block not in chosen:
                chosen[candidate.block] = candidate
                excess -= candidate.block.end - candidate.block.line + 1
                if excess <= 0:
                    break
        yield _finding(tree, document, cap, list(chosen.values()), max(0, excess))


def _finding(tree: Tree, document: Document, cap: int, chosen: list[Candidate], left: int) -> Finding:
    named = [f"line {each.block.line} ({each.reason})" for each in chosen]
    fixes = [
        fix
        for safety in ("safe", "ask")
        if (fix := _fix(tree, document, [each for each in chosen if each.safety == safety]))
    ]
    return Finding(
        Span(document.path, cap),
        f"Hot memory has {len(document.lines)} lines; keep it under {cap}",
        evidence=f"Can go: {listing(named, 8)}." if named else "",
        advice=f"{count(left, 'line is', 'lines are')} left to cut by hand." if left else "",
        data={
            "lines": len(document.lines),
            "left_to_cut": left,
            "candidates": [
                {"line": each.block.line, "reason": each.reason, "text": clip(document.entry(each.block))}
                for each in chosen
            ],
        },
        fix=fixes[0]._replace(further=tuple(fixes[1:])) if fixes else None,
        key="",
    )


def _fix(tree: Tree, document: Document, chosen: list[Candidate]) -> Fix | None:
    if not chosen:
        return None
    lasting = chosen[0].safety == "ask"  # these may have lasting value
    changes: list[Change] = [tree.observe(document, each.block, "archived") for each in chosen if lasting]
    changes += [document.replace(each.block.line, each.block.end) for each in chosen]
    entries = count(len(chosen), "entry", "entries")
    debrief = [f"Pruned ({each.reason}): {quote(document.entry(each.block), 120)}" for each in chosen]
    relies_on = [region for each in chosen for region in each.relies_on]
    title = f"Move {entries} to {OBSERVATIONS}" if lasting else f"Prune {entries}"
    return tree.fix(title, chosen[0].safety, changes, f"pruned {entries} from hot memory", (), relies_on, debrief)


class _Judge:
    def __init__(self, tree: Tree, document: Document, wording: Wording, idle_days: int) -> None:
        self._tree, self._document, self._wording, self._idle_days = tree, document, wording, idle_days
        self._today = tree.project.today

    def candidates(self, entries: list[Block]) -> Iterator[Candidate]:
        """In the order in which they go."""

        def where(test: Callable[[Block, str], object]) -> Iterator[Block]:
            return (block for block in entries if test(block, self._document.entry(block)))

        yield from (Candidate(block, "resolved", "safe") for block in where(self._is_resolved))
        yield from (Candidate(block, "past event", "safe") for block in where(self._is_past))
        for block in entries:
            if twin := self._twin(block):
                yield Candidate(block, f"also in {paths.relative(twin.path, self._tree.top)}", "safe", (twin,))
        for block in sorted(where(self._is_idle), key=lambda block: (self._changed(block), -block.line)):
            yield Candidate(block, f"untouched for {self._idle_days} days", "ask")
        informs = where(lambda block, text: self._wording.low_signal.search(text) and not self._is_live(block, text))
        yield from (Candidate(block, "low signal", "ask") for block in informs)

    def _is_open(self, block: Block) -> bool:
        return phrases("open").search(self._document.prose_of(block.line, block.end)) is not None

    def _is_live(self, block: Block, text: str) -> bool:
        ahead = any(dated.day >= self._today for dated in dates_in(self._document.verbatim(block.line, block.end)))
        return ahead or self._is_open(block) or self._wording.actions.search(text) is not None

    def _is_resolved(self, block: Block, text: str) -> bool:
        unstruck = re.sub(r"~~.*?~~", "", text[:2000])
        if text.startswith("~~") and not words(self._wording.resolved.sub("", re.sub(r"[\d-]", "", unstruck))):
            return True
        if self._document.checked(block):
            return "[ ]" not in text
        if self._is_open(block) or negations(text):
            return False
        bare = text.strip("*_ .")
        for mark in self._wording.resolved.finditer(bare):
            before, after = bare[: mark.start()].strip("*_[( ✅"), bare[mark.end() :].strip("*_]) ✅")
            labelled = not before and (mark[0].isupper() or after[:1] in (":", "—", "-"))
            if labelled or (
                not words(re.sub(r"[\d-]", "", after)) and (mark[0].isupper() or before[-1:] in ("—", "-", ":"))
            ):
                return True
        return False

    def _is_past(self, block: Block, text: str) -> bool:
        dated, wording = dates_in(text), self._wording
        if not dated or block.end > block.line or self._is_live(block, text) or wording.not_events.search(text):
            return False
        before, after = text[: dated[0].start], text[dated[-1].end :]
        # "(2031-04-02)" after a statement, or a date that opens one, records when it was learned.
        if len(words(before + after)) > 8 or re.search(r"[;:]|\w(?:ed|is|as)\b.*\($", after.lstrip(":") + before):
            return False
        return bool(
            wording.events.search(text)
            or (re.search(r"\bon $", before) and not re.search(r"ed\b|\b(?:is|are|was)\b", text))
        )

    @cached_property
    def _canonical(self) -> list[tuple[Document, str]]:
        documents = self._tree.project.documents([path for path in self._tree.warm if paths.name(path) != HOT])
        return [(document, flat(document.prose)) for document in documents]

    def _twin(self, block: Block) -> Region | None:
        text = flat(self._document.entry(block))
        for document, whole in self._canonical if len(words(text)) >= 3 else ():
            for other in document.blocks if text in whole else ():
                said = flat(document.entry(other))
                if (
                    stands_in(text, said)
                    and negations(said) == negations(text)
                    and "~~" not in said
                    and not document.checked(other)
                ):
                    return document.region(other.line, other.end)
        return None

    @cached_property
    def _line_times(self) -> dict[int, float]:
        return {number: stamp.time for number, stamp in line_stamps(self._tree.project, self._document).items()}

    def _changed(self, block: Block) -> date:
        times = (
            self._line_times.get(number, self._document.source.modified) for number in range(block.line, block.end + 1)
        )
        return max([date.fromtimestamp(max(times)), *(dated.day for dated in dates_in(self._document.entry(block)))])

    @cached_property
    def _recent(self) -> list[Words]:
        lines = (line for document, _ in self._canonical for line in document.prose_lines)
        return [
            words(line)
            for line in lines
            if any(0 <= (self._today - dated.day).days < self._idle_days for dated in dates_in(line))
        ]

    def _is_idle(self, block: Block, text: str) -> bool:
        if (self._today - self._changed(block)).days < self._idle_days or self._is_live(block, text):
            return False
        said = words(text)
        return not any(len(said & line) * 2 >= len(said) for line in self._recent)
