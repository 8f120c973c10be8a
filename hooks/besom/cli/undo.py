"""`besom undo`."""

from besom.cli import options
from besom.cli.runs import known_runs, made_here, named_runs
from besom.fix.snapshot import UNDONE
from besom.fix.undo import undo
from besom.text import count, inert


def main(arguments: list[str]) -> int:
    parser = options.parser("besom undo", "Restore what a fix changed. Later work is never overwritten.")
    parser.add_argument("run", nargs="?", metavar="RUN", help="default: the last run made here that is not undone")
    args = parser.parse_args(arguments)
    root = options.root_of(args.root)
    known = known_runs(root)
    name = args.run or next((run.id for run in reversed(known) if run.state != UNDONE and made_here(run, root)), None)
    runs = [run for run in named_runs(known, name) if run.state != UNDONE] if name else []
    lines, complete = [] if runs else ["Nothing to undo here. `besom runs` lists the snapshots."], True
    for run in runs:
        result = undo(run)
        lines += [
            f"Restored {count(len(result.restored), 'path')} from run {run.id}",
            *(f"  {path}" for path in result.restored),
        ]
        if result.refused:
            complete = False
            lines += [
                "Not restored, so as not to overwrite later work:",
                *(f"  {sentence}" for sentence in result.refused),
            ]
    print("\n".join(map(inert, lines)))
    return 0 if complete else 1
