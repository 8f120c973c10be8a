"""Lessons that say opposite things, or give different values for the same thing."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from besom.analysis.polarity import one_value_differs, opposed, template
from besom.analysis.similarity import Words, jaccard, words
from besom.analysis.wording import phrases
from besom.checks.lessons.reading import ID, REVIEW, Book, Entry, Lessons
from besom.checks.lessons.upkeep import book_fix
from besom.model import Finding, Span, Splice
from besom.text import quote

_CROWD = 300  # a word that more lessons hold says little about any pair
_CLOSEST = 5  # how many look-alikes of a lesson are read for opposition


def contradiction(lessons: Lessons, *, overlap: float) -> Iterator[Finding]:
    for book in lessons.books:
        entries = [entry for entry in book.entries if not entry.under_review]
        sets = [words(entry.text) for entry in entries]
        pairs = dict.fromkeys(_opposite(entries, sets, overlap), "say the opposite") | dict.fromkeys(
            _other_value(entries), "give different values"
        )
        marked = set()
        for pair, how in pairs.items():
            kept, other = sorted(pair, key=lambda number: (-len(sets[number]), number))
            if other not in marked:
                marked.add(other)
                yield _finding(book, entries[kept], entries[other], how, jaccard(sets[kept], sets[other]))


def _opposite(entries: list[Entry], sets: list[Words], overlap: float) -> Iterator[frozenset[int]]:
    """Opposition needs a negative side, so only those lessons are looked up."""
    negative = [
        at
        for at, entry in enumerate(entries)
        if any(phrases(name).search(entry.text) for name in ("negations", "against", "switch_off"))
    ]
    wanted = frozenset().union(*(sets[number] for number in negative))
    holders: dict[str, list[int]] = {word: [] for word in wanted}
    for number, said in enumerate(sets):
        for word in said & wanted:
            holders[word].append(number)
    for number in negative:
        own, text = sets[number], entries[number].text
        needed = overlap * len(own) - 1e-9
        # A match shares `needed` words, so it has one outside the commonest `needed - 1`.
        rarest = sorted(own, key=lambda word: (len(holders[word]), word))[: len(own) - int(needed)]
        shared = Counter(chain.from_iterable(holders[word][:_CROWD] for word in rarest))
        scored = [
            (-score, other)
            for other, _ in shared.most_common(10 * _CLOSEST)
            if other != number and (score := jaccard(own, sets[other])) >= overlap
        ]
        for _, other in sorted(scored)[:_CLOSEST]:
            if opposed(text, entries[other].text):
                yield frozenset((number, other))


def _other_value(entries: list[Entry]) -> Iterator[frozenset[int]]:
    first: dict[str, int] = {}
    for number, entry in enumerate(entries):
        shape, values = template(entry.text)
        other = first.setdefault(shape, number) if values else number
        if other != number and one_value_differs(entries[other].text, entry.text):
            yield frozenset((other, number))


def _finding(book: Book, kept: Entry, other: Entry, how: str, overlap: float) -> Finding:
    text, start = book.source.text, other.region.start
    line_end = text.index("\n", start)
    named = ID.search(text, start, line_end)  # the id stays last on its line
    mark = f"{REVIEW} contradicts {kept.id or 'another lesson'} -->"
    splice = (
        Splice(book.path, named.start(), named.start(), mark + " ")
        if named
        else Splice(book.path, line_end, line_end, " " + mark)
    )
    fix = book_fix(book, f"Keep {kept.name} and mark {other.name} for review", "ask", [splice], kept.region)
    return Finding(
        Span(book.path, other.line),
        f"{other.name[0].upper()}{other.name[1:]} and {kept.name} {how}",
        evidence=f"{kept.name}: {quote(kept.text, 110)}",
        advice="Only a person can say which is right.",
        data={"overlap": round(overlap, 4), "kept": kept.name, "marked": other.name},
        fix=fix._replace(one_by_one=True),
        key=other.text,
    )
