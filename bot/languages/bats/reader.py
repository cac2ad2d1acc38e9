"""Reads `skip`, the test that it is in, and the branches around it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from bot.languages.script.reader import usage
from bot.syntax.findings import Guard, Scope, Skip
from bot.syntax.limits import REACH
from bot.syntax.reader import Reader
from bot.syntax.source import Source

SYNTAX = re.compile(
    r"""(?P<comment>(?<!\S)\#[^\n]*)
      | (?P<string>(?<!\\)"(?:\\.|[^"\\\n]){0,2000}+" | (?<![\w\\])'[^'\n]{0,2000}+'
        | (?<!<)<<-?[ ]?["'\\]?(?P<tag>[A-Za-z_]\w{0,40}+)(?:[^\n]*+\n){1,300}?\t*+(?P=tag)$)""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_HEAD = re.compile(
    r"(?m)^([ \t]*+)(?:@test[ \t]+(.{1,400}?)|(?:function |(?=[\w:.-]++ ?\())([\w:.-]++)(?: ?\(\))?)\s{0,20}\{(?=\s)"
)
_AMONG_TESTS = re.compile(r"(?i)test|bats|e2e|integration|helper")
_BEFORE_A_COMMAND = re.compile(r"(?:^|[;{]|&&|\|\||\bthen|\belse|^\s*[^\s()]+\))\s*$")
_ARGUMENTS = re.compile(r"(?:[ \t]+(?:\\\n[ \t]*)?(?:\$\{[^}\n]*\}|[^\s;&|}\\])+)*")
_KEYWORD = re.compile(r"(?m)(?:^|;)[ \t]*+(if|elif|else|fi|case|esac)\b")


class Function(NamedTuple):
    scope: Scope
    end: int  # of its body


def skips(source: Source) -> Iterator[Skip]:
    if not _is_for_bats(source):
        return
    for start, end in source.words(["skip"]):
        if source.code[start:end] == "skip" and (skip := command(source, start, end)):
            yield skip


def _is_for_bats(source: Source) -> bool:
    """Any other script may have a `skip` of its own."""
    if source.path.endswith(".bats"):
        return True
    is_near_tests = _AMONG_TESTS.search(source.path) or "BATS_" in source.text
    return bool(is_near_tests) and all(function.scope.name != "skip" for function in source.once(functions))


def command(source: Source, start: int, end: int) -> Skip | None:
    """With its arguments, if the word between the offsets is one."""
    before, after = source.around(start, end)
    if not _BEFORE_A_COMMAND.search(before) or not re.match(r"[\s;]|$", after) or re.match(r"\s*\(", after):
        return None
    arguments = _ARGUMENTS.match(source.code, end, end + REACH)
    last = arguments.end() if arguments else end
    reason = " ".join(source.strings(end, last)) or source.text[end:last].strip()
    return Skip(source.code[start:end], start, last, function_at(source, start).scope, reason=reason, edition=2)


def function_at(source: Source, offset: int) -> Function:
    every = source.once(functions)
    index = bisect_right(every, offset, key=lambda function: function.scope.body) - 1
    if index < 0 or offset > every[index].end:
        return Function(Scope(), len(source.code))
    return every[index]


def functions(source: Source) -> list[Function]:
    """Each ends at the brace that ends its line or stands under its head, or else where the next one begins."""
    found = []
    limit = len(source.code)
    for head in reversed(list(_HEAD.finditer(source.code))):
        closing = re.compile(rf"[^\n]*;\s*(?=\}})|(?s:.*?)\n{head[1]}(?=\}})").match(source.code, head.end(), limit)
        name = head[3] or re.sub(r"""^(["'])(.*)\1$""", r"\2", source.text[slice(*head.span(2))])
        found.append(Function(Scope(name, not head[3], head.end()), closing.end() if closing else limit))
        limit = head.start()
    return found[::-1]


def _scope(source: Source, offset: int) -> Scope:
    return function_at(source, offset).scope._replace(name_in_ids="")


def guard(source: Source, offset: int, floor: int) -> Guard | None:
    first = max(source.statement(offset)[0], floor)
    if source.code[first:offset].rstrip(" \t\n\\").endswith(("&&", "||")):
        return Guard(first, offset)
    opened: list[int] = []
    for keyword in _KEYWORD.finditer(source.code, max(floor, offset - 10 * REACH, 0), offset):
        if keyword[1] not in ("if", "case") and opened:
            opened.pop()
        if keyword[1] not in ("fi", "esac"):
            opened.append(keyword.start(1))
    if not opened:
        return None
    return Guard(opened[-1], min(source.statement(opened[-1])[1], offset))


READER = Reader(SYNTAX, usage=usage, skips=skips, scope=_scope, guard=guard)
