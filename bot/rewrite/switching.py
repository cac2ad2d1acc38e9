"""Switches a macro off for a trial run. Its code stays, so the patch is small and fits most uses."""

import re

from bot.languages.cmake.reader import command_at
from bot.rewrite.edits import CannotRewrite, Edit, Obstacle
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_LITERAL = re.compile(
    r"""(?::[A-Z]+)?\s*[:?]?[=:,]\s*["']?(\d+|(?i:true|false|on|off|yes|no))(?=["']?\s*(?:[;,)#/]|$)|["'\s])""", re.M
)
_CONSTANT = re.compile(r"\s*=\s*([^;]+);")
_OFF = {"true": "false", "on": "off", "yes": "no"}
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
        if source.text.startswith("(", end):
            raise Unresolved("it takes arguments, so 0 does not switch it off")
        return [Edit(end, end + len(source.code[end:last].rstrip()), " 0")]
    if usage.by_presence and before.lstrip().startswith("#") and (test := _PRESENCE.search(before)):
        if test["directive"]:
            return [Edit(first + test.start(), end, f"{test['directive']} {int(bool(test['negated']))}")]
        return [Edit(first + test.start(), source.code.find(")", end) + 1 if test["bracket"] else end, "0")]
    if source.language == "cmake" and usage.role == "definition":
        command, _, closing = command_at(source, start)
        # A plain variable hides what an earlier build left in the cache.
        closing, name = closing + 1, source.text[start:end]
        if command == "option" or "CACHE" in source.code[end:closing]:
            return [Edit(closing, closing, f"\nset({name} OFF)")]
        return [Edit(end, end + len(source.code[end : closing - 1].replace("PARENT_SCOPE", "").rstrip()), " OFF")]
    if usage.sets in (None, "off"):
        return []
    if source.language == "c" and (constant := _CONSTANT.match(source.code, end)) and usage.role == "definition":
        return [Edit(*constant.span(1), "false" if re.search(r"\bbool\b", before) or constant[1] == "true" else "0")]
    is_flag = source.text.endswith(("-D", "/D"), 0, start)
    if source.language == "cmake" and command_at(source, start)[0].endswith("compile_definitions"):
        if not source.text.startswith("=", end):
            return [Edit(end, end, "=0")]
        is_flag = True
    if usage.sets == "on" and (literal := _LITERAL.match(source.text, end)):
        return [Edit(*literal.span(1), _off(literal[1]))]
    if usage.sets == "on" and is_flag:
        return [Edit(end, end, "=0")]
    if usage.role == "definition" or (
        source.language != "c" if is_flag else source.language == "cmake" and not source.span_at(start)
    ):
        raise Unresolved("its value here is worked out, so switch it off by hand")
    return []


def _off(literal: str) -> str:
    word = _OFF.get(literal.lower(), "0")
    return word.upper() if literal.isupper() else word.capitalize() if literal.istitle() else word
