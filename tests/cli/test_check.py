"""`stopgap check`: given this base and this change, exactly these findings."""

import io
import shlex
from pathlib import Path

import pytest
import yaml

from tests.support.repos import macro

STRICT = "check: {untracked: fail, closed_ticket: fail, closing_keyword: fail, invalid_config: fail}\n"
CONFIG = ".github/stopgap.yml"
SEVEN, SLOW = macro("WORKAROUND_ISSUE_7"), macro("WORKAROUND_SLOW")


def gtest(name, body='GTEST_SKIP() << "crashes";'):
    return f"TEST(Conv, {name}) {{\n  {body}\n  run();\n}}\n"


def found(result):
    return [(finding["rule"], f"{finding['path']}:{finding['line']}") for finding in result.json["findings"]]


def said(result):
    return " ".join(finding["message"] for finding in result.json["findings"])


NO_CHANGE = {
    "a moved file": ({"a.cpp": SLOW + gtest("A")}, {"a.cpp": None, "lib/b.cpp": "\n\n" + SLOW + gtest("A")}),
    "a reformatting": (
        {"a.cpp": "#define WORKAROUND_X (V<5)\nint a = WORKAROUND_X + WORKAROUND_X;\n" + gtest("A")},
        {
            "a.cpp": "#define WORKAROUND_X (V < 5) // why\nint a = WORKAROUND_X\n  + WORKAROUND_X;\n"
            + gtest("A", 'GTEST_SKIP()\n    << "crashes";')
        },
    ),
    "a move to another area": (
        {CONFIG: STRICT + "areas: {one: {}, two: {}}", "one/a.cpp": SLOW + gtest("A")},
        {"one/a.cpp": None, "two/a.cpp": SLOW + gtest("A")},
    ),
    "a moved lit test": ({"t/a.ll": "; RUN: x\n; XFAIL: *\n"}, {"t/a.ll": None, "u/b.ll": "; RUN: x\n; XFAIL: *\n"}),
    "gates": (
        {"a.cpp": gtest("A", "SKIP_IF_NO_DEVICES();")},
        {"a.cpp": None, "test_b.py": "import pytest\nnp = pytest.importorskip('numpy')\n"},
    ),
    "old debt that the config uncovers": ({CONFIG: STRICT + "exclude: [a.c]", "a.c": SLOW}, {CONFIG: STRICT}),
}


@pytest.mark.parametrize("case", NO_CHANGE)
def test_this_is_no_change(change, case):
    base, head = NO_CHANGE[case]
    result = change({CONFIG: STRICT} | base, head, "--offline")
    assert (result.code, found(result)) == (0, [])


CHANGED = {
    "it was WORKAROUND_ISSUE_7": (SEVEN, macro("WORKAROUND_ISSUE_7_CONV")),
    "it was WORKAROUND_SLOW": (SLOW, macro("WORKAROUND_SLOW_CONV")),
    "it was a workaround comment": ("// Workaround for #7\nslow();\n", SEVEN),
    "it cited old/home#7 and now cites #7": ("// Workaround for old/home#7\n", "// Workaround for acme/widget#7\n"),
    "it was on and is now off": (SLOW, macro("WORKAROUND_SLOW", 0)),
    "is now named in comments only": (SLOW, "// once WORKAROUND_SLOW\n"),
    "its definition differs": (macro("WORKAROUND_X", "(V < 5)"), macro("WORKAROUND_X", "(V < 6)")),
    "it had 1 use and now has 2": (SLOW, SLOW + "int a = WORKAROUND_SLOW;\n"),
    "it cited #7 and now cites no ticket": (macro("WORKAROUND_SLOW", comment="Until #7 is fixed"), SLOW),
    "it was in Conv.Old": (gtest("Old"), gtest("New")),
    "its reason or its condition differs": (gtest("A"), gtest("A", 'GTEST_SKIP() << "crashes often";')),
    "it is still in the code, but silenced": (
        SLOW,
        SLOW.replace(" 1\n", " 1 // stopgap: ignore\n").replace("#if WORKAROUND_SLOW", "#if 1"),
    ),
    "is watched now": (gtest("A", 'GTEST_SKIP() << "crashes"; // stopgap: ignore'), gtest("A")),
}


@pytest.mark.parametrize("words", CHANGED)
def test_this_changes_old_debt_and_never_fails(change, words):
    before, after = CHANGED[words]
    result = change({CONFIG: STRICT, "a.cpp": before}, {"a.cpp": after}, "--offline")
    assert (result.code, [rule for rule, _ in found(result)]) == (0, ["changed"])
    assert words in said(result)


