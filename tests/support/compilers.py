"""Tests of compilers' versions in a tree in memory, under a config."""

from functools import cache
from types import SimpleNamespace

from bot import languages
from bot.assess.settling import settle
from bot.config.parse import parse_config
from bot.evidence.floors import configured_floors
from tests.support.trees import MemoryFiles

ALL = "gcc: {minimum: 9.3}, clang: {minimum: 14}, msvc: {minimum: 19.29}, cuda: {minimum: 12.1}, rocm: {minimum: 6.2}"


@cache
def config_of(versions):
    return parse_config(f"versions: {{{versions}}}".encode(), "stopgap.yml")


@cache
def floors_of(versions):
    return configured_floors(SimpleNamespace(config=config_of(versions))).everywhere


def files_of(texts, versions=ALL):
    return MemoryFiles(texts, languages.language_of("a.c"), config_of(versions))


def found_in(text, versions=ALL, *, path="a.cpp", others=None):
    """In `#if`s, or if it is the text of a lit test, in its directives."""
    language = languages.language_of_skip("XFAIL" if "XFAIL" in text else "", path)
    found = language.versions.tests(files_of({path: text, **(others or {})}, versions))
    return sorted((one for one in found if one.source.path == path), key=lambda one: one.line)


def result_of(found, versions=ALL):
    """True or False for the whole condition, or its dead operands. None if all of it is needed, and "stays"."""
    if found.test.stays:
        return "stays"
    settled = settle(found.test, floors_of(versions))
    if settled.always is not None:
        return settled.always
    return list(settled.parts) or None


def patched(found, versions=ALL):
    text = found.source.text
    language = languages.language_of_skip("XFAIL" if found.skip_line else "", found.source.path)
    parts = settle(found.test, floors_of(versions)).parts
    for start, end, new in sorted(language.versions.settled(found.source, found.line, found.test, parts), reverse=True):
        text = text[:start] + new + text[end:]
    return text
