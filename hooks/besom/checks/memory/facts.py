"""Recorded facts that the repository contradicts."""

import re
from collections.abc import Iterator
from functools import cache

from besom.analysis.wording import phrases
from besom.checks.memory.fields import Field, labelled
from besom.checks.memory.subject import Memory
from besom.checks.memory.truth import Tally, count_tests, latest_ci_status, versions
from besom.model import Finding, Regex, Skip
from besom.patterns import any_of, regex
from besom.read import paths
from besom.read.history import History
from besom.text import clip, count

_HASH = regex(r"([0-9a-fA-F]{7,64})\b")
_BRANCH = regex(r"(\w(?:[\w./+#-]{0,100}\w)?)(?:\s*(?:$|[(|,;·—–@]|[.-](?:\s|$))|\s{2})")
_VERSION = regex(r"[vV]?(\d+(?:\.\d+)+(?:[-+.]?[A-Za-z][\w.]{0,20}\w)?)(?![\w+]|\.\w)")
_COUNT = regex(
    r"(?P<about>~|about |approx\.? )?(?P<number>\d{1,3}(?:,\d{3})+|\d{1,7})(?P<plus>\+)?(?![\w%]|\.\d)", re.IGNORECASE
)
_COUNT_TAIL = regex(
    r"\s*(?:/\s*\d+\s*)?(?:$|[(|,;·—–.✅✓]|(?:tests?|pass\w*|total|green|all|cases|bats|in|across)\b)", re.IGNORECASE
)


def _qualified(field: Field) -> bool:
    return phrases("qualifiers").search(re.split(r"[|;·]", field.text[:80])[0]) is not None


def head(memory: Memory, *, labels: list[str]) -> Iterator[Finding | Skip]:
    history = memory.project.history
    for field in () if memory.project.settings.committing else labelled(memory.own, labels):
        if not (value := _HASH.match(field.text)) or _qualified(field):
            continue
        if history is None or history.repo.head is None:
            yield Skip("no-repository", field.document.path)
        elif not history.repo.head.startswith(value[1].lower()):
            yield from _behind(memory, history, field, value)


def _behind(memory: Memory, history: History, field: Field, value: re.Match[str]) -> Iterator[Finding | Skip]:
    current = (history.repo.head or "")[: len(value[1])]
    recorded = next(iter(history.resolve([value[1] + "^{commit}"]).values()), None)
    if recorded is None and history.repo.shallow:
        yield Skip("shallow-clone", field.document.path)
        return
    if recorded is None or history.unmerged([recorded], ["HEAD"]):
        yield field.stale(
            value, "HEAD", current, f"it is {current}", "safe", f"{value[1]} is not in the history of HEAD."
        )
        return
    own = memory.project.in_repo(field.document.path) or "/"
    stores = [memory.project.in_repo(folder.path) or "/" for folder in memory.folders if folder.is_store]
    # A committed file cannot hold its own hash.
    behind = sum(
        not files or not all(path == own or paths.parent(path) in stores for path in files)
        for files in history.changed_after(recorded)
    )
    if behind:
        finding = field.stale(value, "HEAD", current, f"that is {count(behind, 'commit')} behind {current}", "safe")
        yield finding._replace(data={**finding.data, "behind": behind})


def branch(memory: Memory, *, labels: list[str]) -> Iterator[Finding | Skip]:
    repo = memory.project.repo
    for field in () if memory.project.settings.committing else labelled(memory.own, labels):
        if not (value := _BRANCH.match(field.text)) or _qualified(field) or "✅" in field.text:
            continue
        if repo is None or repo.branch is None:
            yield Skip("detached-head" if repo else "no-repository", field.document.path)
        elif value[1].removeprefix("origin/") != repo.branch:
            on_default = repo.branch == repo.default_branch
            yield field.stale(
                value, "Branch", repo.branch, f"{clip(repo.branch)} is checked out", "safe" if on_default else "ask"
            )


