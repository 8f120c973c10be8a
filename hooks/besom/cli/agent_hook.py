"""`besom agent-hook`: runs after every file that an agent writes, so it decides first and imports later."""

import json
import os
import sys

_USAGE = """usage: besom agent-hook < hook.json

For Claude Code's PostToolUse and SessionStart hooks. `besom init --agent-hook` sets it up."""
_BY_NAME = {
    "lessons-learned.md": ["lessons"],
    "insights.jsonl": ["lessons"],
    "tasks.json": ["tasks"],
    "issues.jsonl": ["tasks"],
    "CLAUDE.md": ["memory"],
    "AGENTS.md": ["memory"],
}


def main(arguments: list[str]) -> int:
    """Always 0: status 2 would block the agent."""
    if "--help" in arguments or "-h" in arguments:
        print(_USAGE)
        return 0
    try:
        event = json.loads(sys.stdin.buffer.read())
        name, folder = event["hook_event_name"], event.get("cwd") or os.getcwd()
        written = os.path.join(folder, event["tool_input"]["file_path"]) if name == "PostToolUse" else None
        hooks = (
            _hooks_for(written)
            if written
            else ["memory", "store", "hot-memory", "lessons", "tasks"] * (name == "SessionStart")
        )
        if hooks:
            from besom.cli.agent_context import context

            if facts := context(folder, written, hooks):
                print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": facts}}))
    except Exception as error:
        print(f"besom agent-hook: nothing was checked: {error!r:.300}", file=sys.stderr)
    return 0


def _hooks_for(written: str) -> list[str]:
    folder, name = os.path.split(os.path.normpath(written))
    if name in _BY_NAME or not name.lower().endswith(".md"):
        return _BY_NAME.get(name, [])
    hooks = ["tasks"] * (os.path.basename(folder) in ("tasks", "work"))
    beside_index = os.path.exists(os.path.join(folder, "MEMORY.md")) and not os.path.exists(
        os.path.join(folder, ".git")
    )
    hooks += ["memory", "store"] * (name == "MEMORY.md" or beside_index or "memor" in folder.lower()[-60:])
    above = [folder, os.path.dirname(folder), os.path.dirname(os.path.dirname(folder))]
    return hooks + ["hot-memory"] * any(os.path.exists(os.path.join(each, "hot-memory.md")) for each in above)
