"""How lit names a test: SUITE.FOLDER and its file, or SUITE.SUITE in the suite's own folder."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector

CONFIGS = ("lit.cfg", "lit.cfg.py", "lit.site.cfg.py.in", "lit.site.cfg.in")


def _of_test(test: SkippedTest) -> list[Selector]:
    match = partial(_match, test.file, suite_root(test.file, test.read))
    return [Selector(str(test.file), match, test.file.stem)]


def suite_root(file: PurePosixPath, read: Callable[[PurePosixPath], str | None]) -> PurePosixPath | None:
    for folder in file.parents:
        if any(read(folder / name) is not None for name in CONFIGS):
            return folder
    return None


def _match(file: PurePosixPath, root: PurePosixPath | None, result: Result) -> Hit | None:
    if result.name == file.name and _is_its_folder(file, root, result.suite):
        return Hit(str(file), result.suite)
    return None


def _is_its_folder(file: PurePosixPath, root: PurePosixPath | None, reported: str) -> bool:
    suite, _, below = reported.partition(".")
    folder = "/".join(file.parent.relative_to(root or "").parts).replace(".", "_")
    if root is None:
        return below in (suite, "") or f"/{folder}".endswith(f"/{below}")
    return below == (folder or suite)


NAMES = Names(_of_test, conditions_are_features=True)
