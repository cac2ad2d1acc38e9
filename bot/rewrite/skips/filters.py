"""The tests that lifted skips set free, in the words of their runners. In doubt, a filter takes too many."""

import re
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from bot.rewrite.skips import gtest
from bot.languages.c.directives import is_directive
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source

# How each runner takes its filter.
COMMANDS = {
    "gtest": "--gtest_filter={}",
    "catch2": "{}",
    "ctest": "ctest -R {}",
    "lit": "lit --filter {}",
    "pytest": "pytest {}",
    "go": "go test -run {} ./...",
    "cargo": "cargo test -- {}",
    "maven": "mvn test -Dtest={}",
    "gradle": "gradle test {}",
    "javascript": "--testNamePattern {}",
}
_LISTS = ("pytest", "cargo", "gradle")  # their filter is several arguments
_EVERYTHING = {"gtest": "*", "catch2": "*", "go": ".*", "cargo": "", "javascript": ".*", "ctest": ".*", "maven": "*"}


class FilterPattern(NamedTuple):
    runner: str
    text: str


def freed_test(lift: LocatedSkip) -> str | None:
    """As it is once the skip is gone. None in a fixture or a helper."""
    test = lift.marker.sites[0].test
    return re.sub(rf"\b{gtest.PREFIX}", "", test) if test and lift.skip.name == gtest.PREFIX else test


def patterns(source: Source, lift: LocatedSkip) -> list[FilterPattern]:
    test, path = freed_test(lift), source.path
    if lift.is_lit:  # lit names a test from its suite's folder, which only lit knows
        return [FilterPattern("lit", _escaped(path.rpartition("/")[2]))]
    match _name(source):
        case "c":
            return _of_c(source, lift)
        case "cmake":
            names = (test or "${any}").split(", ")
            return [FilterPattern("ctest", ".*".join(map(_escaped, re.split(r"\$\{.*\}", name)))) for name in names]
        case "python":
            folder, _, name = path.rpartition("/")
            holds_tests = re.search(r"(?m)^\s*(?:async )?def test|^class Test", source.code) and name != "conftest.py"
            whole = path if holds_tests else folder if name == "conftest.py" and folder else "."
            # A class that pytest does not collect lends its tests to others.
            owner = (test or "").partition(".")[0]
            is_lent = re.search(rf"class \w+\([^)]*\b{re.escape(owner)}\b", source.code)
            is_collected = test and all(re.match(r"(?i)test", name) for name in test.split(".")) and not is_lent
            return [FilterPattern("pytest", "::".join([path, *test.split(".")]) if test and is_collected else whole)]
        case "go":
            is_method = test and re.search(rf"(?m)^func \([^)]*\) {test}\(", source.code)  # of a suite
            return [FilterPattern("go", test if test and not is_method else ".*")]
        case "rust":
            return [FilterPattern("cargo", "" if not test or "$" in test else test)]
        case "jvm":
            return _of_jvm(source, test)
        case "javascript":
            title = (test or "%s").rpartition(" > ")[2]
            is_quoted = re.search(rf"""["'`]{re.escape(title)}""", source.text)
            pieces = re.split(r"%[a-z#]|\$\{.*\}|\$[\w.]+|\\.", title if is_quoted else "%s")
            return [FilterPattern("javascript", ".*".join(map(_escaped, pieces)))]
    return []


def _of_jvm(source: Source, test: str | None) -> list[FilterPattern]:
    owner, _, method = (test or source.path.rpartition("/")[2].partition(".")[0]).partition(".")
    if re.search(rf"\b(?:class|object|interface) {re.escape(method)}\b", source.code) and method:
        owner, method = method, ""  # a nested class
    if re.search(rf"\b(?:abstract class|interface) {re.escape(owner)}\b", source.code):
        owner = ""  # its tests run under the names of other classes
    # The last star takes in a class's nested classes, and a method's parameters.
    return [
        FilterPattern("maven", f"*{owner}" + (f"#{method}*" if method else "*" * bool(owner))),
        FilterPattern("gradle", f"*{owner}" + (f".{method}*" if method else "*" * bool(owner))),
    ]


