"""The hard rules of a store fix: links follow what moved, and the index keeps one line for each survivor."""

from collections.abc import Iterator, Sequence

from besom.analysis.edits import set_field
from besom.checks.store.index import read_index
from besom.checks.store.store import Store, Topic, fold
from besom.model import Fix, Refresh, Remove, Splice
from besom.read import paths
from besom.read.draft import Draft
from besom.read.links import Link, href, links
from besom.read.markdown import Document
from besom.text import quote

Moves = dict[str, str | None]  # old path: new path, or None for a deleted memory


def follow(store: Store, old: str, new: str | None) -> Refresh:
    return Refresh(_relink, store, (old, new), order=2)


def list_in_index(store: Store, path: str) -> Refresh:
    return Refresh(_add_lines, store, path, order=3)


def touch(store: Store, path: str, name: str | None = None) -> Refresh:
    return Refresh(_stamp, store, (path, name), order=1)


def deletion(store: Store, topic: Topic, relies_on: Sequence[Document] = ()) -> Fix:
    debrief = f"Deleted {topic.path}: {quote(topic.description or topic.body, 120)}"
    kept = [document.region(1, len(document.lines)) for document in relies_on]
    return store.fix(
        "DELETE it", "ask", [Remove(topic.path, tracked_too=True)], [follow(store, topic.path, None)], kept, [debrief]
    )


def retarget(document: Document, link: Link, path: str | None) -> Splice:
    """Point a link at another file, or make it plain text."""
    if path is None:
        return Splice(document.path, link.start, link.end, link.label)
    relative = paths.relative(path, paths.parent(document.path))
    bare = link.start == link.target_start
    target = paths.name(path).removesuffix(".md") if link.wiki else relative if bare else href(relative)
    if link.label == link.target and not link.wiki and not bare:  # [kiln.md](kiln.md)
        return Splice(document.path, link.start, link.end, f"[{relative}]({target})")
    return Splice(document.path, link.target_start, link.target_end, target)


def _stamp(draft: Draft, store: Store, items: Sequence[tuple[str, str | None]]) -> Iterator[Splice]:
    names = {path: name for path, name in items if name}
    for document in filter(None, map(draft.document, dict(items))):
        yield from set_field(document, "modified", store.project.today.isoformat())
        if document.path in names:
            yield from set_field(document, "name", names[document.path])


def _destination(moves: Moves, path: str | None) -> str | None:
    for _ in moves:
        path = moves.get(path or "", path)
    return path


def _relink(draft: Draft, store: Store, items: Sequence[tuple[str, str | None]]) -> Iterator[Splice]:
    moves: Moves = dict(items)
    indexes = [document for index in store.indexes if (document := draft.document(index.document.path))]
    readings = [read_index(document, store.resolve) for document in indexes]
    listed = {entry.path for index in readings for entry in index.lines if entry.path not in moves}
    for index in readings:
        for entry in (entry for entry in index.entries if entry.path in moves):
            target = _destination(moves, entry.path)
            if entry.alone and entry.block and (target is None or target in listed):
                yield index.document.replace(entry.block.line, entry.block.end)
            else:
                yield retarget(index.document, entry.link, target)
                listed |= {target} if entry.leads else set()
    siblings = {
        *store.project.files_in(store.folder, ".md"),
        *(path for path in draft.planned if paths.parent(path) == store.folder),
    }
    for document in filter(None, map(draft.document, sorted(siblings - {document.path for document in indexes}))):
        for link in links(document):
            meant = store.resolve(link.target) if link.wiki else link.path_from(document.path) if link.local else None
            if meant in moves:
                target = _destination(moves, meant)
                yield retarget(document, link, None if target == document.path else target)


def _add_lines(draft: Draft, store: Store, wanted: Sequence[str]) -> Iterator[Splice]:
    readings = [
        read_index(document, store.resolve)
        for index in store.indexes
        if (document := draft.document(index.document.path))
    ]
    if not readings:
        return
    listed = {entry.path for index in readings for entry in index.entries}
    topics = (
        Topic(document) for path in dict.fromkeys(wanted) if path not in listed and (document := draft.document(path))
    )
    text = "".join(map(_index_line, topics))
    document = readings[0].document
    items = [
        entry.block
        for entry in readings[0].lines
        if entry.block and entry.block.kind == "item" and not entry.block.depth
    ]
    marker = document.lines[items[-1].line - 1].lstrip()[0] if items else "-"
    text = text.replace("\n- [", f"\n{marker} [").replace("- [", f"{marker} [", 1) if marker in "*+" else text
    place = document.offset(items[-1].end + 1) if items else len(document.text)
    if text:
        yield Splice(document.path, place, place, "\n" * (not items and bool(document.text.strip())) + text)


def _index_line(topic: Topic) -> str:
    heading = next((section.title for section in topic.document.sections), "")
    title = (topic.name if fold(topic.name) != fold(topic.stem) else "") or heading or topic.name or topic.stem
    label = " ".join(title.replace("[", "(").replace("]", ")").split())[:80]
    hook = topic.description.replace("[[", "").replace("]]", "").replace("](", "] (")
    return f"- [{label}]({href(paths.name(topic.path))}){' — ' * bool(hook)}{hook}\n"
