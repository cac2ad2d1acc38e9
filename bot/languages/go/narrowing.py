"""Puts `t.Skip` under a test of `runtime.GOOS` or `runtime.GOARCH`, and imports `runtime`."""

import re
from functools import partial

from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.skips.narrowing import Narrowing, braced_statement
from bot.syntax.source import Source

_SYSTEMS = ("windows", "linux", "freebsd", "openbsd", "netbsd", "solaris", "aix", "android", "ios", "plan9")
_PROCESSORS = ("arm64", "s390x", "ppc64le", "riscv64", "wasm")
_TESTS = {
    **{word: f'runtime.GOOS == "{word}"' for word in _SYSTEMS},
    **{word: f'runtime.GOARCH == "{word}"' for word in _PROCESSORS},
    "macos": 'runtime.GOOS == "darwin"',
    "x86_64": 'runtime.GOARCH == "amd64"',
    "i386": 'runtime.GOARCH == "386"',
    "arm32": 'runtime.GOARCH == "arm"',
}
_IMPORTED = re.compile(r'(?m)^(?:import)?[ \t]*"runtime"[ \t]*(?://.*)?$')
_PATH = re.compile(r'[ \t]*(?:[\w.]+ +)?"([^"]+)".*\n')


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    return [*braced_statement(source, skip, "if {}", partial(narrowing.condition, _TESTS)), *_import(source)]


def _import(source: Source) -> list[Edit]:
    is_imported = _IMPORTED.search(source.text) is not None
    uses = re.findall(r"(?<![\w.])runtime\b(\.)?", source.code)
    if not all(uses) or (not is_imported and (uses or '/runtime"' in source.text)):
        raise Unresolved("`runtime` may be something else in its file")
    if is_imported:
        return []
    if block := re.search(r"(?m)^import \(\n", source.code):
        at = block.end()
        while (line := _PATH.match(source.text, at)) and line[1] < "runtime":  # where gofmt wants it
            at = line.end()
        return [Edit(at, at, '\t"runtime"\n')]
    if single := re.search(r'(?m)^import ("testing")$', source.text):
        return [Edit(*single.span(1), '(\n\t"runtime"\n\t"testing"\n)')]
    raise Unresolved("its file has no list of imports to add `runtime` to")
