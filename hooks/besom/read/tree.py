"""Which paths lie under the root, and what git knows of each."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from besom.read import git, paths
from besom.read.globs import PathList

# Ignored folders can hold memory or litter, but mostly hold build output. So they are read breadth first
# and share a budget of entries, which keeps a huge one from slowing every commit.
IGNORED_BUDGET = 10_000
IGNORED_MINIMUM = 100


class Tree:
    """Paths are relative to the root. In the lists, a folder that was not entered has a trailing slash."""

    def __init__(self, root: str, repo: git.Repo | None, closed: Callable[[str], bool], since: str | None) -> None:
        self._root, self._repo, self._closed, self._since = root, repo, closed, since
        self.prefix = root[len(repo.top) + 1 :] + "/" if repo and root != repo.top else ""
        self._prefetched = False

    def prefetch(self) -> None:
        """Set git listing, so that it works while Python loads the rules."""
        if self._repo and not self._prefetched:
            self._prefetched = True
            self._repo.start(git.INDEX, git.UNTRACKED, git.IGNORED)

    def _own(self, listed: Iterable[str]) -> list[str]:
        cut = len(self.prefix)
        return [path[cut:] for path in listed if path.startswith(self.prefix)] if cut else list(listed)

    @cached_property
    def indexed(self) -> list[str]:
        return self._own(self._repo.index) if self._repo else []

    @cached_property
    def untracked(self) -> list[str]:
        if self._repo is None:
            return list(self._descend("", budget=None))
        return self._own(self._repo.fields(*git.UNTRACKED))

    @cached_property
    def ignored(self) -> list[str]:
        if self._repo is None:
            return []
        listed = self._repo.fields(*git.IGNORED)
        if any(path.endswith("/") and self.prefix.startswith(path) for path in listed):
            return list(self._descend("", budget=None))
        found = self._own(listed)
        folders = [path for path in found if path.endswith("/") and self.enters(path)]
        budget = max(IGNORED_MINIMUM, IGNORED_BUDGET // max(1, len(folders)))
        return list(dict.fromkeys([*found, *(path for folder in folders for path in self._descend(folder, budget))]))

    @cached_property
    def untracked_folders(self) -> list[str]:
        """Folders with nothing tracked in them. Only this listing shows the empty ones."""
        if self._repo is None:
            return []
        folders = [path for path in self._own(self._repo.fields(*git.UNTRACKED_FOLDERS)) if path.endswith("/")]
        ignored = set(self.ignored)
        below = (path for folder in folders if self.enters(folder) for path in self._descend(folder, IGNORED_BUDGET))
        return [path for path in (*folders, *below) if path.endswith("/") and path not in ignored]

    def enters(self, folder: str, named: str | None = None) -> bool:
        """Not excluded, and not another repository. Outside the root, excludes apply to the path as `named`."""
        return not self._closed(named or folder) and not os.path.lexists(os.path.join(self._root, folder, ".git"))

    def _descend(self, start: str, budget: int | None) -> Iterator[str]:
        pending, seen = deque([start]), 0
        while pending and (budget is None or seen < budget):
            folder = pending.popleft()
            for entry in paths.entries(os.path.join(self._root, folder)):
                seen += 1
                if entry.name == ".git":
                    continue
                path = folder + entry.name + ("/" if entry.is_dir(follow_symlinks=False) else "")
                yield path
                if path.endswith("/") and self.enters(path):
                    pending.append(path)

    @cached_property
    def everything(self) -> PathList:
        return PathList([*self.indexed, *self.untracked, *self.ignored])

    @cached_property
    def _committing(self) -> list[git.Delta]:
        if self._repo is None:
            return []
        since = self._repo.staged_since(self._repo.merge_base(self._since)) if self._since else []
        return since + self._repo.staged

    @cached_property
    def committed(self) -> set[str]:
        """In HEAD."""
        staged = self._repo.staged if self._repo else []
        leaving = self._own(change.path for change in staged if change.status in "DR")
        return {*self.indexed, *leaving} - self._new(staged)

    @cached_property
    def added(self) -> set[str]:
        """New in what is being committed: staged, or added since the `--since` ref."""
        return self._new(self._committing)

    def _new(self, changes: list[git.Delta]) -> set[str]:
        """A file that only moves to another folder is not new."""
        added = (change.path for change in changes if change.status == "A")
        renamed = (each.target for each in changes if each.target and paths.name(each.target) != paths.name(each.path))
        return set(self._own((*added, *renamed)))

    @cached_property
    def touched(self) -> set[str]:
        """What is being committed, with the folders above it."""
        named = self._own(path for change in self._committing for path in (change.path, change.target) if path)
        return {*named, *paths.folders_above(named)}
