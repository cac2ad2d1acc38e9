"""After a change: what only the removed commands used, and the uses of what only they declared.

Functions, macros, targets, tests and variables are looked for in every CMake file; `if(TARGET x)` is no use. If a
variable was set only in the dead branch, and no other file names it, the branches that test it are resolved too.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from bot.languages.cmake.declarations import Declaration, declarations_of, may_declare, uses_of, words_of
from bot.languages.cmake.reader import all_commands, command_at, command_start
from bot.syntax.change import Change, Fault
from bot.syntax.edits import Edit
from bot.syntax.macros.blocks import Block, blocks_of
from bot.syntax.macros.conditionals import resolved, vanished
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

# CMake, its modules and other projects read such variables without a word in the tree.
_READ_UNSEEN = re.compile(r"(?:CMAKE|CTEST|CPACK|BUILD)_\w+|\w+_(?:ROOT|DIR)|ENV\{.*")
_BLOCKS = ("if", "foreach", "while", "function", "macro", "block")
_BELONGS_TO = {"else": "if", "elseif": "if"} | {f"end{block}": block for block in _BLOCKS}


def leftovers(change: Change) -> list[Edit]:
    """One edit in a round, since each may take the `if` around it along."""
    with suppress(Unresolved):
        return _dead_branches(change) or _unused(change)
    return []


def faults(change: Change) -> Iterator[Fault]:
    for lost in _lost(change):
        sources = _naming(change, lost)
        if any(any(may_declare(source, lost.name, lost.kind)) for source in sources):
            continue
        why = f"`{lost.name}` is still used here, and the patch would take out the only command that declares it"
        for source in sources:
            uses = [at for at in uses_of(source, lost.name, lost.kind) if not _is_guarded(source, at, lost)]
            yield from (Fault(source, at, why) for at in uses[:1])


def syntax_error(source: Source) -> int | None:
    opened: list[tuple[str, int]] = []
    done = 0
    for name, opening, closing in source.once(all_commands):
        start = command_start(source, name, opening)
        if source.code[closing : closing + 1] != ")" or re.sub(r"@\w+@", "", source.code[done:start]).strip():
            return start
        done = closing + 1
        if name in _BLOCKS:
            opened.append((name, start))
        elif name in _BELONGS_TO:
            if not opened or opened[-1][0] != _BELONGS_TO[name]:
                return start
            if name.startswith("end"):
                opened.pop()
    if source.code[done:].strip():
        return done
    return next((start for _, start in opened), None)


def _lost(change: Change) -> list[Declaration]:
    """A command that only adds to a variable declares nothing."""
    before = change.before
    gone = [one for one in before.once(declarations_of) if change.is_at(one.at) is None and "$" not in one.name]
    return [
        one
        for one in gone
        if one.kind != "variable"
        or not (_READ_UNSEEN.fullmatch(one.name) or f"${{{one.name}}}" in before.text[one.at : one.command.closing])
    ]


def _naming(change: Change, declared: Declaration) -> list[Source]:
    """A command's name may be written in either case."""
    spellings = {declared.name}
    if declared.kind == "command":
        spellings |= {declared.name.lower(), declared.name.upper()}
    found = {source.path: source for spelling in sorted(spellings) for source in change.files.holding(spelling)}
    return [source for source in found.values() if source.language == change.after.language]


def _is_guarded(source: Source, at: int, lost: Declaration) -> bool:
    """By an `if` that asks whether the name is there."""
    asks = re.compile(
        rf"\s*(?:(?:TARGET|COMMAND|TEST|DEFINED)\s+)?{re.escape(lost.name)}(?:\s+AND\b(?!.*\bOR\b).*)?\s*"
    )
    with suppress(Unresolved):
        for block in source.once(blocks_of):
            for head, following in pairwise(block):
                if head.end <= at < following.start and asks.fullmatch(source.code, *head.test):
                    return True
    return False


def _dead_branches(change: Change) -> list[Edit]:
    """Of an `if` that tests a variable which only the removed code set, and which is this file's alone."""
    after = change.after
    for lost in _lost(change):
        if not _is_plain_set(change.before, lost) or any(may_declare(after, lost.name, "variable")):
            continue
        blocks = [block for block in after.once(blocks_of) if _tests(after, block, lost.name)]
        if blocks and not any(change.others_holding(lost.name)):
            with suppress(Unresolved):
                return resolved(after, blocks[0], Switch(lost.name))
    return []


def _tests(source: Source, block: Block, name: str) -> bool:
    return any(Switch(name).is_in(source.code[slice(*head.test)]) for head in block if head.keyword.endswith("if"))


def _is_plain_set(source: Source, declared: Declaration) -> bool:
    words = {word.text for word in words_of(source, declared.command)}
    return declared.command.name == "set" and not words & {"CACHE", "PARENT_SCOPE"}


def _unused(change: Change) -> list[Edit]:
    """A module's functions and variables are for those who include it, so only a CMakeLists.txt loses any."""
    after = change.after
    if change.is_probe or not after.path.lower().endswith("cmakelists.txt"):
        return []
    for declared in after.once(declarations_of):
        if declared.name not in change.removed_words or not _was_used(change, declared):
            continue
        extent = _extent(after, declared)
        named = re.finditer(rf"(?i)\b{re.escape(declared.name)}\b", after.text)
        if not extent or not all(
            extent[0] <= one.start() < extent[1] or after.in_comment(one.start()) for one in named
        ):
            continue
        if not any(change.others_holding(declared.name)) and len(_naming(change, declared)) == 1:
            return [vanished(after, *extent, Switch(declared.name))]
    return []


def _was_used(change: Change, declared: Declaration) -> bool:
    before = change.before
    tests = (word.start() for word in re.finditer(rf"\b{re.escape(declared.name)}\b", before.code))
    uses = [
        *uses_of(before, declared.name, declared.kind),
        *(at for at in tests if command_at(before, at).name.endswith("if")),
    ]
    return any(change.is_at(at) is None for at in uses)


def _extent(source: Source, declared: Declaration) -> tuple[int, int] | None:
    """That of a variable in lower case, or of a function. One in upper case may be a setting that a module reads."""
    command = declared.command
    start = command_start(source, command.name, command.opening)
    if declared.kind == "variable" and _is_plain_set(source, declared):
        is_setting = not declared.name.startswith("_") and declared.name != declared.name.lower()
        may_be_read = is_setting and re.search(
            r"(?i)\b(?:include|find_package|add_subdirectory|project|\w+_makeavailable)\s*\(", source.code[start:]
        )
        if may_be_read or _READ_UNSEEN.fullmatch(declared.name) or re.search(r"\$\{\w*\$\{", source.text):
            return None
        return start, command.closing + 1
    if declared.kind != "command":
        return None
    following = (one for one in source.once(all_commands) if one.opening > command.opening)
    end = next((one for one in following if one.name in ("function", "macro", f"end{command.name}")), None)
    if end and end.name.startswith("end"):
        return start, end.closing + 1
    return None
