"""However a file was saved it gives the same findings, and no file crashes or hangs a rule."""

import json
import random
import re
import resource
import subprocess

import pytest

from kit import TODAY, bullets, task, topic

KILN = "The kiln must cool for twelve hours before the café opens."
FILES = {
    **task(1, title="Fix bug", criteria=["(TBD)", "Looks good"], estimate=None, parent="task-404"),
    "backlog/config.yml": "default_status: Next\n",
    "backlog/tasks/task-1 - é [a].md": "---\nid: task-1\ntitle: UI themes\nstatus: Next\ndependencies:\n  - task-9\n---\n## Description\nWhy.\n",
    ".taskmaster/tasks/tasks.json": json.dumps(
        {"tasks": [{"id": 1, "title": "Fix it", "dependencies": [1], "subtasks": [{"id": 1}]}]}, indent=1
    )
    + "\n",
    ".beads/issues.jsonl": '{"id": "a", "title": "Fix bug", "status": "open", "dependencies": [{"depends_on_id": "b", "type": "blocks"}]}\n',
    ".besom.yaml": "rules:\n  task-estimate-missing: {severity: note}\n",
    "VERSION": "1.4.0\n",
    "PLAN.md": "## Phase 2 (pending)\n",
    "my memory [é]/MEMORY.md": (
        "## Project State\n- Version: 1.2.0\n- Phase 2: done\n\n## Index\n- [Kiln](kiln.md) — kiln\n- [Kiln](kiln.md) — kiln\n- [Cool](cool*.md)\n- [Gone](gone.md)\n\n"
        f"## Importer — DONE\n{bullets(5)}\n## Notes\n{bullets(140, 'Pot')}- Wedge the clay twice\n- Wedge the clay twice\n"
    ),
    "my memory [é]/kiln.md": topic(
        "kiln",
        "Rule: cool first",
        f"{KILN}\n\nIt cracked yesterday (2 April 2031). See [[later]], `a/b.py`, `make x` and `x_y`.",
    ),
    "my memory [é]/cool*.md": topic("cool", "cooling", KILN),
    "my memory [é]/old.md": topic("old", "mill", "Superseded by the new mill."),
    "cog/hot-memory.md": "- ~~Renew the permit~~\n- Shut <!-- until:2031-01-01 -->\n" + bullets(49),
    "cog/observations.md": "".join(f"- {2030 - n}-03-01 [kiln]: pot{n}\n" for n in range(51)),
    "cog/action-items.md": "".join(f"- [x] Fire load {n}\n" for n in range(11)),
    "cog/entities.md": "### Clayworks\nstatus: active | last: 2030-01-05\n",
    "lessons-learned.md": "## Workflow\n- Pin the image\n- Pin the image digest\n- Always wedge clay\n- Never wedge clay\n",
    "insights.jsonl": '{"insight": "Read the test"}\n{"insight": "Read the test"}\n',
}


def typed(pattern, replacement):
    return lambda name, text: (
        re.sub(pattern, replacement, text, flags=re.MULTILINE) if name.endswith(".md") else text
    ).encode()


SAVED = {
    "crlf": lambda name, text: text.replace("\n", "\r\n").encode(),
    "cr": lambda name, text: text.replace("\n", "\r").encode(),
    "bom": lambda name, text: text.encode("utf-8-sig"),
    "utf-16": lambda name, text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda name, text: f"\ufeff{text}".encode("utf-16-be"),
    "no final newline": lambda name, text: text.rstrip("\n").encode(),
}
TYPED = {
    "stars": typed(r"^- ", "* "),
    "pluses": typed(r"^- ", "+ "),
    "numbers": typed(r"^- ", "1. "),
    "upper case": typed(r"^(?:#+ .*|status: .*|\w+(?=:))", lambda match: match[0].upper()),
    "trailing spaces": typed(r"(?<=.)$", " "),
    "code page": lambda name, text: text.replace("é", "\udce9").encode("utf-8", "surrogateescape"),
}


def found(project):
    return [
        (each["rule"], each["severity"], each["path"], each["line"], each["fix"] and each["fix"]["safety"])
        for each in project.check("all").findings
    ]


@pytest.mark.parametrize("form", [*SAVED, *TYPED])
def test_every_form_gives_the_same_findings(project, form):
    project.write(FILES)
    expected = found(project)
    assert len({rule for rule, *_ in expected}) >= 25
    project.write({name: (SAVED | TYPED)[form](name, text) for name, text in FILES.items()})
    assert found(project) == expected


@pytest.mark.parametrize("form", SAVED)
def test_a_fix_keeps_the_form(project, form):
    project.write(FILES)
    project.fix("all")
    fixed = {
        name: project.read(name) for name in FILES if project.has(name) and "observations" not in name
    }  # appends end their line
    project.besom("besom", "undo", ok=(0,))
    project.write({name: SAVED[form](name, text) for name, text in FILES.items()})
    before = project.tree()
    project.fix("all")
    assert {name: (project.root / name).read_bytes() for name in fixed} == {
        name: SAVED[form](name, text) for name, text in fixed.items()
    }
    project.besom("besom", "undo", ok=(0,))
    assert project.tree() == before


PIECES = [
    *"\n\n\r\t `*_~|#[](){}<>:-\"'\\&!,.0\x0b\x1b\x85\u2028\ufeffİß中😀",
    "\n- ",
    "\n  - ",
    "\n## ",
    "\n---\n",
    "```\n",
    "<!--",
    "-->",
    "[[",
    "](",
    "\n> ",
    "null",
    "[]",
    "{}",
    "9999-99-99",
    "0001-01-01",
    "../../",
    "%00",
    "\\ud800",
    "1e999",
    "\n|a|b|\n|-|-|\n",
    "\n===\n",
    "²",
]


def mangle(chance, text):
    for _ in range(chance.randint(1, 6)):
        start = chance.randrange(min(len(text), 400) + 1)
        text = (
            text[:start]
            + "".join(chance.choices(PIECES, k=chance.randint(0, 3)))
            + text[start + chance.choice([0, 0, 1, 5, 40]) :]
        )
    return text


@pytest.mark.parametrize("seed", range(40))
def test_mangled_files_crash_nothing(project, seed):
    chance = random.Random(seed)
    project.write({name: mangle(chance, text) for name, text in FILES.items() if name != ".besom.yaml"})
    before = project.tree()
    asks = {finding["rule"] for finding in project.check("all").findings}
    project.fix("all", "--accept", ",".join(asks), "--promote", "each")
    project.besom("besom", "undo", ok=(0,))
    assert project.tree() == before


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))  # a hang is killed; this is no measure of speed
    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000, 1_500_000_000))


@pytest.mark.parametrize(
    "unit",
    [
        " ",
        "a",
        "[",
        "[a](",
        "`a` ",
        "<!--",
        "~~",
        "a/",
        "- ",
        "1",
        "yesterday ",
        "never ",
        "Version: ",
        '"',
        "|",
        "*a",
        "中",
        "_",
    ],
)
def test_a_long_run_of_one_thing_hangs_nothing(project, unit):
    run = unit * (60_000 // len(unit))
    project.write(
        FILES
        | {
            name: re.sub(
                r"^(- .{5}|## .|title: .|description: .|The )", lambda match: match[0] + run, text, count=3, flags=re.M
            )
            for name, text in FILES.items()
            if name.endswith(".md")
        }
    )
    done = subprocess.run(
        ["besom", "--today", TODAY], cwd=project.root, capture_output=True, text=True, preexec_fn=capped
    )
    assert (done.returncode, done.stderr) == (1, "")
