"""The options with which a script, a build or a CI job tells a runner to leave tests out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from bot.languages.lists import BAZEL, CARGO, CTEST, DESELECT, DOTNET, GINKGO, GO, GTEST, IGNORE, KEYWORD, MAVEN
from bot.languages.lists.entry import Entry, Group, comment_above, entry, with_comment_of_all, with_headings
from bot.syntax.findings import Nature
from bot.syntax.source import Range, Source

_FARTHEST = 200  # lines, from a command to one of its options
_VALUE = (
    r"""(?:\\?(?P<quote>["'])(?P<quoted>(?:(?!(?P=quote))[^\n]|\n(?!\n)){1,4000}?)\\?(?P=quote)"""
    r"""|(?P<bare>(?:[^\s"'\\;&|()`\[]|\[[^\]\n]*\])++))"""
)
_OPTION = re.compile(
    r"(?=[-EG])(?<![\w-])(?P<option>--deselect|--ignore|-k|-E|--exclude-regex|EXCLUDE|--?skip|-Dtest|--filter"
    r"|--gtest_filter|GTEST_FILTER|--?ginkgo\.skip)"
    rf"""(?:=|:?[ \t]+(?:\\\n\s*)?|(?P<parted>["'],\s*)){_VALUE}"""
)
_TARGET = re.compile(r"-(?<=\s-)(//[\w/.:-]*\w)(?=\s|$)")
# By option: the name of its entries, and what its command must hold.
_OWNERS = {
    "--deselect": (DESELECT, ""),
    "--ignore": (IGNORE, r"(?i)py\.?test|addopts"),
    "-k": (KEYWORD, r"(?i)py\.?test|addopts"),
    "-E": (CTEST, r"(?i)ctest"),
    "--exclude-regex": (CTEST, r"(?i)ctest"),
    "EXCLUDE": (CTEST, r"(?i)ctest_test"),
    "-skip": (GO, r"\bgo test|gotestsum"),
    "--skip": (CARGO, r"\b(?:cargo|cross)\b.*\b(?:test|nextest)\b"),
    "-ginkgo.skip": (GINKGO, ""),
    "--ginkgo.skip": (GINKGO, ""),
    "-Dtest": (MAVEN, r"\bmvnw?\b"),
    "--filter": (DOTNET, r"\bdotnet test"),
    "--gtest_filter": (GTEST, ""),
    "GTEST_FILTER": (GTEST, ""),
}
_ONE_TEST = re.compile(r"::|\.py$|^\^?[Tt]est\w{3}|\w\.\w+(?:/\*)?$|[a-z0-9_][Tt]est\$?$|#\w|^\^.*\$$|^\w+(?: \S+){3}")
_PYTEST_CONFIGS = ("pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini")


def of_commands(source: Source) -> list[Entry]:
    by_command: dict[int, list[Entry]] = defaultdict(list)
    for match in _OPTION.finditer(source.text):
        name, owner = _OWNERS[match["option"]]
        first, command = _command(source, match.start())
        if command is not None and re.search(owner, command):
            applies = () if _is_pytests_setting(source, first) else None
            by_command[first] += [replace(one, applies=applies) for one in _entries(source, match, name)]
    for match in _TARGET.finditer(source.text):
        first, command = _command(source, match.start())
        if command and re.search(r"bazel\w* .*\btest\b", command):
            by_command[first].append(entry(BAZEL, match.span(), match[1], _nature(match[1])))
    return [one for first, own in by_command.items() for one in _commented(source, own, first)]


def _command(source: Source, offset: int) -> tuple[int, str | None]:
    """Its first line, and its words before the offset. None for those in a comment or a message."""
    first = line = source.line_of(offset)
    while first > max(line - _FARTHEST, 1) and _goes_on(source, first):
        first -= 1
    while first < line and source.has_only_comments(first):
        first += 1
    before = source.without_comments(source.bounds(first)[0], offset)
    before = re.sub(r"""\$\{\{.*?\}\}|"[^"\n]*"|'[^'\n]*'""", " ", before)
    command = re.split(r"&&|[|;]|\bcmake +(?=$)|CMAKE_COMMAND", before)[-1].replace("\n", " ")
    if source.in_comment(offset) or re.match(r"(?i)\s*(?:-\s+)?(?:@?echo|printf|message|usage|description:)", command):
        return first, None
    return first, command


def _goes_on(source: Source, line: int) -> bool:
    """Whether a line carries on the one above: after a backslash, or as one more option."""
    if source.text_on(line - 1).endswith(("\\", "`", "^")):
        return True
    is_an_option = re.match(r"""\s*["']?(?:-[\w/-]|EXCLUDE\b)""", source.text_on(line)) is not None
    return (is_an_option or source.has_only_comments(line)) and bool(source.text_on(line - 1).strip())


def _is_pytests_setting(source: Source, line: int) -> bool:
    return source.path.rpartition("/")[2] in _PYTEST_CONFIGS and source.text_on(line).startswith("addopts")


def _entries(source: Source, match: re.Match[str], name: str) -> Iterator[Entry]:
    value = match.span("quoted" if match["quoted"] else "bare")
    whole = _whole(source, match)
    text = source.text[slice(*value)]
    if name in (DESELECT, IGNORE, CARGO):
        is_a_test = name != IGNORE or re.search(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$", text)
        if is_a_test and re.match(r"[\w.]", text):
            alone = entry(name, whole, text, _nature(text), remark=_beside(source, whole[1]))
            yield replace(alone, group=Group((whole,), parting="lines" if whole == match.span() else "commas"))
        return
    group, pattern = _group(source, name, value, whole)
    if whole != match.span() and source.code.startswith(",", whole[1]) and group.whole == whole:
        group = replace(group, whole=(whole[0], whole[1] + 1))
    for span in group.items:
        item = re.fullmatch(pattern, source.text[slice(*span)])
        if item and re.search(r"\w", item[1]) and not re.search(r"\$[\w{(]|%\w+%|\{\{|@\w+@", item[1]):
            yield replace(entry(name, span, item[1], _nature(item[1]), remark=_beside(source, span[1])), group=group)


def _whole(source: Source, match: re.Match[str]) -> Range:
    """The option, with its quotes if it is an item of a list."""
    start, end = match.span()
    quote = source.text[start - 1 : start]
    if match["parted"]:
        return start - 1, end
    is_an_item = source.before(start - 1).rstrip().endswith(("[", ",", "(")) or not source.text_on(
        source.line_of(start)
    ).strip(" \t,").removeprefix(source.text[start - 1 : end + 1])
    if quote in ('"', "'") and source.text.startswith(quote, end) and is_an_item:
        return start - 1, end + 1
    return start, end


def _group(source: Source, name: str, value: Range, whole: Range) -> tuple[Group, str]:
    """The items of an option's value, and the pattern of those that leave a test out."""
    start, end = value
    text = source.text[start:end]
    if name == GTEST:
        wanted, minus, _ = text.partition("-")
        at = start + len(wanted)
        spans = _split(source, (at + 1, end), ":") if minus else ()
        if wanted in ("", "*", "*:") and source.text.startswith("--", whole[0]):
            return Group(spans, whole), r"-?([\w*?./]+)"
        return Group(spans, (at, end), "" if wanted else "*"), r"-?([\w*?./]+)"
    if name == KEYWORD:
        if either := re.fullmatch(r"not \(([^()]*)\)", text):
            spans = _split(source, (start + either.start(1), end - 1), r"[\s\\]+or[\s\\]+")
            return Group(() if re.search(r"\sand\s", text) else spans, whole), r"([\w.\[\]-]+)"
        spans = () if re.search(r"\sor\s|\(", text) else _split(source, value, r"[\s\\]+and[\s\\]+")
        return Group(spans, whole), r"not\s+([\w.\[\]-]+)"
    if name == MAVEN:
        return Group(_split(source, value, ","), whole), r"\\?!(\S+)"
    if name == DOTNET:
        return Group(() if "|" in text else _split(source, value, "&"), whole), r"\(?\w*Name ?![=~] ?([\w.]+)\)?"
    if bracketed := re.fullmatch(r"\^?\(([^()]*)\)\$?", text):
        value = (start + bracketed.start(1), start + bracketed.end(1))
    elif "(" in text or (name == GO and "/" in text):
        return Group((value,), whole), r"(.+)"
    return Group(_split(source, value, r"\\?\|"), whole), r"(.+)"


def _split(source: Source, span: Range, separator: str) -> tuple[Range, ...]:
    gaps = [
        gap.span()
        for gap in re.compile(rf"[\s\\]*+(?:{separator})(?:\s|\\\n)*|{separator}").finditer(source.text, *span)
    ]
    edges = [(span[0], span[0]), *gaps, (span[1], span[1])]
    return tuple((left[1], right[0]) for left, right in pairwise(edges) if left[1] < right[0])


def _nature(test: str) -> Nature:
    """A job that leaves out a whole kind of test most often only shares the work with another."""
    return "plain" if _ONE_TEST.search(test) else "conditional"


def _beside(source: Source, offset: int) -> str:
    return source.comment_on(source.line_of(offset))


def _commented(source: Source, entries: list[Entry], first: int) -> list[Entry]:
    """The comment of a CI job's step stands above its name."""
    entries.sort(key=lambda one: one.start)
    on_first = [one for one in entries if source.line_of(one.start) == first]
    entries = on_first + with_headings(source, entries[len(on_first) :])
    for line in range(first, max(first - 4, 0), -1):
        if above := comment_above(source, line):
            return with_comment_of_all(source, entries, above)
        is_its_step = re.match(r"\s*(?:- +)?(?:name|run|script|shell|if|env):", source.text_on(line - 1))
        if not is_its_step or source.text_on(line).lstrip().startswith("- "):
            break
    return entries
