import fcntl
import json
import subprocess

import pytest

from kit import bullets

FILE = "lessons-learned.md"
SHORT = "- Pin the base image digest in release builds <!-- id:W1 -->\n"
LONG = "- Pin the base image digest in release builds and nightly builds, since tags move <!-- id:W2 -->\n"
OPPOSITES = (
    "- Always run migrations before each deploy <!-- id:W3 -->\n- Never run migrations before deploy <!-- id:W4 -->\n"
)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Pin the image digest", "pin the image digest.", ("duplicate", "safe")),
        ("Prefer tabs over spaces", "Prefer spaces over tabs", ("duplicate", "ask")),
        ("alpha beta gamma", "alpha beta delta", ("duplicate", "ask")),
        ("Serve staging on port 80", "Serve staging on port 8080 behind nginx", None),
        ("发布前先运行数据库迁移", "发布前先运行数据库迁移脚本", ("duplicate", "safe")),
        ("Проверяй миграции перед релизом", "проверяй миграции перед каждым релизом", ("duplicate", "ask")),
        ("Always run tests before merging", "Never merge without running tests", None),
        (
            "Always pin versions; never use latest tags",
            "Always pin versions; never use latest tags in CI",
            ("duplicate", "safe"),
        ),
        ("Cache builds in CI", "Cache builds in CI, as runners are not reused", ("duplicate", "safe")),
        ("Always pin dependency versions in CI", "Never skip dependency checks in CI", None),
        ("Always use tabs", "Never use spaces", None),
        ("Always run migrations before deploy", "Never run migrations before deploy", ("contradiction", "ask")),
        ("Always alpha beta gamma delta", "Never alpha beta epsilon zeta", ("contradiction", "ask")),
        ("Do squash commits on merge", "Don’t squash commits on merge", ("contradiction", "ask")),
        ("Squash commits on merge", "Do not squash commits on merge", ("contradiction", "ask")),
        ("Enable caching in CI", "Disable caching in CI", ("contradiction", "ask")),
        ("The client is thread safe", "The client is not thread safe", ("contradiction", "ask")),
        ("Use port 8080 for staging", "Use port 9090 for staging", ("contradiction", "ask")),
        ("Set the timeout to 30s", "Set the timeout to 60s", ("contradiction", "ask")),
        *[
            (one, other, ("contradiction", "ask"))
            for one, other in (
                ("Use mocks for payment tests", "Avoid mocks for payment tests"),
                ("Before a deploy, always run the migrations", "Never run the migrations before a deploy"),
                ("Always pin dependency versions", "Never freeze dependency versions"),
                ("Deploy staging from `main`", "Deploy staging from `develop`"),
                ("Keep 3 replicas and 10 workers in production", "Keep 5 replicas and 20 workers in production"),
                ("Retry uploads three times", "Retry uploads five times"),
                ("Set the log level to debug in staging", "Set the log level to info in staging"),
                ("Store uploads in /var/data", "Store uploads in /srv/files"),
            )
        ],
        ("Always verify the working directory", "Never assume the working directory", None),
        ("Edit `cart.py` before running `lint`", "Edit `tax.py` before running `docs`", ("duplicate", "ask")),
        ("Use port `8080` for staging", "Use port 8080 for staging", ("duplicate", "ask")),
    ],
)
def test_pairs(project, one, other, expected):
    project.write({FILE: f"## Workflow\n- {one}\n- {other}\n"})
    found = [
        (finding["rule"].removeprefix("lesson-"), finding["fix"]["safety"])
        for finding in project.check("lessons").findings
    ]
    assert found == ([expected] if expected else [])


def test_the_measures_are_given(project):
    project.write(
        {FILE: "- alpha beta gamma\n- alpha beta delta\n- Always red green blue pink\n- Never red green grey teal\n"}
    )
    report = project.check("lessons")
    assert (
        report.one("lesson-duplicate")["data"]["jaccard"],
        report.one("lesson-contradiction")["data"]["overlap"],
    ) == (0.5, 0.25)
    assert report.one("lesson-duplicate")["message"].startswith("Line 2 repeats line 1")


@pytest.mark.parametrize("form", ["**{}:** {}\n\n", "- **{}**: {}\n", "### {}\n{}\n\n"])
def test_a_heading_with_its_parts_is_one_lesson(project, form):
    def lesson(title, problem, fix):
        return f"## {title}\n" + form.format("Problem", problem) + form.format("Fix", fix)

    first, second = lesson("Kiln", "Shelves cracked", "Restart it"), lesson("Glaze", "Drips ran off", "Restart it")
    project.write({FILE: f"# Lessons\n\nA log.\n\n{first}{second}{first}"})
    report = project.check("lessons")
    assert (report.summary["lessons"]["lessons"], report.rules) == (3, ["lesson-duplicate"])
    with project.fixed("lessons"):
        assert project.read(FILE).rstrip() == f"# Lessons\n\nA log.\n\n{first}{second}".rstrip()


