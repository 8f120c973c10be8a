"""Lessons and insights that repeat another."""

from collections.abc import Iterator

from besom.analysis.duplicates import duplicates
from besom.checks.lessons.reading import Book, Lessons
from besom.checks.lessons.upkeep import book_fix
from besom.model import Finding, Span
from besom.text import listing, quote


def duplicate_lesson(lessons: Lessons, *, similarity: float) -> Iterator[Finding]:
    return (finding for book in lessons.books for finding in _repeats(book, similarity))


def duplicate_insight(lessons: Lessons, *, similarity: float) -> Iterator[Finding]:
    return (finding for book in lessons.insights for finding in _repeats(book, similarity))


def _repeats(book: Book, similarity: float) -> Iterator[Finding]:
    entries = book.entries
    for found in duplicates([entry.text for entry in entries], similarity, exact=[entry.exact for entry in entries]):
        kept, dropped = entries[found.kept], [entries[number] for number in found.dropped]
        names = listing([entry.name for entry in dropped])
        verb = "repeats" if len(dropped) == 1 else "repeat"
        debrief = [f"Dropped {entry.name}: {quote(entry.text, 120)}" for entry in dropped]
        splices = [entry.removal for entry in dropped]
        yield Finding(
            Span(book.path, dropped[0].line),
            f"{names[0].upper()}{names[1:]} {verb} {kept.name} ({found.score:.0%} of their words)",
            evidence=f"{kept.name}: {quote(kept.text, 110)}",
            data={"jaccard": round(found.score, 4), "kept": kept.name, "dropped": [entry.name for entry in dropped]},
            fix=book_fix(
                book,
                f"Keep {kept.name} and drop {names}",
                "safe" if found.contained else "ask",
                splices,
                kept.region,
                debrief,
            ),
            key=dropped[0].text,
        )
