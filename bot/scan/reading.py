"""Reads a tree's files: only those that changed since the last scan, and of those only what git finds a needle in."""

import importlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bot import languages
from bot.git import GitError
from bot.languages import Language
from bot.model import Problem, Progress
from bot.scan.cache import Cache
from bot.scan.files import find_occurrences
from bot.scan.occurrences import Occurrence
from bot.scan.parallel import in_batches
from bot.scan.tree import File, Tree
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit

_BATCH = 40  # files. No more than one batch is quicker to read than to search.
_LONGEST_PATHSPEC = 100  # git tries each entry on each path
_SAMPLE = b"""\
// TODO

// Workaround, #12
#define WORKAROUND_A 1
TEST(A, B) {
    // Why
    if (WORKAROUND_A) GTEST_SKIP() << "why";
    SKIP_IF_B();
}
"""

Yield = tuple[Occurrence, ...] | Problem


def read_tree(
    tree: Tree,
    under: str,
    vocabulary: Vocabulary,
    cache: Cache,
    progress: Progress | None,
    meanwhile: Callable[[], object] | None = None,
) -> tuple[list[Occurrence], list[Problem]]:
    """`meanwhile` is other work of the caller's, to do while git searches."""
    key = ("files", tree.place, under, vocabulary)
    try:
        files, others = _code_and_data(tree, under)
        known: dict[tuple[str, str | None], Yield] = cache.get(key) or {}
        new = {file: files[file] for file in files if not file.fault and (file.path, file.version) not in known}
        if progress:
            progress("Searching files", 0, len(new))
        # While git searches, load what the workers would each have to.
        with ThreadPoolExecutor(1) as aside:
            search = aside.submit(_candidates, tree, new, under, others, vocabulary.needles())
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
    return occurrences, problems


def _code_and_data(tree: Tree, under: str) -> tuple[dict[File, Language], list[str]]:
    code, data = {}, []
    for file in tree.files():
        if not file.path.startswith(under):
            continue
        if language := languages.language_of(file.path):
            code[file] = language
        else:
            data.append(file.path)
    return code, data


def _candidates(
    tree: Tree, files: dict[File, Language], under: str, others: list[str], needles: list[str] | None
) -> list[File]:
    """The files that may hold a marker. `others` are the paths that are never opened, so git need not either."""
    present = {path.rpartition(".")[2] for path in others}
    endings = tuple(f".{ending}" for ending in present if ending.lower() in languages.data_extensions())
    # A pathspec cannot take back an exclusion, so CMakeLists.txt and its like are simply read.
    plain = (file for file in files if file.searchable and file.size <= MAX_FILE_BYTES)
    own = {file.path: files[file].skip_needles for file in plain if not file.path.endswith(endings)}
    if len(own) <= _BATCH or needles is None:
        return list(files)
    # git reads a file once for each needle, so only the main language's own go into the search of all files.
    main = next((group for group, _ in Counter(own.values()).most_common() if group), ())
    everything = [f":(literal){under or '.'}", *(f":(exclude)*{ending}" for ending in endings)]
    try:
        # git sees no word in UTF-16 or UTF-32. With a mark or without, such a file has zero bytes.
        found = set(tree.search([*_fewest({*needles, *main}), b"\0"], _pathspecs(own, everything)))
    except GitError as error:
        if "NULL byte" not in str(error):
            raise
        return list(files)  # a git that was built without PCRE cannot search for one
    if rest := [path for path, group in own.items() if group and group != main and path not in found]:
        alike = sorted({languages.files_like(path) for path in rest})
        found.update(tree.search(_fewest({needle for path in rest for needle in own[path]}), _pathspecs(rest, alike)))
    return [file for file in files if file.path in found or file.path not in own]


def warm_up(files: Collection[File]) -> None:
    """Imports modules and compiles patterns, by reading a small file."""
    if len(files) <= _BATCH:
        return
    importlib.import_module("concurrent.futures.process")
    for language in filter(None, {languages.language_of(file.path) for file in files}):
        _ = language.reader
    find_occurrences("a.c", _SAMPLE, Vocabulary())


def _fewest(needles: Collection[str]) -> list[bytes]:
    return [one.encode() for one in sorted(needles) if not any(other != one and other in one for other in needles)]


def _pathspecs(paths: Collection[str], wider: list[str]) -> list[str]:
    if len(paths) > _LONGEST_PATHSPEC:
        return wider
    return [f":(literal){path}" for path in paths]


def _read(tree: Tree, vocabulary: Vocabulary, files: Sequence[File]) -> list[Yield]:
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
