"""What code can make of Node's version, and what its members, calls and comparisons come to. None is anything else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.formulas import AllOf, AnyOf, Below, Formula, Not
from bot.syntax import semver
from bot.syntax.source import Source
from bot.syntax.terms import MIRRORED, comparison

NODE = "node"
_PARTS = ("major", "minor", "patch")
_SEMVER_SIGNS = {"lt": "<", "lte": "<=", "eq": "==", "neq": "!=", "gte": ">=", "gt": ">"}
_CAPTURES = re.compile(r"/(\^?v\??|\^)?\(\\d\+\)((?:\\\.\(\\d\+\)){0,2})(?:\\\.)?/")


@dataclass(frozen=True)
class Builtin:
    path: str  # such as `process.versions`, `parseInt` or `semver.lt`


@dataclass(frozen=True)
class Module:
    source: Source


@dataclass(frozen=True)
class Regex:
    text: str


@dataclass(frozen=True)
class Whole:
    """The version as a string."""

    has_v: bool = False


@dataclass(frozen=True)
class Parsed:
    """The version as semver's object."""


@dataclass(frozen=True)
class Piece:
    index: int  # 0 for the major version
    is_number: bool = False  # and not a string


@dataclass(frozen=True)
class Pieces:
    items: tuple[Piece | None, ...]


@dataclass(frozen=True)
class Truth:
    formula: Formula


Value = Builtin | Module | Regex | Whole | Parsed | Piece | Pieces | Truth | int | str | None


def member(owner: Value, key: Value) -> Value:
    match owner, key:
        case Builtin("process"), "version":
            return Whole(has_v=True)
        case Builtin("process.versions"), "node":
            return Whole()
        case Builtin("globalThis" | "global"), str(name):
            return Builtin(name)
        case Builtin(path), str(name):
            return Builtin(f"{path}.{name}")
        case Parsed(), str(name) if name in _PARTS:
            return Piece(_PARTS.index(name), is_number=True)
        case Pieces(items), int(index) if index < len(items):
            return items[index]
    return None


def method(owner: Value, name: str, arguments: Sequence[Value]) -> Value:
    match owner, name, arguments:
        case Whole(True), "slice" | "substring" | "substr", [1]:
            return Whole()
        case Whole(), "replace", ["v" | Regex("/^v/" | "/v/"), ""]:
            return Whole()
        case Whole(has_v), "split", ["." | Regex(r"/\./")]:
            return Pieces((None if has_v else Piece(0), Piece(1), Piece(2)))
        case Whole(), "split", [separator, int(limit)] if isinstance(every := method(owner, name, [separator]), Pieces):
            return Pieces(every.items[:limit])
        case Whole(has_v), "match", [Regex(text)]:
            return _captures(text, has_v=has_v)
        case Regex(), "exec", [Whole() as version]:
            return method(version, "match", [owner])
        case Pieces(items), "map", [Builtin("Number")]:  # `parseInt` would take each index for a radix
            return Pieces(tuple(item and replace(item, is_number=True) for item in items))
        case Pieces(), "at", [int(index)]:
            return member(owner, index)
    return call(member(owner, name), arguments)


def _captures(regex: str, *, has_v: bool) -> Value:
    match = _CAPTURES.fullmatch(regex)
    if not match or (match[1] == "^" and has_v) or (match[1] in ("v", "^v") and not has_v):
        return None
    return Pieces((None, *map(Piece, range(1 + match[2].count("(")))))


def call(function: Value, arguments: Sequence[Value]) -> Value:
    if not isinstance(function, Builtin):
        return None
    name = function.path.removeprefix("Number.")
    match name, arguments:
        case ("Number" | "parseInt" | "parseFloat", [Piece(index)]) | ("parseInt", [Piece(index), 10]):
            return Piece(index, is_number=True)
        case "parseInt", [Whole(False)] | [Whole(False), 10]:
            return Piece(0, is_number=True)
    if name.startswith("semver."):
        return _of_semver(name.removeprefix("semver."), arguments)
    return None


def _of_semver(name: str, arguments: Sequence[Value]) -> Value:
    match arguments:
        case [Whole() | Parsed()] if name in _PARTS:
            return member(Parsed(), name)
        case [Whole() | Parsed()] if name in ("parse", "coerce"):
            return Parsed()
        case [Whole()] if name in ("clean", "valid"):
            return Whole()
        case [Whole() | Parsed(), str(text)] if name == "satisfies":
            return _in_range(text)
        case [Whole() | Parsed(), str(text)] if name in _SEMVER_SIGNS:
            return _compared_with_release(_SEMVER_SIGNS[name], text)
        case [str(text), Whole() | Parsed()] if name in _SEMVER_SIGNS:
            return _compared_with_release(MIRRORED[_SEMVER_SIGNS[name]], text)
    return None


def _compared_with_release(sign: str, text: str) -> Truth | None:
    release = re.fullmatch(r"v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})", text, re.ASCII)
    if not release:
        return None
    return Truth(comparison(NODE, sign, list(map(int, release.groups()))))


def _in_range(text: str) -> Truth | None:
    alternatives = []
    for comparators in semver.alternatives(text) or [[]]:
        truths = [_compared_with_release(re.sub("^=", "==", sign), version) for sign, version in comparators]
        if not truths or not all(truths):
            return None
        alternatives.append(AllOf(tuple(truth.formula for truth in truths if truth)))
    return Truth(AnyOf(tuple(alternatives)))


def compared(left: Value, operator: str, right: Value, known: Sequence[int]) -> Formula | None:
    """`known` are the version's first numbers, where the code has just tested them. Strings compare as text."""
    sign = operator[:2]
    if sign not in MIRRORED:
        return None
    if isinstance(left, int):
        left, sign, right = right, MIRRORED[sign], left
    if not isinstance(left, Piece) or not isinstance(right, int) or left.index > len(known):
        return None
    if operator in ("===", "!==") and not left.is_number:
        return None
    return comparison(NODE, sign, [*known[: left.index], right], left.index + 1)


def exactly(formula: Formula | None) -> list[int]:
    """The version's first numbers, if this is a test that they are equal to those."""
    match formula:
        case AllOf((Not(Below(_, version)), Below())):
            numbers = list(map(int, version.split(".")))
            if formula == comparison(NODE, "==", numbers, len(numbers)):
                return numbers
    return []
