import json
import re
import sys

import pytest

from besom.model import HOOKS
from kit import CHECKOUT, Report
from report.samples import build_demo


@pytest.fixture
def check(project, tmp_path):
    root = build_demo(tmp_path / "shop")

    def check(*arguments, files=None):
        project.write(files or {}, under=root)
        return project.check("all", "--root", root, *arguments)

    return check


def test_every_hook_finds_something_in_the_messy_project(check):
    report = check()
    assert {finding["hook"] for finding in report.findings} == set(HOOKS)
    assert report.one("stale-path")["data"]["current"] == "src/basket.js"
    assert (report.status, report.skipped) == (1, [])


def test_the_demo_tells_the_whole_story_and_leaves_the_user_alone(project):
    before = project.tree(with_git=True)
    out = project.spawn(sys.executable, CHECKOUT / "examples/demo.py", ok=(0,), GIT_DIR=str(project.root / ".git")).out
    assert re.findall(r"(?m)^\$ besom (.*)", out) == ["check", "fix --yes", "check", "undo"]
    first, second = map(int, re.findall(r"(?m)^Found (\d+) error", out))
    assert first > second and "Repoint to src/basket.js" in out.split("$ besom")[2]
    assert out.endswith("byte for byte.\n")
    assert project.tree(with_git=True) == before


def example(name):
    return "--config", CHECKOUT / "examples/config" / name


def test_the_usual_adjustments(check):
    report = check(*example("project.yaml"))
    assert report.lines("memory-over-limit") == [151]
    assert report.reasons("generated-graph-out") == ["safety-exclusion"]


def test_the_strict_configuration(check):
    assert check(*example("strict.yaml")).one("stale-path")["severity"] == "error"


def test_rules_of_ones_own(project):
    project.commit({"htmlcov/index.html": "x"})
    project.write({"run.prof": "x"})
    assert project.check("cruft", *example("own-rules.yaml")).rules == ["committed-coverage", "profiler-dumps"]
    project.fix("cruft", *example("own-rules.yaml"), "--accept", "committed-coverage")
    assert not project.has("run.prof") and project.has("htmlcov/index.html")
    assert "htmlcov" not in project.git("ls-files")


def fenced(page, language):
    return re.search(f"```{language}\n(.*?)```", (CHECKOUT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_manuals_configuration_works(project):
    project.write({".besom.yaml": fenced("configuration.md", "yaml"), "run.prof": "x"})
    assert Report(project.besom("besom", "--format", "json")).rules == ["profiler-dumps"]


def test_the_manuals_finding_is_one_from_the_messy_project(check):
    assert json.loads(fenced("formats.md", "json")) == check().one("stale-version")
