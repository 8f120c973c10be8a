"""besom-memory: MEMORY.md fits what the agent loads, and memory still tells the truth."""

from collections.abc import Sequence

from besom.checks.memory import compaction, facts, phases, references, repeats, size
from besom.checks.memory.preview import account
from besom.checks.memory.subject import Memory
from besom.model import Rule
from besom.read.places import Places
from besom.read.project import Project

__all__ = ["CHECKS", "account", "load"]

CHECKS = {
    "near_limit": size.near_limit,
    "over_limit": size.over_limit,
    "head": facts.head,
    "branch": facts.branch,
    "version": facts.version,
    "test_count": facts.test_count,
    "ci_status": facts.ci_status,
    "phase": phases.phase,
    "path": references.path,
    "command": references.command,
    "symbol": references.symbol,
    "completed_section": compaction.completed_section,
    "duplicate_entry": repeats.duplicate_entry,
}


def load(project: Project, places: Places, rules: Sequence[Rule]) -> Memory:
    return Memory(project, places, rules)
