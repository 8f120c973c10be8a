"""Titles that do not say what should be different afterwards."""

import re
from collections.abc import Iterator

from besom.analysis.similarity import content_tokens, flat, words
from besom.checks.tasks.board import Boards, Task
from besom.model import Finding
from besom.patterns import any_of, regex
from besom.read.shipped import policy
from besom.text import quote

_ADVICE = "Say what should be different afterwards, as in “Reject orders whose total is negative”."
_LABEL = regex(
    r"(?:\[[^\]]{1,20}\]|(?:feedback|epic|bug|feat|feature|chore|task|spike)(?:\([^)]{0,30}\))?:)\s*", re.IGNORECASE
)
# A number, a file name or an identifier pins the work down, however short the title.
_SPECIFIC = regex(r"\d|`|\w[./_]\w|[a-z][A-Z]|--\w|[^\x00-\u024f\u2010-\u2027]")
_DANGLING = regex(r"(?:\.\.\.|…|[,(]|\b(?:the|an|and|or|of|if|when|because|that|which))$")


def _bare(title: str) -> str:
    label = _LABEL.match(title)
    return title[label.end() :] if label and label.end() < len(title) else title


def _is_generic(title: str, verbs: list[str], filler: list[str]) -> bool:
    bare = _bare(title).strip()
    if _SPECIFIC.search(bare):
        return False
    verb = any_of(verbs).match(bare)
    substance = words(any_of(filler).sub(" ", bare[verb.end() :] if verb else bare))
    return len(substance) <= bool(verb)


def generic_title(boards: Boards, *, verbs: list[str], filler: list[str]) -> Iterator[Finding]:
    for task in boards.ready():
        # A subtask's title is read under its parent's.
        if not task.title or (task.criteria is not None and _is_generic(task.title, verbs, filler)):
            yield task.flag(
                "title",
                f"the title {quote(task.title)} names no specific work" if task.title else "it has no title",
                _ADVICE,
            )


def vague_title(boards: Boards, *, areas: list[str]) -> Iterator[Finding]:
    generic = boards.options["generic_title"]
    for task in boards.ready():
        if task.title and task.criteria is not None and not _is_generic(task.title, **generic):
            is_epic = task.title.lower().lstrip("[").startswith("epic")  # which is meant to be a topic
            topic = None if is_epic else _only_a_topic(_bare(task.title), generic["verbs"], areas)
            if reason := "is cut off" if _is_cut_off(task) else topic:
                yield task.flag("title", f"the title {quote(task.title)} {reason}", _ADVICE)


def _is_cut_off(task: Task) -> bool:
    title = _bare(task.title)
    if _DANGLING.search(title) or title.count("(") > title.count(")"):
        return True
    # A title made from the first characters of a message: the message is in the body, and goes on.
    start = flat(title)
    return (
        55 <= len(title) <= 60
        and title != task.title
        and any(re.search(re.escape(start) + r" ?\w", flat(text[:2000])) for text in task.context)
    )


def _only_a_topic(title: str, verbs: list[str], areas: list[str]) -> str | None:
    said = content_tokens(title)
    if _SPECIFIC.search(title) or re.search(r"[:;—–(]| - ", title) or not said:
        return None
    ends_in_area = any_of(areas).fullmatch(said[-1])
    if any_of(verbs).match(title):
        joined = re.search(r"\b(?:to|so|when|by|with|for|after|on|in)\b", title, re.IGNORECASE)
        return "names an area but no change" if ends_in_area and len(said) <= 4 and not joined else None
    if said[0] in policy("wording")["task_verbs"].split() or said[0].endswith(("ate", "ize", "ise", "ify")):
        return None
    return "is only a topic" if len(said) <= (3 if ends_in_area else 2) else None
