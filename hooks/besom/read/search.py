"""Which files under the root mention a text."""

import os
from collections.abc import Sequence

from besom.read.project import Project


def files_mentioning(project: Project, texts: Sequence[str]) -> dict[str, set[str]]:
    """For each text, the tracked and untracked text files that hold it."""
    found: dict[str, set[str]] = {text: set() for text in texts}
    if project.repo is None:
        for path in project.tree.untracked:
            source = None if path.endswith("/") else project.peek(path)
            for text in texts:
                found[text] |= {path} if source and text in source.text else set()
        return found
    prefix = project.tree.prefix
    query = ("grep", "-z", "-o", "-I", "-F", "--no-line-number", "--no-column", "--no-recurse-submodules")
    patterns = [word for text in texts for word in ("-e", text)]
    # --untracked leaves out files that are tracked yet ignored, so ask both ways.
    for extra in ((), ("--untracked",)):
        listed = project.repo.run(*query, *extra, *patterns, "--", prefix or ".", ok=(0, 1, 128))
        for line in os.fsdecode(listed).split("\n"):
            path, _, text = line.partition("\0")
            found.get(text, set()).add(path.removeprefix(prefix))
    return found
