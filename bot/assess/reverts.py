"""What became of a fix in the commits that came after it. Only their messages are read.

A doubt must keep a marker waiting. So a revert is recognised by any likely wording, and its undoing only by git's or
GitHub's own.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_UNDOES = re.compile(r"revert|\bback(?:s|ed|ing)?[ -]?out\b|\broll(?:s|ed|ing)?[ -]?back\b|\bundo", re.IGNORECASE)
_LAYER = re.compile(r"(?:\[[^]]*\] *)*(revert|re-?apply|re-?land)\b:? *", re.IGNORECASE)
_MERGE = re.compile(r"Merge pull request #(\d{1,10}) from ")
_SQUASH = re.compile(r" \(#(\d{1,10})\)$")
_MAX_DEPTH = 4  # times that a fix is followed out and in again


@dataclass(frozen=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    message: str

    @property
    def title(self) -> str:
        """GitHub's merge commit has the pull request's title below its subject."""
        lines = [line.strip() for line in self.message.split("\n", 3) if line.strip()] or [""]
        if len(lines) > 1 and _MERGE.match(lines[0]):
            return lines[1]
        return lines[0]

    @property
    def number(self) -> int | None:
        subject = self.message.partition("\n")[0]
        match = _MERGE.match(subject) or _SQUASH.search(subject)
        return int(match[1]) if match else None


@dataclass(frozen=True)
class Landing:
    """A commit, and the pull request that brought it, if the history names one."""

    commit: str
    number: int | None = None


@dataclass(frozen=True)
class RevertStatus:
    contained: bool
    revert: Landing | None = None  # one that stands; or, with `restored`, the one that was undone
    sure: bool = True  # the revert names the fix in git's or GitHub's own words
    restored: Landing | None = None
    again: Landing | None = None  # may be a second landing, which is no proof
    copy: str = ""  # the commit that stands for the fix, where the pin lacks the one that was merged

    @property
    def holds(self) -> bool:
        return self.contained and (not self.revert or self.restored is not None)


@dataclass(frozen=True)
class _Change:
    repository: str
    ids: tuple[str, ...]
    number: int | None
    titles: frozenset[tuple[int, str]]


def fate_of(repository: str, number: int | None, own: Sequence[Commit], later: Sequence[Commit]) -> RevertStatus:
    """Of a fix that the pin contains. `later` is what else the pin has that its merge had not, parents first."""
    fix = _change(repository, number, own)
    reverts = _reverts(fix, later)
    undone = {revert: _undoing(repository, revert, later, _MAX_DEPTH) for revert in reverts}
    if standing := [revert for revert in reverts if not undone[revert]]:
        last = max(reversed(standing), key=lambda revert: _is_named(fix, revert, later))
        after = later[later.index(last) + 1 :]
        again = next((_landing(commit, later) for commit in reversed(after) if _repeats(commit, fix)), None)
        return RevertStatus(True, _landing(last, later), _is_named(fix, last, later), again=again)
    if reverts and (undoing := undone[reverts[-1]]):
        return RevertStatus(True, _landing(reverts[-1], later), restored=_landing(undoing, later))
    return RevertStatus(True)


def is_copy(commit: Commit, number: int | None, title: str) -> bool:
    """A cherry-pick keeps both the number and the title. A number alone may be another repository's."""
    return bool(number and title) and commit.number == number and _SQUASH.sub("", commit.title) == title.strip()


def _change(repository: str, number: int | None, commits: Sequence[Commit]) -> _Change:
    titles = (_layers(commit.title) for commit in commits if len(commit.parents) < 2 or commit.number)
    return _Change(repository, tuple(commit.id for commit in commits), number, frozenset(t for t in titles if t[1]))


def _layers(title: str) -> tuple[int, str]:
    """How many reverts deep a title is, and what it is about. `Reapply` is git's word for two."""
    depth = 0
    title = re.sub(r" ?\(#\d+\)|[\"“”]", "", title[:500]).strip()
    while match := _LAYER.match(title):
        depth += 1 if match[1].lower() == "revert" else 2
        title = title[match.end() :]
    return depth, re.sub(r"^(?:\[[^]]*\] *)+", "", title).lower()


