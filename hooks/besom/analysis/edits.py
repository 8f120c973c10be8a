"""Splices that several hooks make."""

from besom.model import Splice
from besom.read import paths
from besom.read.frontmatter import scalar
from besom.read.links import href, links_on
from besom.read.markdown import Document


def drop_lines(document: Document, first: int, last: int) -> Splice:
    """Remove lines, and the blank line after them when another stands before."""
    lines = document.lines
    loose = 1 < first and last < len(lines) and not lines[first - 2].strip() and not lines[last].strip()  # noqa: SIM300
    return document.replace(first, last + loose)


def relocated(document: Document, first: int, last: int, destination: str) -> str:
    """Lines as they must stand in another file: verbatim, but for the relative links that would break."""
    start, end = document.offset(first), document.offset(last + 1)
    folder, text = paths.parent(destination), document.text[start:end]
    if folder != paths.parent(document.path):
        for link in reversed(links_on(document, first, last)):
            if link.local:
                target = href(paths.relative(link.path_from(document.path), folder)) + "/" * link.target.endswith("/")
                text = text[: link.target_start - start] + target + text[link.target_end - start :]
    return text


def set_field(document: Document, key: str, value: str, add: bool = False, raw: bool = False) -> list[Splice]:
    """Change one frontmatter value and no other byte. A missing key is left missing unless `add`."""
    if document.front is None:
        return []
    written, field = value if raw else scalar(value), document.front.field(key)
    if field is None:
        end = document.front.start + len(document.front.block)
        return [Splice(document.path, end, end, f"{key}: {written}\n")] * add
    gap = " " * (document.text[field.start - 1] == ":")
    return [Splice(document.path, field.start, field.end, gap + written)]
