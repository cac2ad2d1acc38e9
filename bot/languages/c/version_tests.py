"""Finds each `#if` and `#elif` that compares a version."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.formulas import AllOf, AnyOf, Formula, Not, Part, Preprocessed, Unknown, VersionTest
from bot.languages.c.branches import conditions_at
from bot.languages.c.version_macros import DEFINITION, VersionMacros, search
from bot.syntax.compilers import families
from bot.syntax.expressions import Binary, Expression, Group, Unary
from bot.syntax.macros.blocks import Block, Head, block_around, blocks_of, directive_end
from bot.syntax.macros.logic import directive_tree, one_line
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source
from bot.syntax.versions import Files, FoundTest

# A driver compiles these when the program runs, or they are no C at all.
_OTHER_COMPILERS = re.compile(r"(?i)\.(?:clh?|glsl|hlsl|metal|comp|frag|vert|mlir)(?:\.in)?$")
_MAY_COMPARE = re.compile(r"#[ \t]*(?:el)?if\b")
_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include[ \t]*<([\w./-]+)>")
_COMPLAINT = re.compile(
    r"#[ \t]*(?:error|warning|pragma[ \t]+(?:message|GCC[ \t]+(?:error|warning)))\b"
    r"|\b(?:static_assert|_Static_assert)\s*\(\s*(?:false|0)\s*[,)]"
    r"|\b\w*(?:MESSAGE|WARNING|ERROR)\(\s*\"|\b(?:_Pragma|__pragma|\w*_PRAGMA)\(\s*(?:message|GCC (?:warn|err))"
    r"|(?m:^)[ \t]*\w*(?:DEPRECATION|DEPRECATED_COMPILER|UNSUPPORTED|TOO_OLD)\w*\("
)
_OF_VERSIONS = re.compile(r"(?i)version|up(?:grade|date)|\b(?:old|new|lat|earli|high|great)er\b|old\b|least|minimum|\d")
_TESTED_AT = "BOOST_TESTED_AT"


def find_tests(files: Files) -> Iterator[FoundTest]:
    searched = search(files)
    by_area = {area: VersionMacros.in_area(files.config, area) for area in ("", *files.config.areas)}
    built_in = frozenset().union(*(family.macros for family in families()))
    headers = _headers(files.paths)
    for source in searched.sources:
        macros = by_area[files.config.area_of(source.path)]
        unsure = searched.redefined
        if _OTHER_COMPILERS.search(source.path):
            unsure |= built_in - macros.own
        if _MAY_COMPARE.search(source.text):
            yield from _File(source, macros, unsure, headers).tests()


def _headers(paths: Sequence[str]) -> dict[str, str]:
    """A macro that each of the toolkits' headers defines. A file of the tree may have taken a header's name."""
    own_names = {path.rpartition("/")[2] for path in paths}
    found = {file: min(family.macros) for family in families() for file in family.files}
    return {file: macro for file, macro in found.items() if file.rpartition("/")[2] not in own_names}


@dataclass(frozen=True)
class _File:
    source: Source
    macros: VersionMacros
    unsure: frozenset[str]
    headers: dict[str, str]

    def tests(self) -> Iterator[FoundTest]:
        try:
            blocks = self.source.once(blocks_of)
        except Unresolved:  # its branches do not pair up, so they were misread
            return
        for block in blocks:
            for head in block:
                if head.keyword in ("if", "elif") and (test := self._test(block, head)):
                    line = self.source.line_of(head.start)
                    yield FoundTest(self.source, line, test, only_defines=_only_defined(self.source, block))

    def _test(self, block: Block, head: Head) -> VersionTest | None:
        text = one_line(self.source, *head.test)
        if not self.macros.is_compared_in(text) or not (tree := directive_tree(self.source, *head.test)):
            return None
        given = [*self._reached(head), *self._included(head)]
        sure = tuple(Preprocessed(one) for one in given if not self._unsure_in(one))
        return VersionTest(self._part(tree), "c", AllOf(sure), self._why_it_stays(block, head, tree))

    def _why_it_stays(self, block: Block, head: Head, tree: Expression) -> str:
        if _complains(self.source, block, head):
            return "it tells the user which versions are supported"
        compared = [text for text in self._operands(tree) if self.macros.is_compared_in(text)]
        if compared and all(map(self._unsure_in, compared)):
            return f"{min(self._unsure_in(compared[0]))} may have another meaning here"
        return ""

    def _operands(self, node: Expression) -> Iterator[str]:
        match node:
            case Group(inner) | Unary("!", inner):
                yield from self._operands(inner)
            case Binary("&&" | "||", left, right):
                yield from self._operands(left)
                yield from self._operands(right)
            case _:
                yield one_line(self.source, node.start, node.end)

    def _part(self, node: Expression) -> Part:
        return Part(one_line(self.source, node.start, node.end), self._formula(node))

    def _formula(self, node: Expression) -> Formula:
        match node:
            case Group(inner):
                return self._formula(inner)
            case Unary("!", operand):
                return Not(self._formula(operand))
            case Binary("&&", left, right):
                return AllOf((self._part(left), self._part(right)))
            case Binary("||", left, right):
                return AnyOf((self._part(left), self._part(right)))
        text = one_line(self.source, node.start, node.end)
        # BOOST_TESTED_AT(1500) says that the defect was still there at 1500, and not that it ends there.
        if self._unsure_in(text) or _TESTED_AT in text:
            return Unknown()
        return Preprocessed(text)

    def _unsure_in(self, text: str) -> frozenset[str]:
        return self.unsure.intersection(re.findall(r"\w+", text))

    def _reached(self, head: Head) -> Iterator[str]:
        """The last condition at a directive is its own."""
        for condition in conditions_at(self.source, head.start)[:-1]:
            yield condition.expression

    def _included(self, head: Head) -> Iterator[str]:
        for include in _INCLUDE.finditer(self.source.code, 0, head.start):
            if include[1] in self.headers and _lies_on_the_way(self.source, include.end(), head.start):
                yield f"defined {self.headers[include[1]]}"


def _lies_on_the_way(source: Source, earlier: int, later: int) -> bool:
    """Whether the branch that holds the first offset also holds the second."""
    block = block_around(source, earlier, earlier)
    return not block or not any(earlier < head.start <= later for head in block)


def _complains(source: Source, block: Block, head: Head) -> bool:
    """In its own branch or the next, whatever the words. Further in or further down, only if they are of versions."""
    next_end = block[min(block.index(head) + 2, len(block) - 1)].start
    for complaint in _COMPLAINT.finditer(source.code, head.end, block[-1].start):
        if complaint.start() < next_end and block_around(source, *complaint.span()) == block:
            return True
        if _OF_VERSIONS.search(source.text, complaint.end(), directive_end(source, complaint.end())):
            return True
    return _sets_off_a_complaint(source, block)


def _sets_off_a_complaint(source: Source, block: Block) -> bool:
    """As `#define TOO_OLD` does, with `#ifdef TOO_OLD` and an `#error` further down."""
    defined = _only_defined(source, block)
    if not defined:
        return False
    for later in source.once(blocks_of):
        for head, following in pairwise(later):
            reads_it = head.start > block[-1].end and defined & set(re.findall(r"\w+", source.code[slice(*head.test)]))
            if reads_it and _COMPLAINT.match(source.code[head.end : following.start].lstrip()):
                return True
    return False


def _only_defined(source: Source, block: Block) -> frozenset[str]:
    """The macros that a chain defines, if it does nothing else."""
    names = set()
    for line in source.code[block[0].start : block[-1].end].replace("\\\n", "").split("\n"):
        if definition := DEFINITION.match(line.lstrip()):
            names.add(definition[2])
        elif not re.match(r"\s*(?:$|#\s*(?:if|el|endif))", line):
            return frozenset()
    return frozenset(names)
