"""Writes a git history through `git fast-import`, which takes seconds where `git commit` would take an hour."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

Commit = Mapping[str, str | None]  # each path's new text; None deletes it
TODAY = "2026-01-15"  # fixed, so that a kept workload does not age
_LAST_COMMIT = int(datetime.fromisoformat(TODAY).replace(tzinfo=UTC).timestamp()) - 86_400
_SECONDS_APART = 3600


def commit_all(root: Path, commits: list[Commit]) -> None:
    root.mkdir(parents=True)
    _git(root, "init", "--quiet", "--initial-branch=main")
    _git(root, "fast-import", "--quiet", stdin=b"".join(_stream(commits)))
    _git(root, "reset", "--quiet", "--hard")
    # Git reads a file again on every status while it is as new as the index.
    for path in {path for commit in commits for path in commit}:
        if (root / path).exists():
            os.utime(root / path, (_LAST_COMMIT, _LAST_COMMIT))
    _git(root, "update-index", "--refresh")


def write_untracked(root: Path, files: Mapping[str, str]) -> None:
    for folder in {os.path.dirname(path) for path in files}:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        (root / path).write_text(text, encoding="utf-8")


def _stream(commits: list[Commit]) -> Iterable[bytes]:
    for number, commit in enumerate(commits, 1):
        when = _LAST_COMMIT - (len(commits) - number) * _SECONDS_APART
        yield f"commit refs/heads/main\ncommitter Bench <bench@example.com> {when} +0000\n".encode()
        yield _data(f"Change {number}")
        for path, text in commit.items():
            yield f"D {path}\n".encode() if text is None else f"M 100644 inline {path}\n".encode() + _data(text)


def _data(text: str) -> bytes:
    encoded = text.encode()
    return b"data %d\n%s\n" % (len(encoded), encoded)


def _git(root: Path, *arguments: str, stdin: bytes = b"") -> None:
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *arguments], cwd=root, input=stdin, env=environment, check=True)
