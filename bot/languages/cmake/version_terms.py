"""What a condition of CMake says of its own version, and of a compiler's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.formulas import Formula
from bot.syntax.macros.logic import MOST_OPERATORS, is_bracketed, trimmed
from bot.syntax.source import Range, Source
from bot.syntax.terms import MIRRORED, Operator, Term, comparison

Compilers = Mapping[str, str]  # by language, such as CXX: the compiler's name under `versions` in the config

_OPERATORS: dict[str, Operator] = {"AND": "and", "OR": "or"}
_OPERATOR_OR_BRACKET = re.compile(r"\(|(?<![^\s)])(?:AND|OR)(?![^\s(])")
_SIGNS = {"LESS": "<", "LESS_EQUAL": "<=", "EQUAL": "==", "GREATER_EQUAL": ">=", "GREATER": ">"}
_IDS = {"GNU": "gcc", "Clang": "clang", "MSVC": "msvc", "NVIDIA": "cuda"}
_LANGUAGE = r"CMAKE_(C|CXX|CUDA)_COMPILER"
_PARTS = ("${CMAKE_MAJOR_VERSION}", "${CMAKE_MINOR_VERSION}", "${CMAKE_PATCH_VERSION}")
_DEEPEST = 20


class _Subject(NamedTuple):
    name: str
    length: int | None = None  # if it is only the first numbers of the version


@dataclass(frozen=True)
class Condition:
    source: Source
    start: int
    end: int

    def term(self, compilers: Compilers) -> Term:
        return _with_meanings(self.source, _term(self.source, self.start, self.end, 0), compilers)

    def compilers(self) -> Compilers:
        """Those that are in use wherever it holds."""
        return dict(_compilers(self.source, _term(self.source, self.start, self.end, 0)))


def _term(source: Source, start: int, end: int, depth: int) -> Term:
    start, end = trimmed(source, start, end)
    whole = Term(start, end)
    if depth > _DEEPEST or start >= end:
        return whole
    found = list(_operators(source, start, end))
    # AND binds no tighter than OR, and in a longer mixed chain CMake does not even go from left to right.
    if len({match[0] for match in found}) > 1:
        if len(found) > 2:
            return whole
        found = found[1:]
    if 0 < len(found) <= MOST_OPERATORS:
        pieces = zip([start, *(one.end() for one in found)], [*(one.start() for one in found), end], strict=True)
        operands = tuple(_term(source, first, last, depth + 1) for first, last in pieces)
        if any(_may_be_a_list(source, (operand.start, operand.end)) for operand in operands):
            return whole
        return Term(start, end, _OPERATORS[found[0][0]], operands)
    if is_bracketed(source, start, end):
        return Term(start, end, "brackets", (_term(source, start + 1, end - 1, depth + 1),))
    if not found and re.compile(r"NOT(?=[\s(])(?!\s+NOT\b)").match(source.code, start, end):
        return Term(start, end, "not", (_term(source, start + len("NOT"), end, depth + 1),))
    return whole


def _operators(source: Source, start: int, end: int) -> Iterator[re.Match[str]]:
    while match := _OPERATOR_OR_BRACKET.search(source.code, start, end):
        if match[0] == "(":
            start = source.closing(match.start())
        else:
            start = match.end()
            yield match


def _may_be_a_list(source: Source, operand: Range) -> bool:
    """`${condition}` may bring operators of its own."""
    return (
        re.search(r"(?:^|\b(?:NOT|AND|OR)\s+)\$\{\w+\}(?:$|\s+(?:AND|OR)\b)", source.code[slice(*operand)]) is not None
    )


def _with_meanings(source: Source, term: Term, compilers: Compilers) -> Term:
    if not term.operands:
        return replace(term, meaning=_comparison(term.text(source).split(), compilers))
    if term.operator == "and":
        compilers = {**compilers, **dict(_compilers(source, term))}
    return replace(term, operands=tuple(_with_meanings(source, operand, compilers) for operand in term.operands))


def _compilers(source: Source, term: Term) -> Iterator[tuple[str, str]]:
    """The variables MSVC and CMAKE_COMPILER_IS_GNUCXX are set for look-alikes too, whose versions are their own."""
    if term.operator in ("and", "brackets"):
        for operand in term.operands:
            yield from _compilers(source, operand)
        return
    words = term.text(source).split()
    if len(words) != 3 or not (variable := re.fullmatch(rf"(x?)\$\{{{_LANGUAGE}_ID\}}", _expanded(words[0]))):
        return
    wanted = words[2].strip('"').removeprefix(variable[1])
    if words[1] == "MATCHES" and wanted != "Clang":  # which AppleClang matches too
        wanted = wanted.removeprefix("^").removesuffix("$")
    elif words[1] != "STREQUAL":
        return
    if wanted in _IDS:
        yield variable[2], _IDS[wanted]


def _comparison(words: list[str], compilers: Compilers) -> Formula | None:
    if len(words) != 3 or not (sign := _SIGNS.get(words[1].removeprefix("VERSION_"))):
        return None
    left, operator, right = words
    if _numbers(left):
        left, sign, right = right, MIRRORED[sign], left
    subject, version = _subject(_expanded(left), compilers), _numbers(right)
    if not subject or not version:
        return None
    # As decimal fractions, 3.9 is more than 3.12.
    if not operator.startswith("VERSION_") and (subject.length != 1 or len(version) != 1):
        return None
    return comparison(subject.name, sign, version, subject.length)


def _expanded(word: str) -> str:
    """A bare name stands for its value."""
    if word.isidentifier():
        return f"${{{word}}}"
    return word.strip('"')


def _numbers(word: str) -> list[int]:
    if not re.fullmatch(r"\d{1,9}(?:\.\d{1,9}){0,3}", word.strip('"'), re.ASCII):
        return []
    return [int(number) for number in word.strip('"').split(".")]


def _subject(value: str, compilers: Compilers) -> _Subject | None:
    if value == "${CMAKE_VERSION}":
        return _Subject("cmake")
    parts = tuple(value.split("."))
    if parts == _PARTS[: len(parts)]:
        return _Subject("cmake", len(parts))
    compiler = re.fullmatch(rf"\$\{{{_LANGUAGE}_VERSION\}}", value)
    if compiler and compiler[1] in compilers:
        return _Subject(compilers[compiler[1]])
    return None