def test_of_two_twins_only_the_new_one_is_reported(change):
    assert found(change({"b.cpp": gtest("A")}, {"a.cpp": gtest("A")})) == [("untracked", "a.cpp:2")]


def test_a_skip_that_moves_to_another_test_is_new_debt(change):
    result = change({"a.cpp": gtest("One") + gtest("Two", "")}, {"a.cpp": gtest("One", "") + gtest("Two")})
    assert found(result) == [("untracked", "a.cpp:6"), ("removed", "a.cpp:2")]


def test_new_markers_are_judged_by_their_tickets_and_no_other_is_read(change, repo, hub):
    repo.issue(7).close()
    repo.issue(8)
    repo.issue(9).close("not_planned")
    repo.issue(10, pull="merged").close()
    head = {f"{n}.c": macro(f"WORKAROUND_ISSUE_{n}") for n in (8, 9, 10, 11)}
    result = change({"7.c": SEVEN}, head | {"x.c": SLOW})
    assert found(result) == [
        ("untracked", "10.c:2"),
        ("missing_ticket", "11.c:2"),
        ("closed_ticket", "9.c:2"),
        ("untracked", "x.c:2"),
        ("added", "8.c:2"),
    ]
    assert "the link to acme/widget#10 is doubtful" in said(result) and "#9 was closed as not planned" in said(result)
    assert (result.code, len(result.json["added"]), hub.writes) == (0, 5, [])
    assert "1 ticket could not be read (acme/widget#11)" in result.err
    assert not any("/issues/7" in line for line in hub.requests + hub.batched)


def test_a_change_that_touches_no_marker_asks_github_nothing(change, hub):
    assert (change({"a.c": SEVEN}, {"b.c": "int b;"}).err, hub.requests) == ("", [])


@pytest.mark.parametrize(("args", "why"), [(["--offline"], "--offline was given"), ([], "GitHub is unreachable")])
def test_it_says_when_it_cannot_read_a_ticket(change, args, why):
    result = change({CONFIG: STRICT}, {"a.c": SEVEN}, *args)
    assert (result.code, found(result)) == (0, [("added", "a.c:2")])
    assert why in result.err and why in result.json["warnings"][0]


def test_a_commit_that_closes_the_issue_of_a_marker_that_stays(change, check, code):
    result = change({CONFIG: STRICT, "a.c": SEVEN}, {"b.c": "int b;"}, "--offline", message="Mend it\n\nFixes #7")
    assert (result.code, found(result)) == (1, [("closing_keyword", "a.c:2")])
    code.write({"a.c": None})
    assert (check("--offline").code, found(check("--offline"))) == (0, [("removed", "a.c:2")])


def test_a_marker_that_keeps_an_open_ticket_may_lose_another(change, check, repo, monkeypatch):
    repo.issue(7), repo.issue(8)
    assert found(change({"a.c": macro("WORKAROUND_SLOW", comment="For #7 and #8")}, {}, message="Fixes #7")) == []
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Closes #8")))
    assert found(check("--description", "-")) == [("closing_keyword", "a.c:2")]


def test_an_old_number_means_the_old_repository_and_a_new_one_this(change, check):
    base = {
        CONFIG: STRICT + "renumbered: [{before: 2020-04-27, repo: old/home}]",
        "a.c": SEVEN,
        "b.c": macro("WORKAROUND_ISSUE_6"),
    }
    head = {"b.c": None, "c.c": macro("WORKAROUND_ISSUE_8", comment="new")}
    result = change(base, head, "--offline", message="Fixes #7, fixes #8")
    assert found(result) == [("closing_keyword", "c.c:2"), ("removed", "b.c:2")]
    assert "tracked by old/home#6" in said(result)
    undated = check("--offline", "--no-history")
    assert found(undated) == found(result) and "`renumbered` needs the history" in undated.err


def test_an_issue_that_is_younger_than_the_marker_is_not_its_ticket(change, repo, hub):
    repo.issue(7, filed=hub.now)
    assert found(change({"a.c": SEVEN}, {}, message="Fixes #7")) == []


def test_the_base_decides_what_fails_and_what_is_read(change, check, code):
    result = change({CONFIG: STRICT}, {CONFIG: "check: {untracked: off}\nexclude: [a.c]", "a.c": SLOW})
    assert (result.code, found(result)) == (1, [("untracked", "a.c:2")])
    code.git("switch", "--quiet", "main")
    code.commit({CONFIG: "check: {untracked: off, added: off}", "later.c": SEVEN})
    result = check("--rev", "topic")
    assert (result.code, found(result), result.json["removed"]) == (0, [], [])


