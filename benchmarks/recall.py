"""How many of the stale lines that maintainers later corrected does a tool find, at the commit before the correction?

    python benchmarks/recall.py CLONES [--facts FILE] [--ctxlint COMMAND] [--misses] [--keep DIR]

CLONES holds one full clone for each repository of the facts file, named OWNER+NAME. They are left as they are.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from precision import HERE, check, git, rows, share

PATIENCE = 120  # seconds for ctxlint at one commit


def checkout(clone: Path, commit: str, folder: Path) -> Path:
    if not folder.exists():
        git(clone, "clone", "--quiet", "--shared", "--no-checkout", ".", str(folder))
        git(folder, "fetch", "--quiet", "origin", "refs/replace/*:refs/replace/*")
        git(folder, "checkout", "--quiet", "--force", "-B", "measured", commit)
    return folder


def by_ctxlint(command: list[str], root: Path) -> list[tuple[str, int]] | None:
    """None when it does not finish in time."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        try:
            done = subprocess.run(
                [*command, "--format", "json"], cwd=root, env=environment, capture_output=True, timeout=PATIENCE
            )
        except subprocess.TimeoutExpired:
            return None
    return [(file["path"], issue["line"]) for file in json.loads(done.stdout)["files"] for issue in file["issues"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--facts", type=Path, default=HERE / "corrected-facts.tsv")
    parser.add_argument("--besom", default=shlex.join([sys.executable, "-m", "besom"]), help="the command to score")
    parser.add_argument("--ctxlint", metavar="COMMAND", help="score this ctxlint instead")
    parser.add_argument("--provable", action="store_true", help="only the facts that a program could prove")
    parser.add_argument("--misses", action="store_true", help="list the provable facts that were not found")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the checkouts here, for the next run")
    args = parser.parse_args()
    facts = [fact for fact in rows(args.facts) if fact["provable"] == "yes" or not args.provable]
    found: dict[str, list[tuple[str, int]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for repo, parent in dict.fromkeys((fact["repo"].replace("/", "+"), fact["parent"]) for fact in facts):
            root = checkout(args.clones / repo, parent, (args.keep or Path(scratch)).resolve() / f"{repo}@{parent[:7]}")
            if args.ctxlint and (issues := by_ctxlint(shlex.split(args.ctxlint), root)) is not None:
                found[parent] = issues
            elif args.ctxlint:
                print(f"Left out {repo} at {parent[:7]}: not finished after {PATIENCE} s")
            else:
                found[parent] = [
                    (each["path"], each["line"])
                    for each in check(shlex.split(args.besom), root, "memory", "instructions")
                ]
    facts = [fact for fact in facts if fact["parent"] in found]
    hits = [fact for fact in facts if (fact["path"], int(fact["line"])) in found[fact["parent"]]]
    provable = [fact for fact in facts if fact["provable"] == "yes"]
    print(f"{sum(map(len, found.values())):,} findings at {len(found)} commits\n\n| Facts | Found |\n|---|---|")
    print(f"| All | {share(len(hits), len(facts))} |")
    print(f"| Provable | {share(sum(fact in hits for fact in provable), len(provable))} |")
    for kind, number in Counter(fact["fact_kind"] for fact in provable).most_common():
        print(f"| … {kind} | {share(sum(fact in hits for fact in provable if fact['fact_kind'] == kind), number)} |")
    for fact in provable if args.misses else ():
        if fact not in hits:
            print(fact["repo"], fact["parent"][:7], f"{fact['path']}:{fact['line']}", fact["fact_kind"], fact["token"])


if __name__ == "__main__":
    main()
