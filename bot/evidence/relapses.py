"""Finds in the history the tests whose skip was removed, and that are skipped again.

It compares the default branch's own versions of a file, so it does not matter who made the removal or how it was
merged. It looks back only to where Stopgap came in: its pull request for that test, or the first stored test results.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from bot import languages, rulebook
from bot.assess.facts import MergedRemoval, Remembered
from bot.git import GitError, Repository
from bot.git.file_history import FileStep, descendants, file_steps
from bot.model import Marker
from bot.results.records import ReportEntry
from bot.scan import Target
from bot.scan.files import find_occurrences
from bot.scan.ids import fingerprint
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit
from bot.text import decode
from bot.verdicts import Relapse

_MOST_DOUBLINGS = 3


@dataclass(frozen=True)
class _Version:
    """Of one file."""

    step: FileStep | None  # that made it. The first has none, nor has the one that was scanned.
    text: str
    skips: Sequence[SkipOccurrence]

    def on(self, marker: Marker) -> Counter[str]:
        """The skips of its test. A gate counts only if it is spelt as the marker, which a link may have made debt."""
        test = marker.sites[0].test
        own = (seen for seen in self.skips if seen.site.test == test and (test or seen.name == marker.name))
        return Counter(fingerprint(seen) for seen in own if not seen.gate or seen.name == marker.name)

    def has_test_of(self, marker: Marker) -> bool:
        """Otherwise the skip went with its test, which was not enabled but deleted."""
        words = re.findall(r"\w+", (marker.sites[0].test or "").replace("DISABLED_", "").partition("[")[0])
        return bool(self.text) and all(word in self.text for word in words[-1:])


def find_relapses(
    target: Target, skips: Sequence[Marker], remembered: Remembered, passing: Collection[str], tested: Sequence[str]
) -> dict[str, Relapse]:
    """By id. `passing` has the ids whose tests have passed, and `tested` the commits of all results, oldest first."""
    found = {marker.id: remembered.relapses[marker.id] for marker in skips if marker.id in remembered.relapses}
    if target.git and target.commit:
        with suppress(GitError):  # a partial clone may lack the old files
            for id, relapse in _in_history(target, skips, remembered.removals, passing, tested):
                found[id] = _joined(relapse, found.get(id))
    passes = target.config.evidence.passes
    return {id: replace(one, needed=passes * 2 ** min(one.times, _MOST_DOUBLINGS)) for id, one in found.items()}


def made_since(
    relapse: Relapse, entries: Sequence[ReportEntry], git: Repository | None
) -> tuple[list[ReportEntry], list[ReportEntry]]:
    """Those from after it, and the others: by the tested commit, or by the time if this clone lacks that."""
    start = relapse.commit or relapse.removed
    known: set[str] = set()
    later: set[str] = set()
    if git and git.existing([start]):
        known = git.existing({entry.commit for entry in entries if entry.commit})
        later = descendants(git, start, known)

    def is_later(entry: ReportEntry) -> bool:
        if entry.commit in known:
            return entry.commit in later
        return min(entry.at, entry.added_at) > relapse.at

    return [entry for entry in entries if is_later(entry)], [entry for entry in entries if not is_later(entry)]


def _joined(seen: Relapse, before: Relapse | None) -> Relapse:
    """This run may not look as far back as the one that is remembered."""
    if not before:
        return seen
    if before.commit == seen.commit:
        return replace(seen, times=max(seen.times, before.times), pull=seen.pull or before.pull)
    return replace(seen, times=max(seen.times, before.times + 1))


def _in_history(
    target: Target,
    skips: Sequence[Marker],
    removals: Sequence[MergedRemoval],
    passing: Collection[str],
    tested: Sequence[str],
) -> Iterator[tuple[str, Relapse]]:
    assert target.git and target.commit
    by_test = defaultdict(list)
    for removal in removals:
        for test in removal.tests:
            by_test[test].append(removal)
    suspects = [marker for marker in skips if marker.id in passing or marker.test_key in by_test]
    if not suspects:
        return
    bases = [removal.base for marker in suspects for removal in by_test[marker.test_key]]
    here = target.git.existing({commit for commit in (*bases, *tested) if commit})
    first_tested = [commit for commit in tested if commit in here][:1]
    starts = sorted(here.intersection(bases).union(first_tested))
    if not starts:
        return
    by_path = defaultdict(list)
    for marker in suspects:
        by_path[marker.sites[0].path].append(marker)
    vocabulary = Vocabulary.of(target.config)
    steps = file_steps(target.git, starts, target.commit, list(by_path), _words(suspects))
    for path, own in steps.items():
        versions = _versions(target, path, own, vocabulary)
        for marker in by_path[path]:
            if relapse := _relapse(marker, versions):
                own_pulls = [removal for removal in by_test[marker.test_key] if removal.base in here]
                yield marker.id, replace(relapse, pull=_last_before(relapse, own_pulls, target.git))


def _last_before(relapse: Relapse, removals: Sequence[MergedRemoval], git: Repository) -> int | None:
    later = descendants(git, relapse.removed, {removal.base for removal in removals})
    return max((removal.number for removal in removals if removal.base not in later), default=None)


def _words(skips: Sequence[Marker]) -> set[str]:
    """A line that adds or removes a skip in their files has one of these."""
    words = {*rulebook.load("markers")["skip"]["needles"], *languages.GUEST_NEEDLES}
    for marker in skips:
        words |= {marker.name, *languages.skip_needles(marker.sites[0].path)}
    return words


def _versions(target: Target, path: str, steps: Sequence[FileStep], vocabulary: Vocabulary) -> list[_Version]:
    assert target.git
    contents = list(target.git.read([steps[0].before, *(step.after for step in steps)], MAX_FILE_BYTES + 1))
    try:
        contents.append(target.tree.read(path))
        return [_version(*pair, path, vocabulary) for pair in zip([None, *steps, None], contents, strict=True)]
    except (OSError, PastLimit):
        return []


def _version(step: FileStep | None, data: bytes | None, path: str, vocabulary: Vocabulary) -> _Version:
    found = find_occurrences(path, data or b"", vocabulary)
    skips = [seen for seen in found if isinstance(seen, SkipOccurrence) and seen.site.role == "use"]
    return _Version(step, decode(data or b""), skips)


def _relapse(marker: Marker, versions: Sequence[_Version]) -> Relapse | None:
    found: Relapse | None = None
    removal: FileStep | None = None
    stayed: set[str] = set()
    for old, new in pairwise(versions):
        change = new.on(marker).total() - old.on(marker).total()
        if change < 0 and new.has_test_of(marker):
            removal, stayed = new.step, set(new.on(marker))
        elif change > 0 and removal:
            times = found.times + 1 if found else 1
            found = Relapse(removal.commit, "", removal.at, times)
            if new.step:
                found = replace(found, commit=new.step.commit, at=new.step.at)
            removal = None
    if not found or removal:
        return None
    own = {fingerprint(seen) for seen in versions[-1].skips if seen.site.line == marker.sites[0].line}
    if own and own <= stayed:
        return None  # it is the test's other skip, which never went
    return found
