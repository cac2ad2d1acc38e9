"""The conditions under which a skip takes effect: its own, its name's, and those of the branches around it."""

import re

from bot.syntax.findings import Guard
from bot.syntax.source import Source

_MOST_BRANCHES = 10
QUOTES = "\"'`"


def offset_of(source: Source, line: int, name: str) -> int:
    start, end = source.bounds(line)
    return max(source.code.find(last_word(name), start, end), start + source.indent_of(line))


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


def of_branches(source: Source, offset: int) -> list[str] | None:
    """Those of the branches between the start of a function and the offset. None if one cannot be told."""
    floor = source.reader.scope(source, offset).body
    line_start = source.bounds(source.line_of(offset))[0]
    if 0 <= floor < offset and re.search(r"\breturn\b", source.code[floor:line_start]):
        return None  # some runs never get this far
    found: list[str] = []
    guard = source.reader.guard(source, offset, floor)
    while guard:
        condition = _condition(source, guard)
        if condition is None or len(found) > _MOST_BRANCHES or guard.start >= offset:
            return None
        found.append(condition)
        offset = guard.start
        guard = source.reader.outer_guard(source, guard, floor)
    return found


def _condition(source: Source, guard: Guard) -> str | None:
    """None for an `else`, which holds where the branches before it do not, and for a `case`."""
    if source.before(guard.start).rstrip().endswith("else"):
        return None
    head = source.folded(*guard, comments=False)
    match = re.fullmatch(r"(?:#\s*)?(ifn?def|if)\b\s*(?:constexpr\b)?(.*?)[{:]?", head.strip(), re.IGNORECASE)
    if not match:
        return None
    if match[1] == "ifndef":
        return f"!({match[2]})"
    return match[2]
