import errno
import os
import tempfile

import pytest

pytest.register_assert_rewrite("fix.rig")

from fix.rig import MEMORY  # noqa: E402


@pytest.fixture
def memory(project):
    """The file that `rig.ARCHIVING` trims."""
    project.write({"MEMORY.md": MEMORY})
    return project.root / "MEMORY.md"


@pytest.fixture(params=["one filesystem", "two filesystems"])
def filesystems(request, project, monkeypatch):
    """Run a test twice; the second time, nothing can be renamed or linked into the snapshots."""
    vault = project.root / ".git/besom"
    if request.param == "one filesystem":
        yield 1
    elif os.access("/dev/shm", os.W_OK) and os.stat("/dev/shm").st_dev != project.root.stat().st_dev:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
            vault.symlink_to(elsewhere)
            yield 2
    else:
        for name in ("rename", "link"):
            monkeypatch.setattr(os, name, _not_across(str(vault), getattr(os, name)))
        yield 2


def _not_across(mount, call):
    def checked(source, target, **options):
        if str(source).startswith(mount) != str(target).startswith(mount):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        return call(source, target, **options)

    return checked
