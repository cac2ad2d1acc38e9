"""Which compilers' versions a tree tests, and the macros of its own that it tests them with."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.assess.floors import Floor
from bot.assess.settling import floors_named
from bot.config import Config, Invalid, Version
from bot.model import Scan
from bot.scan import Target
from bot.scan.version_tests import find_version_tests, wrappers_in
from bot.syntax.compilers import version_macros
from bot.syntax.versions import Wrapper
from bot.syntax.wrappers import name_of

_FOLLOWERS = ("apple-clang",)  # they need no minimum of their own


@dataclass(frozen=True)
class Compiler:
    tests: int  # of its version
    wrappers: tuple[Wrapper, ...]


def survey_compilers(target: Target, scan: Scan, in_guards: Sequence[str]) -> dict[str, Compiler]:
    """It reads the tree as if each compiler had a minimum. `in_guards` has a macro for each workaround it guards."""
    versions = {name: Version("0") for name in version_macros() if name not in _FOLLOWERS}
    guessed = wrappers_in(replace(target, config=Config(versions=versions)))
    workarounds = {marker.name for marker in scan.markers}  # their guards are read without a wrapper
    wrappers = [one for one in guessed if name_of(one.form) not in workarounds and _is_valid(one)]
    for name in versions:
        versions[name] = Version("0", wrappers={one.form: one.meaning for one in wrappers if one.version == name})
    tests = Counter(_tested(replace(target, config=Config(versions=versions))))
    tests.update(name for macro in in_guards for name in versions if macro in version_macros()[name])
    return {name: Compiler(tests[name], tuple(one for one in wrappers if one.version == name)) for name in tests}


def _is_valid(wrapper: Wrapper) -> bool:
    try:
        Version("0", wrappers={wrapper.form: wrapper.meaning})
    except Invalid:
        return False
    return True


def _tested(target: Target) -> Iterator[str]:
    floors = {name: Floor(name, wrappers=tuple(one.wrappers.items())) for name, one in target.config.versions.items()}
    found, _ = find_version_tests(target)
    for one in found.tests:
        yield from (floor.name for floor in floors_named([one.test.condition], floors))
