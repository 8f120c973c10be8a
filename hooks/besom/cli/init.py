"""`besom init`: set Besom up in a repository. Its edits go through the fixer, so `besom undo` takes them back."""

import argparse
import json
import os
import sys
from urllib.parse import unquote, urlparse

from besom.cli import options, setup_files
from besom.cli.narrator import Narrator
from besom.cli.survey import survey
from besom.engine.baseline import baseline_text
from besom.fix import prompt
from besom.fix.apply import apply, new_run_id
from besom.fix.guard import Guard
from besom.fix.plan import Proposal, plan
from besom.model import BASELINE_FILE, HOOKS, Append, Finding, Fix, Report, Settings, Span, Splice, UserError
from besom.read import paths
from besom.read.git import find_repo
from besom.text import count

_EXTRAS = {
    "workflow": "a GitHub Actions workflow",
    "agent-hook": "the Claude Code hook, in .claude/settings.json",
    "baseline": "a baseline of today's findings",
}


def main(arguments: list[str]) -> int:
    parser = options.parser("besom init", "Add the hooks that this repository needs to .pre-commit-config.yaml.")
    parser.add_argument(
        "--repo-url", "--url", metavar="URL", help="Besom's git URL or path (default: where it was installed from)"
    )
    parser.add_argument("--rev", help="the tag or commit to pin (default: the installed one)")
    for name, what in _EXTRAS.items():
        parser.add_argument(f"--{name}", action="store_true", help=f"also add {what}")
    parser.add_argument("--yes", action="store_true", help="write without asking")
    parser.add_argument("--dry-run", action="store_true", help="show the changes only")
    args = parser.parse_args(arguments)
    root, say = options.root_of(args.root), Narrator(sys.stdout)
    if (repo := find_repo(root)) is None or repo.top != root:
        raise UserError(f"{root} is not the top of a git repository")
    project, report = survey(root, None, Settings(use_baseline=False), HOOKS).members[""]
    hooks = [
        hook
        for hook, account in report.accounts.items()
        if "looked" not in account.measures and account.measures.get("stores") != []
    ]
    say.lines([f"This repository has something to check for: {', '.join(hooks)}."])
    url, rev = _origin(args)
    edits = {
        "hooks": setup_files.pre_commit_config(project, url, rev, hooks),
        "workflow": setup_files.workflow(project, url, rev),
        "agent-hook": setup_files.agent_settings(project),
        "baseline": None
        if project.exists(BASELINE_FILE) or not report.findings
        else Append(BASELINE_FILE, baseline_text(report.findings)),
    }
    asking = sys.stdin.isatty() and sys.stdout.isatty() and not (args.yes or args.dry_run)
    wanted = {
        name: edit
        for name, edit in edits.items()
        if edit and (name == "hooks" or asking or getattr(args, name.replace("-", "_")))
    }
    offered = [_proposal(name, edit, report) for name, edit in wanted.items()]
    guard = Guard(project)
    say.plan(plan(project, offered, guard))
    accepted = [
        each
        for each in offered
        if not args.dry_run and (args.yes or (asking and prompt.ask(f"{each.fix.title}? [y/N] ") in ("y", "yes")))
    ]
    for outcome in apply(project, guard, accepted, new_run_id()):
        say.outcome(outcome)
    if accepted:
        say.lines(["Next: `pre-commit install`, then commit these files. `besom undo` takes this back."])
    else:
        say.lines(
            [
                "Nothing was changed." + " Add --yes to write this." * (not asking)
                if offered
                else "The hooks are set up already."
            ]
        )
    if "workflow" in wanted and "://" not in url and "@" not in url:
        say.lines(["The workflow installs Besom from a local path, which a runner cannot reach: give --repo-url."])
    say.lines(
        f"Also on offer: --{name} adds {what}." for name, what in _EXTRAS.items() if edits[name] and name not in wanted
    )
    return 0


def _proposal(name: str, edit: Splice | Append, report: Report) -> Proposal:
    what = _EXTRAS.get(name, "the hooks").replace("today's findings", count(len(report.findings), "finding"))
    return Proposal(Fix(f"Add {what}", "safe", (edit,)), (Finding(Span(edit.path), "", rule=name),))


def _origin(args: argparse.Namespace) -> tuple[str, str]:
    """Besom has no public address, so pin what the user named, or else what pip installed."""
    from importlib.metadata import distribution

    record = json.loads(distribution("besom").read_text("direct_url.json") or "{}")
    url = args.repo_url or (record.get("url") if "archive_info" not in record else None)
    if not url:
        raise UserError("cannot tell where Besom was installed from. Give its git URL or path with --repo-url.")
    local = unquote(urlparse(url).path) if url.startswith("file://") else url
    if os.path.isdir(local):
        url, repo = paths.real(local), find_repo(paths.real(local))
        rev = args.rev or (repo and repo.head)
    else:
        checkout = (
            find_repo(paths.real(unquote(urlparse(record.get("url", "")).path))) if "dir_info" in record else None
        )
        rev = args.rev or record.get("vcs_info", {}).get("commit_id") or (checkout and checkout.head)
    if not rev:
        raise UserError(f"cannot tell which commit of {url} to pin. Name it with --rev.")
    return url, rev
