"""Over generated memory: no line goes silently, a fix settles or says that it has not, and undo is exact."""

import codecs
import os
import random

import pytest

from fix.rig import runs, undo

SEEDS = range(int(os.environ.get("BESOM_SEEDS", "7")))
ALPHABETS = (
    "bcdfgklmprstvz",
    "éñøßçåłžğ",
    "бвгджзклмп",
    "αβγδζθλμξπ",
    "窯釉土器皿鉢壺轆轤",
    "بتثجحخدذرز",
    "कखगघचछजझटठ",
)
FORMS = (
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
ASKS = "completed-section,duplicate-entry,memory-over-limit,hot-memory-over-cap,entity-inactive,lesson-duplicate"


class Author:
    """Writes memory in one script. Every phrase has a serial number, by which it can be traced."""

    def __init__(self, seed):
        self.dice, self.phrases = random.Random(seed), []
        self.alphabet = ALPHABETS[seed % len(ALPHABETS)]

    def phrase(self):
        words = ("".join(self.dice.choices(self.alphabet, k=6)) for _ in range(self.dice.randint(3, 5)))
        self.phrases.append(f"{' '.join(words)} n{len(self.phrases)}x{self.dice.choice(['', '', ' 🏺'])}")
        return self.phrases[-1]

    def entries(self, least, most, *shapes):
        marker, lines = self.dice.choice("-*+"), []
        for _ in range(self.dice.randint(least, most)):
            day = f"{self.dice.randint(2028, 2030)}-{self.dice.randint(1, 12):02}-{self.dice.randint(1, 28):02}"
            lines.append(f"{marker} {self.dice.choice(shapes).format(self.phrase(), day=day)}")
            if self.dice.random() < 0.08:
                lines.append(f"  {marker} {self.phrase()}")
        return lines

    def with_repeats(self, lines):
        return lines + self.dice.sample([line for line in lines if line[0] != " "], self.dice.randint(0, 2))

    def memory(self, commit):
        lines = ["# Memory", "", "## Project State", "- Version: 2.0.0"]
        for _ in range(self.dice.randint(3, 8)):
            status, proof = self.dice.choice([("", []), (" — COMPLETE", [f"Landed in {commit}."]), (" ✅", [])])
            lines += ["", f"## {self.phrase()}{status}", *proof, *self.with_repeats(self.entries(8, 50, "{}"))]
            if self.dice.random() < 0.3:
                lines += ["", "```", f"## {self.phrase()}", "```"]
        return lines

    def files(self, commit):
        hot = ("{}", "{}", "{}", "~~{}~~", "DONE: {}", "FYI: {}", "{} <!-- until:{day} -->")
        observed = ("{day} [kiln]: {}", "{day} [clay, misc]: {}", "{day}: {}")
        entities = [
            (f"### {self.phrase()}", self.phrase(), f"status: active | last: {year}-05-01", "") for year in (2029, 2031)
        ]
        return {
            "MEMORY.md": self.memory(commit),
            "cog/hot-memory.md": ["# Hot", *self.entries(40, 65, *hot)],
            "cog/observations.md": self.entries(45, 60, *observed),
            "cog/studio/action-items.md": self.entries(10, 30, "[x] {}", "[x] {}", "[ ] {}"),
            "cog/studio/entities.md": [line for entity in entities for line in entity],
            "lessons-learned.md": ["## Workflow", *self.with_repeats(self.entries(5, 12, "{}"))],
        }

    def saved(self, lines):
        (bom, encoding), newline = self.dice.choice(FORMS), self.dice.choice(["\n", "\r\n"])
        return bom + (newline.join(lines) + self.dice.choice([newline, ""])).encode(encoding)


def form_and_text(raw):
    bom, encoding = next(form for form in reversed(FORMS) if raw.startswith(form[0]))
    text = raw[len(bom) :].decode(encoding)
    return (bom, {line.endswith("\r") for line in text.split("\n")[:-1]}), text


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_memory(project, seed):
    author = Author(seed)
    commit = project.commit({"package.json": '{"version": "2.1.0"}'})
    files = {name: author.saved(lines) for name, lines in author.files(commit).items()}
    project.commit(files, on="2031-01-01") if seed % 3 else project.write(files)
    accept = ["--accept", ASKS] if seed % 2 else []
    before, reports = project.tree(), []
    while not reports or "run the fix again" in reports[-1]:
        reports.append(project.fix("all", *accept).out)
        assert len(reports) < 6, reports[-1]
    settled = project.tree()
    assert settled != before and not any("differs from the plan" in report for report in reports)

    # The plan's diff quotes whatever goes, so only what is said after it counts as a report.
    reported = "".join(report.partition("\nApplied ")[2] for report in reports)
    kept = "".join(form_and_text(path.read_bytes())[1] for path in project.root.rglob("*.md"))
    assert [phrase for phrase in author.phrases if phrase not in kept and phrase not in reported] == []
    for name, raw in files.items():
        assert form_and_text((project.root / name).read_bytes())[0] == form_and_text(raw)[0], name

    project.fix("all", *accept)
    assert project.tree() == settled
    for _ in reports:
        undo(project)
    assert project.tree() == before and [run.state for run in runs(project)] == ["undone"] * len(reports)
