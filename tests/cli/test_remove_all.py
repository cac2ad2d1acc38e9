import subprocess

import pytest

from tests.support.reports import gtest

PROJECT = {"pyproject.toml": '[project]\nname = "widget"\nrequires-python = ">=3.10"\n'}
OLD_PYTHON = "import sys\n\nif sys.version_info < (3, 8):\n    old()\nelse:\n    new()\n"


def macro(number, value, inside="slow();"):
    name = f"WORKAROUND_ISSUE_{number}"
    return f"#define {name} {value}\n#if {name}\n{inside}\n#endif\n"


@pytest.fixture
def remove_all(stopgap, code):
    def run(*args, path=""):
        result = stopgap("remove", "--all", code.path / path, "--repo", "acme/widget", *args)
        assert result.code == 0, result.err
        return result

    return run


def read(code, path):
    return (code.path / path).read_text()


def ids(result, key):
    return [one["id"] for one in result.json[key]]


def test_one_patch_takes_out_what_any_proof_allows_and_a_second_call_finds_nothing(code, remove_all, stopgap, tmp_path):
    skips = "".join(f'TEST(A, {name}) {{\n  GTEST_SKIP() << "fails, see #9";\n  run();\n}}\n' for name in "BC")
    code.commit({**PROJECT, "a.py": OLD_PYTHON, "a.c": macro(1, 0) + macro(2, 1), "t.cc": skips})
    reports = [tmp_path / f"{run}.xml" for run in range(20)]
    for report in reports:
        report.write_text(gtest({"A.B": "pass", "A.C": "fail"}) + f"<!-- {report.stem} -->")
    stopgap("evidence", "add", "--path", code.path, "--repo", "acme/widget", "--platform", "linux", *reports)

    first = remove_all("--offline")
    assert first.err.endswith("The patch takes out 3 markers in 3 files.\n")
    subprocess.run(["git", "apply"], input=first.out.encode(), cwd=code.path, check=True)
    assert (read(code, "a.py"), read(code, "a.c")) == ("new()\n", macro(2, 1))
    assert read(code, "t.cc") == skips.replace('  GTEST_SKIP() << "fails, see #9";\n', "", 1)
    second = remove_all("--offline")
    assert (second.out, second.err) == ("", "Nothing to remove: no marker here is proven removable.\n")


def test_what_is_refused_is_listed_and_the_rest_of_its_file_still_goes(code, remove_all):
    stuck = macro(2, 0, "#else\n#error too old")
    code.commit({"a.c": macro(1, 0) + stuck + macro(3, 0)})
    result = remove_all("--offline", "--write", "--format", "json")
    assert ids(result, "removed") == ["WORKAROUND_ISSUE_1", "WORKAROUND_ISSUE_3"]
    assert [(one["id"], one["line"]) for one in result.json["refused"]] == [("WORKAROUND_ISSUE_2", 8)]
    assert read(code, "a.c") == stuck


def test_of_two_that_can_each_go_alone_and_not_together_one_stays(code, remove_all):
    declaration = "int helper(void);"
    code.commit({"a.c": macro(1, 0, declaration) + macro(2, 0, declaration) + "int f(void) { return helper(); }\n"})
    result = remove_all("--offline", "--write", "--format", "json")
    assert ids(result, "refused")[-1] == "WORKAROUND_ISSUE_2"
    assert declaration in read(code, "a.c")


def test_what_only_the_patch_makes_dead_goes_too(code, remove_all):
    inner = "#if WORKAROUND_ISSUE_1\n#define WORKAROUND_ISSUE_2 1\n#else\n#define WORKAROUND_ISSUE_2 0\n#endif\n"
    use = "#if WORKAROUND_ISSUE_2\nslow();\n#endif\n"
    code.commit({"a.c": f"first();\n#define WORKAROUND_ISSUE_1 0\n{inner}between();\n{use}last();\n"})
    result = remove_all("--offline", "--format", "json")
    assert ids(result, "removed") == ["WORKAROUND_ISSUE_1", "WORKAROUND_ISSUE_2"]
    subprocess.run(["git", "apply"], input=result.json["patch"].encode(), cwd=code.path, check=True)
    assert read(code, "a.c") == "first();\nbetween();\nlast();\n"


