"""The commands that the HTML report offers: each runs in a shell as it is printed, or a reason stands in its place."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.offered import shell_commands
from tests.support.reports import gtest
from tests.support.repos import macro
from tests.support.tools import program

DEAD, CLOSED, STUCK = "WORKAROUND_DEAD", "WORKAROUND_ISSUE_7", "WORKAROUND_STUCK"
SKIP = 'TEST(Conv, Large) {\n  GTEST_SKIP() << "Hangs, until 2020-01-01";\n  EXPECT_TRUE(run());\n}\n'
USED_ELSEWHERE = f"#define {STUCK} 0\n#if {STUCK}\nint helper();\n#endif\nint f() {{ return helper(); }}\n"
OLD_PYTHON = "import sys\n\nif sys.version_info < (3, 12):\n    old()\nelse:\n    new()\n"


def offers_in(page):
    """By each row's name."""
    rows = json.loads(re.search(r'(?s)id="data">(.*?)</script>', page)[1])["markers"]
    return {row["name"]: row["offers"] for row in rows}


@pytest.fixture
def report(stopgap):
    def run(*args):
        result = stopgap(*args, "--format", "html")
        assert result.code == 0, result.err
        return result.out

    return run


@pytest.fixture
def run_all():
    """Gives what each command printed."""

    def run(page):
        in_rows = [command for offers in offers_in(page).values() for _, command, _ in offers if command]
        env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        printed = {}
        for command in dict.fromkeys([*shell_commands(page.partition("<script")[0]), *in_rows]):
            done = subprocess.run([program("bash"), "-c", command], env=env, capture_output=True, text=True)
            assert done.returncode == 0, f"{command}: {done.stderr}"
            printed[command] = done.stdout
        return printed

    return run


def output_of(verb, printed):
    return "".join(text for command, text in printed.items() if command.split()[1] == verb)


@pytest.mark.tool
def test_every_command_runs_with_the_options_that_made_the_report(code, report, run_all, tmp_path, monkeypatch):
    code.commit({"a.cpp": "#define QUIRK_DEAD 0  // See #9\n", "conv.cpp": SKIP, "old.py": OLD_PYTHON})
    code.commit({"a.cpp": None, "conv.cpp": None, "old.py": None})
    folder, config = "-my 'widget' $(false)", "own\tconfig.yml"
    code.path.rename(tmp_path / folder)
    (tmp_path / config).write_text("markers: [{pattern: QUIRK_, kind: workaround}]")
    monkeypatch.chdir(tmp_path)
    options = ("--repo", "acme/widget", "--config", config, "--rev", "HEAD~", "--offline", "--minimum", "python=3.12")
    printed = run_all(report("sweep", f"./{folder}", *options))
    assert "-#define QUIRK_DEAD 0" in output_of("remove", printed)
    assert "-    old()" in output_of("remove", printed)
    assert "-  GTEST_SKIP()" in output_of("probe", printed)
    assert output_of("explain", printed).count("removable") == 2
    assert [command.split()[1] for command in printed if "--offline" not in command] == ["sweep"]
    assert "QUIRK_DEAD" in offers_in((tmp_path / "report.html").read_text())


@pytest.mark.tool
def test_the_commands_run_after_a_sweep_by_name_that_read_its_tickets(code, repo, report, run_all, monkeypatch):
    code.commit({"a.cpp": macro(CLOSED), "b.cpp": USED_ELSEWHERE})
    repo.issue(7).close()
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    monkeypatch.chdir(code.path.parent)
    printed = run_all(report("sweep", "acme/widget"))
    assert f"-#define {CLOSED} 1" in output_of("remove", printed)
    assert "acme/widget#7 was closed" in output_of("explain", printed)


def test_at_the_top_of_a_clone_the_commands_name_no_path(code, report, monkeypatch):
    code.commit({"src/a.cpp": macro(DEAD, 0)})
    monkeypatch.chdir(code.path)
    assert offers_in(report("scan"))[DEAD][0][1] == f"stopgap remove {DEAD}"
    assert offers_in(report("scan", "src"))[DEAD][0][1] == f"stopgap remove {DEAD} ./src"
    monkeypatch.chdir(code.path / "src")
    assert "Run the commands in the clone's folder <code>src</code>" in report("scan")


@pytest.mark.parametrize(
    ("verb", "files"),
    [
        ("remove", {"a.cpp": USED_ELSEWHERE}),
        ("remove", {"a.h": USED_ELSEWHERE.partition("int f")[0], "b.cpp": '#include "a.h"\nint x = helper();\n'}),
        ("probe", {"a.cpp": 'TEST(A, B) {\n  run(), GTEST_SKIP() << "Hangs, until 2020-01-01";\n}\n'}),
    ],
)
def test_the_reason_of_a_refusal_stands_in_place_of_the_command(code, report, stopgap, verb, files):
    code.commit(files)
    page = report("scan", code.path, "--rev", "HEAD")
    (id,) = stopgap("scan", code.path, "--format", "json").markers
    refused = stopgap(verb, id, code.path)
    (((_, command, obstacles), _),) = offers_in(page).values()
    assert (refused.code, command, obstacles) == (1, "", refused.err.splitlines()[:-1])
    assert f"stopgap {verb}" not in page


def test_of_a_file_s_skips_only_the_one_that_cannot_be_lifted_has_no_probe(code, report):
    code.commit({"a.cpp": SKIP + SKIP.replace("Large", "Odd").replace("GTEST", "run(), GTEST")})
    offers = offers_in(report("scan", code.path))
    assert offers["Conv.Large"][0][1].startswith("stopgap probe skip-")
    assert offers["Conv.Odd"][0][2][0].startswith("a.cpp:6: ")


def test_a_narrowable_skip_gets_the_patch_that_narrows_it(code, report, stopgap, tmp_path, monkeypatch):
    code.configure("evidence: {passes: 1}")
    code.commit({"conv.cpp": SKIP})
    monkeypatch.chdir(code.path)
    for platform, outcome in {"linux": "pass", "windows": "fail"}.items():
        (tmp_path / "run.xml").write_text(gtest({"Conv.Large": outcome}))
        added = stopgap("evidence", "add", "--repo", "acme/widget", "--platform", platform, tmp_path / "run.xml")
        assert added.code == 0, added.err
    caption, command, _ = offers_in(report("scan", "--repo", "acme/widget"))["Conv.Large"][0]
    assert caption == "Print the patch that narrows it"
    assert "_WIN32" in stopgap(*command.split()[1:]).out


def test_many_patches_are_tried_in_batches_with_no_search_of_the_tree_and_then_cached(code, report, monkeypatch):
    files = {f"f{n}.cpp": macro(f"WORKAROUND_N{n}", 0) for n in range(20)}
    arguments = ("scan", code.path, "--rev", "HEAD", "--no-history")
    code.commit(files | {"unclosed.h": f"#define {STUCK} 0\n#if {STUCK}\n"})
    report(*arguments, "--kind", "todo")  # scans, and has no patch to try
    monkeypatch.setattr("bot.scan.tree.CommitTree.search", lambda *_: pytest.fail("The tree was searched"))
    first = offers_in(report(*arguments))
    assert [name for name, offers in first.items() if not offers[0][1]] == [STUCK]
    monkeypatch.setattr("bot.flows.page.patches.Remover", None)
    assert offers_in(report(*arguments)) == first
