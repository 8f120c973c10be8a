"""Give findings their identity, drop the suppressed ones, and decide which may block."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Mapping

from besom.model import Finding, Rule
from besom.read.project import Project

_DIRECTIVE = re.compile(r"<!--\s*+besom:\s*+ignore(-file)?\s++([\w, \t-]{1,400}?)\s*+-->", re.IGNORECASE)
_WHOLE_FILE = 0


def settle(project: Project, findings: list[Finding], rules: Mapping[str, Rule]) -> list[Finding]:
    settings = project.settings
    seen: Counter[tuple[str, ...]] = Counter()
    files: dict[str, tuple[list[str], set[tuple[int, str]]]] = {}
    settled = []
    for finding in sorted(findings, key=lambda finding: (finding.span.path, finding.span.line or 0)):
        path, line = finding.span
        if path not in files:
            files[path] = _read(project, path) if line or path.lower().endswith(".md") else ([], set())
        lines, silenced = files[path]
        excerpt = lines[line - 1] if line and line <= len(lines) else ""
        identity = (finding.rule, path, _key(excerpt) if finding.key is None else finding.key)
        seen[identity] += 1
        if rules[finding.rule].suppressible and {(_WHOLE_FILE, finding.rule), (line or 1, finding.rule)} & silenced:
            continue
        touched = _touched(project, finding) if settings.under_runner else False
        excused = (settings.committing and not touched) or (settings.under_runner and os.path.isabs(path))
        mark = fingerprint(*identity, str(seen[identity]))
        settled.append(finding._replace(fingerprint=mark, excerpt=excerpt, touched=touched, blocks=not excused))
    return settled


def fingerprint(*parts: str) -> str:
    """Baselines store these, so what goes into one must not change between releases."""
    return hashlib.sha256("\0".join(parts).encode("utf-8", "backslashreplace")).hexdigest()[:12]


def _key(line: str) -> str:
    return " ".join(line.split()).lstrip("-*+0123456789.) ").casefold()


def _touched(project: Project, finding: Finding) -> bool:
    return not project.tree.touched.isdisjoint((finding.span.path, *finding.causes))


def _read(project: Project, path: str) -> tuple[list[str], set[tuple[int, str]]]:
    """A file's lines, and the (line, rule) pairs that its comments silence."""
    source = project.peek(path)
    if source is None:
        return [], set()
    silenced = set()
    directives = list(_DIRECTIVE.finditer(source.text))
    document = project.document(path) if directives and path.lower().endswith(".md") else None
    if document:
        from besom.read.markdown import covered

        for match in directives:
            line, start = document.line_at(match.start()), match.start()
            if start >= document.body_start and not covered(document.structure.comments, start):
                continue  # an example, in a fence or a code span
            alone = not _DIRECTIVE.sub("", document.lines[line - 1]).strip()
            if alone:
                filled = (n for n in range(line + 1, len(document.lines) + 1) if document.prose_lines[n - 1].strip())
                line = next(filled, line)
            silenced |= {
                (_WHOLE_FILE if match[1] else line, rule) for rule in match[2].lower().replace(",", " ").split()
            }
    return source.text.split("\n"), silenced
