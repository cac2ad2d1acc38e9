"""The tests that CTest, Gradle and Maven are set to leave out."""

import re
from dataclasses import replace

from bot.languages.lists import CTEST_CUSTOM, GRADLE, MAVEN
from bot.languages.lists.entry import Entry, comment_above, entry, with_comment_of_all, with_headings
from bot.syntax import conditions
from bot.syntax.findings import Nature
from bot.syntax.source import Source

_IGNORED = re.compile(r"(?i:\bset\s*\(|\blist\s*\(\s*APPEND)\s*CTEST_CUSTOM_TESTS_IGNORE\b")
_ARGUMENT = re.compile(r'"+|[^\s()"]+')
_EXCLUDE = re.compile(
    r"(?m)^[ \t]*+((?:filter\.)?exclude(TestsMatching|Test)?"
    r'(?:\([ \t",]+\)|[ \t]+"[ \t",]*(?<="));?)[ \t]*$'
)
_TEST_TASK = re.compile(r"(?:\b[a-z]*[Tt]est|[a-z]Test)\b(?!Implementation)")
_OTHER_BLOCK = re.compile(r"sourceSets|dependencies|configurations|[Jj]acoco|[Cc]ompile|Jar\b|Copy\b")
_PLUGIN = re.compile(r"(?s)<artifactId>maven-(?:surefire|failsafe)-plugin</artifactId>(?:(?!</plugin>).)*+")
_ELEMENT = re.compile(r"(?s)<!--.*?-->|<exclude>\s*([^<\s$]+)\s*</exclude>(?:[ \t]*<!--([^\n]*?)-->)?")


def of_ctest(source: Source) -> list[Entry]:
    found: list[Entry] = []
    for command in _IGNORED.finditer(source.code):
        first = source.line_of(command.start())
        needed = tuple(conditions.of_branches(source, command.start(), 0))
        guard = source.reader.guard(source, command.start(), 0)
        tags = source.folded(*guard, comments=False) if guard else ""
        own = []
        closing = source.closing(source.code.index("(", command.start())) - 1
        for argument in _ARGUMENT.finditer(source.code, command.end(), closing):
            test = source.text[slice(*argument.span())].strip('"')
            if test and not re.search(r"[$@;]", test):
                remark = source.comment_on(source.line_of(argument.start()))
                own.append(
                    replace(
                        entry(CTEST_CUSTOM, argument.span(), test, "plain", remark=remark, tags=tags), applies=needed
                    )
                )
        beside = [one for one in own if source.line_of(one.start) == first]
        above = comment_above(source, first)
        if not above and guard and source.line_of(guard.end) == first - 1:
            above = comment_above(source, source.line_of(guard.start))
        found += with_comment_of_all(source, beside + with_headings(source, own[len(beside) :]), above)
    return found


def of_gradle(source: Source) -> list[Entry]:
    """`exclude` also leaves out files and dependencies, so it counts only in a test task."""
    found = []
    for statement in _EXCLUDE.finditer(source.code):
        strings = source.strings(*statement.span(1))
        if not strings or "$" in "".join(strings) or not (statement[2] or _is_in_a_test_task(source, statement.end())):
            continue
        test = ".".join(strings) if statement[2] == "Test" else ", ".join(strings)
        guard = source.reader.guard(source, statement.start(1), 0)
        tags = source.folded(*guard, comments=False) if guard else ""
        remark = source.comment_on(source.line_of(statement.start(1)))
        one = entry(GRADLE, statement.span(1), test, _nature(test), remark=remark, tags=tags)
        if guard and not source.code.endswith("{", 0, guard.end):
            one = replace(one, refusal="it is the whole body of a statement that stays")
        found.append(one)
    return with_headings(source, found)


def _is_in_a_test_task(source: Source, offset: int) -> bool:
    heads = [source.text_on(source.line_of(brace)) for brace in source.enclosing(offset, "{")]
    nearest = next((head for head in heads if not re.match(r"\s*(?:if\b|else\b|\})", head)), "")
    return bool(_TEST_TASK.search(nearest)) and not any(map(_OTHER_BLOCK.search, heads))


def of_maven(source: Source) -> list[Entry]:
    found: list[Entry] = []
    for plugin in _PLUGIN.finditer(source.text):
        for element in _ELEMENT.finditer(source.text, *plugin.span()):
            if element[1] and element[1] != "none" and not _is_commented_out(source, element.start()):
                remark = (element[2] or "").strip()
                found.append(entry(MAVEN, element.span(), element[1], _nature(element[1]), remark=remark))
    return with_headings(source, found)


def _is_commented_out(source: Source, offset: int) -> bool:
    return source.text.rfind("<!--", 0, offset) > source.text.rfind("-->", 0, offset)


def _nature(test: str) -> Nature:
    """A pattern such as `*IT` most often only hands those tests to another task."""
    last = re.sub(r"\.(?:java|class|kt|\*)$", "", test).rpartition("/")[2]
    is_one = re.search(r"[A-Z]", last) and not re.search(r"^\*(?!\.)\w*$|\*\w|^(?:Abstract|IT)|\$", last)
    return "plain" if is_one else "conditional"
