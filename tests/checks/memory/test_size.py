import pytest

from kit import bullets


def index_lines(count):
    return "".join(f"- [Note {n}](note{n}.md) — about pot{n}\n" for n in range(count))


@pytest.mark.parametrize(
    ("text", "status", "cut"),
    [
        pytest.param("", "OK", None, id="empty"),
        pytest.param(bullets(179), "OK", None, id="179"),
        pytest.param(bullets(180), "WARN", None, id="180"),
        pytest.param("\n\n" + bullets(200) + "\n\n", "WARN", None, id="blank ends"),
        pytest.param("\n\n" + bullets(201), "OVER", 203, id="the cut is a line on disk"),
        pytest.param(("x" * 200 + "\n") * 150, "OVER", 125, id="long lines"),
        pytest.param(("x" * 224 + "\n") * 101, "WARN", None, id="nine tenths of the size"),
        pytest.param(("中" * 100 + "\n") * 120, "OK", None, id="units, not bytes"),
        pytest.param(("😀" * 100 + "\n") * 130, "OVER", 125, id="surrogate pairs"),
        pytest.param(("x" * 124 + "\n") * 200, "WARN", None, id="LF"),
        pytest.param(("x" * 124 + "\r\n") * 200, "OVER", 199, id="CRLF"),
        pytest.param("x" * 30_000, "OVER", 1, id="one line"),
        pytest.param(
            "---\nname: m\n---\n<!--\na\nb\n-->\n" + bullets(200), "WARN", None, id="frontmatter and comments"
        ),
        pytest.param("```\n<!-- a -->\n```\n" + bullets(198), "OVER", 201, id="a comment in a fence counts"),
    ],
)
def test_what_claude_code_loads(project, text, status, cut):
    project.write({".claude/memory/MEMORY.md": text})
    report = project.check("memory")
    [file] = report.summary["memory"]["files"]
    assert (file["status"], file["cut_line"]) == (status, cut)
    assert report.rules == {"OK": [], "WARN": ["memory-near-limit"], "OVER": ["memory-over-limit"]}[status]


def test_findings_give_the_headroom_and_the_lost_entries(project):
    project.write({"a/MEMORY.md": bullets(185), "b/MEMORY.md": bullets(200) + "## Late\n- Kiln code\n  is 7\n"})
    report = project.check("memory")
    assert "room for 15 lines" in report.one("memory-near-limit")["message"]
    assert report.one("memory-over-limit")["data"]["lost"] == ["Late", "Kiln code"]


def test_both_rules_follow_a_configured_limit(project):
    project.write(
        {
            ".besom.yaml": "rules:\n  memory-over-limit: {with: {max_lines: 100}}\n",
            "a/MEMORY.md": bullets(90),
            "b/MEMORY.md": bullets(101),
        }
    )
    report = project.check("memory")
    assert (report.paths("memory-near-limit"), report.lines("memory-over-limit")) == (["a/MEMORY.md"], [101])


def test_openclaw_drops_the_middle(project):
    project.write(
        {
            "MEMORY.md": ("x" * 99 + "\n") * 300,
            "SOUL.md": "kind\n",
            "short/MEMORY.md": "x\n" * 300,
            "short/SOUL.md": "kind\n",
        }
    )
    long, short = project.check("memory").summary["memory"]["files"]
    assert (long["loader"], long["cut_line"], long["resume_line"], short["status"]) == ("openclaw", 141, 261, "OK")


def test_hermes_is_known_by_its_folder(project):
    project.write({".hermes/memories/MEMORY.md": ("x" * 99 + "\n") * 23})
    assert project.check("memory").lines("memory-over-limit") == [23]


def test_codex_counts_the_chain_and_claude_md_is_never_cut(project):
    text = ("é" * 49 + "x\n") * 200
    project.write({"AGENTS.md": text, "api/AGENTS.md": text, "CLAUDE.md": text * 5})
    assert project.check("memory").rules == []
    project.write({".codex/config.toml": ""})
    finding = project.check("memory").one("memory-over-limit")
    assert (finding["path"], finding["line"], finding["fix"]) == ("api/AGENTS.md", 128, None)


def test_an_index_gets_under_its_limit_only_with_consent(project):
    project.write({"memory/MEMORY.md": "# Index\n\n## Pots\n" + index_lines(200) + "\nThe key is in the shed.\n"})
    assert project.check("memory").one("memory-over-limit")["fix"]["safety"] == "ask"
    project.fix("memory")
    assert not project.has("memory/MEMORY-2.md")
    with project.fixed("memory", "--accept", "memory-over-limit"):
        pointer = "- [More memories](MEMORY-2.md) — the rest of this index\n"
        assert (
            project.read("memory/MEMORY.md")
            == f"# Index\n\n## Pots\n{index_lines(194)}{pointer}\nThe key is in the shed.\n"
        )
        moved = index_lines(200).removeprefix(index_lines(194))
        assert project.read("memory/MEMORY-2.md") == f"# Memory index, continued\n\n## Pots\n{moved}"
        assert not project.check("memory").of("memory-over-limit")


def test_table_rows_move_with_their_header(project):
    head = "| File | About |\n|---|---|\n"
    project.write({"memory/MEMORY.md": head + "".join(f"| [n{n}](n{n}.md) | pot |\n" for n in range(199))})
    with project.fixed("memory", "--accept", "memory-over-limit"):
        assert project.read("memory/MEMORY-2.md").endswith(
            head + "| [n197](n197.md) | pot |\n| [n198](n198.md) | pot |\n"
        )
        assert not project.check("memory").of("memory-over-limit")


def test_no_second_index_when_archiving_is_enough(project):
    done = f"## Importer — DONE\nIn {project.commit()}.\n{bullets(30)}"
    project.write({"memory/MEMORY.md": f"{done}\n## Index\n{index_lines(180)}"})
    assert project.check("memory").one("memory-over-limit")["fix"] is None
