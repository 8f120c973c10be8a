"""Take entries out of git's index, and put them back exactly."""

import os
from collections.abc import Mapping, Sequence

from besom.fix import disk
from besom.fix.snapshot import IndexEntry
from besom.read import paths
from besom.read.git import GITLINK, Repo

PACK = "index.pack"


def _feed(lines: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(line) + b"\0" for line in lines)


def entries_under(repo: Repo, groups: Mapping[str, int]) -> list[IndexEntry]:
    """The index entries at or under these paths, with the flags that `ls-files --stage` leaves out."""
    found = []
    for field in repo.fields("ls-files", "-z", "--stage", "-v") if groups else ():
        tag, (entry, _, path) = field[0], field[2:].partition("\t")
        if (owner := next((each for each in (path, *paths.ancestors(path)) if each in groups), None)) is not None:
            found.append(
                IndexEntry(
                    path, entry, groups[owner], ["assume-unchanged"] * tag.islower() + ["skip-worktree"] * (tag in "Ss")
                )
            )
    intended = set(repo.fields("diff-files", "-z", "--name-only", "--diff-filter=A")) if found else set()
    return [entry._replace(flags=["intent-to-add"]) if entry.path in intended else entry for entry in found]


def save_blobs(repo: Repo, entries: Sequence[IndexEntry], folder: str) -> None:
    """Content that is only staged would be garbage once unstaged, and may differ from the file on disk."""
    staged = {change.target or change.path for change in repo.staged}
    ids = {
        entry.entry.split()[1]
        for entry in entries
        if entry.path in staged and not entry.entry.startswith(GITLINK) and not entry.flags
    }
    if ids:
        disk.save(
            os.path.join(folder, PACK), repo.run("pack-objects", "-q", "--stdout", feed="\n".join(ids).encode() + b"\n")
        )


def _current(repo: Repo) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for entry, _, path in (field.partition("\t") for field in repo.fields("ls-files", "-z", "--stage")):
        found.setdefault(path, set()).add(entry)
    return found


def restaged(repo: Repo, entries: Sequence[IndexEntry]) -> list[IndexEntry]:
    """Those whose path has been staged again with other content."""
    current = _current(repo) if entries else {}
    return [entry for entry in entries if entry.entry not in current.get(entry.path, {entry.entry})]


def unstage(repo: Repo, entries: Sequence[IndexEntry]) -> None:
    if entries:
        repo.run("update-index", "-z", "--force-remove", "--stdin", feed=_feed([entry.path for entry in entries]))


def restore(repo: Repo, entries: Sequence[IndexEntry], folder: str) -> None:
    if not entries:
        return
    if os.path.exists(pack := os.path.join(folder, PACK)):
        with open(pack, "rb") as file:
            repo.run("unpack-objects", "-q", feed=file.read())
    repo.run(
        "update-index",
        "-z",
        "--index-info",
        feed=_feed([f"{each.entry}\t{each.path}" for each in entries if "intent-to-add" not in each.flags]),
    )
    for flag in ("assume-unchanged", "skip-worktree", "intent-to-add"):
        if flagged := [entry.path for entry in entries if flag in entry.flags]:
            adding = ("add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
            repo.run(
                *(adding if flag == "intent-to-add" else ("update-index", "-z", f"--{flag}", "--stdin")),
                feed=_feed(flagged),
            )
    repo.run("update-index", "-q", "--refresh", ok=(0, 1))
