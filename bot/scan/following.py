"""Follows the helpers that a tree defines to their calls, by reading again the files that name one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from bot import languages
from bot.git import GitError
from bot.model import Problem, Progress
from bot.scan.cache import Cache
from bot.scan.candidates import FEW_FILES
from bot.scan.occurrences import HelperDefinition, Occurrence
from bot.scan.parallel import in_batches
from bot.scan.reading import Yield
from bot.scan.tree import File, Tree
from bot.scan.vocabulary import Vocabulary, fewest
from bot.syntax.findings import Helper
from bot.syntax.limits import PastLimit

_ROUNDS = 4  # a helper that calls one that calls one
_BATCH = 20  # files


def helpers_in(occurrences: Sequence[Occurrence]) -> tuple[Helper, ...]:
    found = {seen.helper for seen in occurrences if isinstance(seen, HelperDefinition)}
    return tuple(sorted(found, key=repr))


def with_calls(
    occurrences: list[Occurrence],
    tree: Tree,
    under: str,
    vocabulary: Vocabulary,
    cache: Cache,
    progress: Progress | None,
) -> tuple[list[Occurrence], list[Problem]]:
    problems: dict[str, Problem] = {}
    followed: set[Helper] = set()
    for _ in range(_ROUNDS):
        helpers = helpers_in(occurrences)
        if not (new := tuple(helper for helper in helpers if helper not in followed)):
            break
        followed.update(new)
        try:
            read = _read_again(tree, under, vocabulary, helpers, new, cache, progress)
        except GitError as error:
            return occurrences, [Problem(under or ".", str(error))]
        problems |= {path: result for path, result in read.items() if isinstance(result, Problem)}
        again = {path: result for path, result in read.items() if not isinstance(result, Problem)}
        occurrences = [seen for seen in occurrences if seen.site.path not in again]
        occurrences += [seen for result in again.values() for seen in result]
    return occurrences, list(problems.values())


def _read_again(
    tree: Tree,
    under: str,
    vocabulary: Vocabulary,
    helpers: tuple[Helper, ...],
    new: tuple[Helper, ...],
    cache: Cache,
    progress: Progress | None,
) -> dict[str, Yield]:
    """By path, for the files that name a new one. What a file yields rests on the helpers, so they are in the key."""
    key = ("calls", tree.place, under, vocabulary, helpers, new)
    known: dict[tuple[str, str | None], Yield | None] = cache.get(key) or {}
    files = _in_reach(tree, under, new)
    unknown = [file for file in files if (file.path, file.version) not in known]
    candidates = _naming(tree, unknown, new)
    work = partial(_read, tree, vocabulary, helpers, new)
    batches = in_batches(work, candidates, _BATCH, "Following helpers", progress)
    read = dict(zip(candidates, (result for batch in batches for result in batch), strict=True))
    results = {file: read.get(file, known.get((file.path, file.version))) for file in files}
    kept = {
        (file.path, file.version): result
        for file, result in results.items()
        if file.version and not isinstance(result, Problem)
    }
    if kept.keys() - known.keys():
        cache.put(key, kept)
    return {file.path: result for file, result in results.items() if result is not None}


def _in_reach(tree: Tree, under: str, helpers: Sequence[Helper]) -> list[File]:
    homes = {helper.path for helper in helpers}
    wider = defaultdict(list)
    for helper in helpers:
        if helper.reach != "file":
            wider[languages.language_of(helper.path)].append(helper)
    return [
        file
        for file in tree.files()
        if file.path.startswith(under)
        and not file.fault
        and (
            file.path in homes
            or (wider and any(one.reaches(file.path) for one in wider.get(languages.language_of(file.path), ())))
        )
    ]


def _naming(tree: Tree, files: list[File], helpers: Sequence[Helper]) -> list[File]:
    if len(files) <= FEW_FILES:
        return files
    needles = fewest({"\0", *(helper.name for helper in helpers if helper.reach != "file")})  # zeros are UTF-16's
    alike = sorted({languages.files_like(file.path) for file in files})
    found = {*tree.search([needle.encode() for needle in needles], alike), *(helper.path for helper in helpers)}
    return [file for file in files if file.path in found or not file.searchable]


def _read(
    tree: Tree, vocabulary: Vocabulary, helpers: tuple[Helper, ...], new: tuple[Helper, ...], files: Sequence[File]
) -> "list[Yield | None]":
    """None for a file that names no new helper."""
    from bot.scan.files import find_occurrences

    results: list[Yield | None] = []
    for file, data in zip(files, tree.contents(files), strict=True):
        try:
            if isinstance(data, OSError):
                results.append(Problem(file.path, str(data.strerror)))
            elif b"\0" in data or any(helper.name.encode() in data for helper in new):
                results.append(tuple(find_occurrences(file.path, data, vocabulary, helpers)))
            else:
                results.append(None)
        except PastLimit as limit:
            results.append(Problem(file.path, str(limit)))
    return results
