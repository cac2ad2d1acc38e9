"""Gives a skip of pytest or unittest a condition on the platform, and the imports for that."""

import re
import sys
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from bot.languages.python.lines import Line, heads_around, line_at, logical_lines
from bot.syntax.braces import dotted_start
from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import after, before, items
from bot.syntax.skips.narrowing import NO_FORM, TANGLED, Narrowing, indent_step, replaced, under
from bot.syntax.source import Range, Source

_TESTS = {
    "windows": 'sys.platform == "win32"',
    "linux": 'sys.platform == "linux"',
    "macos": 'sys.platform == "darwin"',
    "cygwin": 'sys.platform == "cygwin"',
    "emscripten": 'sys.platform == "emscripten"',
    "wasi": 'sys.platform == "wasi"',
    "freebsd": 'sys.platform.startswith("freebsd")',
    "openbsd": 'sys.platform.startswith("openbsd")',
    "netbsd": 'sys.platform.startswith("netbsd")',
    "x86_64": 'platform.machine().lower() in ("x86_64", "amd64")',
    "arm64": 'platform.machine().lower() in ("arm64", "aarch64")',
    "s390x": 'platform.machine() == "s390x"',
    "ppc64le": 'platform.machine() == "ppc64le"',
    "riscv64": 'platform.machine() == "riscv64"',
    "cpython": 'sys.implementation.name == "cpython"',
    "pypy": 'sys.implementation.name == "pypy"',
    "graalpy": 'sys.implementation.name == "graalpy"',
}
_RAISES = re.compile(r"(?:pytest\.)?(?:skip|xfail)|[\w.]+\.skipTest|[\w.]*SkipTest")
_IMPORT = re.compile(r"(?:import|from)\s+([\w.]+)")

_Condition = Callable[[str], str]


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    condition = partial(narrowing.condition, _TESTS, signs=("and", "or"))
    start = dotted_start(source, skip.start + source.code.startswith("@", skip.start))
    if skip.name in ("pytest.mark.skip", "pytest.mark.skipif", "pytest.mark.xfail", "unittest.skip", "unittest.skipIf"):
        edits = _mark(source, skip, start, condition)
    elif _RAISES.fullmatch(skip.name) and not skip.decorates:
        edits = _statement(source, skip, start, condition)
    else:
        raise Unresolved(NO_FORM)
    modules = {test.partition(".")[0] for tests in narrowing.spelled(_TESTS) for test in tests}
    return [*_imports(source, sorted(modules), start), *edits]


def _mark(source: Source, skip: Skip, start: int, condition: _Condition) -> list[Edit]:
    name_end = start + len(source.code[start : skip.end].partition("(")[0].rstrip())
    given = items(source, after(source, name_end)) if name_end < skip.end else []
    if any(source.code.startswith("*", first) for first, _ in given):
        raise Unresolved("its arguments are put together elsewhere")
    named = {key[1]: (key.end(), last) for first, last in given if (key := _keyword(source, first))}
    plain = [one for one in given if not _keyword(source, one[0])]
    word = skip.name.rpartition(".")[2]
    old = plain[:1] if skip.name == "unittest.skipIf" else plain
    if "condition" in named:
        old = [named["condition"]]
    if word != "skip" and old:
        if len(old) > 1 or (source.span_at(old[0][0]) and source.code[slice(*old[0])].strip('"') == ""):
            raise Unresolved("its condition is a string, or one of several")
        return replaced(source, old[0], condition)

    suffix = {"pytest.mark.skip": "if", "unittest.skip": "If"}.get(skip.name, "")
    # With a condition, each of them insists on a reason.
    reason = "" if plain or "reason" in named else ', reason="fails there"'
    if not given:
        return [Edit(name_end, skip.end, f"{suffix}({condition('')}{reason})")]
    first = given[0][0]
    space = source.text[before(source, first) : first]
    comma = "," + space[space.rfind("\n") :] if "\n" in space else ", "
    keyword = "reason=" if plain and skip.name == "pytest.mark.skip" else ""
    return [Edit(name_end, name_end, suffix), Edit(first, first, f"{condition('')}{reason}{comma}{keyword}")]


def _keyword(source: Source, offset: int) -> re.Match[str] | None:
    return re.compile(r"(\w+)\s*=(?!=)\s*").match(source.code, offset)


def _statement(source: Source, skip: Skip, start: int, condition: _Condition) -> list[Edit]:
    line = line_at(source, start)
    heads = heads_around(source, start)
    first = after(source, line.colon) if line.keyword else line.start
    if source.code[first:start].strip() not in ("", "raise", "return") or line.end != skip.end:
        raise Unresolved(TANGLED)
    if heads and heads[0].keyword in ("if", "elif") and _is_all_of(source, heads[0], (first, line.end)):
        test = after(source, heads[0].start + len(heads[0].keyword)), before(source, heads[0].colon - 1)
        return replaced(source, test, condition)
    if heads and heads[0].keyword != "def":
        raise Unresolved(TANGLED)
    return under(source, (first, line.end), f"if {condition('')}:", indent_step(source))


def _is_all_of(source: Source, head: Line, statement: Range) -> bool:
    rest = source.code[head.colon : statement[0]] + source.code[statement[1] : head.last]
    return rest.strip() in ("", "return")


def _imports(source: Source, modules: list[str], needed_at: int) -> list[Edit]:
    """Among those of the standard library that open the file, in the order of the alphabet."""
    top = [line for line in source.once(logical_lines) if not line.indent and line.start < needed_at]
    found = [(line, name[1]) for line in top if (name := _IMPORT.match(source.code, line.start))]
    imports = [(line, name) for line, name in found if name != "__future__"]
    missing = [module for module in modules if not _is_imported(source, module, [line for line, _ in imports])]
    if not missing:
        return []
    if not imports:
        raise Unresolved("its file has no import beside which to put another")
    standard = list(takewhile(lambda one: one[1].partition(".")[0] in sys.stdlib_module_names, imports))
    texts: dict[int, str] = {}
    for module in missing:
        earlier = [line for line, name in standard if name < module and source.code.startswith("import", line.start)]
        at = imports[0][0].start
        if earlier:
            at = source.bounds(source.line_of(earlier[-1].end))[1] + 1
        texts[at] = f"{texts.get(at, '')}import {module}\n"
    return [Edit(at, at, text if standard else f"{text}\n") for at, text in texts.items()]


def _is_imported(source: Source, module: str, imports: list[Line]) -> bool:
    """Raises Unresolved if the name may mean something else."""
    plain = re.compile(rf"import\s(?:.*,)?\s*{module}\s*(?:,.*)?")
    own = [line for line in imports if plain.fullmatch(source.code, line.start, line.end)]
    for word in re.finditer(rf"(?<![\w.]){module}\b(?!\s+import\b)(\.)?", source.code):
        if not own or not (word[1] or line_at(source, word.start()) in own):
            raise Unresolved(f"`{module}` may not be the module everywhere in its file")
    return bool(own)
