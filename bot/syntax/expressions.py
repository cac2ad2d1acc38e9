"""The expression of an `#if`, as a tree. Each node has its offsets in the text, so that a patch can cut it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# These two keep every walk of a tree far from Python's limit on recursion.
_MOST_TOKENS = 400
_MOST_DEPTH = 64

_TOKEN = re.compile(r"""[0-9][\w.']*|[A-Za-z_]\w*|<<|>>|[<>=!]=|&&|\|\||\+\+|--|\S""", re.ASCII)
_NUMBER = re.compile(r"(?i)(0x[0-9a-f]{1,64}|0b[01]{1,64}|0[0-7]{0,64}|[1-9][0-9]{0,19})(u?(?:ll?|z)?|(?:ll?|z)u)")
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_SPELT_OUT = {"and": "&&", "or": "||", "not": "!", "not_eq": "!=", "bitand": "&", "bitor": "|", "xor": "^"}
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators.split()}


@dataclass(frozen=True)
class _Node:
    start: int = field(default=0, compare=False, kw_only=True)
    end: int = field(default=0, compare=False, kw_only=True)


@dataclass(frozen=True)
class Number(_Node):
    value: int
    unsigned: bool = False


@dataclass(frozen=True)
class Name(_Node):
    name: str


@dataclass(frozen=True)
class Defined(_Node):
    name: str


@dataclass(frozen=True)
class FunctionCall(_Node):
    """Such as `__has_include(<a.h>)`. Its arguments need not be expressions, so they stay text."""

    name: str
    arguments: str


@dataclass(frozen=True)
class Group(_Node):
    inner: "Expression"


@dataclass(frozen=True)
class Unary(_Node):
    operator: str
    operand: "Expression"


@dataclass(frozen=True)
class Binary(_Node):
    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Choice(_Node):
    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"


Expression = Number | Name | Defined | FunctionCall | Group | Unary | Binary | Choice


def parse(text: str, offset: int = 0) -> Expression | None:
    """None if it is no expression, or too large a one. Comments and backslashes must have been blanked.

    `offset` is where the text stands in its file.
    """
    try:
        parser = _Parser(text, offset)
        tree = parser.choice(0)
        parser.take("")
    except _Unreadable:
        return None
    return tree


def walk(node: Expression) -> Iterator[Expression]:
    yield node
    for child in vars(node).values():
        if isinstance(child, Expression):
            yield from walk(child)


def names_in(node: Expression) -> set[str]:
    """The macros whose values it reads."""
    return {part.name for part in walk(node) if isinstance(part, Name)}


def yields_truth(node: Expression) -> bool:
    """Whether its form shows that it is 0 or 1."""
    match node:
        case Group(inner):
            return yields_truth(inner)
        case Unary(operator) | Binary(operator):
            return operator in ("!", "&&", "||", "==", "!=", "<", ">", "<=", ">=")
    return isinstance(node, Defined)


class _Unreadable(Exception):
    pass


class _Parser:
    def __init__(self, text: str, offset: int) -> None:
        self.text, self.offset, self.at, self.end = text, offset, 0, 0
        self.tokens: list[tuple[str, int, int]] = []
        for match in _TOKEN.finditer(text):
            self.tokens.append((_SPELT_OUT.get(match[0], match[0]), offset + match.start(), offset + match.end()))
            if len(self.tokens) > _MOST_TOKENS:
                raise _Unreadable
        self.tokens.append(("", offset + len(text), offset + len(text)))

    @property
    def next(self) -> str:
        return self.tokens[self.at][0]

    def take(self, expected: str | None = None) -> str:
        token, _, self.end = self.tokens[self.at]
        if (not token) if expected is None else token != expected:
            raise _Unreadable
        self.at += 1
        return token

    def choice(self, depth: int) -> Expression:
        condition = self.binary(1, depth)
        if self.next != "?":
            return condition
        self.take()
        then = self.choice(depth + 1)
        self.take(":")
        return Choice(condition, then, self.choice(depth + 1), start=condition.start, end=self.end)

    def binary(self, lowest: int, depth: int) -> Expression:
        left = self.operand(depth)
        while (level := _PRECEDENCE.get(self.next, 0)) >= lowest:
            left = Binary(self.take(), left, self.binary(level + 1, depth + 1), start=left.start, end=self.end)
        return left

    def operand(self, depth: int) -> Expression:
        if depth > _MOST_DEPTH:
            raise _Unreadable
        start, token = self.tokens[self.at][1], self.take()
        if token in ("!", "~", "-", "+"):
            return Unary(token, self.operand(depth + 1), start=start, end=self.end)
        if token == "(":
            inner = self.choice(depth + 1)
            self.take(")")
            return Group(inner, start=start, end=self.end)
        if token == "defined":
            return Defined(self.defined_name(), start=start, end=self.end)
        if token in ("true", "false"):
            return Number(int(token == "true"), start=start, end=self.end)
        if not _NAME.fullmatch(token):
            return Number(*_number(token), start=start, end=self.end)
        if self.next == "(":
            return FunctionCall(token, self.arguments(), start=start, end=self.end)
        return Name(token, start=start, end=self.end)

    def defined_name(self) -> str:
        bracketed = self.next == "(" and self.take()
        if not _NAME.fullmatch(name := self.take()):
            raise _Unreadable
        if bracketed:
            self.take(")")
        return name

    def arguments(self) -> str:
        self.take("(")
        start, unclosed = self.end, 1
        while unclosed:
            unclosed += {"(": 1, ")": -1}.get(self.take(), 0)
        return self.text[start - self.offset : self.end - 1 - self.offset]


def _number(token: str) -> tuple[int, bool]:
    match = _NUMBER.fullmatch(token.replace("'", ""))
    if not match:
        raise _Unreadable
    value = int(match[1], 8 if match[1].isdecimal() and match[1].startswith("0") else 0)
    if value >= 2**64:
        raise _Unreadable
    return value, "u" in match[2].lower() or value >= 2**63
