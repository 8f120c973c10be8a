"""Work out what a set of fixes would do. Nothing here writes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from besom.model import Append, Change, Finding, Fix, Move, Region, Remove, Splice, Unstage
from besom.read import paths
from besom.read.draft import Draft
from besom.read.project import Project
from besom.read.source import Source

# The reason why a fix may not make a change or rely on a region, if there is one.
Veto = Callable[[Change | Region, Fix], str | None]
OVERLAP = "overlap"


class Proposal(NamedTuple):
    """A fix, with the findings that share it."""

    fix: Fix
    findings: tuple[Finding, ...]


class Write(NamedTuple):
    path: str
    old: Source | None
    new: Source
    like: str | None = None  # for a moved file, the path whose mode it keeps


class Plan(NamedTuple):
    project: Project
    taken: list[Proposal]
    left: list[tuple[Proposal, str]]  # each with the reason
    writes: list[Write]  # in a safe order: text arrives somewhere before it leaves its source
    removals: list[str]
    unstaged: list[str]
    groups: dict[str, int]  # paths with one number change together or not at all


def proposals(findings: Iterable[Finding]) -> list[Proposal]:
    sharing: dict[Fix, list[Finding]] = {}
    for finding in findings:
        for fix in (finding.fix, *finding.fix.further) if finding.fix else ():
            sharing.setdefault(fix, []).append(finding)
    return [Proposal(fix, tuple(shared)) for fix, shared in sharing.items()]


def plan(project: Project, wanted: Sequence[Proposal], veto: Veto) -> Plan:
    vetoed = {}
    for position, proposal in enumerate(wanted):
        parts: tuple[Change | Region, ...] = (*proposal.fix.changes, *proposal.fix.relies_on)
        if reason := next(filter(None, (veto(part, proposal.fix) for part in parts)), None):
            vetoed[position] = reason
    while True:
        claims = _Claims(project)
        allowed = sorted(
            set(range(len(wanted))) - vetoed.keys(), key=lambda position: (_rank(wanted[position].fix), position)
        )
        taken = sorted(position for position in allowed if claims.take(wanted[position].fix))
        composer = _Composer(project, {position: wanted[position].fix for position in taken})
        # Upkeep shows what it touches only once it is worked out.
        if not (late := composer.compose(veto)):
            break
        vetoed |= late
    kept = set(taken)
    left = [
        (proposal, vetoed.get(position, OVERLAP)) for position, proposal in enumerate(wanted) if position not in kept
    ]
    return Plan(project, [wanted[position] for position in taken], left, *composer.result())


def _rank(fix: Fix) -> tuple[bool, int]:
    """Of two that overlap, the one that takes more goes first: the other is then usually moot."""
    removes = any(isinstance(change, Remove | Move) for change in fix.changes)
    return not removes, -max(
        (change.end - change.start for change in fix.changes if isinstance(change, Splice)), default=0
    )


class _Claims:
    """What the fixes taken so far change and rely on."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._gone: set[str] = set()
        self._needed: set[str] = set()  # with the folders above
        # For each file, a mark at 2n for the gap before character n and at 2n + 1 for the character.
        self._edited: dict[str, bytearray] = {}
        self._relied: dict[str, bytearray] = {}

    def _marks(self, table: dict[str, bytearray], part: Splice | Region) -> tuple[bytearray, int, int]:
        if part.path not in table:
            source = self._project.peek(part.path)
            table[part.path] = bytearray(2 * len(source.text if source else "") + 1)
        marks = table[part.path]
        start, end = (
            (2 * part.start + 1, 2 * part.end) if part.end > part.start else (2 * part.start, 2 * part.start + 1)
        )
        return marks, min(start, len(marks)), min(end, len(marks))

    def _marked(self, table: dict[str, bytearray], part: Splice | Region) -> bool:
        marks, start, end = self._marks(table, part)
        return marks.find(1, start, end) >= 0

    def take(self, fix: Fix) -> bool:
        splices = [change for change in fix.changes if isinstance(change, Splice)]
        regions = [region for region in fix.relies_on if region.end]
        going = {change.path for change in fix.changes if isinstance(change, Remove | Move)}
        used = {part.path for part in (*fix.changes, *fix.relies_on) if not isinstance(part, Unstage)}
        reach = used.union(*map(paths.ancestors, used))
        if (
            reach & self._gone
            or going & self._needed
            or any(self._marked(self._edited, splice) for splice in splices)
            or any(self._marked(self._edited, region) for region in regions)
            or any(self._marked(self._relied, splice) for splice in splices)
        ):
            return False
        self._gone |= going
        self._needed |= reach
        for table, parts in ((self._edited, splices), (self._relied, regions)):
            for marks, start, end in (self._marks(table, part) for part in parts):
                marks[start:end] = b"\1" * (end - start)
        return True


