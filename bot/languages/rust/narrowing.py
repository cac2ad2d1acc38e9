"""Puts `#[ignore]` into a `cfg_attr`, or narrows the one that it is in."""

from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import items
from bot.syntax.skips.narrowing import NO_FORM, Narrowing, replaced
from bot.syntax.source import Source

_SYSTEMS = ("windows", "linux", "macos", "freebsd", "openbsd", "netbsd", "solaris", "android", "ios", "wasi")
_PROCESSORS = {"x86_64": "x86_64", "i386": "x86", "arm64": "aarch64", "arm32": "arm", "s390x": "s390x"}
_TESTS = {
    **{word: f'target_os = "{word}"' for word in _SYSTEMS},
    **{word: f'target_arch = "{name}"' for word, name in _PROCESSORS.items()},
}


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    opening = source.inside(skip.start)
    if skip.lead is None or opening is None:
        raise Unresolved(NO_FORM)
    new = _joined("any", [_joined("all", tests) for tests in narrowing.spelled(_TESTS)])
    if source.code[opening] == "[":
        return [Edit(skip.start, skip.start, f"cfg_attr({new}, "), Edit(skip.end - 1, skip.end - 1, ")")]
    given = items(source, opening)
    if len(given) != 2:
        raise Unresolved("its `cfg_attr` holds other attributes too")
    return replaced(source, given[0], lambda old: new if narrowing.is_wider(old) else _joined("all", [old, new]))


def _joined(word: str, tests: list[str]) -> str:
    if len(tests) == 1:
        return tests[0]
    return f"{word}({', '.join(tests)})"
