"""Take one step of a run forward or back. Where a step stands is read from the disk, so both can be repeated."""

import os
from contextlib import suppress

from besom.fix import disk
from besom.fix.guard import signature
from besom.fix.snapshot import Run
from besom.read import paths

DONE, PENDING, CONFLICT = "done", "pending", "conflict"


def standing(run: Run, number: int) -> str:
    step = run.steps[number]
    location = run.locate(step.path)
    if paths.real(os.path.dirname(location)) != os.path.dirname(location).replace(os.sep, "/"):
        return CONFLICT  # a folder on the way has become a symlink
    if step.op == "write":
        return {step.new: DONE, step.old: PENDING}.get(disk.digest_at(location), CONFLICT)
    saved = run.slot(number, "removed")
    if not os.path.lexists(saved):
        return PENDING
    if not os.path.lexists(location):
        return DONE
    return PENDING if disk.digest_at(location) == disk.digest_at(saved) else CONFLICT


def old_bytes(run: Run, number: int) -> str | None:
    """Where the snapshot has what the path held before; None when it did not exist."""
    step = run.steps[number]
    return run.slot(number, "removed" if step.op == "remove" else "old") if step.old else None


def _content(location: str, expected: str | None) -> bytes:
    with open(location, "rb") as file:
        content = file.read()
    if disk.digest(content) != expected:
        raise OSError(0, "the snapshot's copy is damaged", location)
    return content


def forward(run: Run, number: int) -> bytes:
    """Gives text that another process appended in the last moment. Raises `Changed` when it is too late."""
    step, state = run.steps[number], standing(run, number)
    location = run.locate(step.path)
    disk.discard(disk.scratch(location))
    if state == CONFLICT or (state == PENDING and step.op == "remove" and signature(location) != step.old):
        raise disk.Changed(location)
    if state == DONE:
        return b""
    if step.op == "remove":
        disk.move(location, run.slot(number, "removed"))
        return b""
    os.makedirs(os.path.dirname(location), exist_ok=True)
    return disk.write(
        location, _content(run.slot(number, "new"), step.new), step.old, step.mode, keep=run.slot(number, "link")
    )


def back(run: Run, number: int) -> None:
    step, state = run.steps[number], standing(run, number)
    location = run.locate(step.path)
    disk.discard(disk.scratch(location))
    if state == CONFLICT:
        raise disk.Changed(location)
    if state == DONE and step.op == "remove":
        os.makedirs(os.path.dirname(location), exist_ok=True)
        disk.move(run.slot(number, "removed"), location)
    elif state == DONE and step.old is None:
        os.unlink(location)  # the snapshot has these very bytes
    elif state == DONE:
        late = disk.write(location, _content(run.slot(number, "old"), step.old), step.new, step.mode)
        if step.mtime_ns and not late:  # the time of its last change is what dates an untracked memory
            os.utime(location, ns=(step.mtime_ns, step.mtime_ns))
    for folder in step.folders:
        with suppress(OSError):  # it holds something else by now
            os.rmdir(run.locate(folder))