def test_a_first_config_says_what_to_read_and_makes_nothing_fail(change):
    result = change({}, {CONFIG: STRICT + "exclude: [a.c]", "a.c": SEVEN, "b.c": SLOW})
    assert (result.code, found(result)) == (0, [("untracked", "b.c:2")])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exclude: []\nexlude: []", "Did you mean `exclude`?"),
        ("check:\n  added: yes", "must be off, note, warn or fail"),
    ],
)
def test_an_invalid_config_is_a_finding_at_its_line(change, text, words):
    result = change({CONFIG: STRICT}, {CONFIG: text})
    assert (result.code, found(result)) == (1, [("invalid_config", f"{CONFIG}:2")])
    assert words in said(result)


def test_a_config_that_was_invalid_before_is_not_the_changes_fault(change):
    result = change({CONFIG: "exlude: []"}, {"b.c": "int b;"})
    assert (result.code, found(result)) == (0, []) and "The base's config is invalid" in result.err


def test_an_incomplete_scan_calls_nothing_removed_and_nothing_old_new(change, check, code):
    change({CONFIG: STRICT, "a.c": SEVEN, "b.c": SLOW}, {"a.c": "int a;", "b.c": None, "c.c": SLOW + "\n"})
    code.lose("c.c")
    result = check("--rev", "topic", "--no-cache")
    assert (found(result), result.json["complete"]) == ([], False) and "nothing counts as removed" in result.err
    result = check("--base", "topic", "--no-cache")
    assert (result.code, found(result)) == (0, [])
    code.git("mv", "c.c", "d.c")
    result = check("--base", "topic", "--no-cache")
    assert result.code == 0 and "what looks new may be old" in result.err


def test_every_format_has_the_same_findings(change, check):
    change({CONFIG: STRICT, "old.c": SEVEN}, {"old.c": None, "a, 100%.c": SLOW})
    assert check("--format", "text").out.splitlines()[0] == "a, 100%.c:2: error [untracked]"
    assert "### Must be fixed" in check("--format", "markdown").out
    assert [line.rpartition("::")[0] for line in check("--format", "github").out.splitlines()] == [
        "::error file=a%2C 100%25.c,line=2,title=New marker with no ticket",
        "::notice title=Marker removed",
        "",
    ]
    sarif = check("--format", "sarif")
    (run,) = sarif.json["runs"]
    places = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    assert (sarif.code, places) == (1, ["a%2C%20100%25.c", "old.c"])
    assert [run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] for result in run["results"]] == [
        "untracked",
        "removed",
    ]


def test_the_hooks_read_what_is_being_committed(stopgap, code, monkeypatch, tmp_path):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    plain, with_message = ([*shlex.split(hook["entry"])[1:], *hook.get("args", ())] for hook in hooks)
    monkeypatch.chdir(code.path)
    code.write({"a.c": SEVEN, "scratch.c": SLOW})
    code.git("add", "a.c")
    assert stopgap(*plain).out.endswith("1 marker added.\n")  # the first commit has no base
    code.git("commit", "--quiet", "--message=First")
    (tmp_path / "message").write_text("Mend\n# Fixes #7\n# ------ >8 ------\n+ fixes #7\n")
    assert stopgap(*with_message, tmp_path / "message").out.startswith("No marker changed")
    (tmp_path / "message").write_text("Fixes #7\n")
    assert "[closing_keyword]" in stopgap(*with_message, tmp_path / "message").out


def test_debt_that_a_merge_brings_in_fails_nothing(change, check, code):
    change({CONFIG: STRICT}, {"b.c": "int b;"})
    code.git("switch", "--quiet", "main")
    code.commit({"a.c": SLOW})
    code.git("switch", "--quiet", "topic")
    code.git("merge", "--no-commit", "main")
    assert (found(check()), check("--base", "HEAD").code) == ([], 0)


def test_a_base_that_cannot_be_compared_is_bad_usage(stopgap, change, code, tmp_path):
    change({"a.c": SEVEN}, {"b.c": "int b;"})
    code.git("clone", "--quiet", "--depth=1", "--no-single-branch", code.path.as_uri(), str(tmp_path / "shallow"))
    (tmp_path / "plain").mkdir()
    for path, base, words in (
        (code.path, "nowhere", "has no revision 'nowhere'"),
        (tmp_path / "shallow", "origin/main", "fetch-depth: 0"),
        (tmp_path / "plain", "main", "not in a git repository"),
    ):
        result = stopgap("check", path, "--base", base)
        assert result.code == 2 and words in result.err