def _distances(commit: Commit, change: _Change) -> set[int]:
    depth, about = _layers(commit.title)
    return {depth - own for own, title in change.titles if title == about and depth >= own}


def _repeats(commit: Commit, change: _Change) -> bool:
    return any(distance % 2 == 0 for distance in _distances(commit, change))


def _reverts(change: _Change, later: Sequence[Commit]) -> list[Commit]:
    suspects = (commit for commit in later if _UNDOES.search(commit.message) or _LAYER.match(commit.title))
    found = [commit for commit in suspects if _may_revert(commit, change)]
    carriers = {_carrier(commit, later) for commit in found if len(commit.parents) < 2}
    return [commit for commit in found if len(commit.parents) < 2 or commit not in carriers]


def _may_revert(commit: Commit, change: _Change) -> bool:
    if _names(commit, change) or any(distance % 2 for distance in _distances(commit, change)):
        return True
    depth = _layers(commit.title)[0]
    if _repeats(commit, change) or (depth and depth % 2 == 0):
        return False
    # Under a title that says so, any mention counts. Elsewhere the paragraph has to say so.
    text = commit.message
    if not _UNDOES.search(commit.title):
        text = "\n".join(part for part in commit.message.split("\n\n") if _UNDOES.search(part))
    if any(id.startswith(word) for word in re.findall(r"\b[0-9a-f]{7,64}\b", text) for id in change.ids):
        return True
    name = re.escape(change.repository)
    spellings = rf"(?:(?<![\w/-])(?:{name}|PR)?#|{name}/pull/|\bPR ?|revert[ _-]?){change.number}(?!\d)"
    return change.number is not None and re.search(spellings, text, re.IGNORECASE) is not None


def _names(commit: Commit, change: _Change) -> bool:
    """In the words that `git revert` and GitHub's Revert button write."""
    ids = re.findall(r"(?m)^This reverts commit ([0-9a-f]{7,64})(?:\.\s*$|, reversing)", commit.message)
    if any(id.startswith(word) for word in ids for id in change.ids):
        return True
    button = (
        rf"(?mi)^Reverts {re.escape(change.repository)}#{change.number}\s*$"
        rf"|\AMerge pull request #\d+ from [\w.-]+/revert-{change.number}-"
    )
    return change.number is not None and re.search(button, commit.message) is not None


def _is_named(change: _Change, commit: Commit, later: Sequence[Commit]) -> bool:
    return _names(commit, change) or _names(_carrier(commit, later), change)


def _undoing(repository: str, revert: Commit, later: Sequence[Commit], depth: int) -> Commit | None:
    """The commit that reverts this revert in full, and that stands itself."""
    if not depth:
        return None
    change, after = _as_landed(repository, revert, later), later[later.index(revert) + 1 :]
    for commit in _reverts(change, after):
        if _layers(commit.title)[0] and _is_named(change, commit, after) and "partial" not in commit.message.lower():
            rest = after[after.index(commit) + 1 :]
            reverts = _reverts(_as_landed(repository, commit, after), rest)
            if all(_undoing(repository, again, rest, depth - 1) for again in reverts):
                return commit
            return None
    return None


def _as_landed(repository: str, commit: Commit, later: Sequence[Commit]) -> _Change:
    carrier = _carrier(commit, later)
    return _change(repository, carrier.number, [commit, carrier])


def _landing(commit: Commit, later: Sequence[Commit]) -> Landing:
    carrier = _carrier(commit, later)
    return Landing(carrier.id, carrier.number)


def _carrier(commit: Commit, later: Sequence[Commit]) -> Commit:
    """The merge of the pull request that brought the commit, or else the commit."""
    if commit.number:
        return commit
    descendants = {commit.id}
    for other in later:
        if not descendants.isdisjoint(other.parents):
            if other.parents[0] not in descendants and other.number:
                return other
            descendants.add(other.id)
    return commit
