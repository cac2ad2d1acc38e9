"""What a skip covers: how many tests, and the start of their code, which tells a renamed test from a new one."""

import re

from bot.syntax.findings import Skip
from bot.syntax.source import Source

_KEPT = 800  # characters
_REACH = 20_000  # from a skip to its test's name, past the other decorators


def tests_under(source: Source, skip: Skip) -> int:
    """Of a class, a suite or a whole file, going by the indentation. 0 for one test, or if it is not known."""
    if not source.reader.test_start or skip.defines:
        return 0
    indent = source.indent_of(source.line_of(skip.first))
    if not skip.scope.name:
        return 0 if indent else source.once(_tests_in_file)
    inside = re.compile(rf"\n[ \t]{{{indent + 1},}}\S").search(source.code, skip.end, skip.end + _KEPT)
    if not inside or not (skip.decorates or source.line_of(max(skip.scope.body, 0)) == source.line_of(skip.start)):
        return 0
    end = re.compile(rf"\n[ \t]{{0,{indent}}}\S").search(source.code, inside.end())
    return len(re.findall(source.reader.test_start, source.code[inside.start() : end.start() if end else None]))


def _tests_in_file(source: Source) -> int:
    return len(re.findall(source.reader.test_start, source.code))


def code_of_test(source: Source, skip: Skip) -> str:
    """From the line that names the test, with a dot for all up to the end of the name."""
    name = skip.scope.name.rpartition(" > ")[2].rpartition("::")[2].rpartition(".")[2]
    if not name:
        return ""
    searches = (_name_after, _name_before) if skip.decorates else (_name_before, _name_after)
    for search in searches:
        if (at := search(source, skip, name)) >= 0:
            code = source.text[at + len(name) : at + len(name) + _KEPT]
            if len(code) == _KEPT:
                code = code.rpartition("\n")[0]
            return f"{' ' * source.indent_of(source.line_of(at))}.{code}"
    return ""


def _name_after(source: Source, skip: Skip, name: str) -> int:
    start, end = source.bounds(source.line_of(skip.start))
    at = source.text.find(name, start, end + _REACH)
    while at >= 0 and not _is_whole(source.text, at, name):
        at = source.text.find(name, at + 1, end + _REACH)
    return at


def _name_before(source: Source, skip: Skip, name: str) -> int:
    line = source.line_of(skip.start)
    depth, (start, at) = source.indent_of(line), source.bounds(line)
    while (at := source.text.rfind(name, 0, at)) >= 0:
        is_in_the_body = at < start and 0 < depth <= source.indent_of(source.line_of(at))
        if _is_whole(source.text, at, name) and not is_in_the_body:
            break
    return at


def _is_whole(text: str, at: int, name: str) -> bool:
    """A prefix such as `DISABLED_` may come before it."""
    before, after = text[max(at - 1, 0) : at], text[at + len(name) : at + len(name) + 1]
    return not (before.isalnum() or after.isalnum() or after == "_")
