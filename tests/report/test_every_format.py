import re

import pytest

from besom.report import FORMATS
from kit import TODAY, Project, task
from report.samples import build_demo, make_hostile


@pytest.fixture
def outputs(project):
    make_hostile(project)
    return {name: project.besom("besom", "--format", name, ok=(1,)).out for name in FORMATS}


def test_text_from_files_is_short_and_steers_no_terminal_or_runner(outputs):
    for name, out in outputs.items():
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|##\[|w{130}", out), name
        commands = [line for line in out.splitlines() if line.lstrip().startswith("::")]
        assert all(name == "github" and re.match("::(error|warning|notice) file=", line) for line in commands), name


@pytest.mark.parametrize("name", FORMATS)
def test_exit_status_does_not_depend_on_the_format(project, name):
    assert project.besom("besom", "--format", name).status == 0
    project.write(task(1, criteria=["(TBD)"]))
    assert project.besom("besom", "--format", name).status == 1
    assert project.besom("besom", "--format", name, "--fail-on", "never").status == 0


def test_a_file_name_that_is_not_utf8_gives_valid_output(project):
    try:
        project.write({"caf\udce9/.DS_Store": "x"})
    except OSError:
        pytest.skip("this filesystem takes only UTF-8 names")
    for name in FORMATS:
        out = project.besom("besom-cruft", "--format", name).out
        assert b"caf" in out.encode("utf-8"), name


def test_output_does_not_depend_on_hash_order(project, tmp_path):
    root = build_demo(tmp_path / "shop")
    command = ("besom", "--root", root, "--format", "json", "--today", TODAY)
    assert len({project.spawn(*command, PYTHONHASHSEED=seed).out for seed in "123"}) == 1


def test_a_workspace_has_paths_from_its_root(project, tmp_path):
    build_demo(tmp_path / "all/shop")
    Project(tmp_path / "all/tidy")
    for name in FORMATS:
        assert "shop/MEMORY.md" in project.besom("besom", "--root", tmp_path / "all", "--format", name).out, name
