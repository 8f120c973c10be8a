"""Where each hook's files are. This is all that an idle hook does, so it reads as little as it can."""

import os
from typing import NamedTuple

from besom.model import Skip
from besom.read import homes, paths
from besom.read.project import Project
from besom.read.shipped import policy

INDEX = "MEMORY.md"
HOT = "hot-memory.md"
LESSONS = "lessons-learned.md"
INSIGHTS = "insights.jsonl"


class Places(NamedTuple):
    found: list[str]
    looked: list[str]  # in words, for a run that found nothing
    skipped: tuple[Skip, ...] = ()
    foreign: frozenset[str] = frozenset()  # other projects' folders, of which this repository's history knows nothing

    def nothing(self, sought: str) -> str:
        return f"No {sought} found. Looked in: {', '.join(self.looked)}."


def cruft(project: Project) -> Places:
    project.tree.prefetch()
    return Places([""], [])


def memory_folders(project: Project) -> Places:
    """Folders that hold a MEMORY.md, or are where an agent keeps topic files."""
    settings = project.settings
    if settings.memory_dir:
        return Places([project.admit(settings.memory_dir)], [settings.memory_dir])
    found = [paths.parent(path) for path in project.find(INDEX)] + _usual_folders(project)
    looked, foreign = ["the repository"], []
    own, named = homes.own_claude_store(project), project.shared(homes.repository_setting)
    if settings.scope != "repo" or paths.inside(own, project.root):
        looked.append(own)
        found += [project.admit(own)] if os.path.isdir(own) else []
    if settings.scope == "user":
        looked.append(os.path.join(homes.claude_folder(), "projects"))
        foreign = [folder for folder in map(project.admit, homes.all_claude_stores()) if folder not in found]
    skipped: tuple[Skip, ...] = ()
    if named and not paths.inside(named, project.root):
        advice = "The repository's settings keep memory outside it. To check that folder, name it with --memory-dir."
        skipped = (Skip("needs-memory-dir", named, advice),)
    return Places(project.distinct(found + foreign), looked, skipped, frozenset(foreign))


def _usual_folders(project: Project) -> list[str]:
    found = []
    for usual in policy("common")["store_folders"]:
        if usual.endswith("/*"):
            found += [f"{usual[:-1]}{entry.name}" for entry in paths.entries(project.locate(usual[:-2]))]
        else:
            found.append(usual)
    folders = (folder for folder in found if os.path.isdir(project.locate(folder)) and project.within_reach(folder))
    return [project.name_of(project.resolve(folder)) for folder in folders if not project.excluded.covers(folder + "/")]


def instruction_files(project: Project) -> list[str]:
    """CLAUDE.md and its kin, except beside archived code."""
    found = [path for name in policy("common")["instruction_files"] for path in project.find(name)]
    return project.distinct([path for path in found if {"archive", "archived"}.isdisjoint(path.lower().split("/"))])


def memory(project: Project) -> Places:
    folders = project.shared(memory_folders)
    if folders.found or not project.shared(instruction_files):
        return folders
    return folders._replace(found=[""])


def store(project: Project) -> Places:
    return project.shared(memory_folders)


def _with_home(project: Project, names: tuple[str, ...], location: str) -> Places:
    """Files of these names under the root, and in the user's own folder when the scope reaches it."""
    settings = project.settings
    if settings.memory_dir:
        found, looked, location = [], [], settings.memory_dir
    else:
        found, looked = [path for name in names for path in project.find(name)], ["the repository"]
        if settings.scope != "user" and (found or not settings.widen):
            return Places(found, looked)
    folder = project.admit(location)
    found += [path for name in names if project.exists(path := paths.join(folder, name))]
    return Places(project.distinct(found), [*looked, location])


def hot_memory(project: Project) -> Places:
    """The top folder of each tree."""
    location = project.settings.memory_dir or homes.cog_tree()
    places = _with_home(project, (HOT,), location)
    folders = {paths.parent(path) for path in places.found}
    if location in places.looked and os.path.isdir(location) and not project.settings.memory_dir:
        folders.add(project.admit(location))  # the home tree is one even without a hot-memory.md at its top
    tops = [top for top in sorted(folders) if not any(paths.inside(top, other) for other in folders - {top})]
    return places._replace(found=tops)


def lessons(project: Project) -> Places:
    return _with_home(project, (LESSONS, INSIGHTS), homes.home(".rdf"))


def tasks(project: Project) -> Places:
    """The file or folder that marks each board."""
    markers = policy("common")["task_boards"]
    found = [path for path in markers if project.exists(path) and not project.user_excluded.covers(path + "/")]
    return Places(found, [path for path in markers if not path.endswith(".yml")])
