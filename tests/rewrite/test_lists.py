"""Each case is a patch to read: lines with `-` go, and lines with `+` come. It removes the entries that say "gone"."""

from textwrap import dedent

import pytest

from bot.model import Marker
from bot.rewrite.draft import FileDraft
from bot.rewrite.skips import lifted
from bot.scan.files import find_occurrences, source_of
from bot.scan.vocabulary import Vocabulary

CASES = {
    "tests/expected_results.txt": """
         # *** BUGS ***
        -# GH-70
        -a/gone.cpp FAIL

         # GH-71
        -b/gone.cpp FAIL  # too
         b/stays.cpp FAIL
        -
        -# GH-72
        -c/gone.cpp:0 FAIL
        -c/gone.cpp:1 SKIPPED

         d/stays.cpp FAIL
    """,
    "xfails.txt": """
        -# GH-70
        -t.py::test_gone
        -
         t.py::test_stays
    """,
    "skip_tests.yml": """
        -linux:
        -  # GH-70
        -  - name: test_gone
        -    reason: hangs
        +linux: []
         mac:
        -  - test_gone
           - test_stays
    """,
    "disabled-tests.json": """
         [
        -  "gone",
        -  "stays",
        -  "gone too"
        +  "stays"
         ]
    """,
    "conftest.py": """
        -XFAILS = ("test_gone", "test_stays")
        -SKIPPED_TESTS = {"test_gone_too"}
        +XFAILS = ("test_stays",)
        +SKIPPED_TESTS = set()
         FAILING = {
             "test_b": "why",
        -    # GH-70
        -    "test_gone": (
        -        "why"
        -    ),  # and why
         }
         mark = pytest.mark.xfail
    """,
    "ci.sh": """
        -pytest -x \\
        -  --deselect t.py::test_gone \\
        -  --deselect=t.py::test_gone_too
        -pytest -k "not test_gone" tests
        -pytest -k "fast and not test_gone and not test_stays"
        -pytest -k "not (test_stays or test_gone)"
        -ctest -E "^(gone|stays|gone_too)$" -j2
        -ctest -E gone
        -./unit --gtest_filter=-Io.gone:Io.stays
        -./unit --gtest_filter=Io.*-Io.gone
        -GTEST_FILTER=-Io.gone ./unit
        +pytest -x
        +pytest tests
        +pytest -k "fast and not test_stays"
        +pytest -k "not (test_stays)"
        +ctest -E "^(stays)$" -j2
        +ctest
        +./unit --gtest_filter=-Io.stays
        +./unit --gtest_filter=Io.*
        +GTEST_FILTER=* ./unit
    """,
    "pyproject.toml": """
         [tool.pytest.ini_options]
         addopts = [
        -  # GH-70
        -  "--deselect=t.py::test_gone",
        -  "--deselect", "t.py::test_gone_too",
        -  "-k", "not test_gone",
           "-x",
         ]
    """,
    "CTestCustom.cmake": """
        -set(CTEST_CUSTOM_TESTS_IGNORE gone stays
        -  # GH-70
        -  gone_too
        +set(CTEST_CUSTOM_TESTS_IGNORE stays
         )
    """,
    "build.gradle.kts": """
         tasks.test {
        -  // GH-70
        -  exclude("**/goneTest.class")
         }
    """,
    "pom.xml": """
         <artifactId>maven-surefire-plugin</artifactId>
         <excludes>
        -  <!-- Hangs,
        -       GH-70 -->
        -  <exclude>**/goneTest.java</exclude>
         </excludes>
    """,
}


def side(patch, without):
    return "".join(f"{line[1:]}\n" for line in dedent(patch).strip("\n").split("\n") if not line.startswith(without))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("path", CASES)
def test_an_entry_goes_and_its_list_stays_whole(path, line_end):
    before, after = (side(CASES[path], sign).replace("\n", line_end).encode() for sign in "+-")
    going = [seen for seen in find_occurrences(path, before, Vocabulary()) if "gone" in (seen.site.test or "")]
    markers = [Marker(str(at), "skip", seen.name, "on", (seen.site,), is_listed=True) for at, seen in enumerate(going)]
    draft = FileDraft(source_of(path, before), before)
    draft.apply(lifted(draft.source, markers))
    assert draft.data.decode() == after.decode()
