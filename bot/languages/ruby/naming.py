"""How the runners name a test, as patterns that Python and Ruby read alike.

Minitest's is `Class#method`. RSpec's is the example's full description.
"""

import re
from collections.abc import Sequence
from functools import partial

from bot.languages.ruby.frames import ANY, Frame, name_of, names_a_constant
from bot.results.records import Result
from bot.syntax.runner import escaped
from bot.syntax.selectors import Hit, Selector, by_name
from bot.syntax.source import Source

RSPEC, MINITEST = "rspec", "minitest"
_MODULES = r"(\w+::)*"  # around a constant, where it was defined


def patterns_of(source: Source, frames: Sequence[Frame]) -> dict[str, str]:
    """By runner. For a group or a class, they take all of its tests."""
    if not any(frame.kind == "group" for frame in frames):
        return {MINITEST: _of_minitest(frames)}
    if re.search(r"\bRSpec\b", source.code):
        return {RSPEC: _of_rspec(frames)}
    if frames[-1].kind == "test" or re.search(r"\bMini[tT]est\b|\.(?:must|wont)_", source.code):
        return {MINITEST: _of_minitest(frames)}
    return {RSPEC: _of_rspec(frames), MINITEST: _of_minitest(frames)}


def _literal(frame: Frame) -> str:
    pattern = ".*".join(map(escaped, frame.title.split(ANY)))
    return _MODULES + pattern if names_a_constant(frame) else pattern


def _of_rspec(frames: Sequence[Frame]) -> str:
    """After a class, no space stands before `#method`."""
    pattern = " ".join(_literal(frame) for frame in frames if frame.kind in ("group", "example"))
    pattern = re.sub(r" (?=#|\\\.|::)", " ?", pattern)
    return pattern if frames[-1].is_a_test else f"{pattern}[ #.:].*"


def _of_minitest(frames: Sequence[Frame]) -> str:
    """Only later versions put the class around a `describe` before its name."""
    classes = "::".join(escaped(frame.title) for frame in frames if frame.kind in ("class", "module"))
    groups = "::".join(_literal(frame).replace(" ", "( |::)") for frame in frames if frame.kind == "group")
    owner = f"({classes}::)?{groups}" if classes and groups else classes or groups
    own = frames[-1]
    if own.kind == "example":
        return rf"{owner}#test_\d+_{_literal(own)}"
    if own.kind == "test":
        return f"{owner}#{_literal(own)}"
    return f"{owner}(::.*)?#test_.*"


def selector_of(source: Source, frames: Sequence[Frame]) -> Selector:
    patterns = {runner: re.compile(text, re.DOTALL) for runner, text in patterns_of(source, frames).items()}
    words = by_name(frames[-1].title.replace(ANY, "*"), lambda _: None).words
    return Selector(name_of(frames), partial(_match, source.path, patterns), words)


def _match(path: str, patterns: dict[str, re.Pattern[str]], result: Result) -> Hit | None:
    if RSPEC in patterns and patterns[RSPEC].fullmatch(result.name) and _is_of_file(path, result):
        return Hit(result.name)
    full = f"{result.suite}#{result.name}"
    if MINITEST in patterns and patterns[MINITEST].fullmatch(full) and (not result.file or _is_of_file(path, result)):
        return Hit(full)
    return None


def _is_of_file(path: str, result: Result) -> bool:
    """The runner may have started in a folder below the root. RSpec's class is the file, with dots."""
    if not result.file:
        return f"/{path}".removesuffix(".rb").replace("/", ".").endswith(f".{result.suite}")
    reported = "/" + result.file.replace("\\", "/").removeprefix("./").lstrip("/")
    return f"/{path}".endswith(reported) or reported.endswith(f"/{path}")
