"""A plan in words, diffs and JSON."""

import difflib
from collections.abc import Iterator, Sequence
from typing import Any

from besom.fix.plan import Plan, Proposal, Write
from besom.model import Append, Move, Remove, Splice
from besom.read import paths
from besom.text import QUOTE_LIMIT, count, printable, size

REASONS = {
    "overlap": "it overlaps another fix; deferred to the next run",
    "changed": "it changed after it was read, so it was left alone",
    "safety-exclusion": "it touches a protected path",
    "live-worktree": "it touches a live worktree or a nested repository",
    "tracked": "the path is tracked",
    "outside": "it would write outside the root or the store",
    "open": "a process has the file open",
    "unreadable": "a file that it would change cannot be read",
}
Footprint = tuple[int, int]  # files, bytes


def proposal_line(proposal: Proposal) -> str:
    path, line = proposal.findings[0].span
    return f"{path}{f':{line}' if line else ''}: {proposal.fix.title}"


def diff(write: Write) -> Iterator[str]:
    old, new = (source.text.split("\n")[:-1] if source else [] for source in (write.old, write.new))
    lines = list(difflib.unified_diff(old, new, write.path if write.old else "/dev/null", write.path, n=1, lineterm=""))
    for position, line in enumerate(lines):
        # Of a long line that changed a little, show the part that changed.
        twin = next(
            (other for other in lines[max(2, position - 1) : position + 2] if {other[0], line[0]} == {"+", "-"}), ""
        )
        same = next((at for at, pair in enumerate(zip(line[1:], twin[1:], strict=False)) if pair[0] != pair[1]), 0)
        text = f"…{line[same - 40 :]}" if position > 1 and same > QUOTE_LIMIT - 30 else line[1:]
        yield (
            line
            if position < 2
            else line[0] + printable(text if len(text) <= QUOTE_LIMIT else text[:QUOTE_LIMIT] + "…")
        )


def plan_lines(plan: Plan) -> Iterator[str]:
    by_rule: dict[str, list[Proposal]] = {}
    for proposal in plan.taken:
        by_rule.setdefault(proposal.findings[0].rule, []).append(proposal)
    for rule, listed in by_rule.items():
        yield rule
        for proposal in listed:
            first = proposal.findings[0]
            yield f"  {proposal.fix.safety:4}  {proposal_line(proposal)}" + f"  [{first.fingerprint}]" * (
                proposal.fix.safety == "ask"
            )
            yield from (
                f"        {text}" for text in (first.message, first.evidence * (proposal.fix.safety == "ask")) if text
            )


def measure(plan: Plan) -> dict[str, Footprint]:
    """The footprint on disk now: of what the plan touches, and of each memory store in it."""
    project = plan.project
    touched = [
        paths.footprint(project.locate(path)) for path in (*(write.path for write in plan.writes), *plan.removals)
    ]
    found = {"": (sum(files for files, _ in touched), sum(weight for _, weight in touched))}
    for store in {each.fix.store for each in plan.taken if each.findings[0].hook == "store" and each.fix.store}:
        listed = project.files_in(store, ".md")
        found[store] = len(listed), sum(paths.footprint(project.locate(path))[1] for path in listed)
    return found


def forecast(plan: Plan, before: dict[str, Footprint]) -> dict[str, Footprint]:
    changes = [
        (write.path, write.old is None, len(write.new.raw) - len(write.old.raw if write.old else b""))
        for write in plan.writes
    ]
    removed = [(path, *paths.footprint(plan.project.locate(path))) for path in plan.removals]
    after = {}
    for area, (files, weight) in before.items():
        own = [
            each[1:]
            for each in (*changes, *((path, -held, -taken) for path, held, taken in removed))
            if area in ("", paths.parent(each[0]))
        ]
        after[area] = files + sum(each[0] for each in own), weight + sum(each[1] for each in own)
    return after


def footprint_lines(before: dict[str, Footprint], after: dict[str, Footprint]) -> Iterator[str]:
    for area in sorted(before):
        old, new = (
            f"{count(files, 'file')}, {size(weight)}" for files, weight in (before[area], after.get(area, before[area]))
        )
        yield f"Footprint of {area or 'these paths'}: {old} before; {new} after."


def as_json(proposals: Sequence[Proposal], member: str, skipped: str | None = None) -> list[dict[str, Any]]:
    names = {Splice: "edit", Append: "append", Remove: "remove", Move: "move"}
    return [
        {
            "rule": each.findings[0].rule,
            "fingerprint": each.findings[0].fingerprint,
            "path": paths.join(member, each.findings[0].span.path),
            "title": each.fix.title,
            "safety": each.fix.safety,
            "changes": [
                {"action": action, "path": paths.join(member, path)}
                for action, path in dict.fromkeys(
                    (names.get(type(change), "unstage"), change.path) for change in each.fix.changes
                )
            ],
            "skipped": skipped,
        }
        for each in proposals
    ]
