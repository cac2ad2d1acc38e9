"""How lit names a test: SUITE.FOLDER and its file, or SUITE.SUITE in the suite's own folder."""

import re
from functools import partial
from pathlib import PurePosixPath

from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector

_CONFIGS = ("lit.cfg", "lit.cfg.py", "lit.site.cfg.py.in", "lit.site.cfg.in")
_RETRIES = re.compile(r"\b(ALLOW_RETRIES|test_retry_attempts|maxRetriesPerTest)\s*[:=](?!=|\s*0\b)")


def _of_test(test: SkippedTest) -> list[Selector]:
    match = partial(_match, test.file, _suite_root(test))
    return [Selector(str(test.file), match, test.file.stem, doubt=_doubt(test))]


def _doubt(test: SkippedTest) -> str:
    """What lit prints as FLAKYPASS is a plain pass in its report."""
    configs = (folder / name for folder in test.file.parents for name in (*_CONFIGS, "lit.local.cfg"))
    for path in (test.file, *configs):
        if retries := _RETRIES.search(test.read(path) or ""):
            return (
                f"`{retries[1]}` in `{path}` has it tried again, and the report shows a late pass as a plain one. "
                "Take that out, and run it again."
            )
    return ""


def _suite_root(test: SkippedTest) -> PurePosixPath | None:
    for folder in test.file.parents:
        if any(test.read(folder / name) is not None for name in _CONFIGS):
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
