"""Where an attribute skips, and the classes that inherit a test and report it under their own names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.languages.csharp.arguments import Argument, arguments
from bot.languages.csharp.declarations import Declaration, attribute_at, declaration_at, declarations
from bot.languages.csharp.names import ROWS, named, selector
from bot.languages.csharp.skips import CONDITIONS, REASONS, is_under_its_own_directive
from bot.syntax.conditions import UNKNOWN, Conditions, of_branches
from bot.syntax.findings import Skip
from bot.syntax.governed import Governed, SkipSite, by_branches, doubted, incomplete
from bot.syntax.selectors import Selector
from bot.syntax.source import Source

HOLLOW = "it overrides a test with an empty one, which would pass untried; call the base's, or delete the override"
_NOTHING = re.compile(
    r"(?:[\s;]|return\b|await\b|default\b|null\b|(?:Value)?Task\.(?:CompletedTask|FromResult\(\w+\)))*+"
)
_SYSTEM = re.compile(r"(?:TestPlatforms|OperatingSystems)\.(\w+)")
_SYSTEMS = {
    "Windows": "windows",
    "Linux": "linux",
    "OSX": "macos",
    "MacOSX": "macos",
    "FreeBSD": "freebsd",
    "NetBSD": "netbsd",
    "Android": "android",
    "iOS": "ios",
    "AnyUnix": "!windows",
}
_SKIPS_ON = ("ActiveIssue", "QuarantinedTest", "SkipOnPlatform", "OSSkipCondition")
_MOST_HEIRS = 200


def _conditions(site: SkipSite) -> Conditions:
    source, skip = site.source, site.skip
    declaration = declaration_at(source, skip.start)
    if not declaration:
        return by_branches(site)
    found = by_branches(site)
    if skip.decorates:
        found = Conditions(tuple(_of_attribute(site)))
    if skip.decorates and is_under_its_own_directive(source, skip.start, declaration):
        return Conditions((*found.needed, *of_branches(source, skip.start, 0)))
    around = of_branches(source, declaration.start, 0)
    return found.around_test(around, has_namesake=len(named(source, skip.scope.name)) > 1)


def _of_attribute(site: SkipSite) -> list[str]:
    name, attribute = site.skip.name, attribute_at(site.source, site.skip.start)
    given = arguments(site.source, attribute) if attribute else []
    if name == "skip":  # a project's own that always skips
        return []
    if name in (*REASONS, "Explicit"):
        return [UNKNOWN for argument in given if argument.name in CONDITIONS]
    limits = [argument for argument in given if not argument.value.endswith('"') and not argument.value.isdecimal()]
    if name in _SKIPS_ON:
        return [_systems(argument) for argument in limits]
    if name == "PlatformSpecific" and len(limits) == 1:
        return [f"!({_systems(limits[0])})"]
    return [UNKNOWN]


def _systems(argument: Argument) -> str:
    """Of `TestPlatforms.Linux | TestPlatforms.OSX`."""
    found = (_SYSTEM.fullmatch(part.strip()) for part in argument.value.split("|"))
    return " || ".join(_SYSTEMS.get(system[1], UNKNOWN) if system else UNKNOWN for system in found)


def is_hollow(source: Source, skip: Skip) -> bool:
    """That is how a class leaves out a test that it inherits."""
    method = declaration_at(source, skip.start)
    if not method or method.kind != "method" or not skip.decorates or method.words.isdisjoint(("override", "new")):
        return False
    return _NOTHING.fullmatch(source.code, *method.body) is not None


def _tests(site: SkipSite, selectors: list[Selector]) -> list[Selector]:
    declaration = declaration_at(site.source, site.skip.start)
    if not declaration or not selectors:
        return selectors
    if is_hollow(site.source, site.skip):
        return doubted(site, selectors, f"{HOLLOW[0].upper()}{HOLLOW[1:]}.")
    owner = declaration if declaration.kind == "type" else declaration.owner
    if not owner:
        return selectors
    method = declaration if site.skip.scope.is_test and declaration is not owner else None
    heirs = list(_heirs(site, owner))
    selectors = [*selectors, *(_of_heir(path, heir, method) for path, heir in heirs)]
    if len(heirs) > _MOST_HEIRS:
        return incomplete(site, selectors, f"Over {_MOST_HEIRS} classes inherit the tests of {owner.name}.")
    if not any(one.required for one in selectors):
        return incomplete(site, selectors, f"{owner.name} is abstract, and no class here inherits its tests.")
    if method and (why := _why_unnamed(site, method)):
        return incomplete(site, selectors, why)
    return selectors


def _of_heir(path: str, heir: Declaration, method: Declaration | None) -> Selector:
    found = selector(path, heir, method)
    if method and any(member.name == method.name for member in heir.members):  # an override may have other rows
        return replace(found, variants=1)
    return found


def _why_unnamed(site: SkipSite, method: Declaration) -> str:
    names = [attribute.name for attribute in method.attributes]
    renames = re.search(r"\bTestName\s*=", site.source.code[method.start : method.head[0]])
    if renames or ("TestCaseSource" in names and re.search(r"\.SetName\(|\bTestName\s*=", site.source.code)):
        return "Some of its cases have names of their own, in which a report does not give the method."
    attribute = attribute_at(site.source, site.skip.start)
    sources = [name for name in names if name.endswith("Data")]
    if attribute and attribute.name in sources and attribute.name not in ROWS and len(sources) > 1:
        return "It skips one source of the test's data, and a report does not tell whose rows ran."
    return ""


def _heirs(site: SkipSite, base: Declaration) -> Iterator[tuple[str, Declaration]]:
    """By name alone, so a namesake's heirs must pass too."""
    waiting, seen = [base], {(base.namespace, base.path)}
    while waiting and len(seen) <= _MOST_HEIRS + 1:
        base = waiting.pop()
        if "sealed" in base.words:
            continue
        for path in site.project.holding(base.name, site.source):
            other = site.project.source(path)
            for heir in other.once(_by_base).get(base.name, ()) if other else ():
                if (heir.namespace, heir.path) not in seen:
                    seen.add((heir.namespace, heir.path))
                    waiting.append(heir)
                    yield path, heir


def _by_base(source: Source) -> dict[str, list[Declaration]]:
    found = defaultdict(list)
    for declaration in source.once(declarations):
        for base in declaration.bases:
            found[base].append(declaration)
    return found


GOVERNED = Governed(_conditions, _tests)
