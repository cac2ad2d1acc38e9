"""What a gtest program prints, which is all that is left of one that crashed or hung."""

import re
from typing import NamedTuple

from bot.results.cases import Case, first_line

# Each overrules a setting that would repeat, cut short, split or silence a run. As flags, old versions refuse them.
PLAIN_RUN = {
    "GTEST_REPEAT": "1",
    "GTEST_FAIL_FAST": "0",
    "TESTBRIDGE_TEST_RUNNER_FAIL_FAST": "0",
    "GTEST_ALSO_RUN_DISABLED_TESTS": "0",
    "GTEST_TOTAL_SHARDS": "1",
    "GTEST_SHARD_INDEX": "0",
    "GTEST_BRIEF": "0",
    "GTEST_COLOR": "no",
}
# In a program that has gtest linked in; and in one that uses it as a library, as GCC, Clang and MSVC name a class.
SIGNATURES = (b"gtest_list_tests", b"N7testing4Test", b"Test@testing@@")

_START = re.compile(r"\[ RUN      \] ([\w/]+)\.([\w/]+)")
_SANITIZER = re.compile(r"(?m)^SUMMARY: (\w+Sanitizer: .*)|(?:ERROR|WARNING): (\w+Sanitizer: .*)")
_FAILURE = re.compile(r"(?m)^.*(?:: Failure$|\): error: )")


class Printed(NamedTuple):
    passed: list[Case]
    failed: list[Case]
    unfinished: list[Case]  # at most one


def read_printed(output: str) -> Printed:
    passed, failed, unfinished = [], [], []
    _, *parts = _START.split(output)
    for suite, name, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        end = re.search(rf"\[ +(OK|FAILED|SKIPPED) +\] {suite}\.{name}\b", text)
        if not end:
            unfinished = [Case(suite, name, "failed", why_it_failed(text))]
        elif end[1] == "FAILED":
            failed.append(Case(suite, name, "failed", why_it_failed(text[: end.start()])))
        elif end[1] == "OK":
            passed.append(Case(suite, name, "passed"))
    return Printed(passed, failed, unfinished)


def sanitizer_error(output: str) -> str:
    found = _SANITIZER.findall(output)
    return "".join(found[-1]).strip() if found else ""


def why_it_failed(output: str) -> str:
    """A comparison takes several lines to say what it compared."""
    if error := sanitizer_error(output):
        return error
    failure = _FAILURE.search(output)
    if not failure:
        return first_line(output)
    place = re.split(r"[/\\]", failure[0].removesuffix(": Failure"))[-1]
    said = re.split(r"\n(?:\n|\[ |.*: Failure\n)", output[failure.end() :][:2000], maxsplit=1)[0]
    return f"{place.removesuffix(': error: ')}: {' '.join(said.split())}"
