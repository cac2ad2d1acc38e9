"""New debt that a check warns of, also where the older findings are set to fail."""

import pytest

from tests.cli.test_check import CONFIG, STRICT, found, gtest, said
from tests.support.repos import macro


def levels(result):
    return [(finding["rule"], finding["level"]) for finding in result.json["findings"]]


def pytest_mark(condition):
    return {"test_a.py": f"@pytest.mark.skipif({condition})\ndef test_a():\n    run()\n"}


def guarded(condition, skip="GTEST_SKIP();"):
    return {"a.cpp": gtest("A", f"if ({condition})\n    {skip}")}


@pytest.mark.parametrize("opted_in", [False, True])
def test_a_ticket_that_does_not_exist(change, repo, opted_in):
    repo.issue(7)
    config = "check: {missing_ticket: fail}" if opted_in else STRICT
    head = {"a.c": macro("WORKAROUND_ISSUE_7777"), "b.c": macro("WORKAROUND_B", comment="See #7 and #7778")}
    result = change({CONFIG: config}, head)
    assert levels(result) == [("missing_ticket", "fail" if opted_in else "warn"), ("added", "note")]
    assert ("there is no #7777" in said(result), result.code) == (True, int(opted_in))


def test_a_ticket_that_may_be_private_or_was_not_asked_for_is_not_called_missing(change, check, repo):
    head = {"a.c": macro("WORKAROUND_A", comment="See hidden/lib#3")}
    assert levels(change({"README": ""}, head)) == [("added", "note")]
    assert levels(check("--offline")) == [("added", "note")]


@pytest.mark.parametrize(
    "head",
    [
        guarded('device == "gfx90a"'),
        guarded('name.find("gfx11") != std::string::npos', 'GTEST_SKIP() << "disabled here";'),
        guarded("IsGfx942() || IsGfx941()"),
        pytest_mark('platform.machine() == "aarch64", reason="skipped on this one"'),
        {"a_test.go": 'func TestA(t *testing.T) {\n\tif runtime.GOARCH == "s390x" {\n\t\tt.Skip()\n\t}\n}\n'},
    ],
)
def test_a_skip_on_one_architecture_with_no_cause(change, head):
    result = change({CONFIG: STRICT}, head, "--offline")
    assert (levels(result), result.code) == ([("one_architecture", "warn")], 0)


@pytest.mark.parametrize(
    "head",
    [
        guarded('device != "gfx90a"'),
        guarded('!(device == "gfx908" || device == "gfx90a")'),
        guarded('name.find("gfx11") == std::string::npos'),
        guarded('device == "gfx900"', 'GTEST_SKIP() << "bf16 is not supported";'),
        guarded("alarm_count > 2"),
        pytest_mark('platform.machine() not in ("x86_64", "arm64"), reason="SIMD"'),
        pytest_mark('sys.platform == "win32", reason="unlike on arm64"'),
    ],
)
def test_other_gates_get_no_finding(change, head):
    assert found(change({CONFIG: STRICT}, head, "--offline")) == []


def test_an_old_skip_on_one_architecture_is_left_alone(change):
    (text,) = guarded('device == "gfx90a"').values()
    assert found(change({"a.cpp": text}, {"a.cpp": None, "b.cpp": "\n" + text}, "--offline")) == []


@pytest.mark.parametrize(
    ("more", "level"), [("", "warn"), (", newly_seen: fail", "fail"), (", newly_seen: note", "note")]
)
def test_a_newly_seen_form_fails_only_for_those_who_opt_in(change, more, level):
    head = {"tests/expected_results.txt": "# It crashes.\nstd/join.pass.cpp FAIL\n"}
    result = change({CONFIG: f"check: {{untracked: fail{more}}}"}, head, "--offline")
    assert levels(result) == [("untracked", level)]
