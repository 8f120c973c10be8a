"""Restore what a run changed, without overwriting later work."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from besom.fix import disk, staging, steps
from besom.fix.snapshot import UNDOING, UNDONE, Run, locked
from besom.model import UserError
from besom.read.git import GitError, Repo


class Undone(NamedTuple):
    restored: list[str]
    refused: list[str]  # a sentence for each


def take_back(run: Run, numbers: Iterable[int]) -> bool:
    """In reverse, so that text is back in its source before it leaves its archive. Stops at later work."""
    try:
        for number in sorted(numbers, reverse=True):
            steps.back(run, number)
    except disk.Changed:
        return False
    return True


def undo(run: Run) -> Undone:
    with locked([run.vault]):
        try:
            return _undo(run)
        except (OSError, GitError) as error:
            raise UserError(f"undo stopped: {error}. Nothing is lost; run `besom undo {run.id}` again.") from None


def _undo(run: Run) -> Undone:
    if run.base != "/" and not os.path.isdir(run.base):
        raise UserError(f"{run.base} is gone, so run {run.id} cannot be undone. Its files are in {run.folder}.")
    repo, abandoned = Repo(run.base), run.abandoned
    groups: dict[int, list[int]] = {entry.group: [] for entry in run.index if entry.group not in abandoned}
    for number, step in enumerate(run.steps):
        if step.group not in abandoned:
            groups.setdefault(step.group, []).append(number)
    refused = {
        entry.group: [f"{entry.path} has been staged again since."] for entry in staging.restaged(repo, run.index)
    }
    standings = {number: steps.standing(run, number) for numbers in groups.values() for number in numbers}
    for number in (number for number, standing in standings.items() if standing == steps.CONFLICT):
        refused.setdefault(run.steps[number].group, []).append(
            f"{_shown(run, number)} has changed since the fix.{_whereabouts(run, number)}"
        )
    run.mark(UNDOING)
    restored = []
    for group, numbers in reversed(groups.items()):
        done = [number for number in numbers if standings[number] == steps.DONE]
        if group in refused:
            refused[group] += [
                f"{_shown(run, number)} belongs to the same fix.{_whereabouts(run, number)}" for number in done
            ]
        elif take_back(run, numbers):
            restored += [_shown(run, number) for number in done]
        else:
            refused[group] = [
                f"{_shown(run, number)} changed during the undo.{_whereabouts(run, number)}" for number in numbers
            ]
    entries = [entry for entry in run.index if entry.group in groups and entry.group not in refused]
    staging.restore(repo, entries, run.folder)
    if not refused:
        run.mark(UNDONE)
    staged_only = [entry.path for entry in entries if not groups[entry.group]]
    return Undone(
        sorted(restored + staged_only), [sentence for sentences in refused.values() for sentence in sentences]
    )


def _shown(run: Run, number: int) -> str:
    return run.locate(run.steps[number].path).removeprefix(run.root + "/")


def _whereabouts(run: Run, number: int) -> str:
    saved = steps.old_bytes(run, number)
    return f" Its old bytes are in {saved}" if saved else " The fix created it."