def test_lessons_that_differ_only_in_their_code_are_not_dropped_unasked(project):
    project.write(
        {FILE: "## Reset the kiln\nRun this:\n```\nkiln off\n```\n## Reset the kiln\nRun this:\n```\nkiln on\n```\n"}
    )
    assert project.check("lessons").one("lesson-duplicate")["fix"]["safety"] == "ask"


@pytest.mark.parametrize("number", ["{}.", "Lesson {}:", "#{}"])
def test_the_number_of_a_heading_is_no_value(project, number):
    project.write({FILE: "".join(f"## {number.format(n)} Cool the kiln\nShelves crack otherwise.\n" for n in (1, 2))})
    assert project.check("lessons").rules == ["lesson-duplicate"]


def test_of_identical_lessons_the_one_with_an_id_stays(project):
    project.write({FILE: SHORT.replace(" <!-- id:W1 -->", "") + SHORT, "lessons-index.md": "# Index"})
    with project.fixed("lessons"):
        assert project.read(FILE) == SHORT
        assert project.read("lessons-index.md").splitlines() == [
            "# Index",
            "[W1] Pin the base image digest in release builds",
        ]


def test_identical_lessons_are_one_group(project):
    project.write({FILE: "- Keep commits small\n" * 4})
    assert project.check("lessons").one("lesson-duplicate")["data"]["dropped"] == ["line 2", "line 3", "line 4"]


@pytest.mark.parametrize(("held", "expected"), [(44, []), (45, ["lessons-near-cap"]), (60, ["lessons-near-cap"])])
def test_the_cap(project, held, expected):
    project.write({FILE: "## Shelves\n" + bullets(held)})
    assert project.check("lessons").rules == expected


def test_the_fix_keeps_the_specific_lesson_and_rebuilds_the_index(project):
    many = "".join(f"- Rule{n} {'x' * 80}{n} <!-- id:R{n} -->\n" for n in range(9))
    project.write({FILE: SHORT + LONG + many, "lessons-index.md": "# Index\n[W1] Pin\n"})
    with project.fixed("lessons"):
        assert project.read(FILE) == LONG + many
        listed = "".join(f"[R{n}] Rule{n} {'x' * 64}\n" for n in range(4))
        assert (
            project.read("lessons-index.md")
            == f"# Index\n[W2] Pin the base image digest in release builds and nightly builds\n{listed}"
        )


def test_a_contradiction_is_accepted_by_fingerprint_only(project):
    project.write({FILE: OPPOSITES})
    project.fix("lessons", "--accept", "lesson-contradiction")
    assert project.read(FILE) == OPPOSITES
    with project.fixed("lessons", "--accept", project.check("lessons").findings[0]["fingerprint"]):
        assert project.read(FILE) == OPPOSITES.replace("<!-- id:W4", "<!-- review: contradicts W3 --> <!-- id:W4")
        assert project.check("lessons").rules == []


def test_the_fix_waits_for_the_lock(project):
    project.write({FILE: SHORT + LONG, f"{FILE}.lock": "pid 1"})
    with open(project.root / f"{FILE}.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        fix = subprocess.Popen(["besom-lessons", "--apply"], cwd=project.root, stdout=subprocess.PIPE, text=True)
        assert any(line.startswith("Footprint") for line in fix.stdout)  # the plan is out, so only the lock holds it
        with pytest.raises(subprocess.TimeoutExpired):
            fix.wait(0.5)
        assert project.read(FILE) == SHORT + LONG
    fix.communicate()
    assert (project.read(FILE), project.read(f"{FILE}.lock")) == (LONG, "pid 1")


def test_insights_in_the_home_folder(project):
    texts = ["Read the test first", "Always batch small reviews", "Never batch small reviews", "Read the test first"]
    lines = [json.dumps({"insight": text, "n": n}) + "\n" for n, text in enumerate(texts)]
    project.write({".rdf/insights.jsonl": "not json\n" + "".join(lines)}, under=project.home)
    assert project.check("lessons").rules == ["insight-duplicate", "unreadable-file"]
    assert project.check("lessons", "--scope", "project").rules == project.check("all").rules == []
    with project.fixed("lessons"):
        assert (project.home / ".rdf/insights.jsonl").read_text() == "not json\n" + "".join(lines[:3])


def test_besom_memory_runs_this_hook_when_asked_or_when_it_has_nothing_else(project):
    project.write({f".rdf/{FILE}": bullets(44)}, under=project.home)
    assert (
        "lessons" not in project.check("memory").summary and "lessons" in project.check("memory", "--lessons").summary
    )
    project.write({f".rdf/{FILE}": bullets(45)}, under=project.home)
    assert project.check("memory").rules == ["lessons-near-cap"]
    project.write({"MEMORY.md": "- a\n"})
    assert project.check("memory").rules == []
