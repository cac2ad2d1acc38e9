"""`stopgap explain`."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.markers import Planted, comment, dangling, guess, named, skip
from tests.support.repos import macro


@pytest.fixture
def explain(code, repo, monkeypatch, stopgap):
    Planted(code, monkeypatch)(
        named("WORKAROUND_ISSUE_7", guess(7)),
        named("WORKAROUND_ISSUE_70", guess(70), path="src/gemm.cpp"),
        dangling("WORKAROUND_GONE", on="2025-01-01"),
        skip(0x10, 8, why="it is an expected failure"),
        skip(0x20, name="t.Skip", gate=True, why="it depends on a condition"),
        comment(0x30, name="TODO"),
    )
    repo.issue(7).close()
    repo.issue(70, filed=datetime(2025, 1, 1, tzinfo=UTC))
    repo.issue(8)
    return lambda marker, *args: stopgap("explain", marker, code.path, "--repo", "acme/widget", *args)


def test_it_tells_all_of_one_marker_and_reads_only_its_tickets(explain, hub):
    assert explain("skip-000001").out.splitlines() == [
        "skip-0000010",
        "  A skip (pytest.mark.xfail). It is debt, because it is an expected failure.",
        "",
        "VERDICT: tracked",
        "  acme/widget#8 is open.",
        "",
        "SITES (1)",
        "  tests/test_conv.py:16 (use, in test_conv)",
        "      pytest.mark.xfail()",
        "",
        "LINKS (1)",
        "  acme/widget#8: tracks, from its comment.",
        "",
        "HISTORY",
        "  Introduced in aaaaaaaaa on 2024-03-05.",
    ]
    assert hub.writes == []
    assert all("/issues/8" in line for line in hub.requests + hub.batched if re.search(r"/issues/\d", line))


@pytest.mark.parametrize(
    ("wanted", "id"),
    [
        ("workaround_issue_7", "WORKAROUND_ISSUE_7"),
        ("T.SKIP", "skip-0000020"),
        ("todo-", "todo-0000030"),
        ("./src/gemm.cpp:3", "WORKAROUND_ISSUE_70"),
        ("test_conv.py:16", "skip-0000010"),
    ],
)
def test_ways_to_name_a_marker(explain, wanted, id):
    assert list(explain(wanted, "--format=json").markers) == [id]


@pytest.mark.parametrize(
    ("wanted", "hint"),
    [
        ("skip-", "2 markers: skip-0000010 (tests/test_conv.py:16) and skip-0000020"),
        ("WORKAROUND_GNOE", "The nearest: WORKAROUND_GONE"),
        ("tests/test_conv.py:30", "The nearest: skip-0000020"),
        ("", "`stopgap scan` lists the ids"),
    ],
)
def test_an_unknown_or_ambiguous_marker_is_exit_2_with_the_nearest(explain, wanted, hint):
    run = explain(wanted)
    assert (run.code, run.out, hint in run.err) == (2, "", True), run.err


@pytest.mark.parametrize("format", ["table", "markdown", "json"])
def test_every_format_has_the_doubt_the_deletion_the_gate_and_why_a_date_is_missing(explain, format):
    def told(*args):
        return " ".join(explain(*args, "--format", format).out.split())

    assert "it was opened on 2025-01-01" in told("WORKAROUND_ISSUE_70")
    assert "deleted in ddddddddd on 2025-01-01" in told("WORKAROUND_GONE")
    assert "it depends on a condition" in told("t.Skip")
    assert "--no-history was given" in told("TODO", "--no-history")
    assert "#define WORKAROUND_ISSUE_7 1" in told("WORKAROUND_ISSUE_7")


def test_offline_or_with_github_down_it_judges_from_the_code(explain, hub, monkeypatch):
    run = explain("WORKAROUND_ISSUE_7", "--offline")
    assert ("VERDICT: unknown" in run.out, run.err, hub.requests) == (True, "", [])
    hub.fail("GET ", 503, times=99)
    run = explain("WORKAROUND_ISSUE_7")
    assert (run.code, "VERDICT: unknown" in run.out, "No ticket was read" in run.err) == (0, True, True)


def test_it_says_why_a_real_marker_has_no_date_or_is_not_shown(code, tmp_path, stopgap):
    def told(marker, path):
        run = stopgap("explain", marker, path, "--offline")
        return " ".join((run.out + run.err).split())

    code.commit({"a.c": macro("WORKAROUND_A"), "x/b.c": macro("WORKAROUND_B")})
    code.configure("exclude: [x]")
    code.write({"c.c": macro("WORKAROUND_C")})
    code.git("clone", "--quiet", "--depth=1", code.path.as_uri(), str(tmp_path / "shallow"))
    assert "this clone is shallow" in told("WORKAROUND_A", tmp_path / "shallow")
    assert "excluded by the config" in told("WORKAROUND_B", code.path)
    assert "no commit has it yet" in told("WORKAROUND_C", code.path)


@pytest.mark.parametrize("wanted", ["Conv.Large", "Large"])
def test_a_skip_can_be_named_by_its_test(code, stopgap, wanted):
    code.commit(
        {"a.cpp": "".join(f'TEST(Conv, {name}) {{ GTEST_SKIP() << "hangs"; }}\n' for name in ("Large", "TooLarge"))}
    )
    (found,) = stopgap("explain", wanted, code.path, "--offline", "--format=json").markers.values()
    assert found["sites"][0]["test"] == "Conv.Large"
