"""The findings that a project has agreed to live with."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any

from besom.model import BASELINE_FILE, Finding, UserError
from besom.read.jsonfile import parse_json
from besom.read.project import Project
from besom.read.source import Unreadable

BASELINE_VERSION = 1


class Baseline:
    def __init__(self, project: Project) -> None:
        self._only = project.settings.only
        self._entries = {entry["fingerprint"]: entry for entry in _entries(project)}
        self._matched: set[str] = set()

    def sift(self, findings: list[Finding]) -> list[Finding]:
        """Those that are new."""
        self._matched |= {finding.fingerprint for finding in findings} & self._entries.keys()
        return [finding for finding in findings if finding.fingerprint not in self._entries]

    def counts(self, hooks: Sequence[str]) -> dict[str, int]:
        """An entry is unmatched only if this run could have found it."""
        missing = (entry for mark, entry in self._entries.items() if mark not in self._matched)
        sought = (entry for entry in missing if entry.get("hook") in hooks)
        return {
            "matched": len(self._matched),
            "unmatched": sum(not self._only or entry.get("rule") in self._only for entry in sought),
        }


def _entries(project: Project) -> list[dict[str, Any]]:
    source = project.source(BASELINE_FILE)
    try:
        if source is None:
            raise Unreadable(project.unreadable[BASELINE_FILE])
        document = parse_json(source.text)
        if isinstance(document, dict) and document.get("version", BASELINE_VERSION) != BASELINE_VERSION:
            raise UserError(f"{BASELINE_FILE}: this Besom reads baseline version {BASELINE_VERSION}. Upgrade Besom.")
        entries = document.get("findings") if isinstance(document, dict) else None
        if not isinstance(entries, list) or not all(map(_is_entry, entries)):
            raise Unreadable("it has no list of findings with fingerprints")
    except Unreadable as cause:
        raise UserError(f"{BASELINE_FILE} cannot be read: {cause}. Write it again with `besom baseline`.") from None
    return entries


def _is_entry(entry: Any) -> bool:
    return (
        isinstance(entry, dict)
        and "fingerprint" in entry
        and all(isinstance(entry.get(key, ""), str) for key in ("fingerprint", "rule"))
    )


def baseline_text(findings: Iterable[Finding]) -> str:
    """One entry a line, for small diffs. The file is committed, so it names nothing outside the root."""
    entries = [
        json.dumps({"fingerprint": f.fingerprint, "hook": f.hook, "rule": f.rule, "path": f.span.path})
        for f in findings
        if not os.path.isabs(f.span.path)
    ]
    listed = "".join(f"\n  {entry}," for entry in entries).removesuffix(",")
    return f'{{"version": {BASELINE_VERSION}, "findings": [{listed}\n]}}\n'