def _of_c(source: Source, lift: LocatedSkip) -> list[FilterPattern]:
    scope, test = lift.skip.scope, freed_test(lift)
    declared = [found for found in source.once(gtest.declarations) if re.search(r"TEST(?:_[FP]\w*)?$", found.macro)]
    own = gtest.declaration_at(source, lift.skip.start)
    if not declared and re.search(r"\b(?:TEST_CASE|SCENARIO)\w*\(\s*[\w\s,]*\"", source.code):
        return [FilterPattern("catch2", re.sub(r"[][,\\*~]", r"\\\g<0>", test) if test else "*")]
    if is_directive(source, lift.skip.start) and lift.skip.name != gtest.PREFIX:  # its names may be parameters
        return [FilterPattern("gtest", "*")]
    if own and re.search("_(?:SUITE|CASE)", own.macro):
        return _of_gtest("", own.words["INSTANTIATE" in own.macro].removeprefix(gtest.PREFIX), "*")
    if test and "." in test:
        suite, _, name = test.partition(".")
        macros = {found.macro for found in declared if ".".join(found.words[:2]) == scope.name}
        return _of_gtest(macros.pop() if len(macros) == 1 else "", suite, name.replace("MAYBE_", "*"))
    if test and lift.skip.name == gtest.PREFIX:  # by way of a MAYBE_ name
        return [FilterPattern("gtest", f"*{test}*")]
    # In a fixture or a helper. If other files can include it, any test may be behind it.
    fixture, suites = re.split(r"\.|::", scope.name)[0], sorted({found.words[0] for found in declared})
    if not suites or not re.search(r"\.(?:cc?|cpp|cxx|cu|hip|mm)$", source.path):
        return [FilterPattern("gtest", "*")]
    if fixture in suites and not re.search(rf"(?:public|[:=])\s+{fixture}\b(?!::)", source.code):
        suites = [fixture]
    return [pattern for suite in suites for pattern in _of_gtest("", suite, "*")]


def _of_gtest(macro: str, suite: str, name: str) -> list[FilterPattern]:
    forms = {
        "TEST": ["{}.{}"],
        "TEST_F": ["{}.{}"],
        "TEST_P": ["{}.{}/*", "*/{}.{}/*"],
        "TYPED_TEST": ["{}/*.{}"],
        "TYPED_TEST_P": ["{}/*.{}", "*/{}/*.{}"],
    }
    if "#" in suite + name:  # put together by a macro
        return [FilterPattern("gtest", "*")]
    every = [form for group in forms.values() for form in group]
    return [FilterPattern("gtest", form.format(suite, name)) for form in forms.get(macro, every)]


def _escaped(text: str) -> str:
    """Only what every dialect of regular expression lets be escaped."""
    return re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text)


def filters(found: Iterable[FilterPattern]) -> dict[str, str]:
    """By runner. Those of pytest, cargo and Gradle are several arguments, quoted for a shell."""
    texts: dict[str, dict[str, None]] = {}
    for runner, text in found:
        texts.setdefault(runner, {})[text] = None
    return {runner: _joined(runner, list(texts[runner])) for runner in COMMANDS if runner in texts}


def _joined(runner: str, texts: list[str]) -> str:
    if _EVERYTHING.get(runner) in texts:
        texts = [_EVERYTHING[runner]]
    if runner == "pytest":  # it would run a test twice if its file were given too
        wider = tuple(text + mark for text in texts for mark in ("::", "/"))
        texts = ["."] if "." in texts else [text for text in texts if not text.startswith(wider)]
    if runner in _LISTS:
        return shlex.join(
            word for text in texts if text for word in (["--tests", text] if runner == "gradle" else [text])
        )
    if runner in ("gtest", "catch2", "maven"):
        return (":" if runner == "gtest" else ",").join(texts)
    return {"lit": "[ /]({})$", "javascript": "{}"}.get(runner, "^({})$").format("|".join(texts))


def takes_everything(runner: str, filter: str) -> bool:
    return _EVERYTHING.get(runner) == filter


def command(runner: str, filter: str) -> str:
    return COMMANDS[runner].format(filter if runner in _LISTS else shlex.quote(filter))


def _name(source: Source) -> str:
    return str(vars(source.language)["package"]).rpartition(".")[2]
