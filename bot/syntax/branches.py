"""The two sides of an `if`, as line numbers, to show a reader. It goes by layout, so no patch may rest on it."""

import re
from typing import NamedTuple

from bot.syntax.source import Source

_REACH = 2_000  # lines
_LONGEST_STATEMENT = 12
_DIRECTIVE = re.compile(r"(?i)\s*[#.%]\s*(if|endif|el(?:se|s?if))")
_HEAD = re.compile(r"(?i)\s*(?:[#.%]\s*)?(?:\}\s*)?(?:el(?:se?)?\s*)?if(?:n?def)?\b(?:\s*constexpr\b)?")
_ELSE = re.compile(r"(?i)\s*(?:\}\s*)?(?:else(?:if)?|els?if)\b")
_NEGATION = re.compile(r"(?i)(?:!|\bnot)\s*$")
_DEFINED = re.compile(r"(?i)\bdefined\s*$")
_JOINT = re.compile(r"(?i)(?:^|&&|\|\||\band|\bor|\()\s*$")
_GOES_ON = re.compile(r"(?i)\s*(?:$|&&|\|\||and\b|or\b|[):{]|;?\s*then\b)")
_COMPARED = re.compile(r"\s*(?:(==\s*0|!=\s*1|==\s*false)|==\s*1|!=\s*0|>\s*0|==\s*true)\b(?!\.)")


class Branches(NamedTuple):
    head: range
    then: range
    otherwise: range  # from the line of its `else`. Empty if it has none.


def statement_at(source: Source, line: int) -> range:
    """From that line until its round and square brackets close."""
    depth = 0
    for last in range(line, line + _LONGEST_STATEMENT):
        code = source.code_on(last)
        depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
        if depth <= 0 and not code.endswith("\\"):
            return range(line, last + 1)
    return range(line, line + _LONGEST_STATEMENT)


def branches_at(source: Source, line: int) -> Branches | None:
    """None unless the line is part of the head of an `if`."""
    starts = (first for first in range(line, line - _LONGEST_STATEMENT, -1) if _HEAD.match(source.code_on(first)))
    first = next(starts, None)
    if first is None or line not in (head := statement_at(source, first)):
        return None
    if _DIRECTIVE.match(source.code_on(first)):
        end = _next_directive(source, head.stop, ("endif", "else", "elif", "elsif"))
        otherwise = range(0)
        if "endif" not in source.code_on(end).lower():
            otherwise = range(end, _next_directive(source, end + 1, ("endif",)))
        return Branches(head, range(head.stop, end), otherwise)
    indent = source.indent_of(first)
    end = _end_of_body(source, head.stop, indent)
    otherwise = range(0)
    if source.indent_of(end) == indent and _ELSE.match(source.code_on(end)):
        otherwise = range(end, _end_of_body(source, statement_at(source, end).stop, indent))
    return Branches(head, range(head.stop, end), otherwise)


def _next_directive(source: Source, start: int, wanted: tuple[str, ...]) -> int:
    depth = 0
    for line in range(start, start + _REACH):
        if match := _DIRECTIVE.match(source.code_on(line)):
            keyword = match[1].lower()
            if not depth and keyword in wanted:
                return line
            depth += {"if": 1, "endif": -1}.get(keyword, 0)
    return start


def _end_of_body(source: Source, start: int, indent: int) -> int:
    """The first line after it, or that of the `else` which follows it."""
    end, has_body = start, False
    for line in range(start, start + _REACH):
        code = source.code_on(line).strip()
        if not code or code.startswith("#"):
            continue
        if source.indent_of(line) > indent or (code == "{" and not has_body):
            end, has_body = line + 1, True
        elif code == "}" and source.indent_of(line) == indent:
            end = line + 1
        else:
            return line if source.indent_of(line) == indent and _ELSE.match(code) else end
    return end


def condition_of(source: Source, head: range) -> str:
    """As `Source.code` has it, with no keyword before it."""
    return _HEAD.sub("", " ".join(source.code_on(line).removesuffix("\\") for line in head), count=1).strip()


def holds_with(source: Source, head: range, name: str) -> bool | None:
    """Whether switching the name on leads to the first branch, or away from it. None if that is not plain."""
    condition = condition_of(source, head)
    is_ifndef = re.match(r"(?i)\W*(?:el)?ifndef", source.code_on(head[0])) is not None
    uses = re.finditer(rf"(?:\$\{{)?(?<!\w)(?:\w+(?:\.|::))*{re.escape(name)}(?!\w)\}}?", condition)
    signs = {_is_positive(condition, *use.span()) for use in uses}
    if len(signs) != 1 or None in signs:
        return None
    return signs.pop() != is_ifndef


def _is_positive(condition: str, start: int, end: int) -> bool | None:
    """Counts the negations from the name outwards, one pair of brackets at a time."""
    positive = True
    while True:
        before, after = _DEFINED.sub("", condition[:start]), condition[end:]
        if compared := _COMPARED.match(after):
            positive ^= compared[1] is not None
            after = after[compared.end() :]
        while negation := _NEGATION.search(before):
            positive, before = not positive, before[: negation.start()]
        if not _JOINT.search(before) or not _GOES_ON.match(after):
            return None
        opening, closing = _unmatched(before[::-1], ")", "("), _unmatched(after, "(", ")")
        if opening is None or closing is None:
            return positive
        start, end = len(before) - opening - 1, len(condition) - len(after) + closing + 1


def _unmatched(text: str, opens: str, closes: str) -> int | None:
    depth = 0
    for at, char in enumerate(text):
        depth += (char == opens) - (char == closes)
        if depth < 0:
            return at
    return None
