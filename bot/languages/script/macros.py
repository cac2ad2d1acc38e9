"""Deletes `-DNAME=1` from a command line."""

import re

from bot.syntax.edits import Edit
from bot.syntax.macros.definitions import check_is_read, follows_flag
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch
from bot.syntax.source import Source

_SHELL_VALUE = re.compile(r"(?::[A-Z]+)?(?:=\w+)?(?=[\s\"']|$)")


def without_flag(source: Source, start: int, end: int, switch: Switch) -> Edit | None:
    value = _SHELL_VALUE.match(source.text, end)
    if not follows_flag(source, start) or not value or source.path.endswith(".json"):
        return None
    check_is_read(switch, value[0], is_option=switch.is_option)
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


MACROS = MacroRewriter(without_flag=without_flag)
