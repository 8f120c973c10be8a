"""`besom runs`: what the snapshots hold."""

import os

from besom.cli import options
from besom.fix import disk
from besom.fix.snapshot import APPLIED, MANIFEST, UNDONE, Run, locked, repository_vault, runs_in, user_vault
from besom.model import UserError
from besom.read import paths
from besom.read.git import find_repo
from besom.text import count, inert, size


def known_runs(root: str) -> list[Run]:
    """Oldest first: those of the repository or workspace, and all that changed stores outside one."""
    from besom.engine.workspace import members

    repo = find_repo(root)
    repos = [repo] if repo else [find_repo(os.path.join(root, name)) for name in members(root, lambda folder: False)]
    vaults = [*(repository_vault(each) for each in repos if each), user_vault()]
    return sorted((run for vault in dict.fromkeys(vaults) for run in runs_in(vault)), key=lambda run: run.id)


def made_here(run: Run, root: str) -> bool:
    """In this checkout or workspace: not in another worktree, and not in a project nested in this one."""
    repo = find_repo(root)
    if repo is None:
        return run.root == root or (run.base != "/" and paths.inside(run.root, root))
    origin = find_repo(run.root)
    return origin is not None and origin.top == repo.top


def named_runs(runs: list[Run], name: str) -> list[Run]:
    """One run may have a snapshot in several places."""
    matches = [run for run in runs if run.id.startswith(name)]
    if len({run.id for run in matches}) != 1:
        problem = "several runs start with" if matches else "no run is called"
        raise UserError(f"{problem} `{name}`. `besom runs` lists them.")
    return matches


def main(arguments: list[str]) -> int:
    parser = options.parser("besom runs", "List the snapshots of past fixes, show one, or purge them.")
    parser.add_argument("run", nargs="?", metavar="RUN", help="show this run's files")
    parser.add_argument("--purge", action="store_true", help="delete RUN's snapshot, or all made here, for good")
    args = parser.parse_args(arguments)
    root = options.root_of(args.root)
    known = known_runs(root)
    runs = named_runs(known, args.run) if args.run else [run for run in known if made_here(run, root) or not args.purge]
    for run in runs:
        for line in _purge(run, bool(args.run)) if args.purge else _describe(run, root, bool(args.run)):
            print(inert(line))
    if not runs:
        print("No snapshots: `besom fix` has changed nothing here.")
    return 0


def _describe(run: Run, root: str, in_full: bool) -> list[str]:
    weight = size(paths.footprint(run.folder)[1])
    place = "" if made_here(run, root) else f"  (made in {run.root})"
    lines = [f"{run.id}  {run.state}  {count(len(run.titles), 'fix', 'fixes')}  {weight}  {run.folder}{place}"]
    lines += [f"  {title}" for title in run.titles[: None if in_full else 5]]
    if in_full:
        return lines + [f"  {step.op:6}  {run.locate(step.path).removeprefix(root + '/')}" for step in run.steps]
    return lines + [f"  and {len(run.titles) - 5} more: `besom runs {run.id}`"] * (len(run.titles) > 5)


def _purge(run: Run, by_name: bool) -> list[str]:
    with locked([run.vault]):
        if run.state not in (APPLIED, UNDONE) and not by_name:
            return [f"Kept {run.id}: it is {run.state}. Name it to purge it."]
        weight = size(paths.footprint(run.folder)[1])
        try:
            disk.discard(os.path.join(run.folder, MANIFEST))  # first, so that half a snapshot is never taken for a run
            disk.discard(run.folder)
        except OSError as error:
            raise UserError(f"cannot purge {run.folder}: {error.strerror}") from None
    return [f"Purged {run.id} ({weight})."]
