"""Variables and imports that only the skips used. Go refuses to compile them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from bot.syntax.positions import after, before
from bot.syntax.skips import leftovers
from bot.syntax.skips.cuts import Cut, Unsafe, remaining
from bot.syntax.skips.effects import only_asks
from bot.syntax.skips.leftovers import Removed, is_cut, uses
from bot.syntax.source import Range, Source

_IMPORT = re.compile(r'^(?:import\b)?[ \t]*((?:\w+[ \t]+)?)("+)', re.MULTILINE)
_DECLARATION = re.compile(r"(?<![\w.])(\w+(?:, *\w+)*) *:=|\bvar +(\w+(?:, *\w+)*)")
_NAMES = re.compile(r"(\w+(?:, *\w+)*)")


class _Declaration(NamedTuple):
    start: int
    end: int  # of its names, and of a `:=` after them
    names: str


def with_variables(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    return leftovers.with_variables(source, cuts, _variable)


def _variable(source: Source, name: str, cut: Cut, made: Sequence[Cut]) -> list[Cut]:
    braces = source.enclosing(cut.start, "{")
    if not braces or name == "_":
        return []
    named = [found for found in sorted(_declarations(source, braces[-1])) if name in re.findall(r"\w+", found.names)]
    scopes = {found: _scope(source, found) for found in named}
    visible = [found for found, (start, end) in scopes.items() if start <= cut.start < end]
    own = next((found for found in visible if scopes[found][1] == scopes[visible[-1]][1]), None)
    if not own or is_cut(own.start, made):
        return []
    start, end = scopes[own]
    shadows = []
    for inner, scope in scopes.items():
        if inner.start > start and scope[1] < end:
            shadows += [Cut(inner.start, inner.end, cut.located), Cut(*scope, cut.located)]
    left = remaining(source, start, end, [*made, *shadows])
    if uses(name, re.sub(r"(?m)(?:^|\bif |\bfor )[ \t]*\w+(?:, *\w+)* *:?=(?!=)", "", left)):
        return []
    is_alone = own.names == name and not source.code[source.statement(own.start)[0] : own.start].strip()
    value = source.code[own.start : start].partition("=")[2]
    if not is_alone or uses(name, left) or not only_asks(source, start - len(value), start):
        raise Unsafe(cut.located, "it would leave a variable unused, which Go does not compile")
    return [Cut(own.start, before(source, start), cut.located)]


def _declarations(source: Source, body: int) -> Iterator[_Declaration]:
    for match in _DECLARATION.finditer(source.code, body, source.closing(body)):
        yield _Declaration(*match.span(), match[1] or match[2])
    for group in re.compile(r"\bvar +\(").finditer(source.code, body, source.closing(body)):
        opening = group.end() - 1
        for indent in re.compile(r"\n\s*").finditer(source.code, opening, source.closing(opening)):
            if source.inside(indent.end()) == opening and (names := _NAMES.match(source.code, indent.end())):
                yield _Declaration(*names.span(), names[1])


def _scope(source: Source, declaration: _Declaration) -> Range:
    code = source.code
    around = source.inside(declaration.start)
    marks = islice(re.compile(r";|(?<![,|&+.])\n|(?<= )\{").finditer(code, declaration.end), 500)
    ends = [mark.start() for mark in marks if source.inside(mark.start()) == around]
    in_head = re.search(r"\b(?:if|for|switch)\s+$", source.before(declaration.start, 20))
    start = next((at for at in ends if in_head or code[at] != "{"), len(code))
    if not in_head:
        return start, source.closing(source.enclosing(declaration.start, "{")[0])
    end = source.closing(next((at for at in ends if code[at] == "{"), start))
    while code.startswith("else", after(source, end)) and (brace := code.find(" {", end)) >= 0:
        end = source.closing(brace + 1)
    return start, end


def unused_imports(source: Source, removed: Removed) -> Iterator[Cut]:
    first = re.search(r"(?m)^(?:func|var|type|const)\b", source.code)
    if not first:
        return
    for match in _IMPORT.finditer(source.code, 0, first.start()):
        path = re.sub(r"[/.]v\d+$", "", source.text[slice(*match.span(2))].strip('"`'))
        name = match[1].strip() or re.sub(r"^go-|[-.]go$|-", "", path.rpartition("/")[2])
        if name in removed.names and not re.search(rf"(?<!\w)(?<!(?<!\.)\.){name}\.", removed.left):
            yield Cut(after(source, match.start()), match.end(), removed.names[name], "piece")
