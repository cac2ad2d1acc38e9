"""Some runners report a test that passed at its third try as a plain pass. Then only the tree's settings tell.

Each language's runner names its settings: those on the test or its group, and those in the runner's config or set-up
files in a folder above the test.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import PurePosixPath

from bot import languages
from bot.evidence.project import TreeProject
from bot.model import Marker
from bot.runs import RunSummary
from bot.scan import Target
from bot.scan.tree import CommitTree
from bot.syntax.names import SkippedTest

_OLDEST = 3  # of the tested commits. A setting that has been taken out since was in the first of them.
_HIDDEN = "failed tests tried again, and the report shows a late pass as a plain one"


class HiddenRetries:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._now = TreeProject(target.tree)
        self._then = lru_cache(2 * _OLDEST)(self._open)

    def _open(self, commit: str) -> TreeProject | None:
        git = self._target.git
        if not (commit and git and git.commit(commit)):
            return None
        return TreeProject(CommitTree(git, commit))

    def doubting(self, summary: RunSummary, marker: Marker, commits: Sequence[str]) -> RunSummary:
        """`commits` are those at which its tests passed, the oldest first."""
        if marker.kind != "skip" or not commits:
            return summary
        if setting := _setting(marker, self._now):
            doubt = f"`{setting}` has {_HIDDEN}. Set the retries to 0 there, commit that, and run it again."
            return replace(summary, doubts=(*summary.doubts, doubt))
        if not summary.proven:  # nothing yet is worth reading other commits for
            return summary
        for commit in commits[:_OLDEST]:
            if (project := self._then(commit)) and (setting := _setting(marker, project)):
                doubt = (
                    f"At {commit[:9]}, `{setting}` had {_HIDDEN}. Wait until those runs are {summary.days} days old."
                )
                return replace(summary, doubts=(*summary.doubts, doubt))
        return summary


def _setting(marker: Marker, project: TreeProject) -> PurePosixPath | None:
    site = marker.sites[0]
    test = SkippedTest(PurePosixPath(site.path), site.test or "", marker.name, partial(_read, project))
    return languages.language_of_skip(marker.name, site.path).runner.hidden_retries(test)


def _read(project: TreeProject, path: PurePosixPath) -> str | None:
    """Most of the configs that are looked for do not exist, and each read of a commit starts git."""
    if str(path) not in project.paths:
        return None
    return project.text(path)
