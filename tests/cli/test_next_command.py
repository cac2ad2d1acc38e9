"""Each command that the terminal offers runs as it is printed, and sees what the first command saw."""

import pytest

from tests.support import trials
from tests.support.offered import run_as_printed, shell_commands
from tests.support.repos import macro

COMPAT = "import sys\nif sys.version_info < (3, 8):\n    old()\nif sys.version_info < (3, 12):\n    newer()\n"
PYPROJECT = '[project]\nname = "widget"\nrequires-python = ">=3.10"\n'


@pytest.fixture
def typed(code, tmp_path, monkeypatch):
    """Without any one of these options, a command fails or sees other markers."""
    files = {"a.c": macro("WORKAROUND_ISSUE_7") + macro("WORKAROUND_OLD", 0), "b.c": macro("WORKAROUND_HIDDEN", 0)}
    commit = code.commit(files | {"compat.py": COMPAT, "pyproject.toml": PYPROJECT, "CODEOWNERS": "*.c @acme/kernels"})
    code.commit({"a.c": "", "compat.py": ""})
    (tmp_path / "it's mine.yml").write_text("exclude: [b.c]")
    monkeypatch.chdir(tmp_path)
    return ("widget", "--repo", "acme/widget", "--config", "it's mine.yml", "--rev", commit)


@pytest.mark.parametrize("format", ["table", "markdown"])
@pytest.mark.parametrize(
    ("words", "shows"),
    [
        (["scan"], "REMOVABLE (2)"),
        (["scan", "--verdict", "removable"], "-#define WORKAROUND_OLD"),
        (["sweep", "--offline"], "-#define WORKAROUND_OLD"),
        (["sweep", "--offline", "--owner", "@acme/kernels", "--kind", "todo", "--kind", "workaround"], "-#define"),
        (["sweep", "--offline", "--verdict", "unknown"], "acme/widget#7"),
        (["sweep", "--offline", "--minimum", "python=3.12"], "-    newer()"),
        (["versions"], "-    old()"),
    ],
)
def test_the_table_ends_with_a_command_that_runs(stopgap, typed, words, shows, format):
    out = stopgap(*words, *typed, "--format", format).out
    *_, last = offered = shell_commands(out)
    results = [run_as_printed(stopgap, command).out for command in offered]
    assert (shows in results[-1], "HIDDEN" in results[-1], out.split()[-1] == last.split()[-1]) == (True, False, True)
    assert format == "markdown" or max(map(len, out.splitlines())) <= 80


def test_versions_offers_the_next_minimum_when_nothing_is_dead(stopgap, typed):
    (command,) = shell_commands(stopgap("versions", *typed, "--minimum", "python=3.7").out)
    assert "sys.version_info < (3, 8)" in run_as_printed(stopgap, command).out


@pytest.mark.parametrize(
    "words",
    [
        ["explain", "WORKAROUND_OLD", "--offline"],
        ["explain", "compat.py:4", "--offline"],
        ["explain", "nothing"],
        ["remove", "WORKAROUND_OLD"],
        ["remove", "--all", "--offline"],
        ["check", "--base", "main", "--offline"],
    ],
)
def test_what_the_other_commands_offer_runs(stopgap, code, monkeypatch, words):
    code.commit(
        {"a.c": macro("WORKAROUND_OLD", 0), "compat.py": COMPAT, "pyproject.toml": PYPROJECT.replace("10", "7")}
    )
    code.git("switch", "--quiet", "--create", "topic")
    code.commit({"b.c": macro("WORKAROUND_NEW"), "pyproject.toml": PYPROJECT})
    monkeypatch.chdir(code.path)
    result = stopgap(*words)
    offered = shell_commands(result.out + result.err)
    assert result.out or offered
    for command in offered:
        run_as_printed(stopgap, command)


@pytest.mark.tool
def test_a_trial_ends_with_a_command_that_runs(stopgap, code, tmp_path, monkeypatch):
    code.commit({"test_a.py": trials.skipped(mended="pass", broken="assert False")})
    monkeypatch.chdir(code.path)
    monkeypatch.setenv("RUN_LOG", str(tmp_path / "log"))
    (tmp_path / "once.yml").write_text("evidence: {passes: 1}")
    out = stopgap("trial", "--repo", "acme/widget", "--config", tmp_path / "once.yml", "--", *trials.PYTEST).out
    (command,) = shell_commands(out)
    run_as_printed(stopgap, command)
    assert (code.path / "test_a.py").read_text().count("mark.skip") == 1


def test_the_dashboards_shell_commands_run_in_a_clone(stopgap, code, repo, apply, monkeypatch):
    partly = "import sys\nif sys.version_info < (3, 8) or slow():\n    old()\n"
    code.commit({"compat.py": partly, "pyproject.toml": PYPROJECT, "a.c": macro("WORKAROUND_OLD", 0)})
    apply()
    monkeypatch.chdir(code.path)
    for command in shell_commands(repo.dashboard.body):
        run_as_printed(stopgap, command)
    assert "version_info" not in (code.path / "compat.py").read_text()


def test_a_sweep_shows_the_title_the_date_and_the_owner_as_text(stopgap, code, repo):
    repo.issue(7, title="Wrong \x1b[2J sums @octocat")
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7"), "CODEOWNERS": "* @acme/kernels"})
    args = (code.path, "--repo", "acme/widget")
    out = stopgap("sweep", *args).out
    assert "  WORKAROUND_ISSUE_7  [on, added 2024-03-05, @acme/kernels]" in out
    assert "acme/widget#7: Wrong \N{REPLACEMENT CHARACTER}[2J sums @octocat" in out
    assert "sums @octocat` | 2024-03-05 | `@acme/kernels` |" in stopgap("sweep", *args, "--format", "markdown").out
    assert "  #7      kernels" in stopgap("scan", *args).out


def test_a_scan_with_owners_fits_eighty_columns(stopgap, code):
    test = (
        f'@pytest.mark.skip("https://github.com/other/{"library" * 5}/issues/12345")\ndef test_{"long_" * 20}(): a()\n'
    )
    code.commit({"test_a.py": "\n" * 10_000 + test, "CODEOWNERS": f"* @acme/{'team' * 9} @alice"})
    table = stopgap("scan", code.path).out.partition("Next")[0]
    assert ("OWNER" in table, max(map(len, table.splitlines()))) == (True, 80)


def test_dead_version_tests_have_their_dates_and_the_oldest_comes_first(stopgap, code, repo, apply):
    code.commit({"z.py": COMPAT, "pyproject.toml": PYPROJECT}, date="2019-01-01")
    code.commit({"a.py": COMPAT, "z.py": f"# Moved down.\n{COMPAT}"}, date="2021-01-01")
    apply()
    for text in (stopgap("sweep", code.path, "--offline").out, repo.dashboard.body):
        assert text.index("2019-01-01") < text.index("2021-01-01")
    assert apply("--no-history").actions == []
