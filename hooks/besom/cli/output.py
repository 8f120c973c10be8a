"""Write a report where the options say, and give the exit status."""

import argparse
import os
import sys
from typing import TextIO

from besom import engine
from besom.cli import CRASH
from besom.model import Report, UserError
from besom.report import render


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def write_file(location: str, text: str) -> None:
    try:
        os.makedirs(os.path.dirname(location) or ".", exist_ok=True)
        with open(location, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except OSError as error:
        raise UserError(f"cannot write {location}: {error.strerror}") from None


def finish(args: argparse.Namespace, report: Report) -> int:
    for name in ("json", "sarif", "markdown"):
        if location := getattr(args, name):
            write_file(location, render(name, report))
    for crash in report.crashes:
        print(f"besom: this is a bug in Besom. Please report it. {crash}", file=sys.stderr)
    return CRASH if report.crashes else int(engine.fails(report, args.fail_on))


def command_line(program: str, args: argparse.Namespace, root_only: bool = False) -> str:
    """A command that looks at the same files as this run."""
    named = {"--root": args.root}
    named |= {} if root_only else {"--memory-dir": args.memory_dir, "--config": args.config, "--scope": args.scope}
    words = [word for option, value in named.items() if value for word in (option, value)]
    if not words:
        return program
    import shlex

    return f"{program} {shlex.join(words)}"
