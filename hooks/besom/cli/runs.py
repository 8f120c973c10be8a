"""`besom runs`: what the snapshots hold."""

import os
from collections.abc import Iterator

from besom.cli import options
from besom.engine.workspace import members
from besom.fix import disk, snapshot
from besom.fix.locks import locked
from besom.fix.snapshot import APPLIED, NO_REPOSITORY, UNDONE, Run
from besom.model import UserError
from besom.read import paths
from besom.read.git import find_repo
from besom.text import count, inert, size

_FIXES_LISTED = 5


class KnownRuns:
    """The runs of a repository or workspace, and all that changed files outside one. Oldest first."""

    def __init__(self, root: str) -> None:
        own = find_repo(root)
        found = [own] if own else [find_repo(os.path.join(root, name)) for name in members(root, lambda _: False)]
        repos = [repo for repo in found if repo]
        self._root, self._tops = root, {repo.top for repo in repos}
        vaults = list(dict.fromkeys([*map(snapshot.repository_vault, repos), snapshot.user_vault()]))
        self.runs = sorted((run for vault in vaults for run in snapshot.runs_in(vault)), key=lambda run: run.id)

    def made_here(self, run: Run) -> bool:
        """In this checkout or workspace: not in another worktree, and not in a project nested in this one."""
        if run.damage:
            return run.vault != snapshot.user_vault()
        base, root = run.manifest.base, run.manifest.root
        if base != NO_REPOSITORY:
            return base in self._tops
        origin = find_repo(root) if os.path.isdir(root) else None
        return root == self._root or (origin is not None and origin.top in self._tops)

    def named(self, name: str) -> list[Run]:
        """One run may have a snapshot in several places."""
        matches = [run for run in self.runs if run.id.startswith(name)]
        if len({run.id for run in matches}) != 1:
            problem = "several runs start with" if matches else "no run is called"
            raise UserError(f"{problem} `{name}`. `besom runs` lists them.")
        return matches


def main(arguments: list[str]) -> int:
    parser = options.parser("besom runs", "List the snapshots of past fixes, show one, or purge them.")
    parser.add_argument("run", nargs="?", metavar="RUN", help="show this run's files")
    parser.add_argument("--purge", action="store_true", help="delete RUN's snapshot, or all made here, for good")
    args = parser.parse_args(arguments)
    if args.run == "":  # an unset shell variable must not purge everything
        raise UserError("RUN is empty. `besom runs` lists the runs.")
    known = KnownRuns(options.root_of(args.root))
    runs = known.named(args.run) if args.run else known.runs
    if args.purge:
        lines = [_purge(run, bool(args.run)) for run in runs if args.run or known.made_here(run)]
    else:
        lines = [line for run in runs for line in _describe(run, known.made_here(run), bool(args.run))]
    print("\n".join(map(inert, lines)) or "No snapshots: `besom fix` has changed nothing here.")
    return 0


def _describe(run: Run, here: bool, in_full: bool) -> Iterator[str]:
    weight = size(paths.footprint(run.folder)[1])
    if run.damage:
        yield from (f"{run.id}  unreadable  {weight}  {run.folder}", f"  {run.damage}")
        return
    fixes, place = run.manifest.fixes, "" if here else f"  (made in {run.manifest.root})"
    yield f"{run.id}  {run.state}  {count(len(fixes), 'fix', 'fixes')}  {weight}  {run.folder}{place}"
    yield from (f"  {title}" for title in (fixes if in_full else fixes[:_FIXES_LISTED]))
    if in_full:
        yield from (f"  {step.op:7}  {run.shown(step.path)}" for step in run.steps)
        yield from (f"  unstage  {run.shown(entry.path)}" for entry in run.manifest.entries)
    elif len(fixes) > _FIXES_LISTED:
        yield f"  and {len(fixes) - _FIXES_LISTED:,} more: `besom runs {run.id}`"


def _purge(run: Run, by_name: bool) -> str:
    with locked(run.vault):
        if not by_name and (run.damage or run.state not in (APPLIED, UNDONE)):
            return f"Kept {run.id}: it is {'unreadable' if run.damage else run.state}. Name it to purge it."
        weight = size(paths.footprint(run.folder)[1])
        try:
            run.delete()
            snapshot.sweep(run.vault)
        except OSError as error:
            raise UserError(f"cannot purge {run.folder}: {disk.cause(error)}") from None
    return f"Purged {run.id} ({weight})."
