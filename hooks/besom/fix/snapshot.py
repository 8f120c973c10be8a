"""Where runs are kept, and their manifests. The format is described in docs/fixing.md."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from besom.fix import disk
from besom.model import UserError
from besom.read import paths
from besom.read.git import Repo

SNAPSHOT_VERSION = 1
MANIFEST = "manifest.json"
APPLIED, UNDOING, UNDONE, INTERRUPTED = "applied", "undoing", "undone", "interrupted"
LOCK_SECONDS = 20


class Step(NamedTuple):
    op: str  # "write" or "remove"
    path: str  # from the run's base
    group: int
    old: str | None = None  # digests; for a removal, the guard's signature
    new: str | None = None
    mode: int | None = None
    mtime_ns: int | None = None
    folders: Sequence[str] = ()  # those that the write creates, deepest first


class IndexEntry(NamedTuple):
    path: str
    entry: str  # "mode id stage"
    group: int
    flags: Sequence[str] = ()


def repository_vault(repo: Repo) -> str:
    """In the work tree `git clean` would destroy it; under a worktree's own git folder `git worktree remove` would."""
    return os.path.join(repo.common_dir, "besom")


def user_vault() -> str:
    from platformdirs import user_state_dir

    return user_state_dir("besom", appauthor=False)


@contextmanager
def locked(vaults: Sequence[str]) -> Iterator[None]:
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        for vault in sorted(set(vaults)):
            try:
                os.makedirs(vault, mode=0o700, exist_ok=True)
                stack.enter_context(FileLock(os.path.join(vault, "lock"), timeout=LOCK_SECONDS))
            except Timeout:
                raise UserError("another `besom fix` or `besom undo` is running here. Nothing was changed.") from None
            except OSError as error:
                raise UserError(f"cannot keep a snapshot in {vault}: {error.strerror}. Nothing was changed.") from None
        yield


class Run:
    """One snapshot. Its manifest never changes; how far it got is worked out from the files on disk."""

    def __init__(self, folder: str) -> None:
        self.folder, self.id = folder, os.path.basename(folder)
        self.vault = os.path.dirname(os.path.dirname(folder))
        try:
            with open(os.path.join(folder, MANIFEST), "rb") as file:
                manifest = json.load(file)
            if manifest["version"] != SNAPSHOT_VERSION:
                raise UserError(f"the snapshot {folder} has format {manifest['version']}. Upgrade Besom to open it.")
            # Relative where that holds, so that a repository can be moved with its snapshots.
            self.base, self.root = (os.path.normpath(os.path.join(folder, manifest[key])) for key in ("base", "root"))
            self.created: str = manifest["created"]
            self.titles: list[str] = manifest["fixes"]
            self.steps = [Step(**step) for step in manifest["steps"]]
            self.index = [IndexEntry(**entry) for entry in manifest["index"]]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"the manifest in {folder} cannot be read ({error}). The saved files are beside it."
            ) from None

    def locate(self, path: str) -> str:
        return os.path.join(self.base, path)

    def slot(self, number: int, kind: str) -> str:
        return slot(self.folder, number, self.steps[number], kind)

    @property
    def state(self) -> str:
        return next(
            (mark for mark in (UNDONE, UNDOING, APPLIED) if os.path.exists(os.path.join(self.folder, mark))),
            INTERRUPTED,
        )

    @property
    def abandoned(self) -> set[int]:
        """The groups that were taken back while applying."""
        try:
            with open(os.path.join(self.folder, APPLIED), "rb") as file:
                return set(map(int, file.read().split()))
        except FileNotFoundError:
            return set()

    def mark(self, state: str, groups: Sequence[int] = ()) -> None:
        if not os.path.exists(location := os.path.join(self.folder, state)):
            disk.write(location, " ".join(map(str, groups)).encode(), None)


def slot(folder: str, number: int, step: Step, kind: str) -> str:
    """Named so that a person can find a file in a snapshot without Besom."""
    return os.path.join(folder, f"{number}.{kind}.{paths.name(step.path)[-50:]}")


def commit(folder: str, manifest: dict[str, Any]) -> Run:
    """Before this a run has changed nothing; after it, it can always be finished or undone."""
    text = json.dumps({"version": SNAPSHOT_VERSION, **manifest}, indent=1)
    disk.write(os.path.join(folder, MANIFEST), text.encode(), None)
    disk.sync(os.path.dirname(folder))
    return Run(folder)


def runs_in(vault: str) -> list[Run]:
    """Oldest first."""
    folders = (entry.path for entry in paths.entries(os.path.join(vault, "runs")))
    return [Run(folder) for folder in folders if os.path.exists(os.path.join(folder, MANIFEST))]
