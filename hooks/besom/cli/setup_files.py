"""The edits that `besom init` offers. Each is None when it has been made already."""

import io
import json
import re
import shlex
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from besom.model import Append, Splice, UserError
from besom.read.frontmatter import scalar
from besom.read.jsonfile import parse_json
from besom.read.project import Project
from besom.read.source import Source, Unreadable

PRE_COMMIT, WORKFLOW, SETTINGS = ".pre-commit-config.yaml", ".github/workflows/besom.yml", ".claude/settings.json"
AGENT_COMMAND = "besom agent-hook"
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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # stale references are proved from history
          persist-credentials: false
"""


def _existing(project: Project, path: str) -> Source | None:
    source = project.source(path)
    if path in project.unreadable:
        raise UserError(f"{path} cannot be read: {project.unreadable[path]}")
    return source if source and source.text.strip() else None


def _load(text: str) -> Any:
    reader = YAML()
    reader.preserve_quotes = True
    return reader.load(text)


def pre_commit_config(project: Project, url: str, rev: str, hooks: Sequence[str]) -> Splice | Append | None:
    source = _existing(project, PRE_COMMIT)
    try:
        config = (source and _load(source.text)) or {}
        repos = config.get("repos") or []
        present = {
            hook["id"]: entry
            for entry in repos
            for hook in entry.get("hooks") or ()
            if str(hook["id"]).startswith("besom")
        }
    except (YAMLError, AttributeError, KeyError, TypeError) as error:
        raise UserError(
            f"{PRE_COMMIT} is not a valid pre-commit configuration: {' '.join(str(error).split())[:200]}"
        ) from None
    missing = [f"besom-{hook}" for hook in hooks if f"besom-{hook}" not in present and "besom" not in present]
    if not missing:
        return None
    block = [
        f"- repo: {scalar(url)}",
        f"  rev: {json.dumps(rev)}",
        "  hooks:",
        *(f"    - id: {name}" for name in missing),
    ]
    if source is None or "repos" not in config:
        return Append(PRE_COMMIT, "repos:\n" + "".join(f"  {line}\n" for line in block))
    ours = next((entry for entry in present.values() if entry.get("repo") != "local"), None)
    if ours:
        return _add_items(source, config, ours, "hooks", [f"- id: {name}" for name in missing])
    return _add_items(source, config, config, "repos", block)


def _add_items(source: Source, config: Any, holder: Any, key: str, lines: list[str]) -> Splice:
    """ruamel.yaml says where a list ends, and a splice adds to it, so that no other byte changes."""
    listed, text = holder[key], source.text.split("\n")
    first = listed.lc.item(0)[0] if listed else 0
    holder[key] = [*(listed or ()), *_load("\n".join(lines))]
    if listed and not listed.fa.flow_style():
        margin, last = len(text[first]) - len(text[first].lstrip()), first
        for number, line in enumerate(text[first:], first):
            if line.strip() and not line.lstrip().startswith("#"):
                if not line.startswith((" " * margin + "-", " " * (margin + 1))):
                    break
                last = number
        place = sum(len(line) + 1 for line in text[: last + 1])
        added = "".join(f"{' ' * margin}{line}\n" for line in lines)
        if _load(source.text[:place] + added + source.text[place:]) == config:
            return Splice(source.path, place, place, added)
    # An empty or inline list: let ruamel.yaml write the file, which keeps comments but not every space.
    writer, written = YAML(), io.StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(config, written)
    return Splice(source.path, 0, len(source.text), written.getvalue())


def workflow(project: Project, url: str, rev: str) -> Append | None:
    if project.exists(WORKFLOW):
        return None
    if hosted := re.fullmatch(r"(?:https://|(?:ssh://)?git@)github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?", url):
        return Append(WORKFLOW, f"{_WORKFLOW}      - uses: {hosted[1]}@{rev}\n")
    package = shlex.quote(
        f"git+{url if '://' in url else 'ssh://' + url.replace(':', '/') if '@' in url else 'file://' + url}@{rev}"
    )
    step = f'pipx run --spec {package} besom check --format github --since "origin/$GITHUB_BASE_REF"'
    return Append(WORKFLOW, f"{_WORKFLOW}      - run: {scalar(step)}\n")


def agent_settings(project: Project) -> Splice | Append | None:
    source = project.peek(SETTINGS)
    if source and AGENT_COMMAND in source.text:
        return None
    command = [{"type": "command", "command": AGENT_COMMAND}]
    try:
        settings = parse_json(source.text) if source and source.text.strip() else {}
        events = settings.setdefault("hooks", {})
        events.setdefault("PostToolUse", []).append({"matcher": "Write|Edit|MultiEdit", "hooks": command})
        events.setdefault("SessionStart", []).append({"hooks": command})
    except (Unreadable, AttributeError):
        return None  # not ours to repair
    indent = re.search(r"^([ \t]+)\"", source.text, re.MULTILINE) if source else None
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    return Splice(SETTINGS, 0, len(source.text), text) if source and source.text else Append(SETTINGS, text)