@pytest.mark.parametrize(
    ("args", "path", "files"),
    [
        ((), "lib", ["lib/a.c"]),
        (("--path", "*.py"), "", ["a.py", "b.py"]),
        (("--kind", "workaround"), "", ["lib/a.c"]),
        (("--verdict", "removable"), "", ["a.py", "lib/a.c"]),
        (("--rev", "HEAD"), "", ["a.py", "b.py", "lib/a.c"]),
    ],
)
def test_it_takes_the_filters_of_a_scan(code, remove_all, args, path, files):
    partly = "import sys\n\nif sys.version_info >= (3, 8) and fast:\n    new()\n"
    code.commit({**PROJECT, "a.py": OLD_PYTHON, "b.py": partly, "lib/a.c": macro(1, 0)})
    assert remove_all("--offline", "--format", "json", *args, path=path).json["files"] == files


def test_history_is_read_only_for_a_comment_that_may_be_stale(code, remove_all, monkeypatch):
    code.commit({"a.c": macro(1, 1), "b.c": macro(2, 0)})
    code.commit({"a.c": "// WORKAROUND_ISSUE_1 is for old drivers\n\nrun();\n"})
    assert ids(remove_all("--offline", "--format", "json"), "removed") == ["WORKAROUND_ISSUE_1", "WORKAROUND_ISSUE_2"]
    monkeypatch.delattr("bot.scan.dates.date_markers")
    assert remove_all("--offline", "--format", "json", "--path", "b.c", "--no-cache").json["files"] == ["b.c"]


def test_without_a_network_it_works_and_says_what_it_did_not_read(code, remove_all):
    code.commit({"a.c": macro(1, 0)})
    result = remove_all("--write")
    assert "No ticket and no decision, such as `/stopgap permanent`, was read" in result.err
    assert read(code, "a.c") == ""


@pytest.mark.parametrize("command", ["permanent WORKAROUND_ISSUE_1 for debugging", "snooze WORKAROUND_ISSUE_1 30d"])
def test_what_a_maintainer_has_held_stays(code, repo, apply, remove_all, command):
    code.commit({"a.c": macro(1, 0) + macro(2, 0)})
    issue = repo.issue(1)
    repo.issue(2)
    apply()
    issue.say(f"/stopgap {command}")
    apply()
    assert ids(remove_all("--format", "json"), "removed") == ["WORKAROUND_ISSUE_2"]
    assert len(ids(remove_all("--format", "json", "--offline"), "removed")) == 2


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--all", "WORKAROUND_ISSUE_1"], "no MARKER"),
        (["--all", "--keep"], "--keep is for one workaround"),
        ([], "give --all"),
        (["WORKAROUND_ISSUE_1", "--kind", "skip"], "choose what --all removes"),
    ],
)
def test_a_mix_of_the_two_forms_is_an_error(stopgap, args, words):
    result = stopgap("remove", *args)
    assert result.code == 2
    assert words in result.err


def test_what_only_an_unsupported_compiler_saw_is_not_looked_for_in_other_files(code, remove_all, monkeypatch):
    old = "#if defined(__GNUC__) && __GNUC__ < 3\nusing namespace lib;\nusing lib::root;\n#endif\n"
    user = "int f(lib::Number n) { return root(n); }\n"
    code.commit({"lib.hpp": "namespace lib { struct Number {}; int root(Number); }\n", "a.cpp": old + user})
    monkeypatch.delattr("bot.flows.patching.files.TreeFiles.holding")
    remove_all("--offline", "--write", "--minimum", "gcc=5", "--minimum", "clang=5")
    assert read(code, "a.cpp") == user
