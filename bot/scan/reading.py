"""Reads a tree's files: only those that changed since the last scan, and of those only what git finds a needle in.

The readers are imported late, so that they load while git searches.
"""

import importlib
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from bot import languages
from bot.git import GitError
from bot.languages import Language
from bot.model import Problem, Progress
from bot.scan.cache import Cache
from bot.scan.candidates import FEW_FILES, find_candidates
from bot.scan.parallel import in_batches
from bot.scan.tree import File, Tree
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import PastLimit

if TYPE_CHECKING:
    from bot.scan.occurrences import Occurrence

_BATCH = 40  # files
_SAMPLE = b"""\
// TODO

// Workaround until we drop Python 3.8, see #12

// TODO: use gcc 9.1 once we require it, see https://github.com/a/b/issues/12

// TODO: in 1.2

// A hack for #12

// ABC, it is not so in #12

#define WORKAROUND_A 1
void Needs() { GTEST_SKIP(); }
TEST(A, B) {
    // Why
    if (WORKAROUND_A) GTEST_SKIP() << "why";
    SKIP_IF_B();
}
"""

Yield: TypeAlias = "tuple[Occurrence, ...] | Problem"


def read_tree(
    tree: Tree,
    under: str,
    vocabulary: Vocabulary,
    cache: Cache,
    progress: Progress | None,
    meanwhile: Callable[[], object] | None = None,
) -> "tuple[list[Occurrence], list[Problem]]":
    """`meanwhile` is other work of the caller's, to do while git searches."""
    key = ("files", tree.place, under, vocabulary)
    try:
        files, others = _code_and_data(tree, under)
        known: dict[tuple[str, str | None], Yield] = tree.readings.get(key) or cache.get(key) or {}
        new = {file: files[file] for file in files if not file.fault and (file.path, file.version) not in known}
        if progress:
            progress("Searching files", 0, len(new))
        # While git searches, load what the workers would each have to.
        with ThreadPoolExecutor(1) as aside:
            search = aside.submit(find_candidates, tree, new, under, others, vocabulary)
            warm_up(new)
            if meanwhile:
                meanwhile()
        candidates = search.result()
        batches = in_batches(partial(_read, tree, vocabulary), candidates, _BATCH, "Reading files", progress)
        read = dict(zip(candidates, (result for batch in batches for result in batch), strict=True))
    except GitError as error:
        return [], [Problem(under or ".", str(error))]

    occurrences: list[Occurrence] = []
    problems: list[Problem] = []
    kept: dict[tuple[str, str | None], Yield] = {}
    for file in files:
        result = read.get(file, known.get((file.path, file.version), ()))
        if (file.fault or isinstance(result, Problem)) and not languages.language_of(file.path):
            continue  # data can switch no macro on, so it makes no scan incomplete
        if file.fault:
            problems.append(Problem(file.path.rstrip("/"), file.fault))
        elif isinstance(result, Problem):
            problems.append(result)  # it may be mended by the next run
        else:
            occurrences += result
            if file.version:
                kept[file.path, file.version] = result
    if kept.keys() - known.keys():
        cache.put(key, kept)
    tree.readings[key] = kept
    return occurrences, problems


def _code_and_data(tree: Tree, under: str) -> tuple[dict[File, Language], list[str]]:
    code, data = {}, []
    for file in tree.files():
        if not file.path.startswith(under):
            continue
        if language := languages.language_for_comments(file.path):
            code[file] = language
        else:
            data.append(file.path)
    return code, data


def warm_up(files: Collection[File]) -> None:
    """Imports modules and compiles patterns, by reading a small file."""
    from bot.scan.files import find_occurrences

    if len(files) <= FEW_FILES:
        return
    importlib.import_module("concurrent.futures.process")
    for language in filter(None, {languages.language_of(file.path) for file in files}):
        _ = language.reader
    find_occurrences("a.c", _SAMPLE, Vocabulary())


def _read(tree: Tree, vocabulary: Vocabulary, files: Sequence[File]) -> list[Yield]:
    from bot.scan.files import find_occurrences

    results: list[Yield] = []
    for file, data in zip(files, tree.contents(files), strict=True):
        try:
            if isinstance(data, OSError):
                results.append(Problem(file.path, str(data.strerror)))
            else:
                results.append(tuple(find_occurrences(file.path, data, vocabulary)))
        except PastLimit as limit:
            results.append(Problem(file.path, str(limit)))
    return results
