"""Check the root: one project, or each repository of a workspace."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from besom import engine
from besom.config import Config, find_config
from besom.model import Report, Settings, Skip, UserError
from besom.read import paths
from besom.read.project import Project
from besom.text import inert, suggestion


class Survey(NamedTuple):
    report: Report
    members: dict[str, tuple[Project, Report]]  # by path from the root; the root itself has the empty name


def load_config(root: str, named: str | None) -> Config:
    location = find_config(root, named)
    if location is None:
        return Config()
    from besom.config_file import read_config

    if not named and not paths.inside(paths.real(location), root):
        raise UserError(
            f"{os.path.basename(location)} is a symlink that leads out of the root. To use it, name it with --config."
        )
    return read_config(location, named or os.path.basename(location))


def require_rules(names: Sequence[str], config: Config, hooks: Sequence[str]) -> None:
    known = config.all_rules() if names else {}
    for name in names:
        if name not in known:
            raise UserError(f"unknown rule `{name}`. {suggestion(name, known)}")
        if known[name].hook not in (*hooks, "any"):
            raise UserError(f"`{name}` is a rule of the {known[name].hook} hook, which this command does not run")


def survey(root: str, named_config: str | None, settings: Settings, hooks: Sequence[str]) -> Survey:
    def check(member: str, config: Config | None = None) -> tuple[Project, Report]:
        folder = os.path.join(root, member) if member else root
        config = config or load_config(folder, named_config)
        project = Project(
            folder,
            settings._replace(widen=False, memory_dir=None) if member else settings,
            config.exclude,
            config.protect,
        )
        return project, engine.check(project, config, hooks)

    config = load_config(root, named_config)
    require_rules(sorted(settings.only), config, hooks)
    project, report = check("", config)
    if project.repo or settings.memory_dir:
        return Survey(report, {"": (project, report)})
    from besom.engine import workspace

    names = workspace.members(root, project.excluded.covers)
    if not names and settings.since:
        raise UserError("--since needs a git repository")
    members, broken = _in_parallel(names, check) if names else ({}, [])
    members = {"": (project, report), **members}
    if names:
        report = workspace.merge(root, {name: each for name, (_, each) in members.items()})
    return Survey(report._replace(skipped=(*report.skipped, *broken)), members)


def _in_parallel(
    names: list[str], check: Callable[[str], tuple[Project, Report]]
) -> tuple[dict[str, tuple[Project, Report]], list[Skip]]:
    from concurrent.futures import ThreadPoolExecutor

    checked, broken = {}, []
    with ThreadPoolExecutor(min(8, (os.cpu_count() or 1) + 1)) as pool:
        pending = [(name, pool.submit(check, name)) for name in names]
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            pending = track(pending, "Checking repositories", console=Console(stderr=True), transient=True)  # type: ignore[assignment]
        for name, future in pending:
            try:
                checked[name] = future.result()
            except UserError as error:
                broken.append(Skip("broken-repository", name, str(error)))
    for skip in broken:
        print(inert(f"besom: {skip.path} was not checked: {skip.advice}"), file=sys.stderr)
    return checked, broken
