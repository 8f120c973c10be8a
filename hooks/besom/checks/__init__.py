"""The six hooks. A hook's package is imported only when it has something to check.

Each package offers:
    load(project, places, rules) -> subject      read what its checks share
    CHECKS                                       check name: generator(subject, **options) of findings and skips
    account(subject, findings) -> Account        measures and the walkthrough
It may offer `run(subject, rule)` in place of calling the check directly, and `amend(subject, findings)`
to change fixes in the light of all its findings.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from besom.read import places
from besom.read.project import Project


class Hook(NamedTuple):
    find: Callable[[Project], places.Places]
    sought: str
    idle_measures: Mapping[str, Any]


FINDERS = {
    "cruft": Hook(places.cruft, "files", {}),
    "memory": Hook(places.memory, "MEMORY.md", {"files": []}),
    "store": Hook(places.store, "memory store", {"stores": [], "verdicts": [], "files": 0, "bytes": 0}),
    "hot-memory": Hook(
        places.hot_memory, "hot-memory.md", {"trees": [], "files": [], "observations": 0, "completed": 0}
    ),
    "lessons": Hook(places.lessons, "lessons-learned.md", {"files": [], "lessons": 0, "insights": 0}),
    "tasks": Hook(places.tasks, "task board", {"ready": 0, "flagged": 0, "tasks": []}),
}


def package(hook: str) -> ModuleType:
    return import_module(f"{__name__}.{hook.replace('-', '_')}")
