"""Deletes what sets a macro: `#define`, `#undef`, a constant, a CMake option or a compiler flag."""

import re

from bot.languages.cmake.reader import command_at
from bot.rewrite.edits import Edit
from bot.syntax.findings import truth
from bot.syntax.macros.blocks import Block, block_around, blocks_of, command_start, directive_end
from bot.syntax.macros.conditionals import vanished
from bot.syntax.macros.lines import whole_lines
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_DIRECTIVE = re.compile(r"\s*(?:#\s*(?:define|undef|cmakedefine(?:01)?)|\.(?:set|equ|equiv))\s+")
_CONSTANT = re.compile(r"\s*(?=.*\bconst(?:expr)?\b)(?:(?:static|inline|const|constexpr|bool|int|unsigned|auto)\s+)+")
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
_SHELL_VALUE = re.compile(r"(?::[A-Z]+)?(?:=\w+)?(?=[\s\"']|$)")


def definition_at(source: Source, start: int, end: int, switch: Switch) -> tuple[int, int] | None:
    """The offsets of the statement, if all that it does is to set the name that stands between these."""
    if source.language == "cmake":
        command, opening, closing = command_at(source, start)
        is_helper = source.text[start:end] != switch.name and command.startswith("set_")
        if (command in _SETTERS or is_helper) and not source.code[opening:start].strip():
            alone = command != "mark_as_advanced" or not source.code[end:closing].strip()
            return (command_start(source, command, opening), closing + 1) if alone else None
        return None
    first, last = source.statement(start)
    before, after = source.code[first:start], source.code[end:last]
    first += len(before) - len(before.lstrip())
    if _DIRECTIVE.fullmatch(before):
        return None if after.startswith("(") else (first, directive_end(source, end))
    if _CONSTANT.fullmatch(before) and re.fullmatch(r"\s*=(?:[^;(,]|(?<!\w)\()+;\s*", after):
        return first, end + len(after.rstrip())
    if source.language == "assembler" and not before.strip() and re.fullmatch(r"\s*=[^=;]+", after):
        return first, end + len(after.rstrip())
    return None


def without_definition(source: Source, start: int, end: int, switch: Switch) -> Edit:
    """With the chains around it that only choose among definitions."""
    while (block := block_around(source, start, end)) and only_defines(source, block, switch):
        start, end = block[0].start, block[-1].end
    return vanished(source, start, end, switch, defines=True)


def definitions_in(source: Source, start: int, end: int, switch: Switch) -> list[tuple[int, int]]:
    sites = (match.span() for match in switch.pattern.finditer(source.code, start, end))
    return [found for site in sites if (found := definition_at(source, *site, switch))]


def only_defines(source: Source, block: Block, switch: Switch) -> bool:
    start, end = block[0].start, block[-1].end
    if not (spans := definitions_in(source, start, end, switch)):
        return False
    spans += [(head.start, head.end) for inner in source.once(blocks_of) for head in inner if start <= head.start < end]
    for first, last in sorted(spans):
        if source.code[start:first].strip():
            return False
        start = last
    return True


def without_flag(source: Source, start: int, end: int, switch: Switch) -> Edit | None:
    """For `-DNAME=1` in a build file, or a CMake command that only reports the value."""
    has_letter = source.text.endswith(("-D", "/D"), 0, start)
    if source.language == "cmake":
        return _in_cmake(source, start - 2 * has_letter, end, switch)
    value = _SHELL_VALUE.match(source.text, end)
    if source.language not in ("script", "jvm") or not has_letter or not value or source.path.endswith(".json"):
        return None
    _check_is_read(switch, value[0], is_option=switch.is_option)
    first, last = source.bounds(source.line_of(start))
    before, after = source.text[first : start - 2], source.text[value.end() : last]
    if re.fullmatch(r"\w+\s*\+=\s*", before) and not after.strip() and not source.text.endswith("\\\n", 0, first):
        return Edit(first, min(last + 1, len(source.text)))
    if not before.strip() and after.strip() == "\\" and source.text.endswith("\\\n", 0, first):
        return Edit(first, last + 1)
    if not before.strip() and not after.strip() and source.text.endswith(" \\\n", 0, first):
        return Edit(len(source.text[: first - 2].rstrip(" \t")), last)
    if re.search(r"[\w\"'})][ \t]+$", before) and not re.search(r"(?<!\S)-X\w+\s+$", before):
        return Edit(first + len(before.rstrip()), value.end())
    if re.match(r" +-", after) and before.endswith((" ", "\t", '"', "'", "=")):
        return Edit(start - 2, last - len(after.lstrip(" ")))
    return None


def _in_cmake(source: Source, start: int, end: int, switch: Switch) -> Edit | None:
    command, opening, closing = command_at(source, start)
    statement = command_start(source, command, opening), closing + 1
    arguments = source.without_comments(opening, closing)
    if command == "message" and re.match(r'\s*(?:STATUS|VERBOSE|DEBUG|")', arguments):
        reports_it = set(re.findall(r"\$\{(\w+)\}", arguments)) == {switch.name}
        return vanished(source, *statement, switch) if reports_it else None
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
    _check_is_read(switch, value[0], is_option=False)
    end = value.end()
    if (span := source.span_at(start)) and not source.text[span.start + 1 : start].strip() + source.text[
        end : span.end - 1
    ].strip():
        start, end = span.start, span.end
    rest = (source.without_comments(opening, start) + source.without_comments(end, closing)).replace('"', " ").split()
    flags = [word for word in rest[_FLAG_LISTS[command] :] if word not in _SCOPES]
    if flags == [f"${{{rest[0]}}}"] if command == "set" else not flags:
        return vanished(source, *statement, switch)
    if command == "set" and (not flags or flags[0] in ("CACHE", "PARENT_SCOPE")):
        return Edit(start, end, "" if source.span_at(start - 1) else '""')  # with no value, it would be unset
    if source.span_at(start - 1) and not source.in_comment(start - 1):
        return Edit(start - 1, end) if source.text[start - 1] == " " else Edit(start, end + (source.text[end] == " "))
    previous = opening + len(source.text[opening:start].rstrip())
    if source.text[end] == ")" and not source.in_comment(previous - 1):
        return Edit(previous, end)
    return whole_lines(source, start, end)


def _check_is_read(switch: Switch, value: str, *, is_option: bool) -> None:
    """With no reader in the tree, dropping a flag can only mean to stop turning it on."""
    turns_on = not value or truth(value.partition("=")[2]) == "on"
    if not switch.read_by_compiler and not is_option and (switch.on or not turns_on):
        raise Unresolved("no source here reads this flag, so it may be meant for code outside the tree")
