"""Besom as users install it. Only `built` reaches pip's index; what is slow is made once for all workers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

from kit import CHECKOUT, SCRIPTS

SHIPPED = (
    "hooks",
    "rules",
    "pyproject.toml",
    "hatch_build.py",
    "README.md",
    "LICENSE",
    ".pre-commit-hooks.yaml",
    "action.yml",
)


class Built(NamedTuple):
    source: Path  # a git repository with a copy of the work tree
    rev: str
    wheels: Path  # Besom's, its dependencies' and its build backend's

    @property
    def url(self):
        return self.source.as_uri()


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, make)` gives a folder that `make(folder)` has filled, in this worker or in another."""
    base = tmp_path_factory.getbasetemp().resolve()
    shared = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base

    def made(name, make):
        folder, finished = shared / name, shared / f"{name}.finished"
        with FileLock(shared / f"{name}.lock"):
            if not finished.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
                finished.touch()
        return folder

    return made


@pytest.fixture(scope="session")
def built(once):
    """A session's fixtures come before the scratch home, so pip still finds the user's index settings here."""
    plain_git = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    plain_git |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(source, *arguments):
        return run(
            "git",
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            *arguments,
            cwd=source,
            env=plain_git,
        )

    def make(folder):
        source = folder / "source"
        source.mkdir()
        for name in SHIPPED:
            if (CHECKOUT / name).is_dir():
                shutil.copytree(CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(CHECKOUT / name, source)
        git(source, "init", "-q", "-b", "main")
        git(source, "add", "-A")
        git(source, "commit", "-q", "-m", "Besom")
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", folder / "wheels", source, "hatchling")

    folder = once("built", make)
    return Built(folder / "source", git(folder / "source", "rev-parse", "HEAD"), folder / "wheels")


@pytest.fixture
def offline(built, scratch_home, monkeypatch):
    """pip and uv install from the wheels at hand, and the checkout's own Besom is not on PATH to stand in."""
    for name in ("PIP_NO_INDEX", "UV_OFFLINE", "UV_NO_INDEX"):
        monkeypatch.setenv(name, "1")
    for name in ("PIP_FIND_LINKS", "UV_FIND_LINKS"):
        monkeypatch.setenv(name, built.wheels.as_uri())
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setenv("VIRTUALENV_NO_PERIODIC_UPDATE", "1")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    others = [folder for folder in os.environ["PATH"].split(os.pathsep) if not Path(folder, "besom").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join(others))
    return built


@pytest.fixture
def tool():
    """`tool(name)` gives a program's path. Without it the test is skipped, or fails under BESOM_REQUIRE_TOOLS."""

    def find(name):
        found = shutil.which(name, path=os.pathsep.join([str(SCRIPTS), os.environ["PATH"]]))
        if not found:
            (pytest.fail if os.environ.get("BESOM_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")
        return found

    return find
