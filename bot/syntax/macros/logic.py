"""The `&&`, `||`, `!` and `?:` of a C++ or CMake expression, as the tree of an `#if`. All else in it stays text."""

import re
from collections.abc import Iterator

from bot.syntax.expressions import Binary, Choice, Defined, Expression, FunctionCall, Group, Name, Unary, parse
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_MOST = 100  # operators in one expression
_CPP = re.compile(r"[(\[{]|&&|\|\||\b(?:and|or)\b|::|[?:,;]|<=>|(?:<<|>>)=|[=!<>]=|=|(?<=\w)<(?![<= ])")
_TEMPLATE = re.compile(r"<(?:[^<>;]|<(?:[^<>;]|<[^<>;]*>)*>)*>")
_OPERAND = re.compile(r"[\w.:]+|->|!|\s+")
_CMAKE = re.compile(r"\(|(?<![^\s)])(?:AND|OR)(?![^\s(])")
_SIGNS = {"and": "&&", "or": "||", "AND": "&&", "OR": "||"}
UNREADABLE = "this expression is more than Stopgap can take apart"


def trimmed(source: Source, start: int, end: int) -> tuple[int, int]:
    code = source.code[start:end].replace("\\\n", "  ")
    return start + len(code) - len(code.lstrip()), start + len(code.rstrip())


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
        elif token in ("&&", "||", "?", ":", ",", ";", "=", "<<=", ">>="):
            yield token[-1] if token.endswith("=") else token, match.start(), match.end()


def cpp_tree(source: Source, start: int, end: int, switch: Switch) -> Expression:
    start, end = trimmed(source, start, end)
    tokens = list(cpp_tokens(source, start, end))
    signs = [token for token, _, _ in tokens]
    if start >= end or len(tokens) > _MOST or {",", ";", "="} & set(signs) or signs.count("?") != signs.count(":"):
        return _opaque(source, start, end, switch)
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
    if _is_bracketed(source, start, end):
        return Group(cpp_tree(source, start + 1, end - 1, switch), start=start, end=end)
    negation = re.compile(r"(?:!|not\b)\s*").match(source.code, start, end)
    if negation and is_operand(source, negation.end(), end):
        return Unary("!", cpp_tree(source, negation.end(), end, switch), start=start, end=end)
    if switch.is_in(source.code[start:end]) and (node := directive_tree(source, start, end)):
        return node
    return _opaque(source, start, end, switch)


def directive_tree(source: Source, start: int, end: int) -> Expression | None:
    return parse(source.code[start:end].replace("\\\n", "  "), start)


def cmake_tree(source: Source, start: int, end: int, switch: Switch) -> Expression:
    start, end = trimmed(source, start, end)
    found, at = [], start
    while match := _CMAKE.search(source.code, at, end):
        at = source.closing(match.start()) if match[0] == "(" else match.end()
        found += [match] if match[0] != "(" else []
    # AND binds no tighter than OR, and in a longer mixed chain CMake does not even go from left to right.
    if len(found) > (2 if len({match[0] for match in found}) > 1 else _MOST):
        return _opaque(source, start, end, switch)
    if found:
        last = found[-1]
        left, right = cmake_tree(source, start, last.start(), switch), cmake_tree(source, last.end(), end, switch)
        return Binary(_SIGNS[last[0]], left, right, start=start, end=end)
    if _is_bracketed(source, start, end):
        return Group(cmake_tree(source, start + 1, end - 1, switch), start=start, end=end)
    if re.compile(r"NOT[\s(]").match(source.code, start, end):
        return Unary("!", cmake_tree(source, start + 3, end, switch), start=start, end=end)
    name, text = switch.name, source.text[start:end]
    if text in (name, f"${{{name}}}", f'"${{{name}}}"'):
        return Name(name, start=start, end=end)
    if text.split() == ["DEFINED", name]:
        return Defined(name, start=start, end=end)
    return _opaque(source, start, end, switch)


def is_operand(source: Source, start: int, end: int) -> bool:
    """Whether no operator around it could take it apart: a name, a call, a member, or the negation of one."""
    if source.language == "cmake":
        return _is_bracketed(source, start, end) or len(source.code[start:end].split()) == 1
    while start < end:
        if source.code[start] in "([":
            start = source.closing(start)
        elif (part := _OPERAND.match(source.code, start, end)) and part[0] not in ("and", "or", "not_eq", "xor"):
            start = part.end()
        else:
            return False
    return True


def _is_bracketed(source: Source, start: int, end: int) -> bool:
    return source.code.startswith("(", start) and source.closing(start) == end


def _opaque(source: Source, start: int, end: int, switch: Switch) -> Expression:
    if switch.is_in(source.without_comments(start, end)):
        raise Unresolved(UNREADABLE)
    return FunctionCall("", source.code[start:end], start=start, end=end)
