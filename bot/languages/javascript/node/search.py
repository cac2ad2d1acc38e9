"""Follows Node's version from where it is read, through constants and imports, to the conditions that test it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tree_sitter import Node

from bot.formulas import Formula, VersionTest
from bot.languages.javascript.leftovers import TREES
from bot.languages.javascript.node.conditions import Choice, arms_of, choice_by, statements_of, unreached_after
from bot.languages.javascript.node.evaluation import Evaluator
from bot.languages.javascript.node.names import FUNCTIONS, declared_names, exports_of, mentions, text_of
from bot.languages.javascript.node.values import Parsed, Piece, Pieces, Truth, Whole
from bot.syntax.source import Source
from bot.syntax.terms import UPGRADE, condition_of, names_a_version, on_the_newest
from bot.syntax.versions import Files, FoundTest

_MOST_HOPS = 3  # from module to module
_LARGEST = 500_000  # characters. A larger file is a bundle.
_BUILT = re.compile(r"(?:^|/)(?:dist|node_modules|\.yarn)/|\.min\.[cm]?js$|\.(?:vue|svelte)$")
_EARLY = re.compile(r"(?i)(?:^|/)(?:(?:pre|post)-?install|install|check-?(?:node|engine|version)[\w-]*)\.\w+$")
_STOPS = re.compile(r"throw\b|(?:return\s+)?process\.(?:exit|abort)")
_SPEAKS = re.compile(r"\bthrow\b|\bconsole\.|\bstderr\b|(?:[eE]xit|[wW]arn\w*|[eE]rror|[fF]atal|\bdie|\blog)\s*\(")
_OF_VERSIONS = re.compile(r"(?i)\bnode(?:\.?js)?\b(?!:)|version|upgrade|support|deprecat")


def tests_from(sources: Iterable[Source], files: Files) -> Iterator[FoundTest]:
    evaluator = Evaluator(files)
    choices: dict[Source, dict[Node, Choice]] = {}
    names: set[str] = set()
    fresh = {"process", "versions", "version"}
    for _ in range(_MOST_HOPS + 1):
        exported: set[str] = set()
        for source in filter(_is_written_by_hand, sources):
            choices.setdefault(source, {}).update({one.condition: one for one in _choices_from(source, fresh)})
            exported.update(_exported_versions(source, evaluator))
        fresh = exported - names
        names |= fresh
        sources = [source for source in files.having(fresh) if _may_import(source, fresh)]
    for source, own in choices.items():
        for choice in own.values():
            if found := _test(source, choice, evaluator):
                yield found


def _is_written_by_hand(source: Source) -> bool:
    return len(source.text) <= _LARGEST and not _BUILT.search(source.path)


def _may_import(source: Source, names: set[str]) -> bool:
    has_the_word = re.search(rf"\b(?:{'|'.join(map(re.escape, names))})\b", source.code)
    return bool(has_the_word and re.search(r"""(?:from|require\()\s*['"]\.""", source.text))


def _exported_versions(source: Source, evaluator: Evaluator) -> Iterator[str]:
    for name in source.once(exports_of).keys() - {"*", "default"}:
        if isinstance(evaluator.exported(source, name), Whole | Parsed | Piece | Pieces | Truth):
            yield name


def _choices_from(source: Source, names: set[str]) -> Iterator[Choice]:
    """Those whose condition holds one of the names, or a name that is made from one."""
    pattern = rf"(?<![\w$])(?:{'|'.join(map(re.escape, names))})(?![\w$])"
    waiting = [TREES.node_at(source, word.start()) for word in re.finditer(pattern, source.code)]
    followed = set(names)
    while waiting:
        node: Node | None = waiting.pop()
        while node and node.type not in (*FUNCTIONS, "statement_block"):
            if choice := choice_by(source, node):
                yield choice
            for name in {text_of(source, made) for made in _made_from(node)} - followed:
                followed.add(name)
                waiting += mentions(source, name)
            node = node.parent


def _made_from(node: Node) -> Iterator[Node]:
    if node.type == "variable_declarator" and (pattern := node.child_by_field_name("name")):
        yield from declared_names(pattern)
    elif node.type == "import_specifier" and (alias := node.child_by_field_name("alias")):
        yield alias


def _test(source: Source, choice: Choice, evaluator: Evaluator) -> FoundTest | None:
    if choice.owner.has_error:
        return None
    condition = condition_of(source, evaluator.term(source, choice.condition))
    if not names_a_version(condition):
        return None
    found = FoundTest(source, source.line_of(choice.condition.start_byte), VersionTest(condition, "npm"))
    if choice.kind == "runIf":
        return replace(found, test=replace(found.test, skips_if=False))
    if choice.kind == "skip":
        line = _skip_line(source, choice.owner.start_byte, choice.condition.end_byte)
        return replace(found, skip_line=line) if line else None
    if choice.kind == "ternary" and (of_skip := _of_skip(source, choice, found)):
        return of_skip
    return replace(found, test=replace(found.test, stays=_why_it_stays(source, choice, condition)))


def _skip_line(source: Source, start: int, end: int) -> int | None:
    """That of the only skip which begins between two offsets."""
    starts = [one for one in source.once(_skip_starts) if start <= one < end]
    if len(starts) != 1:
        return None
    return source.line_of(starts[0])


def _skip_starts(source: Source) -> list[int]:
    return [skip.start for skip in source.reader.skips(source)]


def _of_skip(source: Source, choice: Choice, found: FoundTest) -> FoundTest | None:
    """`old ? it.skip : it`, and `{skip: old ? "why" : false}`."""
    then, otherwise = arms_of(choice)
    option = choice_by(source, choice.owner)
    for skips_if, skipping_arm, other_arm in ((True, then, otherwise), (False, otherwise, then)):
        skipping, other = text_of(source, skipping_arm), text_of(source, other_arm)
        if skipping == f"{other}.skip":
            line = _skip_line(source, *choice.owner.byte_range)
        elif option and option.kind == "skip" and other in ("false", "undefined") and _is_truthy(skipping):
            line = _skip_line(source, option.owner.start_byte, choice.owner.start_byte)
        else:
            continue
        if line:
            return replace(found, test=replace(found.test, skips_if=skips_if), skip_line=line)
    return None


def _is_truthy(text: str) -> bool:
    return re.fullmatch(r"true|(['\"`])\w[^'\"`]*\1", text) is not None


def _why_it_stays(source: Source, choice: Choice, condition: Formula) -> str:
    then, otherwise = arms_of(choice)
    result = on_the_newest(condition)
    old_sides = []
    if result is not True:
        old_sides.append(statements_of(then))
    if result is not False:
        old_sides.append(statements_of(otherwise) + unreached_after(choice.owner, then))
    if any(_tells_to_upgrade(source, side) for side in old_sides):
        return UPGRADE
    if _EARLY.search(source.path):
        return "its file may run before the minimum is enforced"
    return ""


def _tells_to_upgrade(source: Source, side: list[Node]) -> bool:
    if not side:
        return False
    if any(_STOPS.match(source.code, statement.start_byte) for statement in side):
        return True
    start, end = side[0].start_byte, side[-1].end_byte
    return bool(_SPEAKS.search(source.code, start, end) and _OF_VERSIONS.search(source.without_comments(start, end)))
