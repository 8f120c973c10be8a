"""The prompt, on a real pseudo-terminal."""

import json
import os
import pty
import re
import select
import subprocess

import pytest

from fix.rig import STALE, append
from kit import TODAY, topic

END_OF_INPUT = "\x04"
JUNK = ["_lint-a.txt", "_lint-b.txt", "a.py.bak", "z/.DS_Store"]  # the third one asks


def converse(project, answers, *args, stdout=None, **env):
    """Type each answer at its prompt; a function is called first, and gives the answer. Gives the screen."""
    terminal, device = pty.openpty()
    command = ["besom", "fix", "--today", TODAY, *args]
    environment = os.environ | {"TERM": "xterm"} | env
    with subprocess.Popen(
        command, cwd=project.root, env=environment, stdin=device, stdout=stdout or device, stderr=device
    ) as process:
        os.close(device)
        screen, given = b"", 0
        try:
            while chunk := _read(terminal):
                screen += chunk
                if len(re.findall(rb"Apply\? [^\n]*: ", screen)) > given:
                    assert given < len(answers), screen.decode()
                    answer = answers[given]() if callable(answers[given]) else answers[given]
                    os.write(terminal, (answer if answer == END_OF_INPUT else f"{answer}\n").encode())
                    given += 1
        except BaseException:
            process.kill()
            raise
    os.close(terminal)
    assert given == len(answers) and process.returncode in (0, 1), screen.decode()
    return screen.decode()


def _read(terminal):
    assert select.select([terminal], [], [], 120)[0], "the command hangs"
    try:
        return os.read(terminal, 65536)
    except OSError:  # Linux says so when the other end is closed
        return b""


@pytest.fixture
def littered(project):
    project.commit({"a.py": "a"})
    project.write(dict.fromkeys(JUNK, "x"))
    return project


@pytest.mark.parametrize(
    ("answers", "args", "kept"),
    [
        (["y", "n", "YES", "no"], [], [1, 3]),
        (["n", "auto"], [], [0, 2]),
        (["", "all", "y", "q"], [], [1, 2, 3]),
        (["y", END_OF_INPUT], [], [0, 1, 2, 3]),
        (["n", "n", "n"], ["--accept", "backup-copies"], [0, 1, 3]),
        ([], ["--yes"], [2]),
        ([], ["--dry-run"], [0, 1, 2, 3]),
    ],
)
def test_answers(littered, answers, args, kept):
    converse(littered, answers, "cruft", *args)
    assert [number for number, name in enumerate(JUNK) if littered.has(name)] == kept


def test_the_diff_comes_in_colour_before_the_question(project):
    project.commit(STALE)
    assert re.search(r"\x1b\[[\d;]+m\+- Version: 2\.1\.0", converse(project, ["n"], "memory").partition("Apply?")[0])
    assert "\x1b" not in converse(project, ["y"], "memory", NO_COLOR="1") and "2.1.0" in project.read("MEMORY.md")


def test_a_file_written_while_the_question_waits_is_left_alone(project):
    def write_then_agree():
        append(project.root / "MEMORY.md", "- Just learned\n")
        return "y"

    project.commit(STALE)
    assert "Not applied: MEMORY.md:2" in converse(project, [write_then_agree], "memory")
    assert project.read("MEMORY.md") == STALE["MEMORY.md"] + "- Just learned\n"


def test_questions_stay_out_of_redirected_json(littered, tmp_path):
    with open(tmp_path / "out.json", "w") as out:
        converse(littered, ["y", "q"], "cruft", "--format", "json", stdout=out)
    assert [fix["path"] for fix in json.loads((tmp_path / "out.json").read_text())["applied"]] == JUNK[:1]


@pytest.mark.parametrize(("answers", "lines"), [(["all"], 3), (["y", "abort"], 1)])
def test_a_store_offers_all_and_abort(project, answers, lines):
    facts = {"kiln": "The kiln fires to cone six", "glaze": "Celadon needs iron", "shop": "Markets open on Sundays"}
    project.write({f"memory/{name}.md": topic(name, fact, f"{fact}.") for name, fact in facts.items()})
    project.write({"memory/MEMORY.md": f"- [Kiln](kiln.md) — {facts['kiln']}\n"})
    converse(project, answers, "store")
    assert project.read("memory/MEMORY.md").count(".md)") == lines
