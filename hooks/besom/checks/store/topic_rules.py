"""Faults in how one memory is written."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from besom.analysis.edits import set_field
from besom.analysis.evidence import line_stamps
from besom.checks.store.store import Audit, Store, Topic, loosely
from besom.checks.store.upkeep import retarget
from besom.model import Finding, Fix, Region, Span, Splice
from besom.patterns import any_of, regex
from besom.read import paths
from besom.read.dates import dates_in
from besom.read.links import Link, links
from besom.text import clip

_MOST_PER_FILE = 100
_DAYS_AWAY = {"yesterday": -1, "last night": -1, "tomorrow": 1, "last week": -7, "next week": 7}
_NAME = regex(r"(?!\d+$)\w[^,=<>$]*")  # not a shell test, a character class or a nested list
_QUOTED = regex(r"[\"“‘«][^\"“”«»\n]{0,200}$")
_IN_GENERAL = regex(r"\b(?:the|a|every|each|per|than|vs\.?|since|until|by|of)\s+$", re.IGNORECASE)


def frontmatter(audit: Audit) -> Iterator[Finding]:
    for store, topic in audit.judged():
        document, front = topic.document, topic.document.front
        if front is None:
            continue
        for fault in front.faults:
            value = front.get(fault.key)
            splices = set_field(document, fault.key, value) if isinstance(value, str) else []
            yield Finding(
                Span(topic.path, fault.line),
                f"`{clip(fault.key)}` {fault.cause}" if fault.key else f"This line {fault.cause}",
                fix=store.fix("Quote the value", "safe", splices) if splices else None,
                key=fault.key,
            )
        if not topic.description:
            yield Finding(
                Span(topic.path, 1),
                "The frontmatter has no description",
                advice="Add one line that says when this memory matters.",
                key="description",
            )
        elif "description" not in (fault.key for fault in front.faults) and topic.description not in front.block:
            field = front.field("description")
            written = document.text[field.start : field.end].lstrip("|>+-").strip() if field else ""
            if field and ("\n" in written or "\n" in front.text("description")):
                fix = store.fix("Join it", "safe", set_field(document, "description", topic.description))
                yield Finding(
                    Span(topic.path, field.line), "The description is not one line", fix=fix, key="description"
                )


def broken_link(audit: Audit) -> Iterator[Finding]:
    for store, topic in audit.judged():
        for link in links(topic.document) if "[[" in topic.body else ():
            written = topic.document.text[link.target_start : link.target_end]
            if link.wiki and _NAME.fullmatch(written) and store.resolve(link.target) is None:
                yield Finding(
                    topic.document.span(link.start),
                    f"[[{clip(link.target)}]] matches no memory's file name or `name`",
                    data={"target": clip(link.target)},
                    fix=_relink(store, topic, link),
                    key=link.target,
                )


def _relink(store: Store, topic: Topic, link: Link) -> Fix | None:
    """Only with git's word for it: otherwise the link may be to a memory that is yet to be written."""
    if (removed := store.removed.get(loosely(link.target))) is None:
        return None
    target = store.renamed(removed)
    if target and target in store.topics:
        return store.fix(
            f"Repoint to {clip(paths.name(target))}",
            "safe",
            [retarget(topic.document, link, target)],
            relies_on=[Region(target, 0, 0)],
        )
    return store.fix("Its target was removed: make it plain text", "safe", [retarget(topic.document, link, None)])


def relative_date(audit: Audit, *, days: list[str], periods: list[str]) -> Iterator[Finding]:
    wanted = [*days, *periods]
    pattern = any_of(wanted)
    for store, topic in audit.judged():
        if not any(phrase in topic.lowered for phrase in wanted):
            continue
        text = topic.document.plain
        for match in islice(pattern.finditer(text), _MOST_PER_FILE):
            before = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
            quoted = _QUOTED.search(before) and before.count('"') != 2
            if (
                not quoted
                and not _IN_GENERAL.search(before)
                and not re.match(r"['’]s|[-_/]\w", text[match.end() : match.end() + 2])
            ):
                fix, evidence = _dating(store, topic, match)
                yield Finding(
                    topic.document.span(match.start()), f"“{match[0]}” will be wrong when it is read", evidence, fix=fix
                )


def _dating(store: Store, topic: Topic, match: re.Match[str]) -> tuple[Fix, str]:
    """`modified` is when the file last changed, not when this line was written, so it dates nothing."""
    document, phrase = topic.document, " ".join(match[0].lower().split())
    following = document.plain[match.end() : match.end() + 40]
    stated = next(
        (dated for dated in dates_in(following) if re.fullmatch(r",? \(?(?:on )?", following[: dated.start])), None
    )
    stamp = None if stated else line_stamps(store.project, document).get(document.line_at(match.start()))
    if stated:
        end = (
            match.end()
            + stated.end
            + ("(" in following[: stated.start] and following[stated.end : stated.end + 1] == ")")
        )
        opened = " (" * ("(" in following[: stated.start] and end == match.end() + stated.end)
        written, evidence = f"on{opened or ' '}{following[stated.start : stated.end]}", "The date stands beside it."
    elif stamp:
        end, then = match.end(), date.fromtimestamp(stamp.time)
        written, evidence = _absolute(phrase, then), f"The line was committed on {then}."
    else:
        spaced = document.text[match.start() - 1] == " "
        tail = 0 if spaced else len(following) - len(following.lstrip(", "))
        return store.fix(
            "Drop the wording", "ask", [Splice(topic.path, match.start() - spaced, match.end() + tail)]
        ), ""
    written = written[0].upper() + written[1:] if match[0][0].isupper() else written
    return store.fix(f"Write “{written}”", "safe", [Splice(topic.path, match.start(), end, written)]), evidence


def _absolute(phrase: str, written: date) -> str:
    if phrase.endswith("month"):
        first = written.replace(day=1)
        return f"in {first - timedelta(1) if phrase.startswith('last') else first + timedelta(31):%Y-%m}"
    day = written + timedelta(_DAYS_AWAY.get(phrase, 0))
    return f"in the week of {day - timedelta(day.weekday())}" if phrase.endswith("week") else f"on {day}"
