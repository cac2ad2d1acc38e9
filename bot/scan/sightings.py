"""One file to every appearance of a marker's name in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from bot import rulebook
from bot.languages import Reader, reader_for, script
from bot.languages.source import Source, Usage, decode
from bot.model import Kind, Site

_MAX_CODE = 400  # characters of a statement that are kept
_FILE_NAME = re.compile(r"\.(?:h|hh|hpp|hxx|c|cc|cpp|inc|inl|cmake|py|sh|md|rst|txt|patch)\b")
_PASTED = re.compile(r"""[$%{@]|\s*##|["']\s*(?:\+|<<|\$)""")
_PREPROCESSOR = re.compile(r"\s*#")
_WRAPPER = re.compile(r"\s*(?:[#.]\s*ifndef\b|#\s*if\s*!\s*defined\b|(?:\}\s*else\s+|el)?if\b.*[{):]\s*$)")


@dataclass(frozen=True)
class Sighting:
    kind: Kind
    name: str
    site: Site
    usage: Usage
    comment: str  # the comment that belongs to this site, and for a skip the strings among its arguments
    scope: str = ""  # a skip's enclosing function
    is_stem: bool = False  # of names that are put together, as in -DWORKAROUND_ISSUE_${n}. It is no marker.


def needles() -> list[str]:
    return [needle for kind in ("workaround", "skip") for needle in rulebook.load("markers")[kind]["needles"]]


@cache
def name_finder() -> re.Pattern[str]:
    """Finds identifiers that hold a needle, as the group `name`. The D of -DNAME and the n of \\nNAME stay out."""
    holds_needle = "|".join(map(re.escape, needles()))
    start = r"(?:(?<![\w-])[-/][DU](?=[A-Z_])|\\[nt]|(?<!\w))"
    return re.compile(rf"{start}(?=\w{{0,200}}?(?:{holds_needle}))(?P<name>\w++)", re.ASCII)


@cache
def _names(kind: Kind) -> re.Pattern[str]:
    return re.compile("|".join(rulebook.load("markers")[kind]["names"]), re.ASCII)


def find_sightings(path: str, data: bytes) -> list[Sighting]:
    reader = reader_for(path)
    text = decode(data)
    if not reader or not any(needle in text for needle in needles()) or (reader is script and "\0" in text[:8000]):
        return []
    source = Source(text, reader.SYNTAX)
    found = []
    for start, end in _identifiers(source):
        name = text[start:end]
        if name.endswith("_") and _PASTED.match(text, end) and not source.in_comment(start):
            site = Site(path, source.line_of(start), "use")
            found.append(Sighting("workaround", name, site, Usage(sets="unknown"), "", is_stem=True))
        elif _names("workaround").fullmatch(name) and (sighting := _workaround(path, source, reader, start, end)):
            found.append(sighting)
        if _names("skip").fullmatch(name) and (sighting := _skip(path, source, reader, start, end)):
            found.append(sighting)
    is_guard = rulebook.load("markers")["workaround"]["include_guards"]
    guards = {seen.name for seen in found if seen.usage.include_guard and re.fullmatch(is_guard, seen.name)}
    return [seen for seen in found if seen.name not in guards]


def _identifiers(source: Source) -> Iterator[tuple[int, int]]:
    # Plain search first: the pattern is slow, and only a few lines of a file need it.
    hits = re.finditer("|".join(map(re.escape, needles())), source.text)
    for line in sorted({source.line_of(hit.start()) for hit in hits}):
        for match in name_finder().finditer(source.text, *source.bounds(line)):
            if len(match["name"]) <= 200:
                yield match.span("name")


def _workaround(path: str, source: Source, reader: Reader, start: int, end: int) -> Sighting | None:
    name, following = source.text[start:end], source.text[end : end + 12]
    is_stem = name.endswith("_") and not name.startswith("_")  # as in WORKAROUND_ISSUE_*
    version_test = rulebook.load("markers")["workaround"]["version_tests"]
    if is_stem or _FILE_NAME.match(following) or (re.fullmatch(version_test, name) and following.lstrip()[:1] == "("):
        return None
    line = source.line_of(start)
    first, last = source.statement(start)
    if source.in_comment(start):
        usage = Usage("mention")
        lines = [source.comment_on(line)]
        if not source.code_on(line).strip():
            lines = source.comment_block(line - 1, -1) + source.comment_block(line, 1)
    else:
        usage = reader.usage(source, start, end)
        lines = _own_comment(source, first, last)
    site = Site(path, line, usage.role, code=_folded(source, first, last))
    return Sighting("workaround", name, site, usage, _about(name, lines))


def _skip(path: str, source: Source, reader: Reader, start: int, end: int) -> Sighting | None:
    if source.span_at(start):
        return None
    name, line = source.text[start:end], source.line_of(start)
    before, after = source.around(start, end)
    first, last = source.statement(start)
    if re.fullmatch(r"\s*(?:#\s*define|def|func|fn|function|void|(?:macro|function)\s*\()\s*", before):
        site = Site(path, line, "definition", code=_folded(source, first, last))
        return Sighting("skip", name, site, Usage("definition"), _about(name, _own_comment(source, first, last)))
    # A call inside another macro's body is skipped with that macro, unless that one is no skip macro at all.
    wrapper = re.match(r"\s*#\s*define\s+(\w+)", before)
    if _PREPROCESSOR.match(before) and (not wrapper or _names("skip").fullmatch(wrapper[1])):
        return None
    opening = re.compile(r"\s*\(").match(source.code, end)
    stands_alone = after.lstrip().startswith(";") and before.rstrip()[-1:] in ("", ";", "{", "}", ")")
    if not (opening or stands_alone or before.strip() == "@"):
        return None
    call_end = source.closing(opening.end() - 1) if opening else end
    last = max(last, source.bounds(source.line_of(call_end - 1))[1]) if not wrapper else last
    scope, is_test = reader.enclosing(source, start)
    site = Site(path, line, "use", scope if is_test else None, _folded(source, start, call_end))
    lines = _own_comment(source, first, last) + source.pieces(end, call_end, comments=False)
    return Sighting("skip", name, site, Usage(), _about(name, lines), scope)


def _folded(source: Source, start: int, end: int) -> str:
    return " ".join(source.text[start : min(end, start + 10 * _MAX_CODE)].split())[:_MAX_CODE]


def _own_comment(source: Source, start: int, end: int) -> list[str]:
    """The comment directly above a statement, or above the `#ifndef` or `if` directly around it, and those in it."""
    line = source.line_of(start)
    above = _comment_above(source, line)
    if not above and _WRAPPER.match(source.code_on(line - 1)):
        above = [*_comment_above(source, line - 1), source.comment_on(line - 1)]
    return above + source.pieces(start, end, comments=True) + _continuation(source, source.line_of(end))


def _comment_above(source: Source, line: int) -> list[str]:
    block = source.comment_block(line - 1, -1)
    return block[len(_continuation(source, line - len(block) - 1)) :]


def _continuation(source: Source, line: int) -> list[str]:
    """The lines below a trailing comment that are indented to carry it on."""
    column = len(source.code_on(line).rstrip())
    below = enumerate(source.comment_block(line + 1, 1) if source.comment_on(line) else [], line + 1)
    return [comment for _, comment in takewhile(lambda row: source.indent_of(row[0]) >= column, below)]


def _about(name: str, lines: list[str]) -> str:
    """A comment, less the lines that speak of another marker: from its name until this one's."""
    kept, ours = [], True
    for line in lines:
        named = {
            match["name"] for match in name_finder().finditer(line) if _names("workaround").fullmatch(match["name"])
        }
        ours = name in named if named else ours
        if ours:
            kept.append(line)
    return "\n".join(kept)
