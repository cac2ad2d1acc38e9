"""What an expression may stand for, and what Python makes of comparing two of those.

A `Below` is never taken to be true, so one that holds on more versions than the comparison does is safe.
"""

import ast
import re
from dataclasses import dataclass, replace

from bot.formulas import AllOf, AnyOf, Below, Formula, Not

PYTHON_2 = Below("python", "3")
_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9}){0,5}")
_MIRRORED: dict[type[ast.cmpop], ast.cmpop] = {
    ast.Lt: ast.Gt(),
    ast.LtE: ast.GtE(),
    ast.Gt: ast.Lt(),
    ast.GtE: ast.LtE(),
}


@dataclass(frozen=True)
class External:
    """Something from outside the project, by its full name."""

    name: str


@dataclass(frozen=True)
class Module:
    """One of the project's own, by its path with no `.py` or `/__init__.py`."""

    stem: str


@dataclass(frozen=True)
class Literal:
    value: object


@dataclass(frozen=True)
class Text:
    """The version in use as a string, which compares letter by letter."""

    name: str


@dataclass(frozen=True)
class Pieces:
    """That string, split at its dots."""

    name: str
    length: int | None = None  # at most


@dataclass(frozen=True)
class Numbers:
    """The version in use as a tuple."""

    name: str
    length: int | None = None  # at most
    is_full: bool = False  # it has all of that length


@dataclass(frozen=True)
class Number:
    """One item of that tuple."""

    name: str
    index: int


@dataclass(frozen=True)
class HexVersion:
    """`sys.hexversion`."""


@dataclass(frozen=True)
class Parsed:
    """A version object: of the version in use, or of a literal."""

    of: Text | Literal
    is_pep_440: bool  # the others agree with that only on plain numbers, and can be compared with a string


@dataclass(frozen=True)
class Truth:
    formula: Formula


InUse = Text | Pieces | Numbers | Number | HexVersion
Value = External | Module | Literal | InUse | Parsed | Truth | None


def tells_a_version(value: Value) -> bool:
    if isinstance(value, Parsed):
        return isinstance(value.of, Text)
    return isinstance(value, InUse | Truth)


def item(value: Value, index: int) -> Value:
    if isinstance(value, Numbers) and 0 <= index < (value.length or 3):
        return Number(value.name, index)
    return None


def first_items(value: Value, count: int) -> Value:
    if isinstance(value, Numbers | Pieces) and count > 0:
        return replace(value, length=min(count, value.length or count))
    return None


def compared(left: Value, operator: ast.cmpop, right: Value, *, in_python_3: bool = False) -> Formula | None:
    """None if it is not understood. Python's minor number says nothing unless the major one is known."""
    if isinstance(operator, ast.In | ast.NotIn):
        return _among(left, right, in_python_3, is_negated=isinstance(operator, ast.NotIn))
    if not tells_a_version(left):
        left, operator, right = right, _MIRRORED.get(type(operator), operator), left
    if left == Number("python", 1) and in_python_3 and isinstance(right, Literal):
        left, right = Numbers("python", 2, is_full=True), Literal((3, right.value))
    less, at_most = _below(left, right, or_equal=False), _below(left, right, or_equal=True)
    if not less or not at_most:
        return None
    equal: Formula = AllOf((Not(less), at_most))
    if left == Number("python", 0) and right == Literal(3):  # that is how code tells Python 3 from Python 2
        equal = Not(PYTHON_2)
    elif isinstance(left, Numbers) and less == at_most:  # never equal, which is a slip unless that version is gone
        equal = AllOf((Not(less), _next(less.name, _numbers_in(less.version))))
    by_operator = {
        ast.Lt: less,
        ast.LtE: at_most,
        ast.Gt: Not(at_most),
        ast.GtE: Not(less),
        ast.Eq: equal,
        ast.NotEq: Not(equal),
    }
    return by_operator.get(type(operator))


def _among(left: Value, right: Value, in_python_3: bool, *, is_negated: bool) -> Formula | None:
    if not (isinstance(right, Literal) and isinstance(right.value, tuple) and right.value):
        return None
    each = [compared(left, ast.Eq(), Literal(one), in_python_3=in_python_3) for one in right.value]
    if None in each:
        return None
    formula = AnyOf(tuple(filter(None, each)))
    return Not(formula) if is_negated else formula


def _below(used: Value, other: Value, *, or_equal: bool) -> Below | None:
    match used, other:
        case Numbers() as numbers, Literal(tuple() as items):
            return _tuple_below(numbers, items, or_equal)
        case Number(name, 0), Literal(int() as number):
            return _tuple_below(Numbers(name, 1, is_full=True), (number,), or_equal)
        case HexVersion(), Literal(int() as number) if 0 <= number < 2**32 - 1:
            return _hex_below(number + or_equal)
        case Parsed(Text(name), True), Parsed(Literal(str() as version), True):
            return Below(name, version, or_equal)
        case Parsed(Text(name), False), Parsed(Literal(str() as version), False) | Literal(str() as version):
            if _NUMBERS.fullmatch(version):
                return _tuple_below(Numbers(name), _numbers_in(version), or_equal)
    return None


def _tuple_below(used: Numbers, items: tuple[object, ...], or_equal: bool) -> Below | None:
    """Of two tuples that begin alike, the shorter is the lower."""
    numbers = tuple(one for one in items[:3] if type(one) is int and one >= 0)
    if not numbers or len(numbers) < len(items[:3]):
        return None
    length = used.length or len(items)
    if len(items) > min(length, 3):
        return _next(used.name, numbers[:length])
    if or_equal and (len(items) == length or not used.is_full):
        return _next(used.name, numbers)
    may_be_shorter = not used.is_full and numbers[2:] == (0,)  # 1.2 is 1.2.0, yet (1, 2) < (1, 2, 0)
    return Below(used.name, _dotted(numbers), or_equal=may_be_shorter)


def _hex_below(number: int) -> Below:
    *release, level = number.to_bytes(4)
    if level > 0xF0:  # that of a final release
        return _next("python", tuple(release))
    return Below("python", _dotted(tuple(release)))


def _next(name: str, numbers: tuple[int, ...]) -> Below:
    """Holds on every version that begins with these numbers, and on all before."""
    return Below(name, _dotted((*numbers[:-1], numbers[-1] + 1)))


def _dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))


def _numbers_in(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
