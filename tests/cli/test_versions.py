"""`stopgap versions`, `--minimum`, and the check of a change that raises a minimum."""

import pytest

from tests.support.repos import macro

COMPAT = """\
import sys

if sys.version_info < (3, 9):
    OLD = 1
if sys.version_info < (3, 11):
    MIDDLE = 1
if sys.version_info < (3, 11) or sys.platform == "win32":
    BOTH = 1
if sys.version_info < (3, 13):
    NEW = 1
"""
NEVER = """\
import sys

import pytest


@pytest.mark.skipif(sys.version_info >= (3, 8), reason="needs the old parser")
def test_parse():
    assert parse()
"""


def manifest(minimum, above=""):
    return {"pyproject.toml": f"[project]\n{above}requires-python = '>={minimum}'\ndependencies = ['numpy>=1.26']\n"}


@pytest.fixture
def run(stopgap, code):
    code.commit(manifest("3.10") | {"compat.py": COMPAT, "test_parse.py": NEVER})
    return lambda command, *args: stopgap(command, *args, code.path, "--offline")


def lines(markers):
    return [marker["line"] for marker in markers]


def test_it_lists_each_minimum_with_what_is_dead_and_what_each_step_would_free(run):
    report = run("versions", "--format", "json").json
    numpy, python = sorted(report["minimums"], key=lambda one: one["name"])
    assert (python["minimum"], python["path"], python["line"], lines(python["markers"])) == (
        "3.10",
        "pyproject.toml",
        2,
        [3],
    )
    assert [(step["minimum"], lines(step["frees"])) for step in python["next"]] == [("3.11", [5]), ("3.13", [9])]
    assert (numpy["markers"], numpy["next"], lines(report["never_run"])) == ([], [], [6])
    for format in ("table", "markdown"):
        text = run("versions", "--format", format).out.replace("`", "")
        assert "python 3.10, from pyproject.toml:2" in text
        assert "python 3.11 would free 1 more." in text
        assert "pyproject.toml: numpy 1.26" in text


def test_with_no_minimum_it_says_what_is_tested_and_where_to_give_one(run, code):
    code.commit({"pyproject.toml": "[project\n"})
    result = run("versions")
    assert "python (5)" in result.out
    assert "try --minimum" in " ".join(result.out.split())
    assert "pyproject.toml gives no minimum version" in result.err


def test_a_supposed_minimum_changes_the_verdicts_and_the_patch(run):
    swept = run("sweep", "--minimum", "Python=3.11", "--kind", "version", "--format", "json")
    assert list(swept.verdicts.values()) == ["removable", "removable", "narrowable", "waiting"]
    assert "python 3.11 (--minimum)" in swept.json["markers"][1]["reason"]
    assert run("remove", "compat.py:5").code == 1
    assert "-    MIDDLE = 1" in run("remove", "compat.py:5", "--minimum", "python=3.11").out


@pytest.mark.parametrize("given", ["python", "=3.11", "python=new"])
def test_a_minimum_that_cannot_be_read_is_an_error(run, given):
    result = run("versions", "--minimum", given)
    assert (result.code, "NAME=VERSION" in result.err) == (2, True)


def test_a_supposed_minimum_writes_nothing(stopgap, code):
    result = stopgap("sweep", code.path, "--apply", "--minimum", "python=3.11")
    assert (result.code, "cannot go with --apply" in result.err) == (1, True)


@pytest.mark.parametrize(("value", "exit_code"), [("602", 2), ("major * 100 + minor", 0)])
def test_only_a_formula_can_follow_a_supposed_minimum(run, code, value, exit_code):
    config = f"versions: {{sdk: {{minimum: '6.2', macros: {{SDK: {value}}}}}}}"
    code.commit({".github/stopgap.yml": config, "a.c": macro("WORKAROUND_X", "(SDK < 604)")})
    assert run("sweep", "--minimum", "sdk=6.4").code == exit_code
    (sdk,) = (one for one in run("versions", "--format", "json").json["minimums"] if one["name"] == "sdk")
    assert [step["minimum"] for step in sdk["next"]] == ([] if exit_code else ["6.4"])


def test_raising_a_minimum_is_one_finding_with_the_total(run, code):
    code.write(manifest("3.13"))
    result = run("check", "--base", "HEAD", "--format", "json")
    ((rule, path, line, message),) = (
        (one["rule"], one["path"], one["line"], one["message"]) for one in result.json["findings"]
    )
    assert (rule, path, line) == ("freed", "pyproject.toml", 2)
    assert "python 3.13, so 2 version tests can be removed and 1 version test can be narrowed" in message


def test_a_new_version_test_or_a_moved_minimum_is_no_finding(run, code):
    code.write(manifest("3.10", "name = 'widget'\n") | {"more.py": COMPAT})
    assert run("check", "--base", "HEAD", "--format", "json").json["findings"] == []
