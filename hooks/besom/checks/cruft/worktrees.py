"""Worktrees that nobody owns, and those whose work is done."""

import os
import stat
from collections.abc import Iterator
from datetime import date

from besom.checks.cruft.view import Match, View
from besom.model import Skip
from besom.read import paths, worktrees
from besom.read.git import Repo
from besom.read.project import Project
from besom.text import clip, listing

_HASHING_LIMIT = 200_000_000


def abandoned_worktree(view: View, *, under: list[str]) -> Iterator[Match | Skip]:
    for parent in under:
        if paths.inside(paths.join("", parent), "") and view.project.resolve(parent) == view.project.locate(parent):
            yield from _folders_in(view, parent, nested=False)


def _folders_in(view: View, parent: str, nested: bool) -> Iterator[Match | Skip]:
    for entry in paths.entries(view.project.locate(parent)):
        path = f"{parent}/{entry.name}"
        if not entry.is_dir() or view.listing.excluded(path + "/"):
            continue
        if entry.is_symlink() or worktrees.is_live(entry.path):
            repair = f"It has lost touch with its repository: run `git worktree repair {clip(path)}` there."
            yield Skip("live-worktree", path, repair * worktrees.needs_repair(entry.path))
        elif _holds_live(entry.path):
            yield Skip("live-worktree", path)
            yield from _folders_in(view, path, nested=True)
        # Beside a live worktree, a plain folder is more likely its notes than a dead checkout.
        elif (not nested or worktrees.admin_folder(entry.path)) and view.admits(path):
            unsaved = _unsaved(view.project, entry.path)
            evidence = (
                f"Git does not have: {listing([clip(each) for each in unsaved])}."
                if unsaved
                else "Git has every file in it."
            )
            yield Match(path, evidence=evidence, safety="ask" if unsaved else None)


def _holds_live(location: str) -> bool:
    return any(
        worktrees.is_live(os.path.join(folder, name)) for folder, names, _ in os.walk(location) for name in names
    )


def _unsaved(project: Project, location: str) -> list[str]:
    """The files whose content no commit of this repository holds."""
    import hashlib

    repo, budget, ids = project.repo, _HASHING_LIMIT, {}
    algorithm = "sha256" if repo and len(repo.head or "") == 64 else "sha1"
    try:
        for path, status in paths.walk(location):
            if stat.S_ISDIR(status.st_mode) or path == ".git":
                continue
            budget, ids[path] = budget - status.st_size, ""
            if stat.S_ISLNK(status.st_mode):
                content = os.fsencode(os.readlink(f"{location}/{path}"))
            elif stat.S_ISREG(status.st_mode) and budget > 0:
                with open(f"{location}/{path}", "rb") as file:
                    content = file.read()
            else:
                continue
            ids[path] = hashlib.new(algorithm, b"blob %d\0" % len(content) + content).hexdigest()
    except OSError:
        return ["files that cannot be read"]
    known = project.shared(_committed_objects) if ids else set()
    return [path for path, blob in ids.items() if blob not in known]


def _committed_objects(project: Project) -> set[str]:
    query = ("rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--all")
    return set((project.repo and project.repo.ask(*query) or "").split())  # noqa: RUF021


def finished_worktree(view: View, *, idle_days: int) -> Iterator[Match]:
    project, repo = view.project, view.project.repo
    for tree in worktrees.registered(repo) if repo else ():
        path, admin = project.name_of(tree.location), worktrees.admin_folder(tree.location)
        beyond = os.path.isabs(path) and (project.settings.scope == "repo" or bool(project.tree.prefix))
        if not repo or not project.history or not admin or beyond or tree.locked or tree.location == repo.top:
            continue
        stamps = [
            os.path.getmtime(each)
            for each in (f"{admin}/HEAD", f"{admin}/logs/HEAD", tree.location)
            if os.path.exists(each)
        ]
        idle = (project.today - date.fromtimestamp(max(stamps))).days
        if idle < idle_days or not repo.default_refs or not tree.head.strip("0"):
            continue
        if (
            not project.history.unmerged([tree.head], repo.default_refs)
            and Repo(tree.location).ask("status", "--porcelain", "-unormal") == ""
        ):
            import shlex

            advice = f"Remove it with `git worktree remove {shlex.quote(path)}`, which also deletes its ignored files."
            yield Match(path, f"clean, merged into {repo.default_branch}, idle for {idle} days", advice=advice)
