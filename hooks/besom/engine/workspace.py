"""A root that is no repository but holds some: find them, and join their reports."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from besom.engine import in_order
from besom.model import Account, Report
from besom.read import paths

DEPTH = 3


def members(root: str, closed: Callable[[str], bool]) -> list[str]:
    """The repositories up to three levels under a folder, relative to it."""
    found, level = list[str](), [""]
    for _ in range(DEPTH):
        listed = ((folder, entry) for folder in level for entry in paths.entries(os.path.join(root, folder)))
        folders = [paths.join(up, entry.name) for up, entry in listed if entry.is_dir(follow_symlinks=False)]
        level = []
        for folder in folders:
            if not paths.name(folder).startswith(".") and not closed(folder + "/"):
                (found if os.path.lexists(os.path.join(root, folder, ".git")) else level).append(folder)
    return sorted(found)


def mark_in(member: str, mark: str) -> str:
    """A member's fingerprint, made unique in the workspace."""
    from besom.engine.settle import fingerprint

    return fingerprint(member, mark) if member else mark


def merge(root: str, reports: Mapping[str, Report]) -> Report:
    """One report with paths relative to the root. The root's own loose files have the empty name."""
    findings, skipped, outside = [], [], set()
    for member, report in reports.items():
        for finding in report.findings:
            if os.path.isabs(finding.span.path):
                if finding.fingerprint in outside:  # several members can reach one home store
                    continue
                outside.add(finding.fingerprint)
            span = finding.span._replace(path=paths.join(member, finding.span.path))
            findings.append(finding._replace(span=span, fingerprint=mark_in(member, finding.fingerprint)))
        skipped += [skip._replace(path=paths.join(member, skip.path or "") or None) for skip in report.skipped]
    hooks = dict.fromkeys(hook for report in reports.values() for hook in report.accounts)
    baselines = [report.baseline for report in reports.values() if report.baseline]
    return Report(
        root=root,
        top=root,
        rules={name: rule for report in reports.values() for name, rule in report.rules.items()},
        findings=in_order(findings),
        skipped=tuple(skipped),
        accounts={hook: _account(hook, reports) for hook in hooks},
        crashes=tuple(crash for report in reports.values() for crash in report.crashes),
        baseline=_summed(baselines) if baselines else None,
    )


def _account(hook: str, reports: Mapping[str, Report]) -> Account:
    accounts = {member: report.accounts[hook] for member, report in reports.items() if hook in report.accounts}
    busy = {member: account for member, account in accounts.items() if "looked" not in account.measures}
    lines = [f"{member or '.'}: {line}" for member, account in busy.items() for line in account.lines]
    measures = _summed([_rebased(member, account.measures) for member, account in (busy or accounts).items()])
    return Account(measures, tuple(lines) if busy else (f"Nothing to check in {len(reports) - 1} repositories.",))


def _rebased(member: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        return {
            key: paths.join(member, item) if key in ("path", "into") and item is not None else _rebased(member, item)
            for key, item in value.items()
        }
    return [_rebased(member, item) for item in value] if isinstance(value, list) else value


def _summed(measures: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Counts add up and lists join; a name has no total."""
    keys: Iterable[str] = dict.fromkeys(key for each in measures for key in each)
    total: dict[str, Any] = {}
    for key in keys:
        values = [each[key] for each in measures if key in each]
        if isinstance(values[0], list):
            total[key] = [item for value in values for item in value]
        elif isinstance(values[0], int):
            total[key] = sum(values)
    return total
