import gzip
import hashlib
import json

import pytest

from besom.report import render, sarif
from kit import bullets, task
from report.samples import RULE, finding, report


def run_of(text):
    log = json.loads(text)
    [run] = log["runs"]
    assert log["version"] == "2.1.0"
    return run


def where(result):
    location = result["locations"][0]["physicalLocation"]
    return location["artifactLocation"]["uri"], location["region"]["startLine"]


def test_a_clean_run_has_empty_results(project):
    assert run_of(project.besom("besom", "--format", "sarif").out)["results"] == []


@pytest.mark.parametrize("severity", ["error", "warning", "note"])
def test_a_result_states_its_level_and_points_at_its_rule(severity):
    run = run_of(render("sarif", report(finding(severity=severity, evidence="Git says so."))))
    [result] = run["results"]
    assert (result["level"], result["message"]["text"]) == (severity, "It is stale. Git says so.")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == RULE.id


@pytest.mark.parametrize(
    ("rule", "short", "full"),
    [
        (RULE, "Some rule", "Because."),
        (RULE._replace(why="y" * 2000), "Some rule", "y" * 1024),
        (RULE._replace(why="", title=""), RULE.id, RULE.id),
    ],
)
def test_a_rule_is_always_described(rule, short, full):
    [described] = run_of(render("sarif", report(rules={rule.id: rule})))["tool"]["driver"]["rules"]
    assert (described["shortDescription"]["text"], described["fullDescription"]["text"]) == (short, full)
    assert described["help"]["text"].endswith("Bad: No\n\nGood: Yes")


@pytest.mark.parametrize(
    ("path", "uri"),
    [("a b/é.md", "a%20b/%C3%A9.md"), ("c:d/#1?%.md", "c%3Ad/%231%3F%25.md"), ("caf\udce9\\x", "caf%E9%5Cx")],
)
def test_uris_are_percent_encoded(path, uri):
    assert where(run_of(render("sarif", report(finding(path, None))))["results"][0]) == (uri, 1)


def test_uris_start_at_the_top_of_the_repository(project):
    project.write({"web/MEMORY.md": bullets(210)})
    run = run_of(project.besom("besom-memory", "--root", "web", "--format", "sarif").out)
    assert [where(result) for result in run["results"]] == [("web/MEMORY.md", 201)]


def test_a_message_makes_no_link_or_placeholder():
    [result] = run_of(render("sarif", report(finding(message="See [here](1) for {0} in a\\b"))))["results"]
    assert result["message"]["text"] == "See [here] (1) for {{0}} in a\\b."


def test_only_folders_and_missing_files_get_githubs_line_hash(project):
    project.write({"file.md": "x", "folder/x": "x"})
    top = str(project.root)
    results = run_of(render("sarif", report(*map(finding, ("file.md", "folder", "gone.md")), root=top, top=top)))
    keys = [list(result["partialFingerprints"]) for result in results["results"]]
    assert keys == [["besom/v1"], ["besom/v1", "primaryLocationLineHash"], ["besom/v1", "primaryLocationLineHash"]]


def test_suppressed_and_outside_findings_are_left_out(project):
    project.write({"MEMORY.md": bullets(210)}, under=project.home_store)
    project.write(task(1, criteria=["(TBD) <!-- besom: ignore task-acceptance-placeholder -->"]))
    ran = project.besom("besom", "--format", "sarif")
    assert (ran.status, run_of(ran.out)["results"]) == (1, [])


def test_a_folder_whose_name_extends_the_tops_is_outside():
    assert run_of(render("sarif", report(finding("/repo-2/MEMORY.md"))))["results"] == []


def test_past_25000_results_the_most_severe_are_kept():
    run = run_of(render("sarif", report(*[finding(severity="note")] * 25_001, finding(severity="error"))))
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    [notice] = run["invocations"][0]["toolExecutionNotifications"]
    assert notice["message"]["text"].startswith("Left out 2 less severe results")


def test_past_the_gzipped_size_the_most_severe_are_kept(monkeypatch):
    monkeypatch.setattr(sarif, "MAX_GZIPPED", 5000)
    notes = [finding(message=hashlib.sha512(bytes(n)).hexdigest(), severity="note") for n in range(300)]
    text = render("sarif", report(*notes, finding(severity="error")))
    assert len(gzip.compress(text.encode(), 6)) <= 5000
    assert run_of(text)["results"][0]["level"] == "error" and "Left out" in text


def test_a_crash_is_an_unsuccessful_run():
    [invocation] = run_of(render("sarif", report(crashes=("some-rule crashed:\nTraceback",))))["invocations"]
    assert invocation["executionSuccessful"] is False
    assert invocation["toolExecutionNotifications"] == [{"message": {"text": "some-rule crashed."}, "level": "error"}]
