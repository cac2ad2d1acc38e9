"""Spells out the macros that a project wraps its version tests in, such as `BOOST_WORKAROUND(BOOST_MSVC, < 1400)`."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from bot import rulebook
from bot.syntax.expressions import Defined, Expression, FunctionCall, Name, parse, walk

Wrappers = tuple[tuple[str, str], ...]  # each form with its meaning. The first that fits counts.

_MOST_ROUNDS = 8  # wrappers may name each other, or themselves
_LONGEST = 5000
_WORD = re.compile(r"\b[A-Za-z_]\w*", re.ASCII)


def with_built_in(own: Iterable[Iterable[tuple[str, str]]]) -> Wrappers:
    return tuple(pair for wrappers in own for pair in wrappers) + _built_in()


def name_of(form: str) -> str:
    return next(word[0] for word in _WORD.finditer(form) if word[0] != "defined")


@lru_cache(maxsize=4096)
def spelt_out(text: str, wrappers: Wrappers) -> Expression | None:
    """A wrapper that cannot be spelt out stays, and so is unknown. None if the text is no expression."""
    tree = parse(text)
    for _ in range(_MOST_ROUNDS):
        if not tree:
            break
        longer = _one_round(text, tree, wrappers)
        if longer == text or len(longer) > _LONGEST or not (expanded := parse(longer)):
            break
        text, tree = longer, expanded
    return tree


@cache
def _built_in() -> Wrappers:
    return tuple(pair for group in rulebook.load("compilers")["wrappers"] for pair in group["meanings"].items())


@lru_cache(maxsize=64)
def _by_name(wrappers: Wrappers) -> dict[str, list[tuple[Expression, str]]]:
    found: dict[str, list[tuple[Expression, str]]] = {}
    for form, meaning in wrappers:
        if tree := parse(form):
            found.setdefault(name_of(form), []).append((tree, meaning))
    return found


def _one_round(text: str, tree: Expression, wrappers: Wrappers) -> str:
    by_name = _by_name(wrappers)
    uses = [node for node in walk(tree) if isinstance(node, Name | Defined | FunctionCall)]
    for use in sorted(uses, key=lambda node: -node.start):
        meanings = (_applied(use, form, meaning) for form, meaning in by_name.get(use.name, ()))
        if (meaning := next(filter(None, meanings), None)) and parse(meaning):
            text = f"{text[: use.start]}({meaning}){text[use.end :]}"
    return text


def _applied(use: Expression, form: Expression, meaning: str) -> str | None:
    if use == form and not isinstance(use, FunctionCall):
        return meaning
    if not isinstance(use, FunctionCall) or not isinstance(form, FunctionCall):
        return None
    values = _bound(_split(form.arguments), _split(use.arguments))
    if values is None:
        return None
    return _WORD.sub(lambda word: values.get(word[0], word[0]), meaning)


def _bound(parameters: list[str], arguments: list[str]) -> dict[str, str] | None:
    """A word in lower case stands for any argument, and any other only for itself."""
    values = {}
    if parameters[-1] == "..." and len(arguments) >= len(parameters):
        parameters = parameters[:-1]
        values["__VA_ARGS__"] = ", ".join(arguments[len(parameters) :])
        arguments = arguments[: len(parameters)]
    if len(parameters) != len(arguments):
        return None
    for parameter, argument in zip(parameters, arguments, strict=True):
        if parameter.islower():
            values[parameter] = argument
        elif parameter != argument:
            return None
    return values


def _split(arguments: str) -> list[str]:
    pieces = [""]
    depth = 0
    for char in arguments:
        if char == "(":
            depth += 1
        elif char == ")":
            depth -= 1
        if char == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += char
    return [piece.strip() for piece in pieces]
