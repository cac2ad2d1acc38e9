"""Makes a skip rest on Node's `process.platform` or `process.arch`."""

import re
from functools import partial

from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import before, items
from bot.syntax.skips.narrowing import NO_FORM, Narrowing, braced_statement, replaced
from bot.syntax.source import Source

_SYSTEMS = {"windows": "win32", "macos": "darwin", "linux": "linux", "freebsd": "freebsd", "openbsd": "openbsd"}
_PROCESSORS = {"x86_64": "x64", "i386": "ia32", "arm64": "arm64", "arm32": "arm", "s390x": "s390x"}
_OWN_PROCESS = re.compile(
    r"\b(?:const|let|var|function)\s+process\b(?!\s*=\s*require)|[(,]\s*process\s*[,)]\s*(?:=>|\{)"
)


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    if _OWN_PROCESS.search(source.code):
        raise Unresolved("`process` may be something else in its file")
    condition = partial(narrowing.condition, _tests(source))
    name_end = skip.start + len(skip.name)
    if not source.code.startswith(f"{skip.name}(", skip.start):
        raise Unresolved(NO_FORM)
    takes_condition = skip.name.endswith(".skipIf") or (skip.has_condition and skip.name in ("test.skip", "test.fixme"))
    if takes_condition and not (skip.decorates and skip.name.startswith("test.") and not skip.name.endswith("If")):
        given = items(source, name_end)
        if not given or re.search(r"=>|\bfunction\b", source.code[slice(*given[0])]):
            raise Unresolved(NO_FORM)
        return replaced(source, given[0], condition)
    if not skip.decorates:
        return braced_statement(source, skip, "if ({})", condition)
    plain, _, modifier = skip.name.rpartition(".")
    if skip.has_condition or modifier not in ("skip", "fixme", "failing", "fails") or "." in plain:
        raise Unresolved(NO_FORM)
    if modifier == "skip" and re.search(r"""from ['"]vitest['"]""", source.text):
        return [Edit(name_end, name_end, f"If({condition('')})")]
    return [Edit(skip.start, name_end, f"{_separator(source, skip.start)}({condition('')} ? {skip.name} : {plain})")]


def _tests(source: Source) -> dict[str, str]:
    """With the quotes that the file prefers."""
    quote = "'" if source.text.count("'") > source.text.count('"') else '"'
    return {
        **{word: f"process.platform === {quote}{name}{quote}" for word, name in _SYSTEMS.items()},
        **{word: f"process.arch === {quote}{name}{quote}" for word, name in _PROCESSORS.items()},
    }


def _separator(source: Source, start: int) -> str:
    """A bracket that opens a line would call what ends the line above."""
    last = before(source, start)
    if not last or source.code[last - 1] in ";{":
        return ""
    is_a_body = source.reader.guard(source, start, last - len(source.code_on(source.line_of(last)))) is not None
    if is_a_body or "\n" not in source.code[last:start] or not re.match(r'[\w)\]}"]', source.code[last - 1]):
        raise Unresolved("it is a part of another statement")
    return ";"
