import os

import pytest

pytest.register_assert_rewrite("kit", "harm", "fix.rig")

from kit import SCRIPTS, Project  # noqa: E402


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """Besom reads and edits files in the home folder, so no test may see the real one."""
    home = tmp_path.resolve() / "home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "CLAUDE_", "COG_", "PRE_COMMIT", "GITHUB_", "NO_COLOR")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / ".local/state"))
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    return home


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "pot shop_v2.é")
