"""One tree of tiered memory: its files, their domains, and the run log."""

import os
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from besom.model import Append, Change, Fix, Refresh, Region, Safety
from besom.read import paths
from besom.read.dates import first_date
from besom.read.draft import Draft
from besom.read.markdown import Block, Document, unmarked
from besom.read.project import Project
from besom.read.shipped import policy

OBSERVATIONS, ACTIONS, ENTITIES = "observations.md", "action-items.md", "entities.md"
GLACIER, META = "glacier", "cog-meta"
UNLOGGED_DAYS = 7


class Tree:
    def __init__(self, project: Project, top: str) -> None:
        self.project, self.top = project, top
        self.glacier, self.run_log = paths.join(top, GLACIER), paths.join(top, f"{META}/run-log.md")

    @cached_property
    def files(self) -> list[str]:
        found, pending = [], [self.top]
        while pending:
            folder = pending.pop()
            found += self.project.files_in(folder, ".md")
            listed = paths.entries(self.project.locate(folder))
            below = (paths.join(folder, entry.name) for entry in listed if entry.is_dir(follow_symlinks=False))
            pending += [each for each in below if self._enters(each)]
        instructions = policy("common")["instruction_files"]
        return self.project.distinct(sorted(path for path in found if paths.name(path) not in instructions))

    def _enters(self, folder: str) -> bool:
        named = paths.relative(folder, self.top) if os.path.isabs(folder) else folder
        return paths.name(folder) != ".git" and self.project.tree.enters(folder + "/", named + "/")

    @cached_property
    def warm(self) -> list[str]:
        """Everything but the glacier and the run log."""
        return [path for path in self.files if not paths.inside(path, self.glacier) and path != self.run_log]

    @cached_property
    def _since(self) -> date:
        log = self.project.peek(self.run_log)
        runs = (first_date(line) for line in log.text.split("\n") if "/housekeeping" in line) if log else ()
        return max(filter(None, runs), default=self.project.today - timedelta(UNLOGGED_DAYS))

    def in_scope(self, document: Document) -> bool:
        return not self.project.settings.changed or date.fromtimestamp(document.source.modified) >= self._since

    def domain(self, path: str) -> str:
        return paths.join("", paths.relative(paths.parent(path), self.top))

    def fix(
        self,
        title: str,
        safety: Safety,
        changes: Sequence[Change],
        outcome: str,
        refresh: Sequence[Refresh] = (),
        relies_on: Sequence[Region] = (),
        debrief: Sequence[str] = (),
    ) -> Fix:
        upkeep = (*refresh, Refresh(_log_run, self, outcome, order=2))
        return Fix(
            title, safety, tuple(changes), tuple(relies_on), upkeep, store=self.top or None, debrief=tuple(debrief)
        )

    def observe(self, document: Document, block: Block, tag: str) -> Append:
        """An entry as today's observation in its own domain."""
        text = unmarked(document.verbatim(block.line, block.end))
        target = paths.join(paths.parent(document.path), OBSERVATIONS)
        header = "<!-- L0: Dated observations -->\n# Observations\n\n"
        return Append(target, f"- {self.project.today} [{tag}]: {text}", header, like=document.path)


def _log_run(draft: Draft, tree: Tree, outcomes: Sequence[str]) -> Iterator[Append]:
    if os.path.isdir(tree.project.locate(paths.parent(tree.run_log))):
        yield Append(tree.run_log, f"- {tree.project.today} /housekeeping: {'; '.join(dict.fromkeys(outcomes))}\n")


class Tiers(NamedTuple):
    trees: list[Tree]
    expires: bool  # whether this run also moves expired entries

    def named(self, name: str, every: bool = False) -> Iterator[tuple[Tree, Document]]:
        """The warm files of that name; with `every`, also those that --changed leaves out."""
        for tree in self.trees:
            documents = tree.project.documents([path for path in tree.warm if paths.name(path) == name])
            yield from ((tree, document) for document in documents if every or tree.in_scope(document))
