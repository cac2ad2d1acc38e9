"""For a trial: JUnit XML for a program that writes none, and what each failure in a report says."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from bot.results.elements import closed_elements
from bot.results.outcomes import FAILURES

_NOT_IN_XML = re.compile("\x1b\\[[0-9;]*[A-Za-z]|[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MOST_CHARACTERS = 2000
_SAYS_NOTHING = ("", "failed", "failure", "error", "collection failure")

CaseOutcome = Literal["passed", "failed", "skipped"]


class Case(NamedTuple):
    """Name it as the runner's usual JUnit report would, so that the language's `NAMES` knows it."""

    suite: str  # JUnit's `classname`
    name: str
    outcome: CaseOutcome
    message: str = ""  # its first line is shown
    file: str = ""


# In a report, it says that no pass there came after a failed try, whatever the tree's settings are.
FIRST_TRIES = Case("stopgap trial", "every pass here was a first try", "skipped")


def once_each(cases: Iterable[Case]) -> list[Case]:
    """A run is one pass of a test, however often the command repeats it."""
    unique: dict[tuple[str, ...], Case] = {}
    for case in cases:
        unique.setdefault((case.suite, case.name, case.outcome), case)
    return list(unique.values())


def write_junit(cases: Iterable[Case]) -> bytes:
    by_suite = defaultdict(list)
    for case in cases:
        by_suite[case.suite].append(case)
    root = Element("testsuites", name="stopgap trial")
    for name, own in by_suite.items():
        suite = SubElement(root, "testsuite", name=_clean(name))
        for case in own:
            element = SubElement(suite, "testcase", classname=_clean(case.suite), name=_clean(case.name))
            if case.file:
                element.set("file", _clean(case.file))
            if case.outcome != "passed":
                tag = "failure" if case.outcome == "failed" else "skipped"
                SubElement(element, tag, message=_clean(case.message[:_MOST_CHARACTERS]))
    return tostring(root, encoding="unicode").encode()


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def messages(report: bytes) -> dict[tuple[str, str], str]:
    """By suite and name, the first line of each failure or skip. Raises BadReport."""
    found: dict[tuple[str, str], str] = {}
    for case, around in closed_elements(report, "The report"):
        if case.tag != "testcase":
            continue
        for child in case:
            if child.tag in FAILURES or child.tag == "skipped":
                suite = case.get("classname", around[-1].get("name", ""))
                found.setdefault((suite, case.get("name", "")), _first_line(child, case))
    return found


def _first_line(failure: Element, case: Element) -> str:
    message, text = failure.get("message", ""), failure.text or ""
    if message.lower() not in _SAYS_NOTHING:
        return first_line(message)
    if raised := re.findall(r"(?m)^E {3}(\S.*)", text):  # pytest's mark in a traceback
        return first_line(raised[-1])
    return first_line(text) or first_line(case.findtext("system-out", "")) or message


def first_line(text: str) -> str:
    """One that only gives a place, or that ends in a colon, takes the next with it."""
    lines = [line.strip() for line in _clean(text[:_MOST_CHARACTERS]).splitlines() if line.strip()]
    if lines and re.search(r":$|^\S+:\d+(?:: Failure)?$", lines[0]):
        return " ".join(lines[:2])
    return "".join(lines[:1])
