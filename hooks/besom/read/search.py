"""Which files under the root mention a text."""

import os
import re
from collections.abc import Sequence

from besom.read.project import Project


def files_mentioning(project: Project, texts: Sequence[str]) -> dict[str, set[str]]:
    """For each text, the tracked and untracked text files that hold it as a whole word."""
    if project.repo is None:
        files = (project.peek(path) for path in project.tree.untracked if not path.endswith("/"))
        sources = [source for source in files if source]
        return {text: {source.path for source in sources if _holds(source.text, text)} for text in texts}
    found: dict[str, set[str]] = {text: set() for text in texts}
    prefix = project.tree.prefix
    query = (
        "grep",
        "-z",
        "-o",
        "-I",
        "-F",
        "-w",
        "--no-color",
        "--no-line-number",
        "--no-column",
        "--no-recurse-submodules",
    )
    patterns = [word for text in texts for word in ("-e", text)]
    # --untracked leaves out files that are tracked yet ignored, so ask both ways.
    for extra in ((), ("--untracked",)):
        listed = project.repo.run(*query, *extra, *patterns, "--", prefix or ".", ok=(0, 1, 128))
        for line in os.fsdecode(listed).split("\n"):
            path, _, text = line.partition("\0")
            found.get(text, set()).add(path.removeprefix(prefix))
    return found


def _holds(content: str, text: str) -> bool:
    return text in content and re.search(rf"(?<!\w){re.escape(text)}(?!\w)", content) is not None
