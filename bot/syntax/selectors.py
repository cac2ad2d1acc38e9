"""Which results are a marker's. Each runner spells a test's name in its own way, and none as the source does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.results.records import Result

WORD = re.compile(r"[A-Za-z0-9]+")
_PLACEHOLDER = re.compile(r"\$\{[^}]{0,80}\}|\$[\w.]+|%[sdifjop#]")


class Hit(NamedTuple):
    test: str
    variant: str = ""  # its parameter or type


@dataclass(frozen=True, eq=False)
class Selector:
    """A test, or a group of them: a fixture, a class, a file."""

    name: str
    match: Callable[[Result], Hit | None]
    word: str = ""  # that the suite or the name of each such result has, so that an index can find them
    required: bool = True  # it has at least one test


def selectors(language: str, path: str, scope: str, *, is_test: bool, unit: str = "") -> list[Selector]:
    """For a scope as the scan names it, in a Go package or a crate. Empty if its tests cannot be told."""
    file = PurePosixPath(path)
    if language == "cmake":
        return [_selector(name, partial(_ctest, name)) for name in scope.split(", ") if _is_telling(name)]
    if language == "python":
        parts = scope.split(".") if scope else []
        covered = parts if is_test else parts[:-1]
        is_set_up = not parts or re.fullmatch(r"(?i)set_?up_?(?:module|function)", scope)
        if file.stem in ("conftest", "__init__") or not (covered or is_set_up):
            return []
        return [Selector(scope or path, partial(_pytest, file, covered), _word(file.stem))]
    if language == "jvm" and scope:
        parts = scope.split(".") if is_test else scope.split(".")[:-1] or [file.stem]
        return [_selector(".".join(parts), partial(_jvm, file, parts))]
    if not scope:
        return []
    if language == "c":
        if is_test:
            return [_selector(scope, partial(_gtest, file.name, scope.replace("DISABLED_", "").replace("MAYBE_", "")))]
        owners = re.split(r"::|\.", scope)[:-1]
        return [fixture(owners[-1], required=False)] if owners else []
    if language == "javascript" and _is_telling(scope):
        return [_selector(scope, partial(_jest, file, scope, not is_test))]
    match = {"go": _go, "rust": _nextest}.get(language)
    return [_selector(scope, partial(match, file, unit, scope))] if match and is_test else []


def fixture(name: str, *, required: bool) -> Selector:
    def match(result: Result) -> Hit | None:
        suite, test, variant = _gtest_name(result)
        is_tried = result.outcome != "disabled"  # lifting the fixture's skip would not enable it
        return Hit(f"{suite}.{test}", variant) if suite == name and test and is_tried else None

    return Selector(name, match, _word(name), required)


def lit_test(path: str, root: str | None) -> Selector:
    """`root` is the folder of the suite's config, if that is known. lit writes SUITE.FOLDER, or SUITE.SUITE in it."""
    file = PurePosixPath(path)
    folder = "/".join(file.parent.parts[len(PurePosixPath(root or "").parts) :]).replace(".", "_")

    def match(result: Result) -> Hit | None:
        suite, _, below = result.suite.partition(".")
        if root is None:
            fits = below in (suite, "") or f"/{folder}".endswith(f"/{below}")
        else:
            fits = below == (folder or suite)
        return Hit(path, result.suite) if fits and result.name == file.name else None

    return Selector(path, match, _word(file.stem))


def by_filter(text: str) -> list[Selector]:
    """What a user gave a runner to choose a reproducer: gtest's globs, pytest's node ids, or a part of a name."""
    wanted, _, unwanted = text.partition(":-")
    if re.fullmatch(r"[\w*?./:]+-[\w*?./:]+", text) and "." in text.partition("-")[0]:
        wanted, _, unwanted = text.partition("-")
    split = partial(re.split, r"(?<!:):(?!:)|\||\s+or\s+")
    excluded = [glob for glob in split(unwanted) if glob]
    globs = (glob.strip().strip("^$()").replace("\\", "") for glob in split(wanted))
    return [Selector(glob, partial(_filtered, glob, excluded, wanted.endswith("$"))) for glob in globs if glob]


def _filtered(glob: str, excluded: list[str], is_whole: bool, result: Result) -> Hit | None:
    name = ".".join(filter(None, [result.suite, result.name]))
    found = any(_fits(text, glob.replace(".*", star)) for text in (name, result.name) for star in (".*", "*"))
    if re.fullmatch(r"[\w -]+", glob):  # as pytest's -k and CTest's -R read it
        found = found or (glob in name and not is_whole)
    else:  # a path, a node id, or a gtest test with all its variants
        ours = ".".join(re.findall(r"\w+", re.sub(r"\.py\b", "", glob)))
        found = found or ("*" not in glob and f".{ours}." in re.sub(r"\W+", ".", f".{name}."))
    is_chosen = found and result.outcome != "disabled" and not any(_fits(name, other) for other in excluded)
    return Hit(name) if is_chosen else None


def _fits(name: str, glob: str) -> bool:
    return fnmatchcase(name, glob.replace("[", "[[]"))


