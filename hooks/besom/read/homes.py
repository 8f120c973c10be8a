"""The stores that agents keep in the home folder."""

import os
import re

from besom.read import paths
from besom.read.project import Project

NAME_LIMIT = 200  # past this Claude Code cuts a project's folder name and adds a hash


def home(path: str) -> str:
    return os.path.join(os.path.expanduser("~"), path)


def claude_folder() -> str:
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or home(".claude"))


def cog_tree() -> str:
    return os.path.join(os.path.expanduser(os.environ.get("COG_HOME") or home("cog")), "memory")


def all_claude_stores() -> list[str]:
    stores = (os.path.join(entry.path, "memory") for entry in paths.entries(os.path.join(claude_folder(), "projects")))
    return [store for store in stores if os.path.isdir(store)]


def own_claude_store(project: Project) -> str:
    """Where this project's store is, or would be."""
    if configured := _configured_store(project):
        return configured
    checkout = project.repo.main_checkout if project.repo else project.root
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME") or _folder_name(checkout)
    usual = os.path.join(claude_folder(), "projects", name, "memory")
    if os.path.isdir(usual):
        return usual
    known = {paths.name(paths.parent(store)): store for store in all_claude_stores()}
    matches = [
        store for folder, store in known.items() if len(name) > NAME_LIMIT and folder.startswith(name[:NAME_LIMIT])
    ]
    if not matches and (title := project_name(project)):
        matches = [
            store for folder, store in known.items() if folder.lower().endswith("-" + _folder_name(title).lower())
        ]
    return matches[0] if len(matches) == 1 else usual


def _folder_name(location: str) -> str:
    # Claude Code replaces UTF-16 units, so a character beyond the BMP gives two dashes.
    return re.sub("[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", location)


def project_name(project: Project) -> str | None:
    source = project.peek(".rdf/governance/index.md")
    match = source and re.search(
        r"^[-*+] \**Name\**:\**[ \t]*(\S[^\n]{0,80})", source.text, re.MULTILINE | re.IGNORECASE
    )
    return match[1].strip() if match else None


def _setting(location: str) -> str | None:
    if not os.path.isfile(location):
        return None
    from besom.read.jsonfile import json_object
    from besom.read.source import Unreadable, read_source

    try:
        value = json_object(read_source(location, location)).get("autoMemoryDirectory")
    except Unreadable:
        return None
    return os.path.expanduser(value) if isinstance(value, str) and value and "\0" not in value else None


def repository_setting(project: Project) -> str | None:
    """The store that the repository's own settings name, wherever it is."""
    for path in (".claude/settings.local.json", ".claude/settings.json"):
        if project.within_reach(path) and (value := _setting(project.locate(path))):
            return paths.real(project.locate(value))
    return None


def _configured_store(project: Project) -> str | None:
    named = project.shared(repository_setting)
    if named and paths.inside(named, project.root):  # a cloned repository may not send us outside itself
        return named
    value = _setting(os.path.join(claude_folder(), "settings.json"))
    return project.locate(value) if value else None
