"""The places in one file that declare or use a name, and which of those declarations a use can mean."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.languages.c.branches import conditions_at
from bot.languages.c.declarations import Declaration, context_of, declaration_at, is_assembler
from bot.languages.c.trees import code_of, directives_of, node_at
from bot.model import Condition
from bot.syntax.source import Range, Source

WORD = re.compile(r"\b[A-Za-z_]\w*")
DEFINE = re.compile(r"#\s*define\s+(?P<name>\w+)(?:\((?P<parameters>[^)]*)\))?")
_MEMBER = re.compile(r"(?:(?<![\w.>])(?P<receiver>\w+)\s*)?(?:(?<!\.)\.|->)\s*(?:template\s+)?\Z")
_QUALIFIER = re.compile(r"(?:\b(?!return\b)(?P<name>\w+)(?:<[^;{}]*>)?)?::\s*(?:template\s+)?\Z")
_ASKS_IF_DEFINED = re.compile(r"(?:[#.]\s*(?:(?:el)?if(?:n|not)?def|undef)\s+|\bdefined\s*\(?\s*)\Z")
_NAMES_NOTHING = re.compile(r"#\s*(?:include|error|warning|else|endif)\b")
_JOINS = re.compile(r"[\w\\]")  # to the assembler, `\name` is a macro's argument
_ERROR = re.compile(r"#\s*error\b")


@dataclass(frozen=True)
class Use:
    at: int
    form: Literal["plain", "member", "qualified", "presence"] = "plain"
    before: str = ""  # the `a` of `a.name` or of `a::name`
    macro: str = ""  # in whose body it stands


class Mentions(NamedTuple):
    declarations: list[Declaration]
    uses: list[Use]


def mentions(source: Source, name: str) -> Mentions:
    """Where one of the file's macros has the name in its body, each use of that macro is a use of the name."""
    known = source.once(_known_mentions)
    if name not in known:
        found = known[name] = _written(source, name)  # stored first, since macros may name each other
        for macro in {use.macro for use in found.uses} - {"", name}:
            inner = next(use for use in found.uses if use.macro == macro)
            calls = [use for use in mentions(source, macro).uses if use.form != "presence"]
            found.uses.extend(replace(inner, at=call.at, macro=call.macro) for call in calls)
        found.uses.sort(key=lambda use: use.at)
    return known[name]


def words_of(source: Source) -> dict[str, list[int]]:
    offsets = defaultdict(list)
    for match in WORD.finditer(source.code):
        offsets[match[0]].append(match.start())
    return dict(offsets)


def directive_at(source: Source, offset: int) -> Range | None:
    directives = source.once(directives_of)
    index = bisect_right(directives, offset, key=lambda directive: directive[0]) - 1
    if index >= 0 and offset < directives[index][1]:
        return directives[index]
    return None


def local_meant(source: Source, name: str, use: Use) -> Declaration | None:
    """The innermost local declaration that the use is in reach of."""
    if use.form != "plain":
        return None
    declarations = mentions(source, name).declarations
    for index in reversed(range(bisect_right(declarations, use.at, key=lambda one: one.at))):
        if declarations[index].is_local and is_within(use.at, declarations[index].scope):
            return declarations[index]
    return None


def uses_within(source: Source, name: str, extent: Range) -> list[Use]:
    uses = mentions(source, name).uses
    first, last = (bisect_left(uses, offset, key=lambda use: use.at) for offset in extent)
    return uses[first:last]


def type_of_variable(source: Source, name: str, offset: int) -> list[str]:
    """The words in the type of what the name means at the offset, as far as this file shows it."""
    if name == "this":
        return list(context_at(source, offset)[-1:])
    declared = meant_at(source, name, offset)
    if not declared:
        return []
    return type_words(source, declared)


def meant_at(source: Source, name: str, offset: int) -> Declaration | None:
    others = (one for one in mentions(source, name).declarations if not one.is_local)
    return local_meant(source, name, Use(offset)) or next(others, None)


