"""Scans of earlier commits: the first run's, and those that show when a macro's sites or guarded code changed."""

from dataclasses import replace
from functools import cached_property

from bot.flows.scan import run_scan
from bot.flows.targets import Options, at_commit
from bot.model import Marker, Scan
from bot.plan.scope import scope_of
from bot.scan import Target
from bot.settings import Settings


class EarlierScans:
    def __init__(self, target: Target, today: Scan, options: Options, settings: Settings) -> None:
        self._target = target
        self._today = today
        self._options = replace(options, history=False)
        self._settings = settings
        self._scans: dict[str, Scan | None] = {}

    def at(self, commit: str) -> Scan | None:
        """None unless all of the commit can be read."""
        if commit not in self._scans:
            self._scans[commit] = self._scan(commit)
        return self._scans[commit]

    def changed_at(self, marker: Marker, since: str) -> str | None:
        """By bisection, so it takes a few scans however many commits have come. None if one cannot be read."""
        git, tip = self._target.git, self._target.commit
        if not (git and tip and since.isalnum()):
            return None
        commits = git.line_since(since, tip)
        first_alike = None
        while commits:
            middle = len(commits) // 2
            then = self.at(commits[middle])
            if not then:
                return None
            if any(old.id == marker.id and scope_of(old) == scope_of(marker) for old in then.markers):
                first_alike = commits[middle]
                commits = commits[:middle]
            else:
                commits = commits[middle + 1 :]
        return first_alike

    def is_lost(self, commit: str) -> bool:
        """Whether the branch's history was rewritten without it. A shallow clone cannot tell."""
        return commit != self._target.commit and bool(self._history) and commit not in self._history

    @cached_property
    def _history(self) -> set[str]:
        git, tip = self._target.git, self._target.commit
        if not (git and tip) or git.is_shallow():
            return set()
        return git.ancestry(tip)

    def _scan(self, commit: str) -> Scan | None:
        then = at_commit(self._target, commit)
        if not then:
            return None
        if then == self._target:
            return self._today
        found = run_scan(then, self._options, self._settings)
        return found if found.complete else None
