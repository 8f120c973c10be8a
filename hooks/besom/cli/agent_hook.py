"""`besom agent-hook`: runs after every file that an agent writes, so it decides first and imports later."""

import json
import os
import sys
from typing import Any

_USAGE = """usage: besom agent-hook < hook.json

For Claude Code's PostToolUse and SessionStart hooks. `besom init --agent-hook` sets it up."""
_AT_SESSION_START = ["memory", "store", "hot-memory", "lessons", "tasks"]
# Loading rules/common.yaml would cost more than the rest of this command, so its names are repeated here.
# A test holds the two together.
_BY_NAME = {
    "lessons-learned.md": ["lessons"],
    "insights.jsonl": ["lessons"],
    "tasks.json": ["tasks"],
    "issues.jsonl": ["tasks"],
    "CLAUDE.md": ["memory"],
    "CLAUDE.local.md": ["memory"],
    "AGENTS.md": ["memory"],
    "AGENTS.override.md": ["memory"],
}
_TASK_FOLDERS = ("tasks", "work")
_TIER_DEPTH = 4  # how far under its hot-memory.md a file of tiered memory may lie


def main(arguments: list[str]) -> int:
    """Always 0: status 2 would block the agent."""
    try:
        if "--help" in arguments or "-h" in arguments or sys.stdin.isatty():
            print(_USAGE)
        else:
            _answer(json.loads(sys.stdin.buffer.read()))
    except Exception as error:
        from besom.text import clip

        print(
            f"besom agent-hook: nothing was checked: {type(error).__name__}: {clip(str(error), 300)}", file=sys.stderr
        )
    return 0


def _answer(event: dict[str, Any]) -> None:
    name, cwd = event["hook_event_name"], event.get("cwd") or os.getcwd()
    written, hooks = None, []
    if name == "SessionStart":
        hooks = _AT_SESSION_START
    elif name == "PostToolUse" and (named := event.get("tool_input", {}).get("file_path")):
        written = os.path.abspath(os.path.join(cwd, os.path.expanduser(named)))
        hooks = hooks_for(written)
    if hooks:
        from besom.cli import agent_context

        facts = agent_context.about_file(cwd, written, hooks) if written else agent_context.about_project(cwd, hooks)
        if facts:
            print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": facts}}))


def hooks_for(written: str) -> list[str]:
    """The hooks that might read a file, judged by its name and its neighbours. They decide whether they do."""
    folder, name = os.path.split(written)
    hooks = list(_BY_NAME.get(name, ()))
    if hooks or not name.lower().endswith(".md"):
        return hooks
    if name == "MEMORY.md" or _may_be_store(folder):
        hooks += ["memory", "store"]
    if _under_hot_memory(folder):
        hooks.append("hot-memory")
    if os.path.basename(folder) in _TASK_FOLDERS:
        hooks.append("tasks")
    return hooks


def _may_be_store(folder: str) -> bool:
    if _holds(folder, ".git"):  # the top of a repository is never a store
        return False
    return _holds(folder, "MEMORY.md") or any("memor" in part.lower() for part in folder.split(os.sep)[-2:])


def _under_hot_memory(folder: str) -> bool:
    for _ in range(_TIER_DEPTH):
        if _holds(folder, "hot-memory.md"):
            return True
        folder = os.path.dirname(folder)
    return False


def _holds(folder: str, name: str) -> bool:
    return os.path.exists(os.path.join(folder, name))
