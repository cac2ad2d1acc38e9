"""The conditions under which a skip takes effect: its own, its name's, and those of the branches around it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bot.syntax.findings import Guard
from bot.syntax.source import Source

_MOST_BRANCHES = 10
_LEAVES = re.compile(r"\b(?:return|continue|goto)\b")
QUOTES = "\"'`"
UNKNOWN = "?"  # stands for a condition that cannot be told


class Conditions(NamedTuple):
    """All must hold for a skip to apply."""

    needed: tuple[str, ...] = ()
    # The test is there only where these hold. So a result shows that they did, whether or not they can be read.
    of_existence: tuple[str, ...] = ()

    def around_test(self, conditions: Iterable[str], *, has_namesake: bool) -> "Conditions":
        """Where they do not hold, another test of the same name may report in its place."""
        if has_namesake:
            return self._replace(needed=(*self.needed, *conditions))
        return self._replace(of_existence=(*self.of_existence, *conditions))


def of_skip(source: Source, name: str, code: str) -> list[str]:
    own = source.reader.own_conditions(last_word(name), code)
    if own is None:
        return [UNKNOWN]
    return own


def last_word(name: str) -> str:
    """`skipif`, of `@pytest.mark.skipif`."""
    return name.lstrip("@#[").rpartition(".")[2]


def of_call(name: str, code: str) -> list[str] | None:
    """For the skips that look the same in every language: `skip(...)`, `skipIf(...)` and macros."""
    if name == "skip":
        return before_reason(code)
    if re.fullmatch(r"GTEST_SKIP_?|Q?SKIP|\w*SKIP_TEST|[Ss]kip(?:f|Now|Test)?", name):
        return []
    given = given_arguments(code)
    if bare := re.fullmatch(r"(?i)(?:\w+_)?skip_?(?:test_)?(if|unless)", name):
        if not given:
            return None
        return [f"!({given[0]})"] if bare[1].lower() == "unless" else [given[0]]
    # SKIP_IF_ASAN, SKIP_IF_ASAN_OR_TSAN, KNOWN_FAILURE_ON(gfx90a), @DisabledOnOs(WINDOWS)
    named = [argument for argument in given if not _is_a_sentence(argument)]
    if named and re.search(r"(?i)(?:on|os|arch|if|for)$", name):
        return [f"{name}[{', '.join(named)}]"]
    if named or (re.search("UNLESS|NOT", name) and re.search("_(?:OR|AND)_", name)):
        return None
    return [name.replace("_OR_", " || ").replace("_AND_", " && ")]


def before_reason(code: str) -> list[str]:
    """The condition of `skip(condition, "why")`. With a reason alone, or a test's function, it has none."""
    given = given_arguments(code)
    if len(given) > 1 and "=>" not in code and given[0][0] not in QUOTES:
        return given[:1]
    return []


def _is_a_sentence(argument: str) -> bool:
    return argument[0] in "\"'" and " " in argument.strip("\"'")


def given_arguments(code: str) -> list[str]:
    """Those of a call that may be its condition: the ones with no name, or named `condition` or `value`."""
    given = []
    for argument in arguments(code.partition("(")[2]):
        if not re.match(r"(?!condition|value)\w+\s*=[^=]", argument):
            given.append(re.sub(r"^(?:condition|value)\s*=", "", argument))
    return [argument for argument in given if argument]


def arguments(text: str) -> list[str]:
    """Up to the bracket that closes the call."""
    found = [""]
    depth = 0
    for token in re.findall(r""""(?:\\.|[^"\\])*"|'[^']*'|.""", text):
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        if depth < 0:
            break
        if token == "," and not depth:
            found.append("")
        else:
            found[-1] += token
    return [argument.strip() for argument in found]


def in_function(source: Source, offset: int) -> list[str]:
    """Those of the branches between the start of a function and the offset."""
    floor = source.reader.scope(source, offset).body
    line_start = source.bounds(source.line_of(offset))[0]
    if 0 <= floor < offset and _LEAVES.search(source.code, floor, line_start):
        return [UNKNOWN]  # some runs never get this far
    return of_branches(source, offset, floor)


def of_branches(source: Source, offset: int, floor: int) -> list[str]:
    """Those of the branches around the offset that begin after `floor`."""
    found: list[str] = []
    guard = source.reader.guard(source, offset, floor)
    while guard:
        if len(found) > _MOST_BRANCHES or guard.start >= offset:
            return [*found, UNKNOWN]
        found.append(_condition(source, guard))
        offset = guard.start
        guard = source.reader.outer_guard(source, guard, floor)
    return found


def _condition(source: Source, guard: Guard) -> str:
    """Unknown for an `else`, which holds where the branches before it do not, and for a `case`."""
    if source.before(guard.start).rstrip().endswith("else"):
        return UNKNOWN
    head = source.folded(*guard, comments=False)
    match = re.fullmatch(r"(?:#\s*)?(ifn?def|if)\b\s*(?:constexpr\b)?(.*?)[{:]?", head.strip(), re.IGNORECASE)
    if not match:
        return UNKNOWN
    if match[1] == "ifndef":
        return f"!({match[2]})"
    return match[2]
