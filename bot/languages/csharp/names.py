"""How the adapters name a test: `Namespace.Outer+Inner`, and then the method with its arguments."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import PurePosixPath

from bot.languages.csharp import LANGUAGE
from bot.languages.csharp.declarations import Declaration, declarations
from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector
from bot.syntax.source import Source

ROWS = ("InlineData", "TestCase", "DataRow", "Arguments")
# The arguments of an NUnit fixture, and those of a generic class.
_ARGUMENTS = re.compile(r"(?s)\(.*\)|<.*>|`\d+(?:\[.*\])?")
_METHOD = re.compile(r"\w*")


@lru_cache(8)
def source_of(file: PurePosixPath, text: str) -> Source:
    return Source(str(file), text, LANGUAGE)


def named(source: Source, name: str) -> list[Declaration]:
    """There are several if it is overloaded, or stands in two namespaces or two branches of an `#if`."""
    return source.once(_by_name).get(name, [])


def _by_name(source: Source) -> dict[str, list[Declaration]]:
    found: dict[str, list[Declaration]] = {}
    for declaration in source.once(declarations):
        found.setdefault(".".join(declaration.path), []).append(declaration)
    return found


def selector(path: str, owner: Declaration, method: Declaration | None) -> Selector:
    """For the tests of a class, or for one. The method may be inherited."""
    suite = ".".join(filter(None, [owner.namespace, *owner.path]))
    name = f"{suite}.{method.name}" if method else suite
    found = Selector(name, partial(_match, suite, method.name if method else ""), name, file=path)
    if method:
        found = replace(found, variants=max(sum(attribute.name in ROWS for attribute in method.attributes), 1))
    return replace(found, required=owner.words.isdisjoint(("abstract", "interface")))


def _match(suite: str, method: str, result: Result) -> Hit | None:
    if _ARGUMENTS.sub("", result.suite).replace("+", ".") != suite:
        return None
    name = result.name.removeprefix(f"{result.suite}.")
    own = _METHOD.findall(name)[0]
    if method and own != method:
        return None
    return Hit(f"{result.suite.replace('+', '.')}.{own}", name[len(own) :].removeprefix("()"))


def _of_test(test: SkippedTest) -> list[Selector]:
    source = source_of(test.file, test.read(test.file) or "")
    found = []
    for declaration in named(source, test.name):
        if declaration.kind == "type":
            found.append(selector(source.path, declaration, None))
        elif declaration.owner:
            found.append(selector(source.path, declaration.owner, declaration))
    return found


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    """Any class may call a method that is public, and any test may take its data from one that is static."""
    found = []
    for method in named(source, scope):
        is_own = method.kind == "method" and method.words.isdisjoint(("public", "internal", "static"))
        if not method.owner or not (method.is_hook or is_own):
            return []
        found.append(selector(source.path, method.owner, None))
    return found


NAMES = Names(_of_test, _of_shared_code)
