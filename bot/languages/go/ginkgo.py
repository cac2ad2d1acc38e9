"""Ginkgo's pending specs, and the names of its specs and containers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.syntax.braces import dotted_start
from bot.syntax.findings import Scope, Skip
from bot.syntax.source import Source

_SPEC = "It|Specify|Entry"
_NODE = re.compile(rf"\b([XPF]?)({_SPEC}|Describe(?:Table(?:Subtree)?)?|Context|When)\((?=\s*(\"*))")
_PENDING = re.compile(r"(?<=,)\s*+((?:\w+\.)?Pending)\s*[,)]")
_SIGNS = re.compile(r"onsi/ginkgo|\bvar _ = ")
SEPARATOR = " > "
UNTITLED = "*"


class Node(NamedTuple):
    start: int
    opening: int
    prefix: str
    is_spec: bool
    title: str
    title_end: int


def nodes(source: Source) -> dict[int, Node]:
    """By the bracket that opens each."""
    if not _SIGNS.search(source.text):
        return {}
    found = {}
    for match in _NODE.finditer(source.code):
        qualifier = source.code[dotted_start(source, match.start()) : match.start()]
        is_ginkgos = qualifier in ("", "ginkgo.") or re.search(rf'\b{qualifier[:-1]} "\S*ginkgo', source.text)
        if not is_ginkgos or re.search(r"\bfunc (?:\(.*\) )?$", source.before(match.start(), 100)):
            continue
        is_literal = match[3] and re.compile(r"\s*[,)]").match(source.code, match.end(3))
        title = source.folded(*match.span(3))[1:-1] if is_literal else UNTITLED
        is_spec = re.fullmatch(_SPEC, match[2]) is not None
        found[match.end() - 1] = Node(match.start(), match.end() - 1, match[1], is_spec, title, match.end(3))
    return found


def nodes_around(source: Source, offset: int) -> list[Node]:
    """From the outside in."""
    known = source.once(nodes)
    return [known[opening] for opening in reversed(source.enclosing(offset, "(")) if opening in known]


def name_at(source: Source, offset: int) -> str:
    return SEPARATOR.join(node.title for node in nodes_around(source, offset))


def pending(source: Source) -> Iterator[Skip]:
    known = source.once(nodes)
    for node in known.values():
        if node.prefix in ("X", "P"):
            name, test = source.code[node.start : node.opening], Scope(name_at(source, node.opening + 1), True)
            yield Skip(name, node.start, node.title_end, test, decorates=True, reason="", edition=2)
    for match in _PENDING.finditer(source.code if known else ""):
        if owner := known.get(source.inside(match.start(1)) or -1):
            test = Scope(name_at(source, match.start(1)), True)
            yield Skip("Pending", *match.span(1), test, lead=owner.start, decorates=True, reason="", edition=2)


def nodes_of(source: Source, skip: Skip) -> list[Node]:
    """The spec or container that a skip is for, after those around it. None for a skip of `go test`."""
    return nodes_around(source, skip.end if skip.decorates else skip.start)
