"""Whether a skip was in the code when a report was made. A pass from before the skip proves nothing."""

from contextlib import suppress
from datetime import datetime
from functools import cache

from bot.git import GitError
from bot.git.file_history import last_before
from bot.model import Marker
from bot.results.records import ReportEntry
from bot.scan import Target
from bot.scan.files import find_occurrences
from bot.scan.ids import fingerprint
from bot.scan.occurrences import SkipOccurrence
from bot.scan.tree import CommitTree, Tree
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import PastLimit

_Likeness = tuple[str, str]  # all that a skip says, its condition too


class SkipPresence:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._by_commit = cache(self._commits_tested)
        self._by_time = cache(self._commits_at)
        self._today = cache(lambda path: self._skips(target.tree, path))
        self._then = cache(self._skips_at)

    def was_there(self, marker: Marker, entry: ReportEntry) -> bool:
        """True where the history cannot tell."""
        site = marker.sites[0]
        own = self._today(site.path).get(site.line)
        commits = self._by_commit(entry.commit) or self._by_time(entry.added_at)
        if not own or not commits:
            return True
        return any(own <= self._then(commit, site.path) for commit in commits)

    def _commits_tested(self, tested: str) -> list[str]:
        """A branch may have lifted the skip by hand, so where it left this one counts too."""
        git, tip = self._target.git, self._target.commit
        if not (git and tip and tested and git.commit(tested)):
            return []
        return list(dict.fromkeys(filter(None, [tested, git.merge_base(tip, [tested])])))

    def _commits_at(self, time: datetime) -> list[str]:
        git, tip = self._target.git, self._target.commit
        if git and tip and (commit := last_before(git, tip, time)):
            return [commit]
        return []

    def _skips_at(self, commit: str, path: str) -> set[_Likeness]:
        assert self._target.git
        return set().union(*self._skips(CommitTree(self._target.git, commit), path).values())

    def _skips(self, tree: Tree, path: str) -> dict[int, set[_Likeness]]:
        """By line."""
        found: dict[int, set[_Likeness]] = {}
        with suppress(OSError, GitError, PastLimit):
            for seen in find_occurrences(path, tree.read(path) or b"", Vocabulary.of(self._target.config)):
                if isinstance(seen, SkipOccurrence):
                    found.setdefault(seen.site.line, set()).add((fingerprint(seen), seen.detail))
        return found