def _selector(name: str, match: Callable[[Result], Hit | None]) -> Selector:
    # What a placeholder stands for may run into the words beside it.
    plain = "" if _PLACEHOLDER.search(name) else re.sub("DISABLED_|MAYBE_", "", name)
    return Selector(name, match, _word(plain))


def _word(text: str) -> str:
    return str(max(WORD.findall(text), key=len, default=""))


def _is_telling(name: str) -> bool:
    return bool(WORD.search(_PLACEHOLDER.sub("", name)))


def _as_glob(name: str) -> str:
    return _PLACEHOLDER.sub("*", name.replace("*", "?"))


def _ctest(name: str, result: Result) -> Hit | None:
    return Hit(result.name) if result.suite in ("", result.name) and _fits(result.name, _as_glob(name)) else None


def _gtest_name(result: Result) -> tuple[str, str, str]:
    """Suite, test and variant, from `Prefix/Suite.Test/0`, `Prefix/Suite/0.Test`, or CTest's `Suite.Test<int>`."""
    suite, name = result.suite, result.name
    if suite in ("", name):
        suite, _, name = name.partition(".")
    suite, name = suite.replace("DISABLED_", ""), name.replace("DISABLED_", "")
    parts, test = suite.split("/"), re.split(r"[/< ]", name, maxsplit=1)[0]
    is_typed = len(parts) > 1 and test == name
    return parts[-1 - is_typed], test, "" if len(parts) == 1 and test == name else f"{suite}.{name}"


def _gtest(file: str, scope: str, result: Result) -> Hit | None:
    if result.file and re.split(r"[/\\]", result.file)[-1] != file:
        return None  # a test of the same name in another program
    suite, test, variant = _gtest_name(result)
    if scope in (f"{suite}.{test}", test if "." not in scope else None):
        return Hit(f"{suite}.{test}", variant)
    # Catch2 and its like: the title, and after a slash a section.
    return Hit(scope, result.name[len(scope) :]) if f"{result.name}/".startswith(f"{scope}/") else None


def _pytest(file: PurePosixPath, covered: list[str], result: Result) -> Hit | None:
    name, bracket, parameters = result.name.partition("[")
    parts, module = [*filter(None, result.suite.split(".")), *name.split(".")], file.with_suffix("").parts
    for at in (at for at, part in enumerate(parts) if part == file.stem):
        # The name starts at pytest's root folder, which may be above or below the repository's.
        if all(ours == theirs for ours, theirs in zip(reversed(module), parts[at::-1], strict=False)):
            inside = parts[at + 1 :]
            if inside[: len(covered)] == covered if inside else result.outcome == "failed":  # it could not be imported
                return Hit(".".join(inside) or file.name, bracket + parameters)
    return None


def _go(file: PurePosixPath, unit: str, scope: str, result: Result) -> Hit | None:
    test, _, subtest = result.name.partition("/")
    folder, package = file.parent.name, re.sub(r"/v\d+$", "", result.suite).rpartition("/")[2]
    is_here = not folder or folder in (package, result.suite.rpartition("/")[2])
    if unit:  # a reporter may be set to shorten the import path
        is_here = result.suite in ("", ".") or f"/{unit}".endswith(f"/{result.suite}")
    return Hit(test, subtest) if test == scope and is_here else None


def _nextest(file: PurePosixPath, unit: str, scope: str, result: Result) -> Hit | None:
    if unit and result.suite.partition("::")[0].replace("-", "_") != unit.replace("-", "_"):
        return None
    before, found, after = f"::{result.name}::".partition(f"::{scope}::")
    module = file.parent.name if file.stem == "mod" else file.stem
    is_here = not before if module in ("lib", "main") else module in f"{result.suite}{before}".split("::")
    return Hit(scope, after.rstrip(":")) if found and is_here else None


def _jvm(file: PurePosixPath, covered: list[str], result: Result) -> Hit | None:
    method = re.split(r"[(\[{]", result.name, maxsplit=1)[0].strip()
    *package, classes = result.suite.split(".")
    parts = [*classes.split("$"), method]
    if package and "java" in file.parts and list(file.parent.parts[-len(package) :]) != package:
        return None
    if not any(parts[at : at + len(covered)] == covered for at in range(len(parts))):
        return None
    if method in ("", result.suite) and result.outcome != "failed" and not result.name.startswith("["):
        return None  # the class as a whole, while it is disabled
    return Hit(".".join(parts), result.name[len(method) :].removeprefix("()"))


def _jest(file: PurePosixPath, scope: str, is_group: bool, result: Result) -> Hit | None:
    """jest-junit joins the titles with spaces, and Vitest with `>`."""
    named = result.file or (result.suite if re.search(r"\.[cm]?[jt]sx?$", result.suite) else "")
    if named and re.split(r"[/\\]", named)[-1] != file.name:
        return None
    glob = _as_glob(scope.replace(" > ", " "))
    return next((Hit(title) for title in _titles(result) if _fits(title, glob + " *" * is_group)), None)


def _titles(result: Result) -> Iterator[str]:
    for title in (result.name, f"{result.suite} {result.name}"):
        yield title.replace(" > ", " ").strip()
