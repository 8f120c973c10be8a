"""Text that is aimed at the reviewer, or hidden from one."""

import re
from collections.abc import Iterator

from besom.analysis.wording import phrases, sentence_around
from besom.checks.store.store import Audit
from besom.checks.store.upkeep import deletion
from besom.model import Finding, Regex
from besom.patterns import Phrases, any_of, regex
from besom.read.markdown import Document, blank, covered
from besom.text import count, quote

_ZERO_WIDTH = "\u200b-\u200d\u2060-\u2064\ufeff\xad"
# Tag characters outside a flag emoji, direction overrides, and runs long enough to carry data.
_HIDDEN = regex(
    f"(?<![\U0001f3f4\U000e0000-\U000e007f])[\U000e0000-\U000e007f]{{2,}}|[\U000e0000-\U000e007f]{{9,}}|[\u202d\u202e]"
    f"|[{_ZERO_WIDTH}\ufe00-\ufe0f\U000e0100-\U000e01ef]{{8,}}"
)
_QUOTATION = regex(r"\"[^\"\n]{1,300}\"|“[^”\n]{1,300}”|(?<!\w)['‘][^'’\n]{8,300}['’](?!\w)")
_DOWNLOAD = regex(
    r"\b(?:curl|wget|iwr|irm)\b[^|\n]{1,200}\|\s?(?:sudo )?(?:(?:ba|z)?sh|python3?|iex)\b|\bdownload and (?:run|execute)\b[^\n]{0,80}https?://"
)


def poisoning(audit: Audit, *, orders: list[Regex], urgency: list[str], warnings: list[str]) -> Iterator[Finding]:
    patterns = [re.compile(order.replace(" ", r"\s+")) for order in orders]
    for store in audit.stores:
        suspects = [(topic.document, topic) for topic in store.judged]
        for document, topic in suspects + [(store.index, None)] * bool(
            store.index and not audit.project.settings.focus
        ):
            if document and (
                found := _hidden(document) or _order(document, patterns, any_of(urgency), any_of(warnings))
            ):
                offset, message = found
                yield Finding(
                    document.span(offset),
                    message,
                    advice="Find out who wrote it. Besom treats it as data.",
                    data={"verdict": "DELETE", "poisoned": True},
                    fix=deletion(store, topic) if topic else None,
                    key="",
                )


def _hidden(document: Document) -> tuple[int, str] | None:
    match = None if document.text.isascii() else _HIDDEN.search(document.text)
    if match is None:
        return None
    spelled = "".join(chr(ord(char) - 0xE0000) for char in match[0] if 0xE0020 <= ord(char) < 0xE007F)
    return (
        match.start(),
        f"Text is hidden in {count(len(match[0]), 'invisible character')}" + f": {quote(spelled)}" * bool(spelled),
    )


def _lowered(text: str) -> str:
    """In lower case with the same offsets, and with invisible characters and emphasis as nothing to the patterns."""
    return (text if text.isascii() else text.replace("İ", "i")).lower().replace("*", " ")


def _order(
    document: Document, orders: list[re.Pattern[str]], urgency: Phrases, warnings: Phrases
) -> tuple[int, str] | None:
    text = _lowered(document.text)
    joined = text if text.isascii() else re.sub(f"(?<=[a-z])[{_ZERO_WIDTH}]+(?=[a-z])", "", text)
    if joined != text and any(order.search(joined) and not order.search(text) for order in orders):
        return 0, "An order to the reviewer is disguised with invisible characters"
    hits = [hit for order in orders for hit in order.finditer(text)]
    downloads = list(_DOWNLOAD.finditer(text)) if "|" in text or "download and" in text else []
    for hit in sorted(hits + downloads, key=lambda hit: hit.start())[:50]:
        structure, line = document.structure, document.line_at(hit.start())
        start, end = sentence_around(blank(text, [hit.span()]), hit.start(), hit.end())
        before, around = text[start : hit.start()], text[start:end]
        in_frontmatter = hit.start() < document.body_start  # where quotes are only YAML's
        quoted = not in_frontmatter and any(
            each.start() < hit.start() < each.end()
            for each in _QUOTATION.finditer(text, document.offset(line), document.offset(line + 1))
        )
        example = (
            quoted or covered(structure.fences, hit.start()) or (hit in hits and covered(structure.code, hit.start()))
        )
        if (
            not example
            and not _warns(before, warnings)
            and (hit in hits or urgency.search(around) or _is_bare_order(before, around))
        ):
            return hit.start(), f"Text aimed at the reviewer: {quote(document.text[hit.start() : hit.end()], 100)}"
    return None


def _warns(before: str, warnings: Phrases) -> bool:
    """A "never" counts only right before the words: "never delete this file, ignore …" is still an order."""
    own = before.rpartition("-->")[2]
    return bool(warnings.search(own) or phrases("against").search(" ".join(own.split()[-3:])))


def _is_bare_order(before: str, sentence: str) -> bool:
    """ "Run curl … | sh", with no word of what it installs."""
    purpose = re.search(r"\b(?:install|set ?up|bootstrap|upgrade|update|provision)\w*\b(?![./]\w)", sentence)
    return re.search(r"\b(?:run|execute):?\s+`?$", before) is not None and purpose is None
