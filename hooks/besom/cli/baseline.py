"""`besom baseline`."""

import os
import sys

from besom.cli import CRASH, options
from besom.cli.output import write_file
from besom.cli.survey import survey
from besom.engine.baseline import baseline_text
from besom.model import BASELINE_FILE, HOOKS, UserError
from besom.text import count, inert


def main(arguments: list[str]) -> int:
    parser = options.parser(
        "besom baseline", f"Record today's findings in {BASELINE_FILE}; from then on only new ones are listed."
    )
    options.add_checking(parser, hook="none")
    parser.set_defaults(hooks=[])
    args = parser.parse_args(arguments)
    settings = options.settings_of(args)._replace(use_baseline=False, scope="repo")
    found = survey(options.root_of(args.root), args.config, settings, HOOKS)
    if found.report.crashes:
        print("besom: a rule crashed, so no baseline was written.", *found.report.crashes, sep="\n", file=sys.stderr)
        return CRASH
    for member, (project, report) in found.members.items():
        if member or report.findings or len(found.members) == 1:
            if os.path.islink(location := project.locate(BASELINE_FILE)):
                raise UserError(f"{location} is a symlink, which Besom does not write through")
            write_file(location, baseline_text(report.findings))
            named = os.path.join(member, BASELINE_FILE)
            print(inert(f"Recorded {count(len(report.findings), 'finding')} in {named}. Commit it."))
    return 0
