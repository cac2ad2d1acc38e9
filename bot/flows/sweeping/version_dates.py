"""Dates the dead version tests for a list. A scan dates no version test, since most are never shown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.git import GitError, Repository
from bot.git.file_history import last_changes
from bot.model import Introduced, Marker, Scan
from bot.scan import Target
from bot.scan.tree import CommitTree
from bot.verdicts import Assessment

_MOST_FILES = 40  # each costs a `git blame`


def with_version_dates(target: Target | None, scan: Scan, assessments: Sequence[Assessment]) -> list[Assessment]:
    """Each that has no date gets the day on which its line was last written."""
    by_path = defaultdict(list)
    for item in assessments:
        if item.marker.kind == "version" and not item.marker.gate:
            by_path[item.marker.sites[0].path].append(item.marker)
    if not (by_path and scan.dated and target and target.git) or target.git.is_shallow():
        return list(assessments)
    commit = target.commit if isinstance(target.tree, CommitTree) else None
    dated: dict[str, Marker] = {}
    for path in sorted(by_path)[:_MOST_FILES]:
        if undated := {marker.id: marker for marker in by_path[path] if not marker.introduced}:
            lines = _blamed(target.git, commit, path, tuple(marker.sites[0].line for marker in undated.values()))
            dated |= {id: replace(one, introduced=lines.get(one.sites[0].line)) for id, one in undated.items()}
    return [replace(item, marker=dated[item.marker.id]) if item.marker.id in dated else item for item in assessments]


def _blamed(git: Repository, commit: str | None, path: str, lines: tuple[int, ...]) -> dict[int, Introduced]:
    try:
        return last_changes(git, commit, path, lines)
    except GitError:  # a new file, or a copy that lacks old versions
        return {}
