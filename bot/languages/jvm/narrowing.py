"""Makes JUnit's `@Disabled` a `@DisabledOnOs`, or shortens the list of that. For Java only."""

import re

from bot.syntax.braces import head_start
from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import items
from bot.syntax.skips.narrowing import NO_FORM, Narrowing, without_spent
from bot.syntax.source import Source

_TESTS = {"windows": "OS.WINDOWS", "linux": "OS.LINUX", "macos": "OS.MAC", "solaris": "OS.SOLARIS", "aix": "OS.AIX"}
_PACKAGE = "org.junit.jupiter.api"


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    if not source.path.endswith(".java"):
        raise Unresolved(NO_FORM)
    listed = re.compile(r"@DisabledOnOs\(\s*(?:value\s*=\s*)?\{").match(source.code, skip.start)
    if listed and (edits := without_spent(source, items(source, listed.end() - 1), narrowing)):
        return edits
    imports = list(re.finditer(rf"(?m)^import {re.escape(_PACKAGE)}\.(?:[A-Z]\w*|\*);.*\n", source.code))
    form = re.compile(r"(?s)@Disabled(?:\(\s*(?:value\s*=\s*)?(.*?)\s*\))?").fullmatch(
        source.text, skip.start, skip.end
    )
    if not form or not any(re.search(r"\.(?:Disabled|\*);", one[0]) for one in imports):
        raise Unresolved(NO_FORM)
    if "@DisabledOnOs" in source.code[head_start(source, skip.start) : source.code.find("{", skip.end)]:
        raise Unresolved("its test has a `@DisabledOnOs` already")
    systems = [test for tests in narrowing.spelled(_TESTS) for test in tests]
    value = systems[0] if len(systems) == 1 else "{" + ", ".join(systems) + "}"
    if form[1]:
        value = f"value = {value}, disabledReason = {form[1]}"
    added = "".join(_import(source, name) for name in ("DisabledOnOs", "OS"))
    return [Edit(skip.start, skip.end, f"@DisabledOnOs({value})"), Edit(imports[-1].end(), imports[-1].end(), added)]


def _import(source: Source, name: str) -> str:
    if re.search(rf"import {re.escape(_PACKAGE)}\.condition\.(?:{name}|\*);", source.code):
        return ""
    if re.search(rf"\b{name}\b", source.code):
        raise Unresolved(f"`{name}` is something else in its file")
    return f"import {_PACKAGE}.condition.{name};\n"
