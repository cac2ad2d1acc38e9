"""Simplifies an expression in which some operands are known. What is left keeps its own spelling and layout."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.syntax.evaluation import truth_of
from bot.syntax.expressions import (
    Binary,
    Choice,
    Defined,
    Expression,
    FunctionCall,
    Group,
    Name,
    Unary,
    walk,
    yields_truth,
)
from bot.syntax.macros.logic import one_line
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

AS_VALUE = "it is used as a value here, not as a switch"
_ACTS = re.compile(r"[\w>\])]\s*[({]|\+\+|--|<<|>>|(?<![=!<>])=(?!=)|\b(?:new|delete|throw|co_await)\b")
_ONLY_ASKS = re.compile(r"\b(?:sizeof|alignof|std::is_\w+(?:<[^()]*>)?)\s*(?=[({])|\.(?:empty|size)\(\)")
_NUMBER = re.compile(r"-?(?:0[xX][0-9a-fA-F]+|\d+)([.\w]*)")


class Rest(NamedTuple):
    """An expression that still depends on something else."""

    text: str
    like: Expression  # the part of the old tree whose outermost operator it has


Folded = int | Rest


@dataclass(frozen=True)
class _LogicFolder(ABC):
    """It knows brackets, `!`, `&&` and `||`."""

    source: Source
    runs: bool = field(default=False, kw_only=True)  # it is C++, where an operand may do something, and has a type
    in_macro: bool = field(default=False, kw_only=True)  # a name may be a parameter, and stand for any expression

    def condition(self, node: Expression, *, tested: bool = True) -> bool | str:
        folded = self.fold(node, tested)
        if isinstance(folded, int):
            return bool(folded)
        text = folded.text
        is_bracketed = isinstance(folded.like, Group) and folded.like.end - folded.like.start < node.end - node.start
        assigns = re.search(r"(?<![=!<>])=(?!=)", text)  # brackets show that `=` is meant
        if tested and is_bracketed and not assigns and "\n" not in text[-2:]:
            text = text[1:-1].strip(" ")
        self._check_comments(node, text)
        return text

    def fold(self, node: Expression, tested: bool) -> Folded:
        """`tested`: only its truth matters."""
        if not self._changes(node):
            return self._as_it_is(node)
        match node:
            case Group(inner):
                return self._group(node, self.fold(inner, tested))
            case Unary("!", operand):
                folded = self.fold(operand, True)
                if isinstance(folded, int):
                    return int(not folded)
                return self._rebuilt(node, [(operand, folded)])
            case Binary("&&" | "||"):
                return self._logical(node, tested)
        return self._operand(node, tested)

    @abstractmethod
    def _changes(self, node: Expression) -> bool:
        """Whether anything in it is known."""

    @abstractmethod
    def _operand(self, node: Expression, tested: bool) -> Folded:
        """Folds any other kind of expression."""

    def _may_go(self, comment: str) -> bool:
        return False

    def _check_comments(self, node: Expression, text: str) -> None:
        for span in self.source.spans_in(node.start, node.end, node.end - node.start):
            comment = self._text(span.start, span.end)
            if span.is_comment and comment not in text and not self._may_go(comment):
                raise Unresolved("a comment inside this condition would be lost")

    def _as_it_is(self, node: Expression) -> Rest:
        return Rest(self._text(node.start, node.end), node)

    def _group(self, node: Group, inner: Folded) -> Folded:
        if isinstance(inner, int):
            return inner
        like = inner.like
        is_whole = isinstance(like, Name | Defined | Group) or (
            isinstance(like, FunctionCall | Unary) and self._is_operand(like)
        )
        if is_whole and like is not node.inner and not self.in_macro:
            return inner
        return Rest(self._rebuilt(node, [(node.inner, inner)]).text, replace(node, inner=like))

    def _logical(self, node: Binary, tested: bool) -> Folded:
        deciding = node.operator == "||"
        left = self.fold(node.left, True)
        if isinstance(left, int) and bool(left) == deciding:
            return int(deciding)
        right = self.fold(node.right, True)
        if isinstance(right, int) and bool(right) == deciding:
            if isinstance(left, Rest) and self.runs and _ACTS.search(_ONLY_ASKS.sub(" ; ", left.text)):
                raise Unresolved("what is evaluated before it may have an effect, which would be lost")
            return int(deciding)
        rests = [side for side in (left, right) if isinstance(side, Rest)]
        if not rests:
            return int(not deciding)
        if len(rests) == 1 and (tested or self._is_truth(rests[0].like)):
            return rests[0]
        if len(rests) == 1 and self.runs:  # the operator turns the other operand into 0 or 1
            like = rests[0].like
            if self._is_operand(like) and not self.in_macro:
                return Rest(f"!!{rests[0].text}", Unary("!", like))
            return Rest(f"!!({rests[0].text})", Unary("!", like))
        return self._rebuilt(node, [(node.left, left), (node.right, right)])

    def _rebuilt(self, node: Expression, parts: list[tuple[Expression, Folded]]) -> Rest:
        text, at = "", node.start
        for part, folded in parts:
            text = spaced(text + self._text(at, part.start), _text_of(folded))
            at = part.end
            if at < node.end and re.fullmatch(r"\S\w", self._text(at - 1, at + 1)):
                text += " "
        return Rest(text + self._text(at, node.end), node)

    def _is_truth(self, node: Expression) -> bool:
        if isinstance(node, Group):
            return self._is_truth(node.inner)
        if not isinstance(node, FunctionCall) or node.name:
            return yields_truth(node)
        outline = _outside_brackets(node.arguments)
        if name := re.fullmatch(r"\w+", outline):  # a variable or a function: every declaration in sight must agree
            types = re.findall(rf"(\w+|\w[>*&]|\s[*&])\s*\b{name[0]}\s*[=;,:()\[{{]", self.source.code)
            return set(types) - {"return", "else"} == {"bool"}
        return re.fullmatch(r"[^&|^]*\s(?:[=!<>]=|[<>])\s[^&|^]*", outline) is not None

    def _is_operand(self, node: Expression) -> bool:
        return self.source.language.rewriter.macros.is_operand(self.source, node.start, node.end)

    def _text(self, start: int, end: int) -> str:
        return self.source.text[start:end]


@dataclass(frozen=True)
class SettledFolder(_LogicFolder):
    """The results of some operands are known, by their text."""

    settled: Mapping[str, bool]

    def fold(self, node: Expression, tested: bool) -> Folded:
        if (text := self._written(node)) in self.settled:
            return int(self.settled[text])
        return super().fold(node, tested)

    def _changes(self, node: Expression) -> bool:
        return any(self._written(part) in self.settled for part in walk(node))

    def _operand(self, node: Expression, tested: bool) -> Folded:
        return self._as_it_is(node)

    def _written(self, node: Expression) -> str:
        return one_line(self.source, node.start, node.end)


@dataclass(frozen=True)
class Folder(_LogicFolder):
    """One macro is known."""

    switch: Switch
    defined: bool

    def _changes(self, node: Expression) -> bool:
        return self.switch.is_in(self.source.without_comments(node.start, node.end))

    def _may_go(self, comment: str) -> bool:
        return self.switch.is_in(comment)

    def _operand(self, node: Expression, tested: bool) -> Folded:
        match node:
            case Defined(name) if name == self.switch.name:
                return int(self.defined)
            case Name(name) if name == self.switch.name:
                return self._value(tested)
            case Choice():
                return self._choice(node, tested)
            case Unary() | Binary():
                return self._arithmetic(node, tested)
        raise Unresolved("it is the argument of another macro, or takes arguments itself")

    def _value(self, tested: bool) -> int:
        if tested:
            return int(self.switch.on)
        if self.switch.value is None or not (self.switch.is_flag or self.switch.on):
            raise Unresolved(AS_VALUE)
        return self.switch.value

    def _choice(self, node: Choice, tested: bool) -> Folded:
        condition = self.fold(node.condition, True)
        if isinstance(condition, int):
            taken, other = node.then, node.otherwise
            if not condition:
                taken, other = other, taken
            if not tested and self._kind(other) not in ("", self._kind(taken)):
                raise Unresolved("the other arm of this `?:` decides its type")
            return self.fold(taken, tested)
        arms = [(arm, self.fold(arm, tested)) for arm in (node.then, node.otherwise)]
        if self.runs and not tested and any(isinstance(folded, int) for _, folded in arms):
            raise Unresolved(AS_VALUE)
        return self._rebuilt(node, [(node.condition, condition), *arms])

    def _arithmetic(self, node: Unary | Binary, tested: bool) -> Folded:
        name, value = self.switch.name, self.switch.value
        if not self.source.language.rewriter.macros.computes_like_c and node.operator not in ("==", "!="):
            raise Unresolved(AS_VALUE)  # a comparison may yield -1, and operators bind otherwise
        alone = all(part.name == name for part in walk(node) if isinstance(part, Name | Defined | FunctionCall))
        if alone and (tested or yields_truth(node)) and (value is not None or yields_truth(node)):
            span = (1, 2**31)
            if value is not None:
                span = (value, value)
            if (truth := truth_of(node, {name: span}, {name: self.defined})) is not None:
                return int(truth)
        if self.runs or not self.source.language.rewriter.macros.computes_like_c:
            raise Unresolved(AS_VALUE)
        return self._rebuilt(node, [(operand, self.fold(operand, False)) for operand in _operands(node)])

    def _kind(self, node: Expression) -> str:
        """What a literal shows of its type, if that is more than `int`."""
        number = _NUMBER.fullmatch(self._text(node.start, node.end))
        if not number:
            return ""
        return re.sub(r"\d", "", number[1]).lower()


def spaced(before: str, text: str) -> str:
    """Keeps two words apart that a bracket used to."""
    if re.match(r"\w", before[-1:]) and re.match(r'[\w$"]', text):
        return f"{before} {text}"
    return before + text


def _text_of(folded: Folded) -> str:
    if isinstance(folded, int):
        return str(folded)
    return folded.text


def _operands(node: Unary | Binary) -> list[Expression]:
    if isinstance(node, Unary):
        return [node.operand]
    return [node.left, node.right]


def _outside_brackets(code: str) -> str:
    while (shorter := re.sub(r"[(\[{][^()\[\]{}]*[)\]}]", "", code)) != code:
        code = shorter
    return code
