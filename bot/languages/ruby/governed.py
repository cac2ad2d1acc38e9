"""The tests of a skip, and its conditions in the terms that platforms are read in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tree_sitter import Node

from bot.languages.ruby.branches import Branch, branches_at
from bot.languages.ruby.frames import ANY, Frame, frames_at, name_of, tests_in
from bot.languages.ruby.naming import selector_of
from bot.languages.ruby.tree import arguments, path_to, text_of
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.governed import Governed, SkipSite, incomplete
from bot.syntax.selectors import Selector, is_telling
from bot.syntax.source import Source

_HOST = r"""(?:RUBY_PLATFORM|RbConfig::CONFIG\[["']host_os["']\])"""
_ASKS_FOR_A_SYSTEM = re.compile(
    rf"""{_HOST}\s*(?:(=~|!~)\s*/([\w|]+)/i?|\.(?:include|match)\?[( ]["'/]([\w|]+)["'/]\)?)"""
)
_SYSTEMS = ("darwin", "linux", "freebsd", "openbsd", "netbsd", "solaris", "aix", "cygwin")
_REPEATS = ("block", "do_block", "while", "until", "for", "while_modifier", "until_modifier")


def governing(source: Source, offset: int) -> list[Frame]:
    """The frames of the test, the group or the class that a skip is for. None for a helper."""
    frames = frames_at(source, offset)
    if frames and frames[-1].kind == "hook":
        frames.pop()
    if any(frame.kind in ("hook", "helper") for frame in frames):
        return []
    return frames


def _tests(site: SkipSite, named: list[Selector]) -> list[Selector]:
    source, frames = site.source, governing(site.source, site.skip.start)
    if not frames:
        return []
    if why := _why_unnamed(frames):
        return incomplete(site, [], why)
    found = [selector_of(source, frames)]
    if not frames[-1].is_a_test:  # it may have more tests than are written in it
        written = [selector_of(source, test) for test in tests_in(source, frames) if not _why_unnamed(test)]
        found = [*written, replace(found[0], required=not written)]
    if heir := _heir(site, frames):
        if site.has_named_tests:  # it may never report under its own name
            return [replace(selector, required=False) for selector in found]
        return incomplete(site, found, f"{heir} has a class that inherits its tests.")
    return found


def _why_unnamed(frames: Sequence[Frame]) -> str:
    owners = [frame for frame in frames if frame.holds_tests]
    if not owners or owners[-1].kind == "module" or any(frame.kind == "shared" for frame in frames):
        return "Its tests are shared, and run under the names of those who include them."
    if not is_telling(frames[-1].title.removeprefix("test_").replace(ANY, "")):
        return "Its test's name is known only when it runs."
    return ""


def _heir(site: SkipSite, frames: Sequence[Frame]) -> str:
    """The path of a file with a subclass."""
    owner = [frame for frame in frames if frame.holds_tests][-1]
    if owner.kind != "class":
        return ""
    name = owner.title.rpartition("::")[2]
    derives = re.compile(rf"(?:\bclass [\w:]+\s*<|\bClass\.new[( ]|\bregister_spec_type\b.*?)\s*[\w:]*\b{name}\b(?!::)")
    others = filter(None, map(site.project.source, site.project.holding(name, site.source)))
    return next((other.path for other in others if derives.search(other.code)), "")


def _conditions(site: SkipSite) -> Conditions:
    source, skip = site.source, site.skip
    frames = governing(source, skip.start)
    if not frames:
        return Conditions((UNKNOWN,))  # its callers may have conditions of their own
    floor = skip.start if skip.decorates else skip.scope.body
    needed = [*_own(site), *(_of_branch(source, branch) for branch in branches_at(source, skip.start, floor))]
    inside = list(takewhile(lambda node: node.start_byte >= floor, reversed(path_to(source, skip.start))))
    above = source.code[floor : source.bounds(source.line_of(skip.start))[0]]
    if any(node.type in _REPEATS for node in inside) or re.search(r"\b(?:return|next)\b", above):
        needed.append(UNKNOWN)  # some runs never get this far
    around = [_of_branch(source, one) for one in branches_at(source, skip.start, -1) if one.node.start_byte < floor]
    has_namesake = bool(around) and source.once(_names)[skip.scope.name] != 1
    return Conditions(tuple(needed)).around_test(around, has_namesake=has_namesake)


def _names(source: Source) -> Counter[str]:
    return Counter(map(name_of, tests_in(source, [])))


def _own(site: SkipSite) -> list[str]:
    source, skip = site.source, site.skip
    node = next(one for one in reversed(path_to(source, skip.start)) if one.end_byte >= skip.end)
    if skip.name in ("omit_if", "omit_unless") and (given := arguments(node)):
        return [_plain(source, given[0], is_denied=skip.name == "omit_unless")]
    if skip.decorates and skip.has_condition:
        return [_plain(source, node.child_by_field_name("value"), is_denied=skip.name == "if:")]
    return [UNKNOWN] if skip.name.startswith(("skip_", "omit_")) else []


def _of_branch(source: Source, branch: Branch) -> str:
    return _plain(source, branch.condition, is_denied=branch.is_denied)


def _plain(source: Source, condition: Node | None, *, is_denied: bool) -> str:
    text = _ASKS_FOR_A_SYSTEM.sub(_systems, " ".join(text_of(source, condition).split()))
    text = re.sub(r"(?<=\w)\?", "()", text)
    # Ruby's `and` and `or` bind alike.
    if not re.fullmatch(r"[\w.:!&|() ]+", text) or re.search(r"(?<![\w:]):\w|\band\b.*\bor\b|\bor\b.*\band\b", text):
        return UNKNOWN
    return f"!({text})" if is_denied else text


def _systems(asked: re.Match[str]) -> str:
    words = set((asked[2] or asked[3]).split("|"))
    windows = words & {"mswin", "mingw", "win32", "windows"}
    if not (words - windows).issubset(_SYSTEMS) or (windows and not windows >= {"mswin", "mingw"}):
        return UNKNOWN + UNKNOWN
    systems = " || ".join(sorted(words - windows | ({"windows"} if windows else set())))
    return f"!({systems})" if asked[1] == "!~" else f"({systems})"


GOVERNED = Governed(_conditions, _tests)
