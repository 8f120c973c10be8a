"""`besom fix`: plan, confirm, apply, report."""

import argparse
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from besom.cli import options
from besom.cli.check import look
from besom.cli.narrator import Narrator
from besom.cli.output import command_line, finish
from besom.cli.survey import Survey, load_config
from besom.engine.workspace import mark_in
from besom.fix import describe, events, prompt
from besom.fix.apply import apply, interrupted, new_run_id, resume
from besom.fix.guard import Guard
from besom.fix.plan import OVERLAP, Plan, Proposal, plan, proposals
from besom.model import Report, Settings, UserError
from besom.report import json, render, skips_in_words, tally, text
from besom.text import count, inert, suggestion

_UNDER_RUNNER = (
    "Preview only: when an edit conflicts with their stash, pre-commit and prek roll back half of it. "
    "Run `besom fix` by hand."
)


class Work(NamedTuple):
    """One repository's share of a fix."""

    member: str
    guard: Guard
    offered: list[Proposal]
    shown: Plan


def main(arguments: list[str]) -> int:
    parser = options.parser("besom fix", "Show what can be fixed, ask, then fix it. `besom undo` takes a fix back.")
    options.add_hooks(parser)
    options.add_fixing(parser)
    options.add_output(parser)
    options.add_checking(parser)
    return run(parser.parse_intermixed_args(arguments), ["besom fix", *arguments])


def run(args: argparse.Namespace, typed: list[str]) -> int:
    settings, say = options.settings_of(args), Narrator(sys.stdout if args.format == "text" else sys.stderr)
    yes = args.yes or args.apply
    may_write = not args.dry_run and not settings.under_runner and (yes or (sys.stdin.isatty() and say.stream.isatty()))
    found = _after_resuming(args, settings, may_write, say)
    named = _named(args, found, say)
    events.append(args.events, list(events.planned(found.report)))

    def consented(each: Proposal) -> bool:
        by_rule = not each.fix.one_by_one and each.findings[0].rule in named
        return (
            by_rule
            or any(finding.fingerprint in named for finding in each.findings)
            or (yes and each.fix.safety == "safe")
        )

    work = [_prepare(member, found, consented if yes and may_write else None) for member in found.members]
    say.painted(text.account_lines(found.report, say.style))
    say.lines(skips_in_words(found.report))
    for each in work:
        say.plan(each.shown, each.member)
    chosen = [[one for one in each.offered if consented(one)] for each in work]
    if may_write and not yes:
        chosen = _confirm(work, chosen)
    result, applied, run_id = found.report, [], new_run_id()
    for each, accepted in zip(work, chosen, strict=True):
        applied += _apply(each, accepted, run_id, args, say) if may_write else []
    if applied:
        result = look(args, settings._replace(verdicts=None)).report
        refused = tuple(finding for finding in found.report.findings if finding.data.get("refused"))
        result = result._replace(findings=result.findings + refused, crashes=found.report.crashes + result.crashes)
        say.painted(["", *text.account_lines(result, say.style)])
    events.append(args.events, list(events.to_review(result)))
    _close(result, bool(applied), may_write, args, typed, settings, say)
    if args.format == "json":
        planned = [item for each in work for item in _plan_json(each)]
        sys.stdout.write(json.render(result, {"plan": planned, "applied": applied, "run": run_id if applied else None}))
    elif args.format != "text":
        sys.stdout.write(render(args.format, result))
    return finish(args, result)


def _after_resuming(args: argparse.Namespace, settings: Settings, may_write: bool, say: Narrator) -> Survey:
    found = look(args, settings)
    unfinished = [(project, run) for project, _ in found.members.values() for run in interrupted(project)]
    if not may_write:
        say.lines(
            f"Run {run.id} was interrupted: `besom fix --yes` finishes it, `besom undo` takes it back."
            for _, run in unfinished
        )
    elif unfinished:
        say.lines(line for project in dict(unfinished) for line in resume(project))
        return look(args, settings)
    return found


def _named(args: argparse.Namespace, found: Survey, say: Narrator) -> set[str]:
    """What --accept names."""
    named, findings = set(options.comma_list(args.accept)), found.report.findings
    rules = {**load_config(found.report.root, args.config).all_rules(), **found.report.rules} if named else {}
    for name in sorted(named - rules.keys() - {finding.fingerprint for finding in findings}):
        if not re.fullmatch("[0-9a-f]{12}", name):
            raise UserError(f"--accept: `{name}` is no rule id or fingerprint. {suggestion(name, rules)}")
        say.lines([f"--accept: no finding has the fingerprint {name} any more."])
    strict = {finding.rule for finding in findings if finding.fix and finding.fix.one_by_one}
    say.lines(f"--accept: {rule} is accepted by fingerprint only." for rule in sorted(strict & named))
    return named


