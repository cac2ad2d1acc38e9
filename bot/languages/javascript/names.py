"""How Jest and its like name a test. Jest and Mocha join the titles with spaces, Vitest and Playwright with a sign."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import PurePosixPath

from bot.languages.javascript import LANGUAGE
from bot.results.records import Result
from bot.syntax.names import Names, SkippedTest
from bot.syntax.selectors import Hit, Selector, as_glob, by_name, fits, is_telling
from bot.syntax.source import Source

FROM_ROOT = ":/"  # before a path in a trial's report, which cannot be that of a namesake in another package
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_GROUP = re.compile(r"""\b[xf]?(?:describe|context|suite)(?:\.\w+)*\(\s*(["'`])(.+?)\1""")
_TEST = re.compile(r"""\b[xf]?(?:it|test|specify)(?:\.(?!describe)\w+)*\(\s*(["'`])(.+?)\1""")
_PROJECT = re.compile(r"\[[^\]]{0,100}\] ")  # Playwright's
_PLAYWRIGHTS_SIGN = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "


@lru_cache(8)
def _source(file: PurePosixPath, text: str) -> Source:
    return Source(str(file), text, LANGUAGE)


def _of_test(test: SkippedTest) -> list[Selector]:
    source = _source(test.file, test.read(test.file) or "")
    return _selectors(source, test.name, is_group=_is_group(test, source))


def _is_group(test: SkippedTest, source: Source) -> bool:
    """A skip in a group's hook or options is not named after it."""
    if re.search("describe|suite|context", test.skip):
        return True
    title = test.name.rpartition(" > ")[2]
    return f"{title} " in source.once(_groups) and title not in source.once(_tests)


def is_surely_a_test(file: PurePosixPath, text: str, title: str) -> bool:
    """And no group."""
    source = _source(file, text)
    return title in source.once(_tests) and f"{title} " not in source.once(_groups)


def _of_shared_code(source: Source, scope: str) -> list[Selector]:
    return _selectors(source, scope, is_group=True)


def _selectors(source: Source, name: str, *, is_group: bool) -> list[Selector]:
    if not is_telling(name):
        return []
    title = re.sub(r"""\\(["'`\\])""", r"\1", name)
    glob = as_glob(title)
    if is_group:
        glob += " > *"
    match = partial(_match, PurePosixPath(source.path), source.once(_groups), glob)
    return [replace(by_name(title, match), name=name)]


def _groups(source: Source) -> tuple[str, ...]:
    """Their titles, each with a space after it."""
    return tuple({f"{group[2]} " for group in _GROUP.finditer(source.text)})


def _tests(source: Source) -> set[str]:
    return {test[2] for test in _TEST.finditer(source.text)}


def _match(file: PurePosixPath, groups: tuple[str, ...], glob: str, result: Result) -> Hit | None:
    has_signs = _SCRIPT.search(result.suite) is not None and result.suite != result.name
    reported = result.file
    if not reported and has_signs:
        reported = result.suite
    if reported and not _is_same_file(reported, file):
        return None
    if has_signs:
        return _match_titles(glob, result.name.replace(_PLAYWRIGHTS_SIGN, " > ").strip())
    written = [result.name, f"{result.suite} {result.name}"]
    if f"{result.suite} ".startswith(groups) and not result.name.startswith(result.suite):
        del written[0]  # the class is the groups, so the name alone is not the whole title
    for title in written:
        if hit := _match_spaced(glob, title.replace(_PLAYWRIGHTS_SIGN, " > ")):
            return hit
    return None


def _match_titles(glob: str, titles: str) -> Hit | None:
    if hit := _match_whole(glob, titles):
        return hit
    project = _PROJECT.match(titles)
    if project and (hit := _match_whole(glob, titles[project.end() :])):
        return hit._replace(variant=f" {project[0].strip()}")
    return None


def _match_whole(glob: str, titles: str) -> Hit | None:
    """With signs between the titles, `cart > *` is not taken for the group `cart total`."""
    if " > " not in titles:  # Jest can be set to give the file as the class
        return _match_spaced(glob, titles)
    if fits(titles, glob):
        return Hit(titles.replace(" > ", " "))
    return None


def _match_spaced(glob: str, titles: str) -> Hit | None:
    spaced = titles.replace(" > ", " ").strip()
    if fits(spaced, glob.replace(" > ", " ")):
        return Hit(spaced)
    return None


def _is_same_file(reported: str, file: PurePosixPath) -> bool:
    """The report's path may start above or below the repository's root."""
    if reported.startswith(FROM_ROOT):
        return reported == f"{FROM_ROOT}{file}"
    theirs = [part for part in re.split(r"[/\\]", reported) if part not in ("", ".", "..")]
    return all(ours == part for ours, part in zip(reversed(file.parts), reversed(theirs), strict=False))


NAMES = Names(_of_test, _of_shared_code)
