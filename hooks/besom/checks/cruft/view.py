"""The paths that a cruft rule may look at, and what a shape says of a match."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from besom.model import Change, Rule, Safety
from besom.read import git, paths
from besom.read.globs import PathList
from besom.read.project import Project


class Match(NamedTuple):
    path: str
    detail: str = ""  # follows the rule's title
    evidence: str = ""
    advice: str = ""
    action: str | None = None  # these two override the rule's
    safety: Safety | None = None
    at_most: str = "error"
    together: tuple[str, ...] = ()  # all the paths that move with it, or else none does
    unless_open: bool = False
    gitignore: str | None = None
    changes: tuple[Change, ...] = ()


def _with_folders(files: Iterable[str]) -> list[str]:
    listed = list(files)
    nearest = {path.rpartition("/")[0] for path in listed}
    folders = {f"{up}/" for folder in nearest if folder for up in (folder, *paths.ancestors(folder))}
    return [*listed, *folders]


class Listing:
    """Files and folders by state. A folder takes the state of the most committed thing in it."""

    def __init__(self, project: Project) -> None:
        self.project, self.tree = project, project.tree
        if project.repo:
            project.repo.start(git.UNTRACKED_FOLDERS)

    @cached_property
    def _indexed(self) -> list[str]:
        return _with_folders(self.tree.indexed)

    @cached_property
    def _untracked(self) -> list[str]:
        return _with_folders([*self.tree.untracked, *self.tree.untracked_folders])

    @cached_property
    def visible(self) -> PathList:
        return PathList([*self._indexed, *self._untracked])

    @cached_property
    def ignored(self) -> PathList:
        return PathList(self.tree.ignored)

    @cached_property
    def _sets(self) -> tuple[set[str], set[str], set[str], set[str]]:
        groups = (self._indexed, self._untracked, _with_folders(self.tree.added), _with_folders(self.tree.committed))
        indexed, untracked, added, committed = ({path.rstrip("/") for path in group} for group in groups)
        return indexed, untracked, added, committed

    def state(self, path: str) -> str:
        indexed, untracked, _, committed = self._sets
        if path not in indexed and path not in untracked:
            return "ignored" if paths.inside(path, "") else "untracked"
        return "tracked" if path in committed else "untracked"

    def indexed(self, path: str) -> bool:
        return path in self._sets[0]

    def added(self, path: str) -> bool:
        """Whether the commit adds it, or something in it."""
        return path in self._sets[2]

    def wholly_added(self, path: str) -> bool:
        return self.added(path) and all(
            each in self.tree.added for each in self.tree.indexed if paths.inside(each, path)
        )

    def excluded(self, path: str) -> bool:
        """An exclude stops descent: the excluded folder itself can still match."""
        reached = paths.parent(path[:-1]) + "/" if path.endswith("/") else path
        return reached != "/" and self.project.excluded.covers(reached)


class View:
    def __init__(self, listing: Listing, rule: Rule) -> None:
        self.listing, self.project, self.rule = listing, listing.project, rule
        self.passed_over: list[str] = []  # tracked matches of a rule that leaves those alone

    def admits(self, path: str) -> bool:
        state = self.listing.state(path)
        if state in self.rule.states or self.listing.wholly_added(path):
            return True
        if state == "tracked":
            self.passed_over.append(path)
        return False

    def matching(self, patterns: Iterable[str]) -> Iterator[str]:
        """The matches that this rule may look at, without trailing slashes."""
        lists = [self.listing.visible] + [self.listing.ignored] * ("ignored" in self.rule.states)
        patterns = list(patterns)
        found = {
            path
            for pattern in patterns
            if not pattern.startswith("!")
            for each in lists
            for path in each.matching(pattern)
        }
        found -= {
            path
            for pattern in patterns
            if pattern.startswith("!")
            for each in lists
            for path in each.matching(pattern[1:])
        }
        for path in sorted(found):
            bare = path.rstrip("/")
            if (
                not self.listing.excluded(path)
                and (self.project.exists(bare) or self.listing.added(bare))
                and self.admits(bare)
            ):
                yield bare
