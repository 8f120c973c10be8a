"""Tell a person what a fix plans and what it did."""

from collections.abc import Iterable
from typing import TextIO

from besom.cli.output import wants_colour
from besom.fix import describe
from besom.fix.apply import Outcome
from besom.fix.plan import OVERLAP, Plan
from besom.report.text import Style
from besom.text import count, inert


class Narrator:
    def __init__(self, stream: TextIO) -> None:
        self.stream, self.style = stream, Style(colour=wants_colour(stream))

    def lines(self, lines: Iterable[str]) -> None:
        self.painted(map(inert, lines))

    def painted(self, lines: Iterable[str]) -> None:
        """Lines from the text report, which has made them safe already."""
        self.stream.writelines(f"{line}\n" for line in lines)
        self.stream.flush()

    def plan(self, plan: Plan, member: str = "") -> None:
        if not plan.taken and not plan.left:
            return
        self.painted(["", self.style.paint(f"Plan for {member}" if member else "Plan", "bold")])
        self.lines(describe.plan_lines(plan))
        for write in plan.writes:
            self._diff(["", *describe.diff(write)])
        before = describe.measure(plan)
        self.lines(
            [
                "",
                *(f"Skipped {describe.proposal_line(each)}: {describe.REASONS[reason]}." for each, reason in plan.left),
            ]
        )
        self.lines(describe.footprint_lines(before, describe.forecast(plan, before)))

    def _diff(self, lines: list[str]) -> None:
        if not self.style.colour:
            self.lines(lines)
            return
        from rich.console import Console
        from rich.syntax import Syntax

        shown = Syntax(
            "\n".join(map(inert, lines)), "diff", theme="ansi_dark", background_color="default", word_wrap=True
        )
        Console(file=self.stream).print(shown)

    def outcome(self, outcome: Outcome, member: str = "") -> None:
        done = outcome.plan
        self.painted(
            [
                "",
                self.style.paint(
                    f"Applied {count(len(done.taken), 'fix', 'fixes')}{' in ' * bool(member)}{member}", "bold"
                ),
            ]
        )
        for proposal in done.taken:
            self.lines([f"  {describe.proposal_line(proposal)}", *(f"    {line}" for line in proposal.fix.debrief)])
        left = ((each, reason) for each, reason in done.left if reason != OVERLAP)
        self.lines(f"Not applied: {describe.proposal_line(each)}: {describe.REASONS[reason]}." for each, reason in left)
        self.lines(outcome.notes)
