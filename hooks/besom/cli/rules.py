"""`besom rules`: the rules in force, from the same YAML that the checks use."""

import json
import sys
from collections.abc import Iterator, Sequence

from besom.cli import options
from besom.cli.output import wants_colour
from besom.cli.survey import load_config
from besom.model import Rule, UserError
from besom.text import inert, suggestion


def main(arguments: list[str]) -> int:
    parser = options.parser("besom rules", "List the rules in force, or explain one.")
    parser.add_argument("rule", nargs="?", metavar="ID")
    options.add_config(parser)
    args = parser.parse_args(arguments)
    rules = load_config(options.root_of(args.root), args.config).all_rules()
    if args.rule is None:
        _table([[rule.id, rule.hook, rule.severity, inert(rule.title)] for rule in rules.values()])
    elif args.rule in rules:
        print("\n".join(map(inert, _explain(rules[args.rule]))))
    else:
        raise UserError(f"unknown rule `{args.rule}`. {suggestion(args.rule, rules)}")
    return 0


def _table(rows: Sequence[list[str]]) -> None:
    if not wants_colour(sys.stdout):
        width = max(len(row[0]) for row in rows)
        print("\n".join(f"{name:{width}}  {hook:10}  {severity:7}  {title}" for name, hook, severity, title in rows))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("Rule", "Hook", "Severity", "Finds", box=None)
    table.columns[0].no_wrap = True
    for name, hook, severity, title in rows:
        table.add_row(
            name,
            hook,
            Text(severity, {"error": "red", "warning": "yellow", "note": "cyan"}.get(severity, "dim")),
            Text(title),
        )
    Console().print(table)


def _explain(rule: Rule) -> Iterator[str]:
    yield from (f"{rule.id} ({rule.hook}, {rule.severity}): {rule.title}", "", rule.why, "")
    yield from (f"{label:5} {example}" for label, example in (("Bad:", rule.bad), ("Good:", rule.good)) if example)
    if rule.hook == "cruft":
        yield from ("", f"states: {', '.join(rule.states)}; action: {rule.action}; safety: {rule.safety}")
    if rule.options:
        yield from (
            "",
            "with:",
            *(f"  {key}: {json.dumps(value, ensure_ascii=False)}" for key, value in rule.options.items()),
        )