def _prepare(member: str, found: Survey, only: Callable[[Proposal], bool] | None) -> Work:
    """With `only`, the plan shown is the one about to be applied; otherwise it is all that is on offer."""
    project, report = found.members[member]
    offered = proposals(
        finding._replace(fingerprint=mark_in(member, finding.fingerprint)) for finding in report.findings
    )
    guard = Guard(project)
    shown = plan(project, list(filter(only, offered)), guard)
    refused = [proposal for proposal, reason in shown.left if reason != OVERLAP]
    return Work(member, guard, [proposal for proposal in offered if proposal not in refused], shown)


def _confirm(work: list[Work], given: list[list[Proposal]]) -> list[list[Proposal]]:
    """Only a fix whose diff was shown is asked about."""
    homes = {
        id(one): each.member
        for each, known in zip(work, given, strict=True)
        for one in each.shown.taken
        if one not in known
    }
    asked = [one for each in work for one in each.shown.taken if id(one) in homes]
    accepted = prompt.choose(
        asked,
        lambda one: inert(
            f"[{one.fix.safety}] {homes[id(one)]}{'/' * bool(homes[id(one)])}{describe.proposal_line(one)}"
        ),
    )
    if accepted is None:
        return [[] for _ in work]
    wanted = {id(one) for one in (*accepted, *(one for known in given for one in known))}
    return [[one for one in each.shown.taken if id(one) in wanted] for each in work]


def _apply(
    work: Work, accepted: list[Proposal], run_id: str, args: argparse.Namespace, say: Narrator
) -> list[dict[str, Any]]:
    project, applied = work.shown.project, []
    intended = plan(project, accepted, work.guard) if accepted != work.shown.taken else work.shown
    before = describe.measure(intended)
    expected = describe.forecast(intended, before)
    for outcome in apply(project, work.guard, accepted, run_id):
        say.outcome(outcome, work.member)
        events.append(args.events, list(events.carried_out(outcome.plan, work.member)))
        applied += describe.as_json(outcome.plan.taken, work.member)
    if applied:
        real = describe.measure(intended)
        say.lines(describe.footprint_lines(before, real))
        say.lines(
            ["That differs from the plan: see above for what was left alone, or another process is writing here."]
            * (real != expected)
        )
    return applied


def _plan_json(work: Work) -> Iterable[dict[str, Any]]:
    left = {id(proposal) for proposal, _ in work.shown.left}
    yield from describe.as_json([proposal for proposal in work.offered if id(proposal) not in left], work.member)
    for proposal, reason in work.shown.left:
        yield from describe.as_json([proposal], work.member, reason)


def _close(
    result: Report,
    changed: bool,
    may_write: bool,
    args: argparse.Namespace,
    typed: list[str],
    settings: Settings,
    say: Narrator,
) -> None:
    remaining = proposals(result.findings)
    safe, asks = ([each for each in remaining if each.fix.safety == safety] for safety in ("safe", "ask"))
    command = " ".join([typed[0], *(shlex.quote(word) for word in typed[1:] if word not in ("--dry-run", "--yes"))])
    say.painted(["", *text.review_lines(result, say.style)])
    say.painted(
        line for finding in result.findings if finding.data.get("refused") for line in text.entry(finding, say.style)
    )
    if may_write and asks:
        say.lines([f"{count(len(asks), 'fix needs', 'fixes need')} an explicit yes (--accept FINGERPRINT or RULE):"])
        say.lines(
            f"  {each.findings[0].fingerprint}  {each.findings[0].rule}  {describe.proposal_line(each)}"
            for each in asks
        )
    if changed and safe:
        say.lines([f"{count(len(safe), 'safe fix remains', 'safe fixes remain')}: run the fix again."])
    say.lines([f"Left: {tally(result.findings)}."] * bool(result.findings and may_write))
    if changed:
        say.lines([f"To take it back: {command_line('besom undo', args, root_only=True)}"])
    elif not remaining:
        say.lines(["Nothing to fix."])
    elif settings.under_runner:
        say.lines([_UNDER_RUNNER])
    elif may_write:
        say.lines(["Nothing was changed."])
    else:
        extra = " Add --accept FINGERPRINT or RULE for each `ask` fix that you want." * bool(asks)
        say.lines([f"Nothing was changed. To apply the safe fixes, run `{command} --yes`.{extra}"])
