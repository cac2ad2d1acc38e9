"""The `since` and `before` attributes of the rustversion crate."""

import re
from collections.abc import Iterator, Mapping

from bot.formulas import Below, Formula, Not, Part, VersionTest
from bot.syntax import comments
from bot.syntax.edits import Edit
from bot.syntax.macros.lines import whole_lines, without_gap
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import after
from bot.syntax.source import Source
from bot.syntax.terms import UPGRADE, on_the_newest
from bot.syntax.versions import Files, FoundTest

_ATTRIBUTE = re.compile(r"#\[(?:::)?rustversion::((not\()?(since|before)\((1\.\d+(?:\.\d+)?)\)(?(2)\)))\]", re.ASCII)
_ENDS_WITH_SEMICOLON = re.compile(r"(?:pub\b(?:\([^)]*\))?\s*)?(?:use|static|type|const\s+\w+\s*:)\W")
_MOST_ATTRIBUTES = 20  # above one item


def tests(files: Files) -> Iterator[FoundTest]:
    for source in files.having(["rustversion::"]):
        for attribute in _ATTRIBUTE.finditer(source.code):
            formula: Formula = Below("rust", attribute[4])
            if (attribute[3] == "since") != bool(attribute[2]):
                formula = Not(formula)
            stays = ""
            item = source.code[attribute.end() : _item_end(source, attribute.end())]
            if not on_the_newest(formula) and "compile_error!" in item:
                stays = UPGRADE
            test = VersionTest(Part(attribute[1], formula), "cargo", stays=stays)
            yield FoundTest(source, source.line_of(attribute.start()), test)


def settled(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    attributes = list(_ATTRIBUTE.finditer(source.code, *source.bounds(line)))
    if len(attributes) != 1:
        raise Unresolved("it shares its line with another test of the version")
    start, end = attributes[0].span()
    if results[test.condition.text]:
        return [whole_lines(source, start, end)]
    end = _item_end(source, end)
    last = source.line_of(end - 1)
    if source.code[source.bounds(line)[0] : start].strip() or source.code[end : source.bounds(last)[1]].strip():
        raise Unresolved("its item shares a line with other code")
    return [without_gap(source, _first_line(source, line), last)]


def _first_line(source: Source, line: int) -> int:
    """An attribute or a doc comment that stayed would belong to the next item."""
    first = line
    for above in range(line - 1, 0, -1):
        code = source.code_on(above).strip()
        is_its_comment = comments.is_comment_line(source, above) and above == first - 1
        if source.text_on(above).lstrip().startswith(("//!", "#![")):
            break
        if re.fullmatch(r"#\[.*\]", code) or is_its_comment or source.text_on(above).lstrip().startswith("///"):
            first = above
        elif code.endswith("]"):
            raise Unresolved("its item has an attribute of several lines")
        elif code:
            break
    return first


def _item_end(source: Source, offset: int) -> int:
    for _ in range(_MOST_ATTRIBUTES):
        offset = after(source, offset)
        if source.code.startswith("#[", offset):
            offset = source.closing(offset + 1)
    ends = ";" if _ENDS_WITH_SEMICOLON.match(source.code, offset) else ";{"
    while sign := re.compile(r"[;{(\[]").search(source.code, offset):
        offset = sign.end() if sign[0] == ";" else source.closing(sign.start())
        if sign[0] in ends:
            break
    return offset
