"""The part of a language that follows a project's own function, decorator, alias or macro that skips."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.syntax import braces
from bot.syntax.findings import Helper, Reach, Skip
from bot.syntax.positions import after, items
from bot.syntax.source import Range, Source


class Definition(NamedTuple):
    name: str
    start: int  # a comment above this is its own
    body: Range
    parameters: tuple[str, ...] = ()
    reach: Reach = "tree"
    is_method: bool = False  # any object may have one of this name
    is_for_skipping: bool = False  # its shape shows that, whatever its name
    refusal: str = ""  # why no patch can take a call out, whatever its body does


def _no_definition(source: Source, skip: Skip) -> Definition | None:
    return None


def _no_skips(source: Source) -> Iterable[Skip]:
    return ()


def statement_call(source: Source, start: int, end: int) -> Skip | None:
    """In a language with braces."""
    first, last = braces.dotted_start(source, start), braces.call_end(source, end)
    begins = braces.starts_statement(source, first) or source.code.endswith("await ", 0, first)
    if last == end or not begins or source.code.startswith(("{", ".", ",", ":", "=>"), after(source, last)):
        return None
    return Skip(source.code[first:end], first, last, source.reader.scope(source, start))


def unless_redefined(source: Source, call: Skip, helper: Helper) -> bool:
    """Where a name needs no import."""
    if source.path == helper.path:
        return True
    heads = re.finditer(rf"(?:#\s*define\s+|macro_rules!\s*)?\b{helper.name}\b", source.code)
    return not any(
        head[0] != helper.name or source.code.startswith("{", after(source, braces.call_end(source, head.end())))
        for head in heads
    )


def _by_commas(source: Source, opening: int) -> list[Range]:
    return items(source, opening)


@dataclass(frozen=True)
class Helpers:
    # What a skip stands in, if other code can call that. A test, a fixture and a hook are none.
    definition: Callable[[Source, Skip], Definition | None] = _no_definition
    # The skips that are no markers themselves, such as one in a macro.
    inner_skips: Callable[[Source], Iterable[Skip]] = _no_skips
    # The call of the name between two offsets, if that is one.
    call: Callable[[Source, int, int], Skip | None] = statement_call
    # Whether the name in a call means this helper.
    means: Callable[[Source, Skip, Helper], bool] = unless_redefined
    # The arguments after a bracket.
    arguments: Callable[[Source, int], list[Range]] = _by_commas


def function_around(source: Source, skip: Skip) -> Definition | None:
    """In a language with braces, where a parameter's name comes last or before a colon."""
    if skip.scope.is_test or skip.decorates or skip.scope.body <= 0:
        return None
    brace = skip.scope.body - 1
    if not (function := braces.function_at(source, brace)):
        return None
    start = after(source, braces.head_start(source, function.opening))
    words = (re.findall(r"\w+", re.split(r"=|:(?<!::)(?!:)", text)[0]) for text in texts(source, function.opening))
    names = tuple(found[-1] for found in words if found)
    body = (brace + 1, source.closing(brace) - 1)
    is_method = "." in skip.scope.name or "::" in function.name
    return Definition(function.name.rpartition(":")[2], start, body, names, is_method=is_method)


def texts(source: Source, opening: int) -> list[str]:
    return [source.code[start:end] for start, end in items(source, opening)]


def first_words(source: Source, opening: int) -> tuple[str, ...]:
    """The names of parameters, where those come before their types."""
    return tuple(word[0] for text in texts(source, opening) if (word := re.search(r"\w+", text)))


def qualifier(call: Skip) -> str:
    """What stands directly before the dot of its name."""
    return call.name.lstrip("@").rpartition(".")[0].rpartition(".")[2]


def names_its_place(module: str, helper: Helper) -> bool:
    """Whether an import names the helper's file, or a folder around it that may hand it on."""
    last = re.findall(r"[\w-]+", module)[-1:]
    return not last or last[0] in re.findall(r"[\w-]+", helper.path.rpartition(".")[0])
