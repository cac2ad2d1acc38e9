"""Puts a skip under an `#if` for some systems or processors, or shortens its own list of platforms."""

import re
from functools import partial

from bot import rulebook
from bot.languages.c import gtest
from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.blocks import block_around
from bot.syntax.macros.logic import trimmed
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import after, items
from bot.syntax.skips.narrowing import NO_FORM, TANGLED, Narrowing, own_lines, replaced, without_spent
from bot.syntax.source import Source

_TESTS = {
    "windows": "defined(_WIN32)",
    "linux": "defined(__linux__)",
    "macos": "defined(__APPLE__)",
    "freebsd": "defined(__FreeBSD__)",
    "android": "defined(__ANDROID__)",
    "x86_64": "(defined(__x86_64__) || defined(_M_X64))",
    "arm64": "(defined(__aarch64__) || defined(_M_ARM64))",
    "s390x": "defined(__s390x__)",
}


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    if skip.name == gtest.PREFIX or skip.decorates:
        raise Unresolved(NO_FORM)
    opening = after(source, skip.start + len(skip.name))
    lists_platforms = re.fullmatch(rulebook.load("markers")["skip"]["defect"], skip.name) and opening < skip.end
    if lists_platforms and (edits := without_spent(source, items(source, opening), narrowing)):
        return edits
    condition = partial(narrowing.condition, _TESTS)
    new = condition("")
    end = skip.end + source.code.startswith(";", skip.end)
    first, last = own_lines(source, skip.start, end)
    block = block_around(source, skip.start, end)
    if block and block[0].start > skip.scope.body:
        is_alone = not (source.code[block[0].end : first] + source.code[last : block[1].start]).strip()
        if block[0].keyword != "if" or len(block) > 2 or not is_alone:
            raise Unresolved(TANGLED)
        return replaced(source, trimmed(source, *block[0].test), condition)
    if source.reader.guard(source, skip.start, skip.scope.body) or source.code.startswith("return", after(source, end)):
        raise Unresolved(TANGLED)
    if re.search(r"[A-Za-z_]", source.code[opening:end]):
        raise Unresolved("under an `#if`, what it names might be left unused on the other platforms")
    return [Edit(first, first, f"#if {new}\n"), Edit(last, last, "\n#endif")]
