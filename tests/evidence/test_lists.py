"""Which results are those of a list's entry, and where it applies."""

import pytest

from bot.results.records import Result
from tests.support.skips import Skip

HOOK = """
    import sys, pytest
    XFAILS = ["tests/test_a.py::test_b"]
    def pytest_collection_modifyitems(items):
        for item in items:
            if item.nodeid in XFAILS{}:
                item.add_marker(pytest.mark.xfail)
"""


def taken(skip, suite, name):
    return [one.required for one in skip.selectors() if one.match(Result(suite, name, "passed"))]


def test_a_node_id_needs_its_own_test_and_watches_those_that_it_begins():
    skip = Skip({"ci.sh": "pytest --deselect tests/test_a.py::test_b"})
    assert taken(skip, "tests.test_a", "test_b[1]") == [True, False]
    assert taken(skip, "tests.test_a", "test_big") == [False]
    assert taken(skip, "other.test_a", "test_b") == []


def test_another_parameter_is_not_the_entrys():
    skip = Skip({"xfails.txt": "tests/test_a.py::test_b[1]"})
    assert taken(skip, "tests.test_a", "test_b[1]") == [True, False]
    assert taken(skip, "tests.test_a", "test_b[10]") == []


def test_googletest_and_ctest_name_a_test_as_it_is_listed():
    by_filter = Skip({"ci.sh": "./unit --gtest_filter=-Io.Read"})
    assert (taken(by_filter, "Io", "Read"), taken(by_filter, "Io", "ReadAll")) == ([True], [])
    ignored = Skip({"a.cmake": "set(CTEST_CUSTOM_TESTS_IGNORE io)"})
    assert (taken(ignored, "io", "io"), taken(ignored, "io_big", "io_big")) == ([True], [])


def test_an_entry_that_no_runner_is_known_for_needs_its_tests_named():
    skip = Skip({"tests/expected_results.txt": "math/pow.pass.cpp FAIL"})
    (selector,) = skip.selectors()
    assert "cannot tell which results" in selector.doubt
    assert not any(one.doubt for one in skip.selectors("pow.pass"))


def test_another_entry_that_expects_the_failure_is_a_doubt():
    skip = Skip({"xfails.txt": "t.py::test_b[1]\nt.py::test_b\n"})
    assert "Line 2 expects it to fail too" in skip.selectors()[0].doubt


@pytest.mark.parametrize(
    ("path", "text", "is_known"),
    [
        ("pytest.ini", "[pytest]\naddopts = --deselect t.py::test_b", True),
        ("ci.yml", "run: pytest --deselect t.py::test_b", False),
        ("xfails.txt", "t.py::test_b", False),
    ],
)
def test_only_the_job_knows_where_most_lists_apply(path, text, is_known):
    assert (Skip({path: text}).where is not None) == is_known


@pytest.mark.parametrize(("condition", "is_known"), [("", True), (" and sys.platform == 'win32'", False)])
def test_a_table_applies_everywhere_if_its_hook_asks_nothing_else(condition, is_known):
    text = HOOK.format(condition).replace('test_b"]', 'test_b"]  # <-')
    assert (Skip({"conftest.py": text}).where is not None) == is_known
