"""The `&&`, `||`, `!` and `?:` of a C++ expression, as the tree of an `#if`. All else in it stays text."""

import re
from collections.abc import Iterator

from bot.syntax.expressions import Binary, Choice, Expression, Group, Unary
from bot.syntax.macros.logic import MOST_OPERATORS, UNREADABLE, directive_tree, is_bracketed, opaque, trimmed
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_SIGNS = {"and": "&&", "or": "||"}
_CPP = re.compile(r"[(\[{]|&&|\|\||\b(?:and|or)\b|::|[?:,;]|<=>|(?:<<|>>)=|[=!<>]=|=|(?<=\w)<(?![<= ])")
_TEMPLATE = re.compile(r"<(?:[^<>;]|<(?:[^<>;]|<[^<>;]*>)*>)*>")
_OPERAND = re.compile(r"[\w.:]+|->|!|\s+")


def cpp_tokens(source: Source, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """The operators that bind no tighter than `&&`, outside all brackets. An assignment of any kind is `=`."""
    while match := _CPP.search(source.code, start, end):
        token, start = _SIGNS.get(match[0], match[0]), match.end()
        if token in "([{":
            start = source.closing(match.start())
        elif token == "<" and (template := _TEMPLATE.match(source.code, match.start(), end)):
            if re.search(r"&&|\|\||\?|\b(?:and|or)\b", template[0]):
                raise Unresolved(UNREADABLE)  # two comparisons, or one template
            start = template.end()
        elif token in ("=", "<<=", ">>="):
            yield "=", match.start(), match.end()
        elif token in ("&&", "||", "?", ":", ",", ";"):
            yield token, match.start(), match.end()


def cpp_tree(source: Source, start: int, end: int, switch: Switch) -> Expression:
    start, end = trimmed(source, start, end)
    tokens = list(cpp_tokens(source, start, end))
    signs = [token for token, _, _ in tokens]
    if (
        start >= end
        or len(tokens) > MOST_OPERATORS
        or {",", ";", "="} & set(signs)
        or signs.count("?") != signs.count(":")
    ):
        return opaque(source, start, end, switch)
    if "?" in signs:
        ask = signs.index("?")
        colon = next(n for n in range(ask, len(signs)) if signs[: n + 1].count("?") <= signs[: n + 1].count(":"))
        bounds = (start, tokens[ask][1]), (tokens[ask][2], tokens[colon][1]), (tokens[colon][2], end)
        condition, then, otherwise = (cpp_tree(source, *part, switch) for part in bounds)
        return Choice(condition, then, otherwise, start=start, end=end)
    for sign in ("||", "&&"):
        if found := [token for token in tokens if token[0] == sign]:
            left, right = cpp_tree(source, start, found[-1][1], switch), cpp_tree(source, found[-1][2], end, switch)
            return Binary(sign, left, right, start=start, end=end)
    if is_bracketed(source, start, end):
        return Group(cpp_tree(source, start + 1, end - 1, switch), start=start, end=end)
    negation = re.compile(r"(?:!|not\b)\s*").match(source.code, start, end)
    if negation and is_operand(source, negation.end(), end):
        return Unary("!", cpp_tree(source, negation.end(), end, switch), start=start, end=end)
    if switch.is_in(source.code[start:end]) and (node := directive_tree(source, start, end)):
        return node
    return opaque(source, start, end, switch)


def is_operand(source: Source, start: int, end: int) -> bool:
    """Whether no operator around it could take it apart: a name, a call, a member, or the negation of one."""
    while start < end:
        if source.code[start] in "([":
            start = source.closing(start)
        elif (part := _OPERAND.match(source.code, start, end)) and part[0] not in ("and", "or", "not_eq", "xor"):
            start = part.end()
        else:
            return False
    return True
