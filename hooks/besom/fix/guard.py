"""What no fix may do. Asked when planning, and again just before writing."""

import hashlib
import stat

from besom.model import Append, Change, Fix, Move, Region, Remove, Unstage
from besom.read import paths
from besom.read.project import Project
from besom.read.protection import Protection, any_open
from besom.read.source import JSON_LIMIT, Unreadable, read_bytes

CHANGED = "changed"


def signature(location: str) -> str | None:
    """Changes when anything at or under the path does. None for a missing path."""
    try:
        listed = [
            (path, status.st_mode, *((status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else ()))
            for path, status in paths.walk(location)
        ]
    except (FileNotFoundError, NotADirectoryError):
        return None
    return hashlib.sha256(ascii(listed).encode()).hexdigest()


class Guard:
    def __init__(self, project: Project) -> None:
        self._project = self._now = project
        self._protection = Protection(project)
        self.seen: dict[str, str | None] = {}

    def look_again(self) -> None:
        """Forget what git and the disk said, but not how each path looked when the plan was made."""
        self._now = Project(self._project.root, self._project.settings, protect=self._project.protect)
        self._protection = Protection(self._now)

    def __call__(self, part: Change | Region, fix: Fix) -> str | None:
        try:
            return self._objection(part, fix)
        except OSError:
            return "unreadable"

    def _objection(self, part: Change | Region, fix: Fix) -> str | None:
        if isinstance(part, Unstage):
            return None if self._now.repo and paths.inside(part.path, "") else "outside"
        if isinstance(part, Region):
            return None if self._project.exists(part.path) and self._unchanged(part.path) else CHANGED
        removing = isinstance(part, Remove | Move)
        if reason := self._off_limits(part.path, fix, removing):
            return reason
        if isinstance(part, Move) and (
            reason := self._off_limits(part.target, fix, False) or CHANGED * self._project.exists(part.target)
        ):
            return reason
        if isinstance(part, Remove):
            if not part.tracked_too and part.path in self._now.shared(_committed):
                return "tracked"
            if part.unless_open and any_open([self._project.locate(part.path)]):
                return "open"
        if not self._unchanged(part.path):
            return CHANGED
        absent = isinstance(part, Append) and not self._project.exists(part.path)
        return None if removing or absent or self._project.peek(part.path) else "unreadable"

    def _off_limits(self, path: str, fix: Fix, removing: bool) -> str | None:
        project = self._now
        # Removal takes a symlink itself; an edit goes to the file that it points to.
        folder = paths.real(project.locate(paths.parent(path)))
        location = f"{folder}/{paths.name(path)}" if removing else paths.real(project.locate(path))
        boundary = paths.real(project.locate(fix.store or ""))
        permitted = paths.inside(boundary, project.root) or self._project.within_reach(fix.store or "")
        if (
            not permitted
            or location == boundary
            or not paths.inside(location, boundary)
            or paths.name(path) in ("", ".", "..")
        ):
            return "outside"
        test = self._protection.against_removing if removing else self._protection.against_editing
        return next(
            filter(None, (test(each, fix.store) for each in dict.fromkeys((path, project.name_of(location))))), None
        )

    def _unchanged(self, path: str) -> bool:
        location = self._project.locate(path)
        now = signature(location)
        if self.seen.setdefault(path, now) != now:
            return False
        source = self._project.already_read(path)
        try:
            return source is None or read_bytes(location, JSON_LIMIT)[0] == source.raw
        except Unreadable:
            return False


def _committed(project: Project) -> set[str]:
    """Tracked files that git still holds or that are still on view, and the folders that hold them."""
    files = project.tree.committed & {*project.tree.indexed, *project.tree.untracked}
    return files.union(*map(paths.ancestors, files))
