"""beads: one issue a line in .beads/issues.jsonl."""

from collections.abc import Iterator
from typing import Any

from besom.checks.tasks.board import Board, Criterion, Format, Task, as_text, status_key
from besom.checks.tasks.formats.cards import criteria_in
from besom.read.jsonfile import json_lines, lower_keys
from besom.read.markdown import unmarked
from besom.read.project import Project
from besom.text import listing

FORMAT = Format("beads", "`acceptance_criteria`", expects_criteria=False)  # none of 907 real issues set them


def read(project: Project, path: str) -> Iterator[Board]:
    source = project.source(path)
    if source is None:
        return
    records = list(json_lines(source))
    if broken := [str(line) for line, record in records if record is None]:
        project.unreadable[path] = f"line {listing(broken)} is not a JSON object; the other lines were checked"
    tasks = [_task(path, line, record) for line, record in records if record and record.get("_type") != "memory"]
    board = Board("", tasks, incomplete=bool(broken))
    blocked = _blocked(board)
    yield Board(
        "",
        [task._replace(ready=task.ready and task.key not in blocked, waiting=task.ready) for task in tasks],
        bool(broken),
    )


def _blocked(board: Board) -> set[str]:
    """Waiting for an open issue, or the child of one that is."""
    found = {
        task.key
        for task in board.tasks
        if any((other := board.find(each, task)) and not other.closed for each in task.dependencies)
    }
    children: dict[str, list[str]] = {}
    for task in board.tasks:
        children.setdefault(task.parent.casefold(), []).append(task.key)
    pending = [task.key for task in board.tasks if task.key in found and not task.closed]
    while pending:
        fresh = [key for key in children.pop(pending.pop(), ()) if key not in found]
        found.update(fresh)
        pending += fresh
    return found


def _task(path: str, line: int, record: dict[str, Any]) -> Task:
    listed = record.get("dependencies")
    entries = [lower_keys(each) for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    links = [(as_text(each.get("type")).lower() or "blocks", as_text(each.get("depends_on_id"))) for each in entries]
    links = [(kind, target) for kind, target in links if target and not target.startswith("external:")]
    status, written = status_key(record.get("status") or "open"), as_text(record.get("id"))
    return Task(
        FORMAT,
        path,
        id=written,
        key=written.casefold(),
        title=as_text(record.get("title")),
        ready=status == "open" and bool(written),
        closed=status in ("closed", "tombstone"),
        dropped=status == "tombstone",
        criteria=_criteria(record, line) if status == "open" else (),
        context=tuple(as_text(record.get(key)) for key in ("description", "design", "notes")),
        parent=next((target for kind, target in links if kind == "parent-child"), ""),
        dependencies=tuple(target for kind, target in links if kind == "blocks"),
        line=line,
    )


def _criteria(record: dict[str, Any], line: int) -> tuple[Criterion, ...]:
    listed = record.get("acceptance_criteria")
    stated = map(as_text, listed) if isinstance(listed, list) else as_text(listed).split("\n")
    if found := tuple(Criterion(text, line) for each in stated if (text := unmarked(each).strip())):
        return found
    return criteria_in(as_text(record.get("description")), line)
