"""Takes a variable out of CMake's commands, or switches it off."""

import re
from collections.abc import Iterator

from bot.languages.cmake.logic import cmake_tree, is_operand
from bot.languages.cmake.reader import all_commands, command_at, command_start
from bot.syntax.edits import Edit
from bot.syntax.expressions import Expression
from bot.syntax.findings import Usage
from bot.syntax.macros import switching
from bot.syntax.macros.blocks import Head
from bot.syntax.macros.conditionals import vanished
from bot.syntax.macros.definitions import check_is_read, follows_flag
from bot.syntax.macros.lines import whole_lines
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Range, Source

_SETTERS = ("option", "set", "unset", "cmake_dependent_option", "mark_as_advanced")
# Commands that take a list of flags, and how many words that are no flags they begin with.
_FLAG_LISTS = {
    "add_definitions": 0,
    "add_compile_definitions": 0,
    "add_compile_options": 0,
    "target_compile_definitions": 1,
    "target_compile_options": 1,
    "list": 2,
    "string": 2,
    "set": 1,
}
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")
_CMAKE_VALUE = re.compile(r"(?:=(?:\w*|\$\{\w+\}|\$<BOOL:\$\{\w+\}>))?(?=[\s\")])")


def _heads(source: Source) -> Iterator[Head]:
    for name, opening, closing in source.once(all_commands):
        if name in ("if", "elseif", "else", "endif"):
            start = command_start(source, name, opening)
            yield Head(name, start, start, closing + 1, (opening, closing))


def _condition(source: Source, head: Head, switch: Switch) -> Expression:
    return cmake_tree(source, *head.test, switch)


def _definition_at(source: Source, start: int, end: int, switch: Switch) -> Range | None:
    command, opening, closing = command_at(source, start)
    is_helper = source.text[start:end] != switch.name and command.startswith("set_")
    if not (command in _SETTERS or is_helper) or source.code[opening:start].strip():
        return None
    if command == "mark_as_advanced" and source.code[end:closing].strip():
        return None
    return command_start(source, command, opening), closing + 1


def _without_flag(source: Source, start: int, end: int, switch: Switch) -> Edit | None:
    """Also deletes a command that only reports the value."""
    if follows_flag(source, start):
        start -= len("-D")
    command, opening, closing = command_at(source, start)
    statement = command_start(source, command, opening), closing + 1
    arguments = source.without_comments(opening, closing)
    if command == "message" and re.match(r'\s*(?:STATUS|VERBOSE|DEBUG|")', arguments):
        if set(re.findall(r"\$\{(\w+)\}", arguments)) != {switch.name}:
            return None
        return vanished(source, *statement, switch)
    value = _CMAKE_VALUE.match(source.text, end)
    is_flag = source.text[start] in "-/" or command.endswith("_definitions")
    if command == "mark_as_advanced" and not source.span_at(start):
        return whole_lines(source, start, end)
    if command not in _FLAG_LISTS or not value or not is_flag or source.text[start - 1] not in ' \t\n"(':
        return None
    if command in ("list", "string") and arguments.split()[0] not in ("APPEND", "PREPEND"):
        return None
    if re.search(r"(?<!\S)-X\w+\s+$", source.text[opening:start]):
        return None  # the word before it would take the next flag
    check_is_read(switch, value[0], is_option=False)
    end = value.end()
    span = source.span_at(start)
    if span and not (source.text[span.start + 1 : start] + source.text[end : span.end - 1]).strip():
        start, end = span.start, span.end
    rest = (source.without_comments(opening, start) + source.without_comments(end, closing)).replace('"', " ").split()
    flags = [word for word in rest[_FLAG_LISTS[command] :] if word not in _SCOPES]
    only_itself = command == "set" and flags == [f"${{{rest[0]}}}"]
    if only_itself or (command != "set" and not flags):
        return vanished(source, *statement, switch)
    if command == "set" and (not flags or flags[0] in ("CACHE", "PARENT_SCOPE")):
        if source.span_at(start - 1):
            return Edit(start, end)
        return Edit(start, end, '""')  # with no value, it would be unset
    return _without_word(source, opening, start, end)


def _without_word(source: Source, opening: int, start: int, end: int) -> Edit:
    """With the space that set it apart, in a string or among a command's arguments."""
    if source.span_at(start - 1) and not source.in_comment(start - 1):
        if source.text[start - 1] == " ":
            return Edit(start - 1, end)
        if source.text[end] == " ":
            return Edit(start, end + 1)
        return Edit(start, end)
    previous = opening + len(source.text[opening:start].rstrip())
    if source.text[end] == ")" and not source.in_comment(previous - 1):
        return Edit(previous, end)
    return whole_lines(source, start, end)


def _switched_off(source: Source, start: int, end: int, usage: Usage) -> list[Edit]:
    command, _, closing = command_at(source, start)
    if usage.role == "definition":
        if command == "option" or "CACHE" in source.code[end:closing]:
            # A plain variable hides what an earlier build left in the cache.
            return [Edit(closing + 1, closing + 1, f"\nset({source.text[start:end]} OFF)")]
        return [Edit(end, end + len(source.code[end:closing].replace("PARENT_SCOPE", "").rstrip()), " OFF")]
    if usage.sets in (None, "off"):
        return []
    lists_macros = command.endswith("compile_definitions")
    if lists_macros and not source.text.startswith("=", end):
        return [Edit(end, end, "=0")]
    is_flag = lists_macros or follows_flag(source, start)
    if edit := switching.literal_off(source, end, usage, is_flag=is_flag):
        return [edit]
    if is_flag or not source.span_at(start):
        raise Unresolved(switching.WORKED_OUT)
    return []


MACROS = MacroRewriter(
    heads=_heads,
    condition=_condition,
    is_operand=is_operand,
    definition_at=_definition_at,
    without_flag=_without_flag,
    switched_off=_switched_off,
    defines_options=True,
)
