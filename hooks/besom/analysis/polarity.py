"""Whether two similar texts say opposite things. Merging such a pair would keep the wrong one half the time."""

import re
from functools import lru_cache
from typing import NamedTuple

from besom.analysis.similarity import Words, content_tokens, flat, jaccard, stands_in, tokens, words
from besom.analysis.wording import phrases, sentences
from besom.patterns import regex

LEAST_OVERLAP = 0.25  # of two clauses that are about the same thing
VALUE = r"(?<![\w.#-])(?:v?\d++(?:[.:,]\d++)*+(?:[a-z]{1,3}\b|%)?|true\b|false\b)(?![\w-])"
_VALUE = regex(VALUE)
_CLAUSE_END = regex(r"[,:(—–]| - |\b(?:because|but|so|instead|since)\b", re.IGNORECASE)


class Directive(NamedTuple):
    positive: bool
    marked: bool  # by a word such as "always"; a bare imperative is not
    verb: str
    words: Words
    guarded: bool  # "never merge without tests" asks for tests


@lru_cache(maxsize=50_000)
def directives(text: str) -> tuple[Directive, ...]:
    clauses = (clause for sentence in sentences(text[:4000]) for clause in _CLAUSE_END.split(sentence))
    return tuple(filter(None, map(_directive, clauses)))


def _directive(clause: str) -> Directive | None:
    against, off = phrases("against").search(clause), phrases("switch_off").search(clause)
    found = (against or phrases("for").search(clause), off, phrases("switch_on").search(clause))
    marks = [mark for mark in found if mark]
    governed = clause[max((mark.end() for mark in marks), default=0) :]
    if not (said := content_tokens(governed)):
        governed = clause[: min((mark.start() for mark in marks), default=0)]  # "caching is disabled"
        said = content_tokens(governed)
    if not said:
        return None
    positive = bool(against) == bool(off)  # "never disable" asks for it
    return Directive(positive, bool(marks), said[0], frozenset(said), phrases("guards").search(governed) is not None)


def _opposes(one: str, other: str) -> bool:
    """Whether something that one text forbids is, at its closest in the other text, asked for."""
    for ban in directives(one):
        if ban.positive or not directives(other):
            continue
        twin = max(directives(other), key=lambda each: (jaccard(ban.words, each.words), not each.positive))
        overlap = jaccard(ban.words, twin.words)
        if any(own.positive and jaccard(own.words, twin.words) > overlap for own in directives(one)):
            continue  # both ask for it; the ban is about something else
        if _asks_for(twin, ban, overlap):
            return True
    return False


def _asks_for(twin: Directive, ban: Directive, overlap: float) -> bool:
    if not twin.positive or twin.guarded != ban.guarded:
        return False
    if twin.marked:
        return overlap >= LEAST_OVERLAP and (ban.verb in twin.words or twin.verb in ban.words)
    if twin.verb == "use" and twin.words - {"use"} == ban.words - {"using"}:  # "use mocks", "avoid mocks"
        return True
    return overlap >= 0.5 and ban.verb == twin.verb


def opposed(one: str, other: str) -> bool:
    if _opposes(one, other) or _opposes(other, one):
        return True
    # The very same sentence but for a "not".
    return negations(one) != negations(other) and _affirmed(one) == _affirmed(other)


def _affirmed(text: str) -> list[str]:
    return content_tokens(phrases("negations").sub(" ", text))


def says(whole: str, part: str) -> bool:
    """Whether one flat text stands word for word in another, and no "never" before it turns it round."""
    if not stands_in(part, whole):
        return False
    start = whole.find(part)
    return not negations(re.split(r"[.;:,。；，]", whole[max(0, start - 200) : start])[-1])


def negations(text: str) -> int:
    return sum(1 for _ in phrases("negations").finditer(text))


def _template(text: str) -> tuple[str, tuple[str, ...]]:
    """A text with its numbers and truth values taken out, and those values."""
    said = flat(text).replace("`", "")
    return " ".join(tokens(_VALUE.sub(" _ ", said))), tuple(_VALUE.findall(said))


def one_value_differs(one: str, other: str) -> bool:
    (shape, values), (other_shape, other_values) = _template(one), _template(other)
    differing = sum(left != right for left, right in zip(values, other_values, strict=False))
    return shape == other_shape and differing == 1 and len(words(shape)) > 2


def conflict(one: str, other: str) -> bool:
    return opposed(one, other) or one_value_differs(one, other)


def values_differ(one: str, other: str) -> bool:
    """Whether each text has a value that the other lacks, so that neither can stand for both."""
    left, right = set(_template(one)[1]), set(_template(other)[1])
    return bool(left - right and right - left)
