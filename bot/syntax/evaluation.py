"""What an `#if` expression can come to, when its macros are known only to lie in ranges, or not at all.

The preprocessor computes in 64 bits, signed unless an operand is unsigned. Every result here holds all that it could
get, so a doubt (an overflow, a division by zero, a macro of unknown type) widens the answer and never falsifies it.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from bot.syntax.expressions import Binary, Choice, Defined, Expression, Group, Name, Number, Unary, names_in, walk

LARGEST = 2**63 - 1
_EFFORT = 20_000  # nodes visited for one answer

Ranges = Mapping[str, tuple[int, int]]  # each macro's lowest and highest value


class _Span(NamedTuple):
    low: int
    high: int
    unsigned: bool = False


_Value = tuple[_Span, ...]  # at most one span of each type
_WHOLE = {False: _Span(-LARGEST - 1, LARGEST), True: _Span(0, 2**64 - 1, True)}
_SHIFTS = {"<<": operator.lshift, ">>": operator.rshift}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def truth_of(node: Expression, ranges: Ranges, defined: Mapping[str, bool] | None = None) -> bool | None:
    """True or False if it is so for every value in the ranges, whatever other macros are. Otherwise None."""
    used = sorted(names_in(node) & ranges.keys())
    # Most conditions that can go either way show it at the two ends, which are tried first.
    pending = [{name: ranges[name] for name in used}]
    pending += [{name: (ranges[name][end], ranges[name][end]) for name in used} for end in (1, 0)]
    found = set()
    # A macro that is named twice has one value in both places, which only a narrower range shows.
    for _ in range(_EFFORT // sum(1 for _ in walk(node))):
        box = pending.pop()
        truth = _truth(_evaluate(node, box, defined or {}))
        if truth is None:
            widest = max(used, key=lambda name: box[name][1] - box[name][0], default=None)
            if widest is None or box[widest][0] == box[widest][1]:
                return None
            low, high = box[widest]
            middle = min((low + high) // 2, 2 * abs(low) + 8)  # what it is compared with is seldom far up
            pending += [box | {widest: (middle + 1, high)}, box | {widest: (low, middle)}]
            continue
        found.add(truth)
        if len(found) > 1:
            return None
        if not pending:
            return truth
    return None


def value_of(node: Expression, values: Mapping[str, int]) -> int | None:
    """Its one value, if the macros that are given settle that."""
    spans = _evaluate(node, {name: (value, value) for name, value in values.items()}, {})
    ends = {end for span in spans for end in (span.low, span.high)}
    if len(ends) != 1:
        return None
    return ends.pop()


def _evaluate(node: Expression, ranges: Ranges, defined: Mapping[str, bool]) -> _Value:
    match node:
        case Number(value, unsigned):
            return (_Span(value, value, unsigned),)
        case Name(name) if name in ranges:  # its definition may have the suffix U, or not
            return _fitted(*ranges[name], False), _fitted(*ranges[name], True)
        case Defined(name):
            return (_boolean(defined.get(name)),)
        case Group(inner):
            return _evaluate(inner, ranges, defined)
        case Unary(sign, operand):
            return _merged(_unary(sign, span) for span in _evaluate(operand, ranges, defined))
        case Binary(sign, left, right):
            first = _evaluate(left, ranges, defined)
            if sign in ("&&", "||") and _truth(first) is (sign == "||"):
                return (_boolean(_truth(first)),)
            return _binary(sign, first, _evaluate(right, ranges, defined))
        case Choice(condition, then, otherwise):
            truth = _truth(_evaluate(condition, ranges, defined))
            return _choice(truth, _evaluate(then, ranges, defined), _evaluate(otherwise, ranges, defined))
    return tuple(_WHOLE.values())


def _truth(value: _Value) -> bool | None:
    if all(span.low == span.high == 0 for span in value):
        return False
    if all(span.low > 0 or span.high < 0 for span in value):
        return True
    return None


def _boolean(truth: bool | None) -> _Span:
    return _Span(int(truth is True), int(truth is not False))


def _merged(spans: Iterable[_Span]) -> _Value:
    by_type: dict[bool, _Span] = {}
    for span in spans:
        other = by_type.get(span.unsigned, span)
        by_type[span.unsigned] = _Span(min(span.low, other.low), max(span.high, other.high), span.unsigned)
    return tuple(by_type.values())


def _fitted(low: int, high: int, unsigned: bool) -> _Span:
    """Unsigned numbers wrap around. A signed overflow is undefined."""
    if unsigned and low >> 64 == high >> 64:
        return _Span(low % 2**64, high % 2**64, True)
    whole = _WHOLE[unsigned]
    if whole.low <= low and high <= whole.high:
        return _Span(low, high, unsigned)
    return whole


def _in_common_type(a: _Span, b: _Span) -> tuple[_Span, _Span]:
    if a.unsigned == b.unsigned:
        return a, b
    return _fitted(a.low, a.high, True), _fitted(b.low, b.high, True)


def _unary(sign: str, span: _Span) -> _Span:
    if sign == "+":
        return span
    if sign == "-":
        return _fitted(-span.high, -span.low, span.unsigned)
    if sign == "~":
        return _fitted(~span.high, ~span.low, span.unsigned)
    truth = _truth((span,))
    if truth is None:
        return _boolean(None)
    return _boolean(not truth)


def _choice(truth: bool | None, then: _Value, otherwise: _Value) -> _Value:
    """The branch that is not taken still has a say in the type."""
    pairs = [_in_common_type(a, b) for a in then for b in otherwise]
    if truth is None:
        return _merged(span for pair in pairs for span in pair)
    if truth:
        return _merged(a for a, _ in pairs)
    return _merged(b for _, b in pairs)


def _binary(sign: str, left: _Value, right: _Value) -> _Value:
    if sign in ("&&", "||"):
        return (_boolean(_logical(sign, _truth(left), _truth(right))),)
    if sign in ("<<", ">>"):
        return _merged(_shift(sign, a, b) for a in left for b in right)
    return _merged(_arithmetic(sign, *_in_common_type(a, b)) for a in left for b in right)


def _logical(sign: str, left: bool | None, right: bool | None) -> bool | None:
    deciding = sign == "||"
    if deciding in (left, right):
        return deciding
    if None in (left, right):
        return None
    return not deciding


def _shift(sign: str, a: _Span, by: _Span) -> _Span:
    if by.low < 0 or by.high > 63:
        return _WHOLE[a.unsigned]
    return _at_corners(_SHIFTS[sign], a, by)


def _arithmetic(sign: str, a: _Span, b: _Span) -> _Span:
    exact = a.low == a.high and b.low == b.high
    match sign:
        case "<":
            return _below(a, b)
        case ">":
            return _below(b, a)
        case ">=":
            return _unary("!", _below(a, b))
        case "<=":
            return _unary("!", _below(b, a))
        case "==":
            return _equal(a, b)
        case "!=":
            return _unary("!", _equal(a, b))
        case "+" | "-" | "*":
            return _at_corners({"+": operator.add, "-": operator.sub, "*": operator.mul}[sign], a, b)
        case "/" if _truth((b,)):
            return _at_corners(_quotient, a, b)
        case "%" if b.low == b.high != 0 and (times := _quotient(a.low, b.low)) == _quotient(a.high, b.low):
            return _Span(a.low - times * b.low, a.high - times * b.low, a.unsigned)
        case "%" if a.low >= 0 and b.low > 0:
            return _Span(0, b.high - 1, a.unsigned)
        case "&" | "|" | "^" if exact:
            return _at_corners(_BITWISE[sign], a, b)
        case "&" if a.low >= 0 or b.low >= 0:
            return _Span(0, min(span.high for span in (a, b) if span.low >= 0), a.unsigned)
    return _WHOLE[a.unsigned]


def _below(a: _Span, b: _Span) -> _Span:
    if a.high < b.low:
        return _boolean(True)
    if a.low >= b.high:
        return _boolean(False)
    return _boolean(None)


def _equal(a: _Span, b: _Span) -> _Span:
    if a.high < b.low or b.high < a.low:
        return _boolean(False)
    if a.low == a.high == b.low == b.high:
        return _boolean(True)
    return _boolean(None)


def _at_corners(apply: Callable[[int, int], int], a: _Span, b: _Span) -> _Span:
    """For an operation that only rises or only falls with each operand."""
    results = [apply(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return _fitted(min(results), max(results), a.unsigned)


def _quotient(a: int, b: int) -> int:
    """C rounds towards zero."""
    size = abs(a) // abs(b)
    return size if (a < 0) == (b < 0) else -size
