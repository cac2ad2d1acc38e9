"""Reads `#[ignore]`, also under `cfg_attr`."""

import re
from collections.abc import Iterator

from bot.syntax import conditions
from bot.syntax.braces import guard, head_start, scope_by, usage
from bot.syntax.findings import Scope, Skip
from bot.syntax.limits import REACH
from bot.syntax.reader import Reader
from bot.syntax.source import Source

SYNTAX = re.compile(
    r"""(?=[/"'r])(?:(?P<comment>//[^\n]*|/\*(?:[^*/]++|/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/|\*(?!/)|/)*+(?:\*/)?)
      | (?P<string>(?<![^\Wbc])r(?P<hashes>\#{0,255})".*?(?:"(?P=hashes)|\Z) | "(?:\\.|[^"\\])*+"?
        | '(?:\\[^\n][^'\n]{0,9}|[^'\\\n])'))""",
    re.VERBOSE | re.DOTALL,
)
_ITEM = re.compile(r"\b(?:fn|mod)\s+(\$?\w+)")


def skips(source: Source) -> Iterator[Skip]:
    for start, end in source.words(["ignore"]):
        if source.text[start:end] != "ignore" or source.span_at(start):
            continue
        bracket = next(iter(source.enclosing(start, "[")), 0)
        if source.code[bracket - 1 : bracket] != "#":
            continue
        before = source.code[bracket + 1 : min(start, bracket + REACH)].strip()
        conditional = before.startswith("cfg_attr") and before.endswith(",")
        if conditional or not before:
            closing = source.closing(bracket)
            yield Skip(
                "ignore",
                start,
                closing,
                _next_test(source, closing),
                "conditional" if conditional else "plain",
                lead=bracket - 1,
                decorates=True,
                code_start=bracket - 1,
            )


def _next_test(source: Source, offset: int) -> Scope:
    item = _ITEM.search(source.code, offset, offset + REACH)
    if not item:
        return Scope()
    return Scope("::".join(filter(None, [scope(source, offset).name, item[1]])), is_test=True)


def scope(source: Source, offset: int) -> Scope:
    found = scope_by(source, offset, _item)
    return found._replace(name=found.name.replace(".", "::"))


def _item(source: Source, brace: int) -> Scope | None:
    head = source.code[head_start(source, brace) : brace]
    item = _ITEM.search(head)
    if not item:
        return None
    return Scope(item[1], is_test=item[0].startswith("fn") and re.search(r"test\b[](]", head) is not None)


def own_conditions(name: str, code: str) -> list[str] | None:
    if configured := re.match(r"#\[\s*cfg_attr\s*\((.*)", code):
        return conditions.arguments(configured[1])[:1]
    if name == "ignore":
        return []
    return conditions.of_call(name, code)


READER = Reader(SYNTAX, usage=usage, skips=skips, scope=scope, guard=guard, own_conditions=own_conditions)
