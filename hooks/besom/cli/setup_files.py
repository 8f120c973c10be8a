"""The edits that `besom init` offers. Each is None when it has been made already."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from besom.model import Append, Splice, UserError
from besom.read.frontmatter import scalar
from besom.read.jsonfile import parse_json
from besom.read.project import Project
from besom.read.source import Source, Unreadable
from besom.text import clip

PRE_COMMIT, WORKFLOW, SETTINGS = ".pre-commit-config.yaml", ".github/workflows/besom.yml", ".claude/settings.json"
_AGENT_COMMAND = "besom agent-hook"
_AGENT_EVENTS: dict[str, dict[str, str]] = {"PostToolUse": {"matcher": "Write|Edit|MultiEdit"}, "SessionStart": {}}
_ON_GITHUB = re.compile(r"(?:https://|(?:ssh://)?git@)github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?")
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):/?(.+)")
_WORKFLOW = """\
name: Besom
on:
  pull_request:
permissions:
  contents: read
jobs:
  besom:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0 # stale references are proved from history
          persist-credentials: false
"""
# `uses:` reaches only repositories on GitHub.
_INSTALLING_STEP = """\
      - env:
          BESOM: {requirement}
        run: >-
          pipx run --spec "$BESOM" besom check --since "origin/$GITHUB_BASE_REF"
          --format github --markdown "$GITHUB_STEP_SUMMARY"
"""

Edit = Splice | Append


class Pin(NamedTuple):
    """A copy of Besom: its git URL or path, and a commit or tag."""

    url: str
    rev: str

    @property
    def is_local(self) -> bool:
        return "://" not in self.url and not _SCP_STYLE.fullmatch(self.url)


def _existing(project: Project, path: str) -> Source | None:
    source = project.source(path)
    if path in project.unreadable:
        raise UserError(f"{path} cannot be read: {project.unreadable[path]}")
    return source


def _yaml() -> YAML:
    reader = YAML(typ="safe", pure=True)
    reader.allow_duplicate_keys = True  # as pre-commit does
    return reader


class PreCommitConfig:
    """ruamel.yaml says where a list lies and a splice adds to it, so that no other byte changes."""

    def __init__(self, project: Project) -> None:
        source = _existing(project, PRE_COMMIT)
        self._text = source.text if source else ""
        try:
            self._config = _yaml().load(self._text) or {}
            self._repos = self._config.get("repos") or []
            listed = [(at, str(hook["id"])) for at, repo in enumerate(self._repos) for hook in repo.get("hooks") or ()]
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{PRE_COMMIT}:{mark.line + 1}" if mark else PRE_COMMIT
            raise UserError(f"{where}: not valid YAML: {clip(str(getattr(error, 'problem', error)))}") from None
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            raise UserError(f"{PRE_COMMIT} is not a pre-commit configuration: it needs `repos` with `hooks`") from None
        ours = [(at, name) for at, name in listed if name.partition("-")[0] == "besom"]
        self._present = {name for _, name in ours}
        self._our_repo = next((at for at, _ in ours if self._repos[at].get("repo") != "local"), None)

    @property
    def pin(self) -> Pin | None:
        """The copy of Besom that the file names already."""
        entry = {} if self._our_repo is None else self._repos[self._our_repo]
        return Pin(str(entry["repo"]), str(entry["rev"])) if "repo" in entry and "rev" in entry else None

    def missing(self, hooks: Sequence[str]) -> list[str]:
        ids = [f"besom-{hook}" for hook in hooks]
        return [] if "besom" in self._present else [name for name in ids if name not in self._present]

    def adding(self, ids: Sequence[str], pin: Pin) -> Edit:
        lines = [f"- id: {name}" for name in ids]
        top, expected = _yaml().compose(self._text), _yaml().load(self._text) or {}
        splice: Splice | None
        if self._our_repo is None:
            lines = [f"- repo: {scalar(pin.url)}", f"  rev: {json.dumps(pin.rev)}", "  hooks:", *_indented(lines, 4)]
            expected["repos"] = [*self._repos, *_yaml().load("\n".join(lines))]
            splice = self._extended(top, "repos", lines)
        else:
            expected["repos"][self._our_repo]["hooks"] += [{"id": name} for name in ids]
            repos = _member(top, "repos")
            splice = self._extended(repos[1].value[self._our_repo], "hooks", lines) if repos else None
        if splice is None or not self._reads_as(splice, expected):
            raise UserError(f"cannot add to {PRE_COMMIT} as it is laid out. Add these hooks by hand: {', '.join(ids)}")
        return splice if self._text else Append(PRE_COMMIT, splice.text)

    def _extended(self, holder: Node | None, name: str, lines: list[str]) -> Splice:
        """Add items, given as the lines of a block list, to the list under a key."""
        text, member = self._text, _member(holder, name)
        if member is None:
            return _insertion(len(text), [f"{name}:", *_indented(lines, 2)])
        key, listed = member
        if not isinstance(listed, SequenceNode) or not listed.value:
            # `repos:`, `repos: []` or `repos: null` becomes a block list. A comment on the line stays there.
            start = text.find(":", key.end_mark.index) + 1
            end = listed.end_mark.index if listed.end_mark.index > listed.start_mark.index else start
            line_end = text.index("\n", end) + 1
            added = _insertion(line_end, _indented(lines, key.start_mark.column + 2))
            return Splice(PRE_COMMIT, start, line_end, text[end:line_end] + added.text)
        if listed.flow_style:
            end = listed.value[-1].end_mark.index
            items = _yaml().load("\n".join(lines))
            return Splice(PRE_COMMIT, end, end, "".join(f", {json.dumps(item, ensure_ascii=False)}" for item in items))
        return _insertion(_end_of_block(text, listed), _indented(lines, listed.start_mark.column))

    def _reads_as(self, splice: Splice, expected: Any) -> bool:
        try:
            return bool(_yaml().load(self._text[: splice.start] + splice.text + self._text[splice.end :]) == expected)
        except YAMLError:
            return False


def _member(holder: Node | None, name: str) -> tuple[Node, Node] | None:
    pairs = holder.value if isinstance(holder, MappingNode) else []
    return next(((key, value) for key, value in pairs if key.value == name), None)


def _indented(lines: list[str], margin: int) -> list[str]:
    return [" " * margin + line for line in lines]


def _insertion(offset: int, lines: list[str]) -> Splice:
    return Splice(PRE_COMMIT, offset, offset, "".join(f"{line}\n" for line in lines))


def _end_of_block(text: str, listed: Node) -> int:
    """Just past a block list's last line. A comment is part of the list when it is indented under an item."""
    margin = " " * listed.start_mark.column
    offset: int = listed.start_mark.index - len(margin)
    end = offset
    for line in text[offset:].split("\n"):
        offset += len(line) + 1
        if line.strip() and f"{line} ".startswith((margin + "- ", margin + " ")):
            end = offset
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return end