def version(memory: Memory, *, labels: list[str], file: str, pattern: Regex) -> Iterator[Finding | Skip]:
    nearest = cache(lambda path: versions(memory.project, path, file, pattern))
    for field in labelled(memory.own, labels):
        if not (value := _VERSION.match(field.text)) or _qualified(field):
            continue
        found = nearest(field.document.path)
        if not found:
            yield Skip("no-version-source", field.document.path)
        elif not any(f"{current}.".startswith(f"{value[1]}.") for current in found.values()):
            source, current = next(iter(found.items()))
            finding = field.stale(
                value,
                "Version",
                current,
                f"{source} says {current}",
                "safe" if len(set(found.values())) == 1 else "ask",
            )
            yield finding._replace(causes=(source,))


def test_count(memory: Memory, *, labels: list[str]) -> Iterator[Finding | Skip]:
    for field in labelled(memory.own, labels):
        claim = _COUNT.match(field.text)
        if (
            not claim
            or not _COUNT_TAIL.match(field.text, claim.end())
            or _qualified(field)
            or re.search(r"\|\s*\d", field.text)
        ):
            continue
        tallies = memory.project.shared(count_tests)
        if not tallies:
            yield Skip("no-tests-found", field.document.path)
        elif _disproved(claim, field.text, tallies):
            total, exact = sum(tally.tests for tally in tallies), all(tally.exact for tally in tallies)
            value = re.compile(r"([\d,]*\d)").search(field.text)
            assert value
            # "88 (80 unit, 8 e2e)" would be left half true.
            alone = not re.search(r"\d", re.split(r"[|·;]", field.text[claim.end() :])[0])
            kinds = ", ".join(f"{tally.tests} in {tally.kind}" for tally in tallies)
            truth = f"there are {'' if exact else 'at least '}{total}"
            yield field.stale(
                value,
                "Test count",
                str(total),
                truth,
                "safe" if exact and alone else None,
                f"Counted without running them: {kinds}.",
            )


def _disproved(claim: re.Match[str], text: str, tallies: list[Tally]) -> bool:
    """A count may mean one suite or all of them, and "80 passing, 8 skipped" may mean 88."""
    numbers = [int(each.replace(",", "")) for each in re.findall(r"\d{1,3}(?:,\d{3})+|\d{1,7}", text[:80])]
    readings = [*tallies, Tally("all", sum(tally.tests for tally in tallies), all(tally.exact for tally in tallies))]
    slack = numbers[0] * 0.15 if claim["about"] else 0
    for tally in readings:
        for claimed in (numbers[0], max(numbers[:2]), sum(numbers[:2]), sum(numbers[:3])):
            too_few = claimed + slack < tally.tests and not claim["plus"]
            if not too_few and not (tally.exact and claimed - slack > tally.tests):
                return False
    return True


def ci_status(memory: Memory, *, labels: list[str], success: list[str], failure: list[str]) -> Iterator[Finding | Skip]:
    # A tick or a red dot before the word is part of the claim.
    said = re.compile(rf"([\W_]{{0,6}}(?:all )?({any_of([*success, *failure]).pattern}))", re.IGNORECASE)
    for field in labelled(memory.own, labels):
        if not (value := said.match(field.text)):
            continue
        actual = memory.project.shared(latest_ci_status)
        claimed = "success" if any_of(success).fullmatch(value[2]) else "failure"
        if actual is None:
            yield Skip("offline", field.document.path, "Give --ci-status success|failure, or --online to ask `gh`.")
        elif actual != claimed:
            own, other = (success, failure) if claimed == "success" else (failure, success)
            # Answer in kind: green becomes red, passing becomes failing.
            word = dict(zip(own, other, strict=False)).get(value[2].lower(), actual)
            finding = field.stale(value, "CI", word, f"the last run was a {actual}", "safe")
            yield finding._replace(data={"recorded": value[2], "current": actual})
