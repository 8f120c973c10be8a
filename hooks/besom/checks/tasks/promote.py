"""--promote: file a task that asks for the flagged ones to be refined. No existing task is rewritten."""

from collections.abc import Iterator, Sequence

from besom.checks.tasks.board import Board, Boards, Task, as_text
from besom.checks.tasks.formats import backlog, factory
from besom.model import Append, Finding, Fix
from besom.read.frontmatter import compose
from besom.read.project import Project
from besom.text import count, listing

LABEL = "besom-refine"


def with_promotion(boards: Boards, findings: list[Finding]) -> list[Finding]:
    fixes: dict[tuple[str, str], Fix] = {}
    for board in (board for board in boards.boards if board.folder):
        flags: dict[tuple[str, str], list[str]] = {}
        for finding in findings:
            flags.setdefault((finding.span.path, finding.data.get("task", "")), []).append(finding.rule)
        asked = _already_asked(boards.project, board)
        thin = [
            (task, rules)
            for task in board.tasks
            if (rules := flags.get((task.path, task.label))) and f"`{task.label}`" not in asked
        ]
        groups = [[each] for each in thin] if boards.project.settings.promote == "each" else [thin] * bool(thin)
        for number, group in zip(_free_numbers(board), groups, strict=False):
            card = _card(boards.project, board, number, group)
            fixes |= {(task.path, task.label): Fix(f"File {card.path}", "safe", (card,)) for task, _ in group}
    return [finding._replace(fix=fixes.get((finding.span.path, finding.data.get("task", "")))) for finding in findings]


def _already_asked(project: Project, board: Board) -> str:
    sources = (project.peek(task.path) for task in board.tasks if not task.closed)
    return "".join(source.text for source in sources if source and LABEL in source.text)


def _free_numbers(board: Board) -> Iterator[int]:
    numbers = (key.rpartition("-")[2].partition(".")[0] for key in board.by_key)
    highest = max((int(number) for number in numbers if number.isdecimal() and len(number) < 10), default=0)
    return iter(range(highest + 1, highest + 1_000_000))


def _card(project: Project, board: Board, number: int, group: Sequence[tuple[Task, list[str]]]) -> Append:
    labels = [task.label for task, _ in group]
    title = f"Refine {labels[0] if len(group) == 1 else count(len(group), 'ready task')} for an unattended run"
    why = f"An agent runs a task with nobody there to ask, and `besom-tasks` found gaps in {listing(labels)}.\n"
    criteria = [
        f"`besom-tasks` reports nothing for `{task.label}` (now: {', '.join(dict.fromkeys(rules))})"
        for task, rules in group
    ]
    like = group[0][0].path
    if group[0][0].format is factory.FORMAT:
        name = f"task-{number:03}"
        estimate = "small" if len(group) <= 5 else "medium"
        front = compose(
            {"id": name, "title": title, "status": "ready", "priority": "med", "estimate": estimate, "labels": [LABEL]}
        )
        listed = "".join(f"- [ ] {text}\n" for text in criteria)
        return Append(
            f"{board.folder}/{name}-refine-tasks.md",
            f"{front}\n## Acceptance\n\n{listed}\n## Notes\n\n{why}",
            like=like,
        )
    config = backlog.board_settings(project, board.folder)
    prefix = "".join(filter(str.isalnum, as_text(config.get("task_prefix")))) or "task"
    padding = as_text(config.get("zero_padded_ids"))
    name = f"{prefix}-{number:0{int(padding) if padding.isdecimal() and len(padding) == 1 else 1}}"
    status = as_text(config.get("default_status")) or "To Do"
    fields = {
        "id": name.upper(),
        "title": title,
        "status": status,
        "assignee": [],
        "created_date": project.today.isoformat(),
    }
    listed = "".join(f"- [ ] #{position} {text}\n" for position, text in enumerate(criteria, 1))
    body = (
        f"\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n{why}<!-- SECTION:DESCRIPTION:END -->\n"
        f"\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n{listed}<!-- AC:END -->\n"
    )
    return Append(
        f"{board.folder}/tasks/{name.lower()} - Refine-tasks.md",
        compose(fields | {"labels": [LABEL], "dependencies": []}) + body,
        like=like,
    )
