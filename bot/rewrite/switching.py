"""Switches a macro off for a trial run. Its code stays, so the patch is small and fits most uses."""

import re

from bot.rewrite.edits import CannotRewrite, Obstacle
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_PRESENCE = re.compile(r"(?:(?P<directive>(?:el)?if)(?P<negated>n?)def\s+|\bdefined\s*(?P<bracket>\(\s*)?)$")


def switched_off(source: Source, name: str) -> list[Edit]:
    """Call it for every file that has a site. Raises CannotRewrite."""
    edits, obstacles = [], []
    for start, end in Switch(name).sites(source):
        if source.text[start:end] == name and not source.in_comment(start):
            try:
                edits += _at(source, start, end)
            except Unresolved as unresolved:
                obstacles.append(Obstacle(source.path, source.line_of(start), unresolved.why))
    if obstacles:
        raise CannotRewrite(obstacles)
    return [edit for edit in edits if source.text[edit.start : edit.end] != edit.text]


def _at(source: Source, start: int, end: int) -> list[Edit]:
    usage, (first, last) = source.reader.usage(source, start, end), source.statement(start)
    before = source.code[first:start]
    if re.fullmatch(r"\s*#\s*define\s+", before):
        if not source.language.rewriter.macros.defines_values:
            return [Edit(first + before.index("define"), start, "undef ")]
        if source.text.startswith("(", end):
            raise Unresolved("it takes arguments, so 0 does not switch it off")
        return [Edit(end, end + len(source.code[end:last].rstrip()), " 0")]
    if usage.by_presence and before.lstrip().startswith("#") and (test := _PRESENCE.search(before)):
        if test["directive"]:
            return [Edit(first + test.start(), end, f"{test['directive']} {int(bool(test['negated']))}")]
        return [Edit(first + test.start(), source.code.find(")", end) + 1 if test["bracket"] else end, "0")]
    return source.language.rewriter.macros.switched_off(source, start, end, usage)
