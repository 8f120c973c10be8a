"""What moves to the glacier: old observations, completed items and inactive entities."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from besom.analysis.edits import drop_lines, relocated
from besom.analysis.evidence import line_stamps
from besom.checks.hot_memory.glacier import freeze, observed_on, tags_of
from besom.checks.hot_memory.tree import ACTIONS, ENTITIES, GLACIER, OBSERVATIONS, Tiers, Tree
from besom.model import Change, Finding, Fix, Span
from besom.read import paths
from besom.read.dates import dates_in, first_date
from besom.read.markdown import Block, Document, Section
from besom.text import any_of, count, quote, slug

_LAST = re.compile(r"\blast[*_]{0,2}:[*_ ]{0,4}", re.IGNORECASE)


def _archive(tree: Tree, document: Document, name: str) -> str:
    return paths.join(paths.join(tree.glacier, tree.domain(document.path)), name)


def _move(tree: Tree, document: Document, blocks: dict[Block, str], title: str, outcome: str) -> Fix:
    """Move entries, each to its archive."""
    texts: dict[str, str] = {}
    for block, archive in sorted(blocks.items(), key=lambda pair: pair[0].line):
        heading = next(document.sections_around(block.line), None)
        undated = heading and first_date(heading.title) and not first_date(document.entry(block))
        texts[archive] = texts.get(archive, "") + (f"\n## {heading.title}\n" if heading and undated else "")
        texts[archive] += relocated(document, block.line, block.end, archive)
    frozen = [freeze(tree, document, archive, text) for archive, text in texts.items()]
    changes: list[Change] = [append for append, _ in frozen]
    changes += [drop_lines(document, block.line, block.end) for block in blocks]
    return tree.fix(title, "safe", changes, outcome, [refresh for _, upkeep in frozen for refresh in upkeep])


def observations(tiers: Tiers, *, cap: int) -> Iterator[Finding]:
    for tree, document in tiers.named(OBSERVATIONS):
        if (excess := len(document.items) - cap) <= 0:
            continue
        dated = [(day, item) for item in document.items if (day := observed_on(document, item))]
        direction = -1 if dated and dated[0][0] > dated[-1][0] else 1  # most files run newest first
        oldest = [item for _, item in sorted(dated, key=lambda pair: (pair[0], direction * pair[1].line))[:excess]]
        names = {
            item: f"observations-{slug(next(iter(tags_of(document, item)), '')) or 'untagged'}.md" for item in oldest
        }
        archives = {item: _archive(tree, document, name) for item, name in names.items()}
        moved = count(len(oldest), "observation")
        title, undated = f"Move the oldest {moved} to the glacier", excess - len(oldest)
        yield Finding(
            Span(document.path),
            f"{len(document.items)} observations; the cap is {cap}",
            advice=f"Move {undated} more by hand: entries without a full date stay." if undated else "",
            data={"entries": len(document.items), "archives": sorted(set(archives.values()))},
            fix=_move(tree, document, archives, title, f"archived {moved}") if oldest else None,
        )


def completed(document: Document) -> list[Block]:
    """Ticked items with nothing open under them."""
    return [item for item in document.items if document.checked(item) and "[ ]" not in document.entry(item)]


def done_items(tiers: Tiers, *, cap: int) -> Iterator[Finding]:
    for tree, document in tiers.named(ACTIONS):
        if len(done := completed(document)) > cap:
            archive, moved = _archive(tree, document, "action-items-done.md"), count(len(done), "completed item")
            yield Finding(
                Span(document.path),
                f"{moved}; the cap is {cap}",
                data={"completed": len(done), "archives": [archive]},
                fix=_move(tree, document, dict.fromkeys(done, archive), f"Move them to {archive}", f"archived {moved}"),
            )


def _months_before(day: date, months: int) -> tuple[int, int, int]:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    return year, month + 1, day.day


def inactive_entity(tiers: Tiers, *, months: int) -> Iterator[Finding]:
    for tree, document in tiers.named(ENTITIES):
        cutoff = _months_before(tree.project.today, months)
        level = min(3, max((section.level for section in document.sections), default=0))
        for section in (section for section in document.sections if section.level == level > 1):
            last = document.last_filled(section.line, section.end)
            text = document.prose_of(section.line, last)
            if last < section.body or f"[[{GLACIER}/" in text:
                continue
            field = _LAST.search(text)
            stated = first_date(text[field.end() : field.end() + 20]) if field else None
            # A `last:` that we cannot read is no licence to guess.
            active = stated if field else _last_seen(tree, document, section, last)
            if active and active.timetuple()[:3] < cutoff:
                yield _inactive(tree, document, section, last, active, stated is not None)


@cache
def _dated_lines(tree: Tree) -> list[tuple[date, str]]:
    lines = (line for document in tree.project.documents(tree.warm) for line in document.prose_lines)
    return [(max(dated.day for dated in found), line) for line in lines if (found := dates_in(line))]


def _last_seen(tree: Tree, document: Document, section: Section, last: int) -> date | None:
    stamps = line_stamps(tree.project, document)
    times = [stamps[number].time if number in stamps else None for number in range(section.line, last + 1)]
    name = any_of([section.title.partition("(")[0].strip("*_ ")[:80] or section.title])
    mentions = [day for day, line in _dated_lines(tree) if name.search(line)]
    mentions += [dated.day for dated in dates_in(document.prose_of(section.line, last))]
    if None not in times:
        return max([*mentions, *(date.fromtimestamp(time) for time in times if time)])
    # Without blame the file's last change bounds the entry's.
    return max([*mentions, date.fromtimestamp(document.source.modified)]) if mentions else None


def _inactive(tree: Tree, document: Document, section: Section, last: int, active: date, stated: bool) -> Finding:
    archive = _archive(tree, document, "entities-inactive.md")
    append, upkeep = freeze(tree, document, archive, "\n" + relocated(document, section.line, last, archive))
    stub = f"Inactive since {active}; see [[{paths.relative(archive, tree.top).removesuffix('.md')}]]\n"
    changes: list[Change] = [append, document.replace(section.body, last, stub)]
    return Finding(
        Span(document.path, section.line),
        f"{quote(section.title)} has had no activity since {active}",
        evidence="By its `last:` field." if stated else "By its last change and the dated lines that mention it.",
        data={"last": active.isoformat(), "archives": [archive]},
        fix=tree.fix(
            f"Move it to {archive}, leaving a stub",
            "safe" if stated else "ask",
            changes,
            "archived inactive entities",
            upkeep,
        ),
    )
