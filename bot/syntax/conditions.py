"""The conditions under which a skip takes effect: its own, its name's, and those of the branches around it."""

import re

from bot.syntax.findings import Guard
from bot.syntax.source import Source

_ALWAYS = re.compile(
    r"GTEST_SKIP_?|Q?SKIP|\w*SKIP_TEST|DISABLED_?|[Ss]kip(?:f|Now|Test)?|expectedFailure|Disabled|Ignore|ignore"
    r"|x(?:it|test|describe|context|specify)|todo|fixme|failing"
)
_MOST_BRANCHES = 10


def offset_of(source: Source, line: int, name: str) -> int:
    start, end = source.bounds(line)
    return max(source.code.find(name.lstrip("@#[").rpartition(".")[2], start, end), start + source.indent_of(line))


def conditions_of(source: Source, line: int, name: str, code: str) -> list[str] | None:
    """All must hold. None if one cannot be told. `code` is the skip's statement."""
    if name in ("XFAIL", "UNSUPPORTED"):
        return [code.partition(":")[2]]
    offset = offset_of(source, line, name)
    own, around = _own(name.lstrip("@").rpartition(".")[2], code), _around(source, offset)
    return None if own is None or around is None else [*own, *around]


def _own(name: str, code: str) -> list[str] | None:
    if configured := re.match(r"#\[\s*cfg_attr\s*\((.*)", code):
        return _arguments(configured[1])[:1]
    if option := re.search(r"\b(?:skip|todo)\s*:(.*)", code):
        value = _arguments(option[1])[0]
        return [] if value[:1] in "\"'`" else [value]
    if name == "DISABLED":
        return [re.split(r"\bDISABLED\"?\s+", code)[-1].split()[0].strip('")').replace("YES", "true")]
    arguments = _arguments(code.partition("(")[2])
    given = [
        re.sub(r"^(?:condition|value)\s*=", "", a)
        for a in arguments
        if not re.match(r"(?!condition|value)\w+\s*=[^=]", a)
    ]
    given = [argument for argument in given if argument]
    if name == "xfail":
        return [] if "mark" not in code else given[:1]
    if _ALWAYS.fullmatch(name):
        return (
            given[:1]
            if name in ("skip", "fixme") and len(given) > 1 and "=>" not in code and given[0][0] not in "\"'`"
            else []
        )
    if bare := re.fullmatch(r"(?i)(?:\w+_)?skip_?(?:test_)?(if|unless)", name):
        return [f"!({given[0]})" if bare[1].lower() == "unless" else given[0]] if given else None
    named = [argument for argument in given if " " not in argument.strip("\"'") or argument[0] not in "\"'"]
    # SKIP_IF_ASAN, SKIP_IF_ASAN_OR_TSAN, KNOWN_FAILURE_ON(gfx90a), @DisabledOnOs(WINDOWS)
    if named and re.search(r"(?i)(?:on|os|arch|if|for)$", name):
        return [f"{name}[{', '.join(named)}]"]
    if named or (re.search("UNLESS|NOT", name) and re.search("_(?:OR|AND)_", name)):
        return None
    return [name.replace("_OR_", " || ").replace("_AND_", " && ")]


def _arguments(text: str) -> list[str]:
    """Up to the bracket that closes the call."""
    arguments, depth = [""], 0
    for token in re.findall(r""""(?:\\.|[^"\\])*"|'[^']*'|.""", text):
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            break
        if token == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += token
    return [argument.strip() for argument in arguments]


def _around(source: Source, offset: int) -> list[str] | None:
    floor, found = source.reader.scope(source, offset).body, list[str]()
    earlier = source.code[floor : source.bounds(source.line_of(offset))[0]] if 0 <= floor < offset else ""
    if re.search(r"\breturn\b", earlier):  # some runs never get this far
        return None
    guard = source.reader.guard(source, offset, floor)
    while guard:
        condition = _condition(source, guard)
        if condition is None or len(found) > _MOST_BRANCHES or guard.start >= offset:
            return None
        found.append(condition)
        offset = guard.start
        guard = source.reader.guard(source, offset - (source.language in ("c", "cmake")), floor)
        if guard and guard.start == offset and source.language != "c":  # an `if` is taken for its own branch
            guard = _outer(source, offset, floor)
    return found


def _outer(source: Source, offset: int, floor: int) -> Guard | None:
    """In Python, the branch around the `if` at `offset`."""
    line = source.line_of(offset)
    for above in range(line - 1, source.line_of(max(floor, 0)), -1):
        if source.code_on(above).strip() and source.indent_of(above) < source.indent_of(line):
            return source.reader.guard(source, source.bounds(above)[1], floor)
    return None


def _condition(source: Source, guard: Guard) -> str | None:
    """None for an `else`, which holds where the branches before it do not, and for a `case`."""
    head = source.folded(*guard, comments=False)
    if source.before(guard.start).rstrip().endswith("else"):
        return None
    match = re.fullmatch(r"(?:#\s*)?(ifn?def|if)\b\s*(?:constexpr\b)?(.*?)[{:]?", head.strip(), re.IGNORECASE)
    return None if not match else f"!({match[2]})" if match[1] == "ifndef" else match[2]
