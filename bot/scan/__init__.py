"""A tree to its markers and their links. It never uses the network."""

from dataclasses import dataclass
from pathlib import Path

from bot.config import Config, path_matcher
from bot.git import GitError, Repository
from bot.model import Introduced, Marker, Problem, Progress, Scan
from bot.scan.cache import cached
from bot.scan.history import date_markers
from bot.scan.markers import draft_markers, finish
from bot.scan.sightings import find_sightings, needles
from bot.scan.tree import CommitTree, Tree


@dataclass(frozen=True)
class Target:
    """What to scan. Paths are relative to the tree's root; a folder is "" or ends with a slash."""

    tree: Tree
    git: Repository | None
    commit: str | None
    config: Config
    repository: str | None
    parent: str | None = None  # of a fork: bare numbers mean its issues
    project: str = ""  # the folder that the config belongs to. Nothing outside it is read.
    folder: str = ""  # the folder to report on. The rest of the project is read too, as it may switch a macro on.


def scan(target: Target, *, history: bool, cache: Path | None = None, progress: Progress | None = None) -> Scan:
    if cache and isinstance(target.tree, CommitTree):
        return cached(cache, (target, history), lambda: _scan(target, history))
    return _scan(target, history)


def _scan(target: Target, history: bool) -> Scan:
    config, home = target.config, target.parent or target.repository
    excluded = path_matcher(config.exclude)

    def included(path: str) -> bool:
        return path.startswith(target.folder) and not excluded(path.removeprefix(target.project))

    sightings, problems = [], []
    for candidate in target.tree.candidates(needles(), target.project):
        if not isinstance(candidate, Problem):
            sightings += find_sightings(*candidate)
        elif not excluded(candidate.path.removeprefix(target.project)):
            problems.append(candidate)

    drafts = draft_markers(sightings, config, included)
    shown = [draft for draft in drafts if draft.sightings]
    markers = [finish(draft, config, home, None) for draft in shown]
    dates, notes = _dates(target, markers) if history else ({}, [])
    markers = [
        finish(draft, config, home, dates[draft.id]) if draft.id in dates else marker
        for draft, marker in zip(shown, markers, strict=True)
    ]
    dated = not markers or (history and not notes and target.commit is not None)
    if config.renumbers and not dated:
        notes.append("`renumbered` needs the history, so every bare number was read as this repository's.")
    hidden = frozenset(draft.id for draft in drafts if draft.hidden)
    return Scan(target.repository, target.commit, tuple(markers), tuple(problems), hidden, tuple(notes), dated)


def _dates(target: Target, markers: list[Marker]) -> tuple[dict[str, Introduced], list[str]]:
    if not (target.git and target.commit and markers):
        return {}, []
    if target.git.is_shallow():
        return {}, ["This clone is shallow, so no marker's date is known. `git fetch --unshallow` brings the history."]
    try:
        return date_markers(target.git, target.commit, markers), []
    except GitError as error:
        return {}, [f"No marker's date is known: {error}."]
