"""Build constraints that name a version of Go, as `//go:build go1.21` does."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from bot.formulas import Below, Not, VersionTest
from bot.languages.go.manifest import minimums
from bot.syntax.edits import Edit
from bot.syntax.macros.lines import without_gap
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source
from bot.syntax.terms import UPGRADE, Operator, Term, condition_of, names_a_version, narrowed, on_the_newest
from bot.syntax.versions import Files, FoundTest

_CONSTRAINT = re.compile(r"(?m)^//go:build[ \t]+([\w.!&|() \t]{1,500}?)[ \t]*$")
_OLD_SPELLING = re.compile(r"(?m)^// ?\+build .*")
_GENERATED = re.compile(r"(?m)^// Code generated .* DO NOT EDIT\.$")
_ASKS_TO_UPGRADE = re.compile(
    r"(?i)(?:requires?|needs?)[ _]?go|go[ _]?1[._]?\d+[ _]?(?:or|is)[ _]?(?:later|newer|higher|required)|upgrade[ _]?"
    r"(?:your[ _]?|to[ _]?)?go|too[ _]?old|unsupported[ _]?go|(?:can't|cannot) be built|_Go_?1_?\d+_"
)
_SIGNS: dict[Operator, str] = {"or": "||", "and": "&&"}  # the looser first
_OWN_LOOP_VARIABLES = 22  # from Go 1.22, each round of a loop has its own


def tests(files: Files) -> Iterator[FoundTest]:
    for source in files.having(["//go:build"]):
        if not (line := _constraint(source)):
            continue
        condition = condition_of(_as_code(source), _term(source.text, *line.span(1)))
        if names_a_version(condition):
            stays = _why_it_stays(source, line[1], on_the_newest(condition), files)
            yield FoundTest(source, source.line_of(line.start()), VersionTest(condition, "go", stays=stays))


def settled(source: Source, line: int, test: VersionTest, results: Mapping[str, bool]) -> list[Edit]:
    constraint = _constraint(source)
    result = results.get(test.condition.text)
    if result is False or not constraint:
        raise Unresolved("no supported version of Go builds this file, so delete the file")
    old = [source.line_of(match.start()) for match in _OLD_SPELLING.finditer(source.text, 0, _package_start(source))]
    if result is None and old:
        raise Unresolved("its `// +build` line would no longer agree; `go fix` takes that out")
    if result is None:
        return narrowed(_as_code(source), _term(source.text, *constraint.span(1)), results)
    lines = sorted([line, *old])
    if lines != list(range(lines[0], lines[-1] + 1)):
        raise Unresolved("its `// +build` line stands apart from it; `go fix` takes that out")
    return [without_gap(source, lines[0], lines[-1])]


def _package_start(source: Source) -> int:
    return len(source.code) - len(source.code.lstrip())


def _constraint(source: Source) -> re.Match[str] | None:
    """Below the `package` line, or inside another comment, it is only a comment."""
    for match in _CONSTRAINT.finditer(source.text):
        if "go1." not in match[1] or match.start() > _package_start(source):
            return None
        if (span := source.span_at(match.start())) and span.start == match.start():
            return match
    return None


def _as_code(source: Source) -> Source:
    """The same offsets, with the constraint no comment."""
    return Source(source.path, source.text.replace("//go:build", "  go:build"), source.language)


def _term(text: str, start: int, end: int, depth: int = 0) -> Term:
    written = text[start:end]
    start, end = start + len(written) - len(written.lstrip()), start + len(written.rstrip())
    if depth > 20 or start >= end:
        return Term(start, end)
    for operator, sign in _SIGNS.items():
        found = (match.start() for match in re.compile(re.escape(sign)).finditer(text, start, end))
        if cuts := [at for at in found if text.count("(", start, at) == text.count(")", start, at)]:
            pieces = zip([start, *(at + len(sign) for at in cuts)], [*cuts, end], strict=True)
            return Term(start, end, operator, tuple(_term(text, first, last, depth + 1) for first, last in pieces))
    if text[start] == "!":
        return Term(start, end, "not", (_term(text, start + 1, end, depth + 1),))
    if text[start] + text[end - 1] == "()":
        return Term(start, end, "brackets", (_term(text, start + 1, end - 1, depth + 1),))
    if tag := re.fullmatch(r"go(1\.[1-9]\d*)", text[start:end], re.ASCII):
        return Term(start, end, meaning=Not(Below("go", tag[1])))
    return Term(start, end)


def _why_it_stays(source: Source, constraint: str, is_built_on_the_newest: bool | None, files: Files) -> str:
    if "testdata" in source.path.split("/"):
        return "it is a test's data"
    if _GENERATED.search(source.text):
        return "its file is generated"
    is_short = source.text.count("\n") < 40
    if (
        not is_built_on_the_newest
        and is_short
        and _ASKS_TO_UPGRADE.search(source.without_comments(0, len(source.text)))
    ):
        return UPGRADE
    if is_built_on_the_newest is False:
        return ""
    # The version that a constraint asks for is also the version of the language that its file is compiled as.
    asked = [int(minor) for minor in re.findall(r"(?<!!)go1\.(\d+)", constraint)]
    of_module = _minor_of_module(source.path, files)
    if not asked:
        return ""
    config = files.config
    is_configured = "go" in map(
        str.lower, (*config.versions, *config.settings_of(config.area_of(source.path)).versions)
    )
    if max(asked) > of_module and is_configured:
        return "it lets its file use a later Go than `go.mod` does"
    if min(asked) < _OWN_LOOP_VARIABLES <= of_module and _may_keep_a_loop_variable(source):
        return "without it, its file's loops would get the variables of Go 1.22, and one may be kept beyond its round"
    return ""


def _minor_of_module(path: str, files: Files) -> int:
    for folder in PurePosixPath(path).parents:
        if manifest := files.get(str(folder / "go.mod")):
            try:
                versions = [one.version for one in minimums("go.mod", manifest.text) if one.name == "go"]
            except ValueError:
                break
            return max((int(re.findall(r"\d+", version)[1]) for version in versions), default=0)
    return 0


def _may_keep_a_loop_variable(source: Source) -> bool:
    """By a closure, by its address, or as the receiver of a call that runs later."""
    for loop in re.finditer(r"(?m)\bfor ([\w, ]{1,200}):=.{0,500}\{[ \t]*$|\bfor ([\w, ]{1,200}):=", source.code):
        opening = source.code.rfind("{", *loop.span())
        body = source.code[loop.end() : source.closing(opening)]
        names = "|".join(re.findall(r"\w+", loop[1] or loop[2]))
        if re.search(rf"\b(?:func|go|defer)\b|&(?:{names})\b|\b(?:{names})\[\w*:", body):
            return True
    return False