class _Composer:
    def __init__(self, project: Project, fixes: dict[int, Fix]) -> None:
        self._project, self._fixes, self._draft = project, fixes, Draft(project)
        self._owners: dict[str, set[int]] = {}
        self._moved_from: dict[str, str] = {}
        self._unstaged: list[str] = []
        self._gains: set[str] = set()
        self._losses: set[str] = set()

    def compose(self, veto: Veto) -> dict[int, str]:
        """Gives the fixes whose upkeep is vetoed; when there are any, the result is of no use."""
        changes = [change for fix in self._fixes.values() for change in fix.changes]
        for position, fix in self._fixes.items():
            self._own(
                [
                    *(change.path for change in fix.changes),
                    *(each.target for each in fix.changes if isinstance(each, Move)),
                ],
                {position},
            )
        self._edit([change for change in changes if isinstance(change, Splice | Append)])
        for change in changes:
            if isinstance(change, Move):
                source = self._draft.source(change.path)
                self._draft.planned[change.target] = source and Source(change.target, source.raw)
                self._moved_from[change.target] = change.path
            if isinstance(change, Remove | Move):
                self._draft.planned[change.path] = None
            if isinstance(change, Remove | Move | Unstage):
                self._unstaged.append(change.path)
        upkeep: dict[tuple[int, Any, Any], list[tuple[int, Any]]] = {}
        for position, fix in self._fixes.items():
            for refresh in fix.refresh:
                upkeep.setdefault((refresh.order, refresh.derive, refresh.subject), []).append((position, refresh.item))
        for (_, derive, subject), asked in sorted(upkeep.items(), key=lambda pair: pair[0][0]):
            owners = {position for position, _ in asked}
            derived: list[Splice | Append] = list(derive(self._draft, subject, [item for _, item in asked]))
            fresh = {change.path: change for change in derived if change.path not in self._draft.planned}
            if reason := next(
                filter(None, (veto(change, self._fixes[min(owners)]) for change in fresh.values())), None
            ):
                return dict.fromkeys(owners, reason)
            self._own({change.path for change in derived}, owners)
            self._edit(derived)
        return {}

    def _own(self, changed: Iterable[str], owners: set[int]) -> None:
        for path in changed:
            self._owners.setdefault(path, set()).update(owners)

    def _edit(self, edits: Sequence[Splice | Append]) -> None:
        by_path: dict[str, list[Splice | Append]] = {}
        for edit in edits:
            by_path.setdefault(edit.path, []).append(edit)
        for path, own in by_path.items():
            splices = [edit[1:] for edit in own if isinstance(edit, Splice)]
            appends = [edit for edit in own if isinstance(edit, Append)]
            self._gains |= {path} if appends or any(len(text) > end - start for start, end, text in splices) else set()
            self._losses |= {path} if any(len(text) < end - start for start, end, text in splices) else set()
            tail, source = "".join(append.text for append in appends), self._draft.source(path)
            if source and (source.text or not appends):
                raw = source.edited(splices, tail)
            else:
                model = self._project.peek(appends[0].like) if appends[0].like else None
                raw = (
                    (appends[0].header + tail)
                    .replace("\n", model.newline if model else "\n")
                    .encode("utf-8", "surrogateescape")
                )
            self._draft.planned[path] = Source(path, raw)

    def result(self) -> tuple[list[Write], list[str], list[str], dict[str, int]]:
        planned = self._draft.planned
        writes = [
            Write(path, self._project.peek(path), new, self._moved_from.get(path))
            for path, new in planned.items()
            if new
        ]
        writes = [write for write in writes if write.old is None or write.old.raw != write.new.raw]
        writes.sort(
            key=lambda write: (
                write.path in self._losses,
                write.old is not None and write.path not in self._gains,
                write.path,
            )
        )
        return writes, [path for path, new in planned.items() if new is None], self._unstaged, self._groups()

    def _groups(self) -> dict[str, int]:
        leader = {position: position for position in self._fixes}

        def top(position: int) -> int:
            while leader[position] != position:
                leader[position] = position = leader[leader[position]]
            return position

        for owners in self._owners.values():
            first = top(min(owners))
            for owner in owners:
                leader[top(owner)] = first
        return {path: top(min(owners)) for path, owners in self._owners.items()}
