"""Carry out a plan: snapshot first, then the files, then git's index."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from besom.fix import disk, staging, steps
from besom.fix.guard import CHANGED, Guard, signature
from besom.fix.plan import Plan, Proposal, plan
from besom.fix.snapshot import (
    APPLIED,
    INTERRUPTED,
    MANIFEST,
    Run,
    Step,
    commit,
    locked,
    repository_vault,
    runs_in,
    slot,
    user_vault,
)
from besom.fix.undo import take_back
from besom.model import UserError
from besom.read import paths
from besom.read.git import GitError, Repo
from besom.read.project import Project


class Outcome(NamedTuple):
    plan: Plan  # as it was carried out
    notes: list[str]


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def vaults_of(project: Project) -> list[str]:
    return [repository_vault(project.repo), user_vault()] if project.repo else [user_vault()]


def _vault_for(project: Project, proposal: Proposal) -> str:
    return vaults_of(project)[-1 if os.path.isabs(proposal.fix.store or "") else 0]


def apply(project: Project, guard: Guard, accepted: Sequence[Proposal], run_id: str) -> Iterator[Outcome]:
    """One snapshot for the repository, and one for the stores outside it."""
    for vault in dict.fromkeys(_vault_for(project, proposal) for proposal in accepted):
        own = [proposal for proposal in accepted if _vault_for(project, proposal) == vault]
        with locked([vault]), _holding([project.locate(each.fix.lock) for each in own if each.fix.lock]):
            guard.look_again()
            final = plan(project, own, guard)
            if final.writes or final.removals or final.unstaged:
                yield _carry_out(_snapshot(final, vault, run_id), final)
            else:
                yield Outcome(final, [])


@contextmanager
def _holding(lock_files: Sequence[str]) -> Iterator[None]:
    """Another tool's flock. Not through filelock, which truncates and removes the file."""
    with ExitStack() as stack:
        for location in sorted({each for each in lock_files if os.path.isfile(each)}):
            import fcntl

            fcntl.flock(stack.enter_context(open(location, "rb")), fcntl.LOCK_EX)
        yield


def _snapshot(final: Plan, vault: str, run_id: str) -> Run:
    project, folder = final.project, os.path.join(vault, "runs", run_id)
    repo = Repo(project.repo.top, project.repo.inherits) if project.repo and vault != user_vault() else None
    base = repo.top if repo else "/"
    try:
        os.makedirs(folder, mode=0o700)
        listed = [*_write_steps(final, base), *_removal_steps(final, base)]
        for number, write in enumerate(final.writes):
            for kind, source in (("old", write.old), ("new", write.new)):
                if source:
                    disk.save(slot(folder, number, listed[number], kind), source.raw, 0o600)
        unstaged = {inside: final.groups[path] for path in final.unstaged if (inside := project.in_repo(path))}
        entries = staging.entries_under(repo, unstaged) if repo else []
        if repo and entries:
            staging.save_blobs(repo, entries, folder)
        portable = paths.inside(folder, base) and repo is not None
        return commit(
            folder,
            {
                "created": datetime.now(UTC).isoformat(timespec="seconds"),
                "base": os.path.relpath(base, folder) if portable else base,
                "root": os.path.relpath(project.root, folder) if portable else project.root,
                "fixes": [f"{each.findings[0].span.path}: {each.fix.title}" for each in final.taken],
                "steps": [step._asdict() for step in listed],
                "index": [entry._asdict() for entry in entries],
            },
        )
    except (OSError, GitError) as error:
        disk.discard(folder)
        raise UserError(f"cannot write the snapshot in {vault}: {_cause(error)}. Nothing was changed.") from None


