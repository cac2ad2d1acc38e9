"""Puts a statement that skips under an `if` for some systems, or gives `[ActiveIssue]` those systems."""

import re
from functools import partial

from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.skips.narrowing import NO_FORM, Narrowing, braced_statement
from bot.syntax.source import Source

# `OperatingSystem.IsWindows()` is shorter, but the .NET Framework lacks it.
_SERVICES = "System.Runtime.InteropServices"
_SYSTEMS = {"windows": "Windows", "linux": "Linux", "macos": "OSX"}


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    if re.fullmatch(r'ActiveIssue\("+\)', source.code[skip.start : skip.end]):
        spelled = narrowing.spelled({word: f"TestPlatforms.{name}" for word, name in _SYSTEMS.items()})
        return [Edit(skip.end - 1, skip.end - 1, ", " + " | ".join(name for names in spelled for name in names))]
    if not skip.name.startswith("Assert.") or skip.has_condition:
        raise Unresolved(NO_FORM)
    prefix = "" if f"using {_SERVICES};" in source.code else f"{_SERVICES}."
    tests = {
        word: f"{prefix}RuntimeInformation.IsOSPlatform({prefix}OSPlatform.{name})" for word, name in _SYSTEMS.items()
    }
    return braced_statement(source, skip, "if ({})", partial(narrowing.condition, tests))
