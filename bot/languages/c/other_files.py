"""What other files have to do with a changed one. Include paths are not known, so a file is known by its name."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from bot.languages.c.mentions import DEFINE, WORD, mentions
from bot.languages.c.trees import directives_of
from bot.syntax.change import Files
from bot.syntax.source import Range, Source

INCLUDE = re.compile(r'(?m)^[ \t]*[#.][ \t]*(?:include|import)[ \t]*["<]([^">\n]+)')
# With `\b` before its first word, the engine could not leap from one "namespace" to the next.
_OPENS_NAMESPACE = re.compile(r"namespace(?<!\wnamespace)\s+([\w:]+)\s*\{")
_MOST_SEARCHES = 12  # each is a search of the whole tree
_MACRO_NAME = re.compile(r"\b[A-Z][A-Z0-9_]{2,}\b")


def is_compiled_alone(source: Source) -> bool:
    return source.path.endswith((*source.language.rewriter.macros.compiled_alone, ".s", ".S"))


def naming(files: Files, name: str) -> Iterator[Source]:
    """The files of C or assembler that have the name as a word."""
    word = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})")
    return (source for source in files.holding(name) if source.reader.has_preprocessor and word.search(source.text))


def is_included(files: Files, source: Source) -> bool:
    return bool(_includers(files, source))


def are_apart(files: Files, changed: Source, other: Source) -> bool:
    """The common case of two files that cannot meet, which takes one search for any number of others."""
    if not is_compiled_alone(changed) or not is_compiled_alone(other):
        return False
    return not _includes(changed, other) and not is_included(files, changed)


def may_meet(files: Files, one: Source, other: Source) -> bool:
    """Whether some compilation may read both files. In doubt it may."""
    if one.path == other.path or _includes(one, other) or _includes(other, one):
        return True
    above = _with_includers(files, one)
    other_above = _with_includers(files, other)
    return above is None or other_above is None or not above.isdisjoint(other_above)


def namespace_openings(files: Files, name: str) -> list[Source]:
    """A file for each."""
    return [source for source in naming(files, name) for opened in source.once(_openings) if name in opened]


def _openings(source: Source) -> list[list[str]]:
    """The parts of each namespace's name."""
    return [name.split("::") for name in _OPENS_NAMESPACE.findall(source.text)]


def namespace_uses(files: Files, name: str) -> Iterator[tuple[Source, int]]:
    """Those that name nothing in it: `using namespace` and aliases."""
    uses = re.compile(rf"\b(?:using\s+namespace\s|namespace\s+\w+\s*=)[\s\w:]*\b{name}\s*;")
    for source in naming(files, name):
        yield from ((source, use.start()) for use in uses.finditer(source.text) if not source.span_at(use.start()))


def words_of_macros(files: Files, source: Source, extent: Range) -> set[str]:
    """The words in the bodies of other files' macros that some code uses, and in those that these use."""
    pending = list(dict.fromkeys(_MACRO_NAME.findall(source.code, *extent)))
    words: set[str] = set()
    for macro in pending:  # it grows
        if mentions(source, macro).declarations:
            continue
        defines = re.compile(rf"define\s+{macro}\b")
        for other in naming(files, macro):
            if other.path != source.path and defines.search(other.text) and not is_compiled_alone(other):
                new = _free_words(other, macro) - words
                words |= new
                pending += [word for word in sorted(new) if _MACRO_NAME.fullmatch(word) and word not in pending]
    return words


def _free_words(source: Source, macro: str) -> set[str]:
    words: set[str] = set()
    for start, end in source.once(directives_of):
        define = DEFINE.match(source.code, start)
        if define and define["name"] == macro:
            body = re.sub(r"(?:\.|->|::)\s*\w+", " ", source.code[define.end() : end])
            own = re.findall(r"\b(?!return|else|do)\w+[\s*&]+(\w+)\s*(?:=(?!=)|;)", body.replace(" * ", "+"))
            words |= set(WORD.findall(body)) - {*WORD.findall(define["parameters"] or ""), *own}
    return words


def _with_includers(files: Files, source: Source) -> set[str] | None:
    """None if there are too many to follow."""
    paths, pending = {source.path}, [source]
    for count, included in enumerate(pending):  # it grows
        if count == _MOST_SEARCHES:
            return None
        for includer in _includers(files, included):
            if includer.path not in paths and not is_compiled_alone(includer):
                pending.append(includer)
            paths.add(includer.path)
    return paths


def _includers(files: Files, source: Source) -> list[Source]:
    return [other for other in files.holding(_name_of(source)) if _includes(other, source)]


def _includes(includer: Source, included: Source) -> bool:
    path = f"/{included.path.removesuffix('.in')}"
    return any(path.endswith(ending) for ending in includer.once(_included_endings))


def _included_endings(source: Source) -> list[str]:
    return ["/" + spelled.rpartition("./")[2] for spelled in INCLUDE.findall(source.text)]


def _name_of(source: Source) -> str:
    return PurePosixPath(source.path).name.removesuffix(".in")