def type_words(source: Source, declared: Declaration) -> list[str]:
    if not declared.statement:
        return []
    return WORD.findall(code_of(source, declared.statement.child_by_field_name("type")))


def is_within(offset: int, extent: Range) -> bool:
    return extent[0] <= offset < extent[1]


def can_mean(source: Source, use: Use, declared: Declaration) -> bool:
    """By form and namespace, wherever the declaration stands. No type is known, so `a.x` can mean any member."""
    if declared.kind in ("macro", "symbol"):
        return True
    if declared.is_local:
        return use.form == "plain" or (use.form == "qualified" and use.before == declared.enum != "")
    if use.form == "member":
        return declared.is_member
    if use.form == "qualified":
        return use.before == declared.owner or use.before == declared.enum != ""
    if not declared.owner or use.macro or declared.owner in context_at(source, use.at):
        return True
    brings_it_in = (
        rf"(?:\busing\s+(?:namespace|enum)|\bpublic|\bprivate|\bprotected|\w\s*:)\s+[\w:]*\b{declared.owner}\b"
    )
    return re.search(brings_it_in, source.code) is not None


def context_at(source: Source, offset: int) -> tuple[str, ...]:
    node = node_at(source, offset, offset + 1)
    if node is None:
        return ()
    return context_of(source, node)


def always_reached(source: Source, offset: int, places: Iterable[int], name: str) -> bool:
    """Whether each build that compiles the code at `offset` also compiles one of the places, or stops at `#error`."""
    given = conditions_at(source, offset)
    is_default = re.compile(rf"!\s*defined[\s(]+{name}\W*").fullmatch
    needs = [
        [one for one in conditions_at(source, place) if one not in given and not is_default(one.text)]
        for place in [*places, *source.once(_errors)]
    ]
    return _leave_no_gap(needs)


def _errors(source: Source) -> list[int]:
    return [start for start, _ in source.once(directives_of) if _ERROR.match(source.code, start)]


def _leave_no_gap(needs: Sequence[Sequence[Condition]]) -> bool:
    if not needs or not all(needs):
        return bool(needs)
    for text in {need[0].text for need in needs}:
        taken = [need[1:] for need in needs if need[0] == Condition(text)]
        passed = [need[1:] for need in needs if need[0] == Condition(text, holds=False)]
        if _leave_no_gap(taken) and _leave_no_gap(passed):
            return True
    return False


def _known_mentions(source: Source) -> dict[str, Mentions]:
    return {}


def _written(source: Source, name: str) -> Mentions:
    found = Mentions([], [])
    start = -1
    while name and (start := source.code.find(name, start + 1)) >= 0:
        end = start + len(name)
        if _JOINS.search(source.before(start, 1) + source.code[end : end + 1].strip("\\")):
            continue
        declared = declaration_at(source, start, end)
        if declared:
            found.declarations.append(declared)
        is_also_a_use = declared and (declared.is_qualified or source.before(start, 2) == "::")
        if (not declared or is_also_a_use) and (use := _use(source, name, start)):
            found.uses.append(use)
    return found


def _use(source: Source, name: str, at: int) -> Use | None:
    before, macro = source.before(at, 100), ""
    if directive := directive_at(source, at):
        if _NAMES_NOTHING.match(source.code, directive[0]):
            return None
        if define := DEFINE.match(source.code, directive[0]):
            if name in WORD.findall(define["parameters"] or ""):
                return None
            macro = define["name"]
    if _ASKS_IF_DEFINED.search(before):
        return Use(at, "presence")
    if source.once(is_assembler):
        return Use(at, macro=macro)
    if member := _MEMBER.search(before):
        return Use(at, "member", member["receiver"] or "", macro)
    if "::" in before[-20:] and (qualifier := _QUALIFIER.search(before)):
        return Use(at, "qualified", qualifier["name"] or "", macro)
    return Use(at, macro=macro)
