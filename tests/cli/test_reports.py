"""The tables of `scan` and `sweep`, and their filters."""

import subprocess
import sys

import pytest

from bot.model import Link
from bot.render.terminal import width
from tests.support.markers import comment, dangling, named, skip
from tests.support.repos import macro

LONG = "WORKAROUND_" + "VERY_" * 13 + "LONG"
DEEP = "src/" + "nested/" * 20 + "file.cpp"


@pytest.fixture
def run(code, plant, stopgap):
    plant(
        named(LONG, Link("https://bugs.example.invalid/" + "x" * 90, "tracks", "comment"), path=DEEP),
        named("WORKAROUND_OFF", Link("acme/widget#9", "doubtful", "comment", "it may be another's"), state="off"),
        dangling("WORKAROUND_GONE", on="2025-01-01"),
        comment(1, 7, 8, path="app/[id]/page.js"),
        skip(2, "some-organisation/some-repository#123456", name="it.skip", test="描画 \x1b[2J works " * 20),
        skip(3, name="GTEST_SKIP", gate=True),
        *(comment(number, 7, name="TODO", path="lib/util.c", text="word " * 40) for number in range(16, 46)),
    )

    def run(command, *args):
        offline = ["--offline"] if command == "sweep" else []
        return stopgap(command, code.path, "--repo", "acme/widget", *offline, *args)

    return run


@pytest.mark.parametrize("command", ["scan", "sweep"])
@pytest.mark.parametrize("args", [(), ("--kind=gate", "--kind=todo", "--kind=workaround", "--kind=skip")])
def test_no_line_is_over_80_columns_and_ids_stay_whole(run, code, command, args):
    out = run(command, *args).out.replace(str(code.path), "PATH")  # the next command has it, and cannot break it
    assert max(map(width, out.splitlines())) <= 80
    assert {LONG, "workaround-0000001", "skip-0000002"} <= set(out.split())
    assert "\x1b" not in out
    assert ("skip-0000003" in out, "GTEST_SKIP (1)" in out) == (bool(args), not args)
    assert out.count("todo-0") == (30 if args else 10 if command == "scan" else 0)
    assert "4 workarounds, 1 skip, 1 gate and 30 TODOs" in out


def test_the_table_shortens_local_tickets_and_marks_a_doubt(run):
    rows = [line.split() for line in run("scan").out.splitlines()]
    assert ["workaround-0000001", "1", "comment", "2024-03-05", "#7", "+1"] in rows
    assert ["WORKAROUND_OFF", "3", "off", "2024-03-05", "#9?"] in rows


@pytest.mark.parametrize("command", ["scan", "sweep"])
@pytest.mark.parametrize(
    ("args", "ids"),
    [
        ("--kind skip", "skip-0000002 skip-0000003"),
        ("--kind gate", "skip-0000003"),
        ("--verdict removable --verdict permanent", "WORKAROUND_OFF WORKAROUND_GONE skip-0000003"),
        ("--path tests/ --verdict unknown", "skip-0000002"),
        ("--path ./src/nested --path *.js", f"{LONG} workaround-0000001"),
        ("--path src --path !conv.cpp", LONG),
        ("--path app/[id]", "workaround-0000001"),
        ("--path src/conv.cpp --kind skip", ""),
    ],
)
def test_filters(run, command, args, ids):
    assert list(run(command, "--format=json", *args.split()).markers) == ids.split()
    for format in ("table", "markdown"):
        assert "(filtered from 36)" in " ".join(run(command, f"--format={format}", *args.split()).out.split())


def test_scan_says_which_verdicts_it_cannot_give_and_a_bad_pattern_is_an_error(run):
    assert "Use `stopgap sweep`" in run("scan", "--verdict", "outlived").err
    assert run("scan", "--path", "a\\").code == 2


def test_doubt_and_deleted_are_in_the_json_only_where_they_apply(run):
    markers = run("scan", "--format=json").markers
    assert {id: marker["deleted"] for id, marker in markers.items() if "deleted" in marker} == {
        "WORKAROUND_GONE": {"commit": "d" * 40, "date": "2025-01-01"}
    }
    assert [id for id, marker in markers.items() for link in marker["links"] if "doubt" in link] == ["WORKAROUND_OFF"]


def test_a_filter_leaves_the_plan_whole_and_apply_refuses_it(code, repo, hub, sweep):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    repo.issue(7)
    assert "takes no filter" in sweep("--apply", "--kind", "skip", expect=1).err
    assert hub.requests == []
    assert sweep("--kind", "skip").actions == sweep().actions


def test_scan_loads_nothing_that_it_does_not_need(code):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    program = "import sys, atexit, bot.cli; atexit.register(lambda: print(*sys.modules)); bot.cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "scan", code.path], capture_output=True, text=True, check=True
    )
    heavy = {"bot.assess", "bot.plan", "bot.render.markdown", "github", "jinja2", "pathspec", "pydantic", "rich"}
    assert not heavy & set(done.stdout.split())
