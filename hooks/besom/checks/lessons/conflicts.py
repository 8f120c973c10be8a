"""When two lessons conflict. A lesson is one instruction, so less proof is asked for than of running prose."""

from typing import NamedTuple

from besom.analysis.polarity import LEAST_OVERLAP, VALUE, Directive, directives, opposed
from besom.analysis.similarity import flat, jaccard, tokens, words
from besom.patterns import regex

_SPELLED = "two|three|four|five|six|seven|eight|nine|ten"
# A name in backticks or a path that opens a lesson is its subject; later on it is a value.
_VALUE = regex(rf"((?<= )(?:`[^`]{{1,80}}`|[~.]?/[\w./-]*\w|(?:{_SPELLED})\b)|{VALUE})")
_SET_TO = regex(r"^((?:always )?set [^.;`]{1,60}? to )([a-z]+)\b")
_NEGLECT = ("assume", "guess", "ignore", "trust", "rely")  # "never assume the path" agrees with "always check the path"


class Statement(NamedTuple):
    shape: tuple[str, ...]  # its words, with a gap for each value
    values: tuple[str, ...]


def statement(text: str) -> Statement:
    parts = _VALUE.split(_SET_TO.sub(r"\1`\2`", flat(text)))
    return Statement(tuple(tokens(" _ ".join(parts[::2]))), tuple(value.strip("`") for value in parts[1::2]))


def other_values(one: Statement, other: Statement) -> bool:
    """The same sentence but for one value, or for its numbers. With several other names it has another subject."""
    if one.shape != other.shape or len(words(" ".join(one.shape)) - {"_"}) < 2:
        return False
    changed = [left for left, right in zip(one.values, other.values, strict=False) if left != right]
    return len(changed) == 1 or (bool(changed) and all(value[:1].isdigit() for value in changed))


def _stance(text: str) -> Directive | None:
    """The one "always" or "never" of a lesson that has no other."""
    marked = [each for each in directives(text) if each.marked]
    return marked[0] if len(marked) == 1 else None


def _head_on(one: Directive, other: Directive) -> bool:
    if one.verb in _NEGLECT or other.verb in _NEGLECT:
        return False
    same_subject = len(one.words & other.words) > 1 and jaccard(one.words, other.words) >= LEAST_OVERLAP
    return same_subject and one.positive != other.positive and one.guarded == other.guarded


def opposite(one: str, other: str) -> bool:
    left, right = _stance(one), _stance(other)
    return bool(left and right and _head_on(left, right)) or opposed(one, other)


def conflict(one: str, other: str) -> bool:
    return opposite(one, other) or other_values(statement(one), statement(other))
