"""Times Besom against its peers on generated repositories and prints a Markdown table.

A missed target is a result, not a failure. The run fails when a command crashes or misses a planted fault.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from environments import PEERS, install_besom
from rows import ROWS, Bench, Comparison
from timing import Command, Result, measure

MAX_MEGABYTES = 300
HEADER = f"""\
| Row | Besom | Median | Against | Median | Ratio | Target | Result | Peak MB (under {MAX_MEGABYTES}) | Its peak MB |
|---|---|--:|---|--:|--:|--:|---|--:|--:|"""


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="besom-bench-") as scratch:
        work = (options.work or Path(scratch)).resolve()
        home = work / "home"
        home.mkdir(parents=True, exist_ok=True)
        bench = Bench(work, Path(sys.executable).parent if options.current else install_besom(work / "besom"))
        print(f"{conditions(options.rounds)}\n\n{HEADER}", flush=True)
        for name in options.rows:
            comparisons = ROWS[name](bench)
            commands = commands_of(comparisons)
            if options.verbose:
                print(*commands, sep="\n", file=sys.stderr)
            results = measure(commands, options.rounds, home)
            require_same_pairs(results)
            for comparison in comparisons:
                print(table_line(name, comparison, results), flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"names or globs; default all of: {', '.join(ROWS)}")
    parser.add_argument("--rounds", type=int, default=7, help="timed runs of each command (default 7)")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep workloads and environments here between runs")
    parser.add_argument("--current", action="store_true", help="time this environment's Besom, not a fresh wheel")
    parser.add_argument("--verbose", action="store_true", help="print each command on standard error")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    patterns = options.rows or ["*"]
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in ROWS):
            parser.error(f"no row matches {pattern!r}; the rows are {', '.join(ROWS)}")
    options.rows = [name for name in ROWS if any(fnmatch(name, pattern) for pattern in patterns)]
    return options


def conditions(rounds: int) -> str:
    git = subprocess.check_output(["git", "--version"], text=True).strip()
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; "
        f"Python {platform.python_version()}; {git}; {', '.join(PEERS)}. Rounds: {rounds}."
    )


def commands_of(comparisons: list[Comparison]) -> list[Command]:
    named = (command for each in comparisons for command in (each.ours, each.theirs, each.start_up) if command)
    return list(dict.fromkeys(named))


def require_same_pairs(results: dict[Command, Result]) -> None:
    found = [json.loads(result.output)["pairs"] for command, result in results.items() if command.times_itself]
    if any(not pairs or pairs != found[0] for pairs in found):
        raise SystemExit(f"The searches must find the same pairs, and some. Found: {[len(pairs) for pairs in found]}")


def table_line(name: str, comparison: Comparison, results: dict[Command, Result]) -> str:
    ours, theirs = results[comparison.ours], results[comparison.theirs]
    label, against = comparison.ours.label, comparison.theirs.label
    if theirs.runs < ours.runs:
        against += " (one run)"
    quantity, show = comparison.quantity, "{:.0f} MB".format if comparison.quantity == "megabytes" else duration
    start_up = getattr(results[comparison.start_up], quantity) if comparison.start_up else 0
    own, other = getattr(ours, quantity) - start_up, getattr(theirs, quantity) - start_up * comparison.theirs.is_besom
    label += {"cpu": ": CPU", "megabytes": ": memory"}.get(quantity, "")
    label += f", less {show(start_up)} of start-up" if start_up else ""
    ratio, shown = own / other, (show(own), show(other))
    target, verdict = "none", ""
    if comparison.target is not None:
        target, verdict = f"≤ {comparison.target:g}", "met" if ratio <= comparison.target else "**missed**"
    peak = f"{ours.megabytes:.0f}" if ours.megabytes < MAX_MEGABYTES else f"{ours.megabytes:.0f} **missed**"
    cells = [name, label, shown[0], against, shown[1], f"{ratio:.3g}", target, verdict, peak, f"{theirs.megabytes:.0f}"]
    return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


if __name__ == "__main__":
    main()
