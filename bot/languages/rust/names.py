"""How nextest names a test: its crate and binary, and its path of modules."""

import re
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, by_name


def _of_test(test: SkippedTest) -> list[Selector]:
    return [by_name(test.name, partial(_match, test, _crate(test)))]


def _crate(test: SkippedTest) -> str:
    """Empty if no Cargo.toml tells it."""
    for folder in test.file.parents:
        if (text := test.read(folder / "Cargo.toml")) is None:
            continue
        if name := re.search(r"""(?m)^\[package\].*\n(?:(?!\[).*\n)*?name\s*=\s*["']([\w-]+)""", text):
            return name[1].replace("-", "_")
        break
    return ""


def _match(test: SkippedTest, crate: str, result: Result) -> Hit | None:
    if crate and result.suite.partition("::")[0].replace("-", "_") != crate:
        return None
    before, found, after = f"::{result.name}::".partition(f"::{test.name}::")
    if found and _is_its_module(test.file, result.suite, before):
        return Hit(test.name, after.rstrip(":"))
    return None


def _is_its_module(file: PurePosixPath, binary: str, modules: str) -> bool:
    module = file.parent.name if file.stem == "mod" else file.stem
    if module in ("lib", "main"):
        return not modules
    return module in f"{binary}{modules}".split("::")


NAMES = Names(_of_test)
