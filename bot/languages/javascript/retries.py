"""Jest, Vitest, Mocha and Playwright report a test that passed at its third try as one pass. Only the tree tells."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from bot.languages.javascript import LANGUAGE
from bot.syntax.names import SkippedTest
from bot.syntax.source import Source

_SOME = r"(?!\s*(?:0|false)\s*(?:[,})\n]|$))"
_CALL = re.compile(rf"\b(?:retryTimes|(?:this|suite)\.retries)\((?!\)){_SOME}|\)\s*\.retries\({_SOME}")
_OPTION = re.compile(rf"\bretr(?:y|ies)\s*:{_SOME}")
_TAKES_OPTIONS = re.compile(r"(?:\b(?:it|test|describe|suite)(?:\.\w+)*|\))\s*$")
_SETTING = re.compile(
    r"""\bretr(?:y|ies)["']?\s*:(?!\s*0\b)|\b(?:mocha|vitest) [^"\n]{0,300}--retr(?:y|ies)[= ](?!0)"""
)
_COMMENT = re.compile(r"(?m)^[ \t]*(?://|#|/?\*).*")
_SETUP_FILES = re.compile(r"""\b(?:setupFilesAfterEnv|setupFiles|require|file)["']?\s*:\s*(\[[^\]]{0,1000}|\S+)""")
_IMPORTS_TEST = re.compile(r"""\{[^{}]{0,500}\btest\b[^{}]{0,500}\}\s*(?:from\s*|=\s*require\()["']([^"']+)""")

_SCRIPTS = ("js", "ts", "mjs", "mts", "cjs")
_PLAYWRIGHTS = tuple(f"playwright.config.{suffix}" for suffix in _SCRIPTS)
_OTHERS = (
    *(f"{tool}.config.{suffix}" for tool in ("jest", "vitest", "vite") for suffix in _SCRIPTS),
    *(f".mocharc.{suffix}" for suffix in ("js", "cjs", "json", "jsonc", "yml", "yaml")),
    "jest.config.json",
    "package.json",
)


def hidden_retries(test: SkippedTest) -> PurePosixPath | None:
    """The file that has this test, or a test of this group, tried again."""
    source = _source(test.file, test.read(test.file) or "")
    for scope in source.once(_retried_scopes):
        inner, outer = sorted([scope, test.name], key=len, reverse=True)
        if not outer or f"{inner} > ".startswith(f"{outer} > "):
            return test.file
    return _in_configs(test, source.once(_configs))


@lru_cache(8)
def _source(file: PurePosixPath, text: str) -> Source:
    return Source(str(file), text, LANGUAGE)


def _retried_scopes(source: Source) -> set[str]:
    """The titles of the tests and groups. An empty one stands for the file."""
    found = set()
    for call in _CALL.finditer(source.code):
        # Jest's is for the whole file. In one of Mocha's hooks, the scope is the group's.
        if call[0].startswith("retryTimes"):
            found.add("")
        else:
            found.add(source.reader.scope(source, call.start()).name)
    for option in _OPTION.finditer(source.code):
        brace = source.inside(option.start())
        call_start = brace and source.inside(brace)
        if call_start and source.code[call_start] == "(" and _TAKES_OPTIONS.search(source.before(call_start, 80)):
            found.add(source.reader.scope(source, option.start()).name)
    return found


def _configs(source: Source) -> tuple[str, ...]:
    """Playwright's `test` is never a global. It may come by way of the project's own fixtures."""
    imported = _IMPORTS_TEST.search(source.text)
    if "@playwright/" in source.text:
        return _PLAYWRIGHTS
    if not imported or imported[1] in ("vitest", "@jest/globals", "node:test", "mocha"):
        return _OTHERS
    return _PLAYWRIGHTS + _OTHERS


def _in_configs(test: SkippedTest, names: tuple[str, ...]) -> PurePosixPath | None:
    for path in (folder / name for folder in test.file.parents for name in names):
        if not (text := test.read(path)):
            continue
        if _sets_retries(path.name, text):
            return path
        for setup in _setup_files(path.parent, text):
            if _calls_for_retries(test.read(setup) or ""):
                return setup
    return None


@lru_cache(32)
def _sets_retries(name: str, text: str) -> bool:
    if name in _PLAYWRIGHTS and re.search(r"\bincludeRetries\s*:\s*true", text):
        return False  # its report then has the failed tries
    if name == "package.json":  # packages are called `retry` and `p-retry`, and have a version in quotes
        text = re.sub(r'retr(?:y|ies)"\s*:\s*"', "", text)
    return _SETTING.search(_COMMENT.sub("", text)) is not None


@lru_cache(32)
def _calls_for_retries(text: str) -> bool:
    return "retr" in text and _CALL.search(Source("setup.js", text, LANGUAGE).code) is not None


@lru_cache(32)
def _setup_files(folder: PurePosixPath, config: str) -> list[PurePosixPath]:
    found = []
    for listed in _SETUP_FILES.findall(config):
        for name in re.findall(r"(?:<rootDir>/)?(\.?[\w/][\w./-]*)", listed):
            if ".." not in name and not name.startswith("/"):
                found += [folder / f"{name}{suffix}" for suffix in ("", ".js", ".ts")]
    return found
