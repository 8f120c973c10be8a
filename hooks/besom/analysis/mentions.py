"""The paths, commands and names that a document mentions, and whether it speaks of them as present."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from besom.analysis.wording import is_history, phrases, sentence_around
from besom.patterns import regex
from besom.read.links import links
from besom.read.markdown import Document, covered

_TOKEN = regex(r"[\w@~$%{}<>*:\\+=#?./-]++")
_ASCII_TOKEN = regex(r"[\x21-\x7e]++")
_PATH_HINT = regex(r"[/\\]|\.\w")
_LOCATOR = regex(r"::|:L?\d|#|(?:(?<=\.\w\w)|(?<=\.\w{3})):\w")
_NOT_A_PATH = regex(r"[*{}<>$%?=:]|\.\.\.|^~")
_COMMAND = regex(
    r"\b(?:(?P<npm>(?:npm|pnpm|yarn|bun) run(?:-script)?)|(?P<tool>make|just))(?: -[\w-]{1,20}){0,3} "
    r"(?P<name>\w(?:[\w:.-]{0,60}\w)?)(?![\w=*<{/:-])"
)
_COMMAND_CUES = ("npm run", "yarn run", "bun run", "make ", "just ")  # plain search rules out most texts sooner
_SYMBOL = regex(
    r"(--[a-z][a-z0-9-]{2,60})(?:[= ]\S{1,40})?"
    r"|\$?(?:\w{1,60}(?:\.|::)){0,3}([A-Za-z_]\w{3,80})(\([^()\n]{0,80}\))?",
    re.ASCII,
)
_CODE_SHAPED = regex(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z]")
_ARROW = regex(r"[`*\s)\]]{0,6}(?:\([^()\n]{0,40}\)\s?)?(?:→|-{1,2}>|=>|⇒|➜)")
_TREE_DRAWING = regex(r"[│├└]|\|--|`--\s")
_ELSEWHERE = regex(
    r"\bin the (?!main |same |git |whole |current )\S{1,60} repo(?:sitory)?\b"
    r"|\bon the \S{1,30} (?:server|host|machine)\b",
    re.IGNORECASE,
)
_NEAR = 80  # characters within which a word is taken to be about a mention


class Mention(NamedTuple):
    name: str
    start: int  # of the name as written
    end: int
    tool: str = ""  # for a command: npm, make or just; for a path: "link" when it is a link's target


def code_spans(document: Document) -> Iterator[tuple[str, int]]:
    """Each code span's content and where that starts."""
    for start, end in document.structure.code if "`" in document.prose else ():
        written = document.text[start:end]
        content = written.strip("` ")
        if content and len(content) < 300:
            yield content, start + written.index(content)


def _path(written: str, start: int) -> Mention | None:
    """Read `./file.py:12-40`, `file.py::Name` and `file.md#anchor`."""
    name = _LOCATOR.split(written, maxsplit=1)[0].rstrip(".:?")
    bare = name.removeprefix("@").removeprefix("./")
    if len(bare) < 3 or len(bare) > 300 or _NOT_A_PATH.search(bare):
        return None
    return Mention(bare.replace("\\", "/"), start + len(name) - len(bare), start + len(name))


def path_mentions(document: Document) -> list[Mention]:
    found = [Mention(link.target, link.target_start, link.target_end, "link") for link in links(document) if link.local]
    whole = [(link.start, link.end) for link in links(document) if not link.wiki]
    for content, start in code_spans(document):
        odd = not _TOKEN.fullmatch(content) and _PATH_HINT.search(content)  # spaces or brackets in a name
        if (odd or content.endswith("file")) and not covered(whole, start) and (mention := _path(content, start)):
            found.append(mention)
    text = document.prose.replace("**", "  ")
    for hint in _hints(text):
        if covered(whole, hint.start()) or (hint[0].endswith("/") and text.startswith(("[", "("), hint.end())):
            continue
        # In scripts without spaces a path runs straight into the words around it.
        parts = [] if hint[0].isascii() else _ASCII_TOKEN.finditer(text, *hint.span())
        for token in (hint, *(part for part in parts if _beside_unspaced(text, part))):
            if _PATH_HINT.search(token[0]) and (mention := _path(token[0], token.start())):
                found.append(mention)
    return found


def _hints(text: str) -> Iterator[re.Match[str]]:
    """The tokens that hold a slash or an extension. Few do, so look for those marks first."""
    position = 0
    while hint := _PATH_HINT.search(text, position):
        gap = max(text.rfind(" ", position, hint.start()), text.rfind("\n", position, hint.start()), position - 1)
        token = next(token for token in _TOKEN.finditer(text, gap + 1) if token.end() > hint.start())
        position = token.end()
        yield token