def workflow(pin: Pin) -> Append:
    if hosted := _ON_GITHUB.fullmatch(pin.url):
        return Append(WORKFLOW, f"{_WORKFLOW}      - uses: {scalar(f'{hosted[1]}@{pin.rev}')}\n")
    url = f"file://{pin.url}" if pin.is_local else pin.url
    if short := _SCP_STYLE.fullmatch(url):
        url = f"ssh://{short[1]}/{short[2]}"
    return Append(WORKFLOW, _WORKFLOW + _INSTALLING_STEP.format(requirement=scalar(f"git+{url}@{pin.rev}")))


def agent_settings(project: Project) -> Edit | None:
    source = _existing(project, SETTINGS)
    old = source.text if source else ""
    try:
        settings = parse_json(old) if old.strip() else {}
        events = settings.setdefault("hooks", {})
        missing = [event for event in _AGENT_EVENTS if _AGENT_COMMAND not in json.dumps(events.get(event))]
        for event in missing:
            group = {**_AGENT_EVENTS[event], "hooks": [{"type": "command", "command": _AGENT_COMMAND}]}
            events.setdefault(event, []).append(group)
    except Unreadable as cause:
        raise UserError(f"{SETTINGS} cannot be read: {cause}") from None
    except AttributeError:
        raise UserError(f"{SETTINGS} does not hold its hooks as lists under `hooks`") from None
    if not missing:
        return None
    indent = re.search(r"^([ \t]+)\"", old, re.MULTILINE)
    new = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    return Splice(SETTINGS, 0, len(old), new) if old else Append(SETTINGS, new)
