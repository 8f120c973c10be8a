import shlex
import sys

from kit import CHECKOUT, Project, bullets


def test_findings_are_scored_against_labels_and_against_another_version(tmp_path):
    project = Project(tmp_path / "clones/acme+shop")
    commit = project.commit({f"{name}/MEMORY.md": bullets(201) for name in "abc"})
    labels = [("a", commit, "true"), ("b", commit, "false"), ("missed", commit, "true"), ("c", "another", "true")]
    rows = "".join(
        f"acme/shop\t{at}\tmemory-over-limit\t{name}/MEMORY.md\t201\t{verdict}\n" for name, at, verdict in labels
    )
    (tmp_path / "labels.tsv").write_text("repo\tcommit\trule\tpath\tline\tverdict\n" + rows)
    silent = shlex.join([sys.executable, "-c", "print('{\"findings\": []}')"])
    script = CHECKOUT / "benchmarks/precision.py"
    out = project.spawn(
        sys.executable, script, tmp_path / "clones", "--labels", tmp_path / "labels.tsv", "--against", silent, ok=(0,)
    ).out
    assert "| `memory-over-limit` | error | 3 | 1 | 1/2 (50%) | 1/2 (50%) | missed |" in out
    assert (
        "3 new or changed, 0 gone or changed" in out
        and "+\tunlabelled\tacme/shop\tmemory-over-limit\tc/MEMORY.md" in out
    )
