"""Read `.besom.yaml`, strictly: each mistake is reported with its line."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NoReturn, get_args, get_origin, get_type_hints, is_typeddict

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from besom.checks import package
from besom.config import Config, shipped_entries
from besom.model import HOOKS, SEVERITIES, Patterns, UserError
from besom.read.globs import compiled
from besom.read.source import MAX_NESTING, Unreadable, read_source
from besom.text import clip, suggestion

CONFIG_VERSION = 1
_RULE_KEYS: dict[str, Any] = {
    "hook": Literal[HOOKS],
    "check": str,
    "severity": Literal[(*SEVERITIES, "off")],
    "title": str,
    "why": str,
    "bad": str,
    "good": str,
    "with": dict,
}
_CRUFT_KEYS: dict[str, Any] = {
    "states": list[Literal["tracked", "untracked", "ignored"]],
    "action": Literal["remove", "unstage", "review"],
    "safety": Literal["safe", "ask"],
}
_TOP_KEYS = {"version": int, "exclude": Patterns, "protect": Patterns, "rules": dict}
_NAMES = {int: "a positive whole number", float: "a number from 0 to 1", str: "text", bool: "true or false"}


class _Mistake(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


def read_config(location: str, shown: str) -> Config:
    try:
        return _config(_load(read_source(shown, location).text, shown))
    except Unreadable as cause:
        raise UserError(f"{shown}: cannot be read: {cause}") from None
    except _Mistake as mistake:
        raise UserError(f"{shown}:{mistake.line}: {mistake.message}") from None


def _load(text: str, shown: str) -> Any:
    try:
        depth = 0
        for event in YAML().parse(text):
            depth += isinstance(event, events.CollectionStartEvent) - isinstance(event, events.CollectionEndEvent)
            if depth > MAX_NESTING or isinstance(event, events.AliasEvent):
                cause = (
                    "it is nested too deep"
                    if depth > MAX_NESTING
                    else "aliases are not allowed; quote a pattern that starts with *"
                )
                raise UserError(f"{shown}:{event.start_mark.line + 1}: {cause}")
        return YAML().load(text)
    except (YAMLError, ValueError, TypeError, KeyError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = clip(str(getattr(error, "problem", None) or error))
        raise UserError(f"{shown}:{mark.line + 1 if mark else 1}: not valid YAML: {problem}") from None


def _fail(line: int, message: str) -> NoReturn:
    raise _Mistake(line, message)


def _config(document: Any) -> Config:
    top, lines = _mapping(document, _TOP_KEYS, 1, "the file")
    if top.get("version", CONFIG_VERSION) != CONFIG_VERSION:
        _fail(lines["version"], f"this Besom reads configuration version {CONFIG_VERSION}. Upgrade Besom.")
    if any(pattern.startswith("!") for pattern in top.get("protect", ())):
        _fail(lines["protect"], "`protect` cannot hold a `!` pattern: protected paths can only be added to")
    shipped = Config().all_rules()
    rules = {}
    for name, entry, line in _pairs(top.get("rules"), lines.get("rules", 1), "`rules`"):
        if name not in shipped and not (isinstance(entry, Mapping) and "check" in map(str.lower, map(str, entry))):
            _fail(
                line, f"unknown rule `{clip(name)}`. {suggestion(name, shipped)} A new rule needs `hook` and `check`."
            )
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name):
            _fail(line, "a rule id is made of letters, digits and dashes")
        rules[name] = _rule_entry(name, entry, line, shipped[name].hook if name in shipped else None)
    return Config(tuple(top.get("exclude", ())), tuple(top.get("protect", ())), rules)


def _rule_entry(name: str, node: Any, line: int, shipped_hook: str | None) -> dict[str, Any]:
    entry, lines = _mapping(node, _RULE_KEYS | _CRUFT_KEYS, line, f"`{name}`")
    base = {**shipped_entries(shipped_hook)[name], "hook": shipped_hook} if shipped_hook else {}
    for key in ("hook", "check"):
        if base and entry.get(key, base[key]) != base[key]:
            _fail(lines[key], f"the `{key}` of a shipped rule cannot change. Turn it off and add a rule of your own.")
    if not base:
        entry = {"severity": "warning", "why": "A rule of this project's own.", **entry}
    hook = base.get("hook") or entry.get("hook") or _fail(line, f"`{name}` needs a `hook`")
    for key in entry.keys() & _CRUFT_KEYS.keys() if hook != "cruft" else ():
        _fail(lines[key], f"`{key}` applies to cruft rules only")
    schema: dict[str, Any] = {}
    required: set[str] = set()
    if hook in HOOKS:
        checks, check_name = package(hook).CHECKS, base.get("check") or entry["check"]
        check = checks.get(check_name) or _fail(
            lines["check"], f"unknown check `{clip(check_name)}`. {suggestion(check_name, checks)}"
        )
        # A check's keyword arguments are the schema of its `with:`.
        code = check.__code__
        keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
        schema = {key: check.__annotations__[key] for key in keywords}
        required = schema.keys() - (check.__kwdefaults__ or {}).keys() - base.get("with", {}).keys()
    entry["with"], _ = _mapping(entry.get("with"), schema, lines.get("with", line), "`with`")
    for key in sorted(required - entry["with"].keys()):
        _fail(lines.get("with", line), f"`{name}` needs `{key}` under `with`")
    return entry


def _pairs(node: Any, line: int, what: str) -> Iterable[tuple[str, Any, int]]:
    if node is None:
        return
    if not isinstance(node, Mapping):
        _fail(line, f"{what} must hold `key: value` pairs")
    places: Any = getattr(node, "lc", None)
    for key, value in node.items():
        yield str(key).lower(), value, (places.data or {}).get(key, [line - 1])[0] + 1 if places else line


def _mapping(node: Any, schema: Mapping[str, Any], line: int, what: str) -> tuple[dict[str, Any], dict[str, int]]:
    values, lines = {}, {}
    for key, value, key_line in _pairs(node, line, what):
        if key not in schema:
            _fail(key_line, f"unknown key `{clip(key)}`. {suggestion(key, schema)}")
        values[key], lines[key] = _value(value, schema[key], key_line, key), key_line
    return values, lines


def _value(value: Any, kind: Any, line: int, key: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is dict:
        return value
    if is_typeddict(kind):
        return _mapping(value, get_type_hints(kind, include_extras=True), line, f"`{key}`")[0]
    if origin is Annotated:
        return _compilable(_value(value, arguments[0], line, key), arguments[1], line, value)
    if origin is Literal:
        word = str(value).lower()
        if word not in arguments:
            _fail(line, f"`{key}` cannot be `{clip(word)}`. {suggestion(word, arguments)}")
        return word
    if origin is dict:
        return {name: _value(item, arguments[1], at, name) for name, item, at in _pairs(value, line, f"`{key}`")}
    if origin is list:
        if value is not None and not isinstance(value, list):
            _fail(line, f"`{key}` must be a list, such as [one, two]")
        return [_value(item, arguments[0], _item_line(value, at, line), key) for at, item in enumerate(value or ())]
    number = isinstance(value, int | float) and not isinstance(value, bool)
    fits = {int: number and isinstance(value, int) and value > 0, float: number and 0 < value <= 1}
    if not fits.get(kind, isinstance(value, kind)):
        _fail(line, f"`{key}` must be {_NAMES[kind]}")
    return kind(value)


def _item_line(node: Any, position: int, default: int) -> int:
    return int(node.lc.item(position)[0]) + 1 if hasattr(node, "lc") else default


def _compilable(value: Any, language: str, line: int, node: Any) -> Any:
    for position, pattern in enumerate([value] if isinstance(value, str) else value):
        try:
            if language == "regex":
                re.compile(pattern)
            elif compiled((pattern,)).patterns[0].include is None:
                raise ValueError("it can match nothing")
        except (ValueError, IndexError, re.error) as error:
            _fail(_item_line(node, position, line), f"bad pattern `{clip(pattern)}`: {clip(str(error))}")
    return value
