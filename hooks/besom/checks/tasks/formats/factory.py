"""factory: one Markdown card for each task under .factory/work/."""

from besom.checks.tasks.board import Board, Format, status_key
from besom.checks.tasks.formats.cards import CardBoard, cards, made_ready
from besom.read.project import Project

FORMAT = Format("factory", "a list under `## Acceptance`", has_estimate=True)
_LINKS = ("parent", "blockedby")


def read(project: Project, folder: str) -> Board:
    tasks = []
    for task, document in cards(project, folder, FORMAT, *_LINKS):
        status = status_key(document.front.text("status")) if document and document.front else ""
        found = task._replace(closed=status in ("done", "dropped"), dropped=status == "dropped")
        tasks.append(made_ready(found, document, *_LINKS) if document and status == "ready" else found)
    return CardBoard(folder, tasks)
