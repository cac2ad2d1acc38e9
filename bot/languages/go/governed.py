"""The build constraints around a test, named constants, and what `go test` takes for a test."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from bot.languages.go import ginkgo, specs
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.constants import spelled_out
from bot.syntax.governed import Governed, Project, SkipSite, by_branches, incomplete
from bot.syntax.selectors import Selector
from bot.syntax.source import Source

_SYSTEMS = "aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows"
_PROCESSORS = r"386|amd64|arm|arm64|loong64|mips(?:64)?(?:le)?|ppc64(?:le)?|riscv64|s390x|wasm"
_SUFFIXES = re.compile(rf"(?:_({_SYSTEMS}))?(?:_({_PROCESSORS}))?(?:_test)?\.go$")
_BUILD_LINE = re.compile(r"^//go:build (.*)|^// \+build (.*)", re.MULTILINE)
_FUNCTION = re.compile(r"^func +(\w+)", re.MULTILINE)
_COLLECTED = re.compile(r"(?:Test|Fuzz|Example|Benchmark)(?![a-z])\w*")


def _conditions(site: SkipSite) -> Conditions:
    found = spelled_out(by_branches(site), site.source, partial(_package, site.project))
    constraints = site.source.once(_constraints)
    if _has_namesake(site):
        return found.around_test(constraints or [UNKNOWN], has_namesake=True)
    return found.around_test(constraints, has_namesake=not site.skip.scope.is_test)


def _constraints(source: Source) -> list[str]:
    found: list[str] = []
    if suffixes := _SUFFIXES.search(source.path):
        found += map(_tag, filter(None, suffixes.groups()))
    for current, old in _BUILD_LINE.findall(source.text[: source.code.find("package ")]):
        expression = current or " || ".join(old.split()).replace(",", " && ")
        found.append(re.sub(r"[\w.]+", lambda word: _tag(word[0]), expression))
    return found


def _tag(word: str) -> str:
    if re.fullmatch(_SYSTEMS, word):
        return f'(runtime.GOOS == "{word}")'
    if re.fullmatch(_PROCESSORS, word):
        return f'(runtime.GOARCH == "{word}")'
    return word


def _has_namesake(site: SkipSite) -> bool:
    name = site.skip.scope.name
    return any(name in other.once(_functions) for other in _package(site.project, site.source, "", name))


def _functions(source: Source) -> set[str]:
    """Less its methods."""
    return set(_FUNCTION.findall(source.code))


def _package(project: Project, source: Source, qualifier: str, name: str) -> Sequence[Source]:
    """The other files that hold a name: of the file's own package, or of the one that it imports as `qualifier`."""
    own = PurePosixPath(source.path).parent
    folder = qualifier
    if qualifier and (renamed := re.search(rf'\b{re.escape(qualifier)} "[^"\n]*/([^"/\n]+)"', source.text)):
        folder = renamed[1]
    found = []
    for path in project.holding(name, source):
        parent = PurePosixPath(path).parent
        is_there = parent.name == folder if qualifier else parent == own
        if is_there and path != source.path and (other := project.source(path)):
            found.append(other)
    return found


def _tests(site: SkipSite, selectors: list[Selector]) -> list[Selector]:
    if nodes := ginkgo.nodes_of(site.source, site.skip):
        return specs.selectors(site, nodes)
    name = site.skip.scope.name
    is_collected = _COLLECTED.fullmatch(name) and site.source.path.endswith("_test.go")
    if not selectors or (is_collected and name in site.source.once(_functions)):
        return selectors
    if site.has_named_tests:
        return []
    return incomplete(site, selectors, f"The go tool would not collect {name}, so it is no test of its own.")


GOVERNED = Governed(_conditions, _tests)