def _write_steps(final: Plan, base: str) -> Iterator[Step]:
    for write in final.writes:
        location = paths.real(final.project.locate(write.path))
        path = os.path.relpath(location, base)
        status = os.stat(final.project.locate(write.like or write.path)) if write.old or write.like else None
        yield Step(
            "write",
            path,
            final.groups[write.path],
            old=disk.digest(write.old.raw) if write.old else None,
            new=disk.digest(write.new.raw),
            mode=status and stat.S_IMODE(status.st_mode),
            mtime_ns=status and status.st_mtime_ns,
            folders=[up for up in paths.ancestors(path) if not os.path.exists(os.path.join(base, up))],
        )


def _removal_steps(final: Plan, base: str) -> Iterator[Step]:
    for path in final.removals:
        location = os.path.join(paths.real(final.project.locate(paths.parent(path))), paths.name(path))
        if seen := signature(location):
            yield Step("remove", os.path.relpath(location, base), final.groups[path], old=seen)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror + f" ({error.filename2 or error.filename})" * bool(error.filename)
    return str(error)


def _carry_out(run: Run, final: Plan) -> Outcome:
    abandoned: list[int] = []
    notes = []
    try:
        for number, step in enumerate(run.steps):
            try:
                if step.group not in abandoned and steps.forward(run, number):
                    notes.append(f"{step.path}: another process appended to it during the fix; that text was kept.")
            except disk.Changed:
                abandoned.append(step.group)
                take_back(run, [earlier for earlier in range(number) if run.steps[earlier].group == step.group])
        if final.project.repo:
            staging.unstage(final.project.repo, [entry for entry in run.index if entry.group not in abandoned])
        run.mark(APPLIED, abandoned)
    except (OSError, GitError) as error:
        raise UserError(f"the fix stopped: {_cause(error)}. {_recover(run, final.project.repo)}") from None
    missed = {path for path, group in final.groups.items() if group in abandoned}
    left = [
        each
        for each in final.taken
        if missed & {each.findings[0].span.path, *(change.path for change in each.fix.changes)}
    ]
    done = final._replace(
        taken=[each for each in final.taken if each not in left],
        left=final.left + [(each, CHANGED) for each in left],
        writes=[write for write in final.writes if write.path not in missed],
        removals=[path for path in final.removals if path not in missed],
    )
    return Outcome(done, notes)


def _recover(run: Run, repo: Repo | None) -> str:
    try:
        if take_back(run, range(len(run.steps))):
            if repo and any(entry.path not in Repo(repo.top, repo.inherits).index for entry in run.index[:1]):
                staging.restore(repo, run.index, run.folder)
            disk.discard(os.path.join(run.folder, MANIFEST))
            disk.discard(run.folder)
            return "Everything was put back."
    except (OSError, GitError):
        pass
    return f"Nothing is lost: `besom undo {run.id}` takes it back, and `besom fix --yes` finishes it."


def interrupted(project: Project) -> list[Run]:
    runs = (run for vault in vaults_of(project) for run in runs_in(vault))
    return [run for run in runs if run.state == INTERRUPTED and run.root == project.root]


def resume(project: Project) -> Iterator[str]:
    """Finish the runs that were killed. Their fixes had been accepted."""
    for run in interrupted(project):
        with locked([run.vault]):
            if run.state != INTERRUPTED or not os.path.isdir(run.folder):  # it was still running, and has ended
                continue
            stuck: set[int] = set()
            try:
                for number, step in enumerate(run.steps):
                    try:
                        if step.group not in stuck:
                            steps.forward(run, number)
                    except disk.Changed:
                        stuck.add(step.group)
                        yield f"{step.path} has changed since the interrupted run, so that fix was left unfinished."
                if project.repo:
                    later = staging.restaged(project.repo, run.index)
                    staging.unstage(
                        project.repo, [entry for entry in run.index if entry.group not in stuck and entry not in later]
                    )
                run.mark(APPLIED)
            except (OSError, GitError) as error:
                raise UserError(
                    f"cannot finish run {run.id}: {_cause(error)}. `besom undo {run.id}` takes it back."
                ) from None
        yield f"Finished the interrupted run {run.id}."
