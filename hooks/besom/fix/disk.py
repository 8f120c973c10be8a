"""The two operations that change a user's files: an atomic write and a move. Each is safe to repeat after a kill."""

import errno
import hashlib
import os
import shutil
import stat
from contextlib import suppress

from besom.read import paths


class Changed(Exception):
    """Someone else wrote to a file at the last moment, so it was left alone."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_at(location: str) -> str | None:
    """Of a file, or of all that a folder holds. None for a missing path."""
    if not os.path.lexists(location):
        return None
    listed = []
    for path, status in paths.walk(location):
        full = os.path.join(location, path) if path else location
        if stat.S_ISREG(status.st_mode):
            with open(full, "rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
            if not path:
                return content
        else:
            content = os.readlink(full) if stat.S_ISLNK(status.st_mode) else ""
        listed.append((path, stat.S_IFMT(status.st_mode), content))
    return digest(ascii(listed).encode())


def scratch(location: str) -> str:
    """The one name under which work on a path is left by a kill, so that it can be found and cleared."""
    return os.path.join(
        os.path.dirname(location), f".besom-{digest(os.fsencode(os.path.basename(location)))[:12]}.partial"
    )


def discard(location: str) -> None:
    """Delete something of our own: a partial copy, or the original of a verified one."""
    if os.path.isdir(location) and not os.path.islink(location):
        for path, status in paths.walk(location):
            if stat.S_ISDIR(status.st_mode) and status.st_mode & 0o700 != 0o700:
                os.chmod(os.path.join(location, path), 0o700)
        shutil.rmtree(location)
    elif os.path.lexists(location):
        os.unlink(location)


def sync(location: str) -> None:
    with suppress(OSError):  # not every system can sync a folder
        handle = os.open(location, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def save(location: str, content: bytes, mode: int = 0o666) -> None:
    """Write a new file all the way to the disk."""
    with open(os.open(location, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write(
    location: str, content: bytes, expected: str | None, mode: int | None = None, keep: str | None = None
) -> bytes:
    """Replace a file whose digest is `expected`, or create one when that is None.

    Gives whatever another process appended in the last moment; that is kept at the end of the new file.
    """
    partial = scratch(location)
    discard(partial)
    try:
        save(partial, content, 0o666 if mode is None else 0o600)
        if mode is not None:
            os.chmod(partial, mode)
        late = _create(partial, location) if expected is None else _replace(partial, location, expected, keep)
    finally:
        discard(partial)
    sync(os.path.dirname(location))
    return late


def _create(partial: str, location: str) -> bytes:
    try:
        os.link(partial, location)  # unlike a rename, this cannot overwrite
    except OSError as error:
        if os.path.lexists(location):
            raise Changed(location) from error
        os.rename(partial, location)  # a filesystem without hard links
    return b""


def _replace(partial: str, location: str, expected: str, keep: str | None) -> bytes:
    if not os.path.isfile(location):
        raise Changed(location)
    status = os.stat(location)
    with suppress(OSError):
        os.chown(partial, status.st_uid, status.st_gid)
    if keep:
        with suppress(OSError):  # a writer that holds the old file open then writes into the snapshot, not into nothing
            os.link(location, keep)
    with open(location, "rb", buffering=0) as old:
        if digest(old.readall()) != expected or os.fstat(old.fileno()).st_ino != os.stat(location).st_ino:
            raise Changed(location)
        os.replace(partial, location)
        late = old.readall()
    if late:
        with open(location, "ab") as new:
            new.write(late)
    return late


def move(source: str, target: str) -> None:
    """Across filesystems: copy, verify, then remove. A symlink is moved as a link."""
    if not os.path.lexists(target):
        try:
            os.rename(source, target)
            return
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        _copy(source, target)
    if digest_at(source) != digest_at(target):
        raise Changed(source)
    # In one step, so that a kill never leaves half a folder under the real name.
    discard(scratch(source))
    os.rename(source, scratch(source))
    discard(scratch(source))


def _copy(source: str, target: str) -> None:
    partial = scratch(target)
    discard(partial)
    try:
        if os.path.isdir(source) and not os.path.islink(source):
            shutil.copytree(source, partial, symlinks=True)
        else:
            shutil.copy2(source, partial, follow_symlinks=False)
        for path, status in paths.walk(partial):
            if not stat.S_ISLNK(status.st_mode):
                sync(os.path.join(partial, path) if path else partial)
        if digest_at(partial) != digest_at(source):
            raise Changed(source)
        os.rename(partial, target)
        sync(os.path.dirname(target))
    finally:
        discard(partial)
