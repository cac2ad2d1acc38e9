"""Has git find the files that may hold a marker."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from bot import languages
from bot.git import GitError
from bot.languages import Language
from bot.scan.tree import File, Tree
from bot.scan.vocabulary import Vocabulary, fewest, prose_needles
from bot.syntax.limits import MAX_FILE_BYTES

FEW_FILES = 40  # are quicker to read than to search
_LONGEST_PATHSPEC = 100  # git tries each entry on each path


def find_candidates(
    tree: Tree, files: dict[File, Language], under: str, others: list[str], vocabulary: Vocabulary
) -> list[File]:
    """`others` are the paths that are never opened, so git need not either."""
    unopened = tuple(ending for ending in _endings(others) if ending[1:].lower() in languages.data_extensions())
    # A pathspec cannot take back an exclusion, so CMakeLists.txt and its like are simply read.
    plain = (file for file in files if file.searchable and file.size <= MAX_FILE_BYTES)
    searched = {file.path: files[file] for file in plain if not file.path.endswith(unopened)}
    if len(searched) <= FEW_FILES or vocabulary.needles() is None:
        return list(files)
    try:
        found = _search(tree, searched, under, unopened, vocabulary)
    except GitError as error:
        if "NULL byte" not in str(error):
            raise
        return list(files)  # a git that was built without PCRE cannot search for one
    found.update(path for path, language in searched.items() if languages.is_named_as_a_list(path, language))
    return [file for file in files if file.path in found or file.path not in searched]


def _search(
    tree: Tree, files: dict[str, Language], under: str, unopened: Iterable[str], vocabulary: Vocabulary
) -> set[str]:
    """git reads a file once for each needle, so each kind of file gets only the needles that it must."""
    # git sees no word in UTF-16 or UTF-32. With a mark or without, such a file has zeros.
    shared = {*(vocabulary.needles() or ()), "\0"}
    present = _endings(path for path, language in files.items() if language.is_bulky)
    bulky = tuple(ending for ending in present if _is_bulky(ending))
    in_bulk = [path for path in files if path.endswith(bulky)]
    found = _holding(tree, shared, in_bulk, [f"*{ending}" for ending in bulky])

    own = {
        path: language.skip_needles + language.list_needles
        for path, language in files.items()
        if not path.endswith(bulky)
    }
    main = next((group for group, _ in Counter(own.values()).most_common() if group), ())
    everything = [f":(literal){under or '.'}", *(f":(exclude)*{ending}" for ending in (*unopened, *bulky))]
    found |= _holding(tree, {*shared, *prose_needles(), *main}, own, everything, vocabulary.hints())

    rest = [path for path, group in own.items() if group and group != main and path not in found]
    alike = sorted({languages.files_like(path) for path in rest})
    return found | _holding(tree, {needle for path in rest for needle in own[path]}, rest, alike)


def _endings(paths: Iterable[str]) -> list[str]:
    return sorted({"." + path.rpartition(".")[2] for path in paths})


def _is_bulky(ending: str) -> bool:
    """`.in` is not, although `kernel.s.in` is."""
    return (languages.language_of(f"any{ending}") or languages.FALLBACK).is_bulky


def _holding(
    tree: Tree, needles: Collection[str], paths: Collection[str], wider: list[str], patterns: Sequence[str] = ()
) -> set[str]:
    """`wider` are pathspecs that take in all the paths."""
    if not paths:
        return set()
    pathspecs = wider
    if len(paths) <= _LONGEST_PATHSPEC:
        pathspecs = [f":(literal){path}" for path in paths]
    return set(tree.search([needle.encode() for needle in fewest(needles)], pathspecs, patterns))