def _beside_unspaced(text: str, part: re.Match[str]) -> bool:
    around = text[max(0, part.start() - 1) : part.start()] + text[part.end() : part.end() + 1]
    return part[0][0].isalnum() and part[0][-1].isalnum() and not any("\x7f" < char < "\u0e00" for char in around)


def command_mentions(document: Document) -> list[Mention]:
    if not any(cue in document.prose for cue in _COMMAND_CUES):
        return []
    return [
        Mention(match["name"], match.start(), match.end(), match["tool"] or "npm")
        for match in _COMMAND.finditer(document.prose)
        # Outside backticks "make" and "just" are English.
        if match["npm"] or covered(document.structure.code, match.start()) or _after_run(document.prose, match.start())
    ]


def _after_run(text: str, start: int) -> bool:
    return text[max(0, start - 4) : start].lower() == "run "


def symbol_mentions(document: Document) -> list[Mention]:
    """Code spans shaped like a name. Parsers supply `--help` without the code naming it."""
    found = []
    for content, start in code_spans(document):
        match = _SYMBOL.fullmatch(content)
        if match and match[1] != "--help" and (match[1] or match[3] or _CODE_SHAPED.search(match[2])):
            found.append(Mention(match[1] or match[2], start, start + len(content)))
    return found


def branch_mentions(document: Document) -> list[Mention]:
    around = pairwise(document.prose.lower().split("branch"))
    if not any("`" in before[-12:] + after[:12] for before, after in around):  # spares parsing most texts
        return []
    return [
        Mention(content, start, start + len(content))
        for content, start in code_spans(document)
        if " " not in content and "branch" in document.plain[max(0, start - 12) : start + len(content) + 10].lower()
    ]


def is_claim(document: Document, mention: Mention) -> bool:
    """False where the text knows that the thing is gone, optional or elsewhere, or is telling history."""
    line = document.line_at(mention.start)
    return not (
        covered(document.structure.struck, mention.start)
        or _TREE_DRAWING.search(document.lines[line - 1][:200])
        or _names_successor(document, mention)
        or _sentence_knows(document, mention)
        or phrases("gone").search(_lead_in(document, line))
        or is_history(document, line)
    )


def _sentence_knows(document: Document, mention: Mention) -> bool:
    first, last = sentence_around(document.plain, mention.start, mention.end, _NEAR)
    before, after = document.plain[first : mention.start].split(), document.plain[mention.end : last].split()
    return bool(
        phrases("gone").search(" ".join(before + after))
        or phrases("just_before").search(" ".join(before[-3:]))
        or phrases("just_after").search(" ".join(after[:3]))
        or (before and before[-1].strip("*_(").lower() == "not")
        or _ELSEWHERE.search(document.prose, first, last)
    )


def _lead_in(document: Document, line: int) -> str:
    """The short line that introduces the list around a line, such as "Removed files:"."""
    blocks = document.blocks_in(max(1, line - 40), line)
    if not blocks or blocks[-1].kind != "item" or blocks[-1].end < line:
        return ""
    item = blocks[-1]
    above = next((block for block in reversed(blocks) if block.kind != "item" or block.depth < item.depth), None)
    section = next(document.sections_around(line), None)
    if above is None or (section and section.line > above.line):
        return ""
    number = above.line if above.kind == "item" else above.end
    text = document.plain[document.offset(number) : document.offset(number + 1)].rstrip("*_ \n")
    return text if len(text) < _NEAR and text.endswith((":", "：")) else ""


def _names_successor(document: Document, mention: Mention) -> bool:
    """`old.py → new.py` is history; `kiln.py → fires the pots` is a description."""
    arrow = _ARROW.match(document.text, mention.end)
    following = document.text[arrow.end() : arrow.end() + 200].split(maxsplit=1) if arrow else []
    return bool(following) and (following[0].lstrip("*").startswith("`") or bool(_PATH_HINT.search(following[0])))


def hints_at_past(document: Document, mention: Mention) -> bool:
    """A wider net, for when git cannot show that the line came before the removal."""
    line = document.line_at(mention.start)
    words = document.plain[
        max(document.offset(line), mention.start - 400) : min(document.offset(line + 1), mention.end + 400)
    ]
    return any(phrases(name).search(words) for name in ("gone", "just_before", "past"))
