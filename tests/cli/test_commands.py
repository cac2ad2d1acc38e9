"""What a person at a terminal sees, above all when something is wrong."""

import socket
from pathlib import Path

import pytest

from tests.support.repos import macro

EXAMPLE = Path(__file__).parents[2] / "examples/widget"


def one_line(run, code=2):
    assert (run.code, run.out, run.err.count("\n")) == (code, "", 1), run.err
    return run.err


@pytest.fixture
def issue(code, repo):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7") + macro("WORKAROUND_OLD", 0)})
    return repo.issue(7)


def test_the_example_sweeps_offline_and_asks_github_nothing(hub, stopgap):
    run = stopgap("sweep", EXAMPLE, "--offline", "--no-history")
    assert (run.code, run.err, hub.requests) == (0, "", [])
    assert "REMOVABLE (1)\n  WORKAROUND_ISSUE_3" in run.out
    assert "SKIP_IF_ASAN in Conv.LargeTensor" in run.out
    assert max(map(len, run.out.splitlines())) <= 80


def test_a_dry_run_says_each_action_in_words_and_can_show_the_text(issue, code, stopgap):
    args = ("sweep", code.path, "--repo", "acme/widget")
    out = stopgap(*args).out
    assert "  #7\n      Post a status comment for WORKAROUND_ISSUE_7.\n      Add the label workaround.\n" in out
    assert "Backlog: 1 issue had lapsed" in out
    assert "> **Code that waits on this issue**" in stopgap(*args, "--format", "markdown").out


def test_scan_prints_text_and_markdown(issue, code, stopgap):
    args = ("scan", code.path, "--repo", "acme/widget")
    assert stopgap(*args).out.splitlines()[2:7] == [
        "WORKAROUNDS (2)",
        "  ID                  LINE  STATE  ADDED       TICKET",
        "a.c",
        "  WORKAROUND_ISSUE_7     2  on     2024-03-05  #7",
        "  WORKAROUND_OLD         7  off    2024-03-05",
    ]
    assert "| `WORKAROUND_OLD` | off |  | `a.c:7` |" in stopgap(*args, "--format", "markdown").out


@pytest.mark.parametrize("command", ["scan", "sweep"])
@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["/no/such/folder"], "does not exist"),
        (["a.c"], "is a file"),
        ([".", "--rev", "nope"], "has no revision 'nope'"),
        ([".", "--rev", "--all"], "has no revision '--all'"),
        ([".", "--repo", "widget"], "OWNER/NAME"),
        ([".", "--config", "none.yml"], "none.yml cannot be read"),
        ([".", "--config", "a.c"], "a.c:"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(issue, code, monkeypatch, stopgap, command, args, cause):
    monkeypatch.chdir(code.path)
    assert cause in one_line(stopgap(command, *args))


def test_a_mistyped_path_that_looks_like_a_repository_names_both_readings(hub, stopgap):
    assert "examples/widgit is no folder here" in one_line(stopgap("sweep", "examples/widgit"))
    assert "examples/widgit is no folder here" in one_line(stopgap("sweep", "examples/widgit", "--offline"))


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"GITHUB_TOKEN": "expired"}, "rejected the token"),
        ({"GITHUB_TOKEN": ""}, "needs credentials"),
        ({"GITHUB_TOKEN": "a\nb"}, "Copy the token again"),
        ({"GITHUB_API_URL": "localhost"}, "not a plain URL"),
        ({"GITHUB_API_URL": "http://127.0.0.1:1"}, "GitHub is unreachable"),
        ({"STOPGAP_APP_ID": "1"}, "has no key"),
        ({"STOPGAP_APP_ID": "1", "STOPGAP_PRIVATE_KEY": "secret"}, "not an RSA private key"),
        ({"STOPGAP_APP_ID": "1", "STOPGAP_PRIVATE_KEY_FILE": "/no/such.pem"}, "cannot be read"),
        ({"STOPGAP_APP_ID": "1", "STOPGAP_PRIVATE_KEY_FILE": "~no-such-user/app.pem"}, "cannot be read"),
    ],
)
def test_a_bad_environment_is_one_line_and_exit_2(issue, hub, monkeypatch, sweep, env, cause):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert cause in one_line(sweep("--apply", expect=2))
    assert hub.writes == []


def test_an_app_that_is_rejected_or_not_installed(issue, hub, monkeypatch, sweep, become_app):
    become_app()
    hub.installed = False
    assert "not installed on acme/widget" in one_line(sweep(expect=2))
    monkeypatch.setenv("STOPGAP_APP_ID", "999")
    assert "rejected the App's credentials" in one_line(sweep(expect=2))


@pytest.mark.parametrize("listens", [False, True])
def test_with_github_down_or_silent_a_dry_run_says_so_and_judges_from_the_code(issue, monkeypatch, sweep, listens):
    monkeypatch.setattr("bot.github.client._FIRST_TIMEOUT", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        run = sweep()
    assert ("did not answer in time" if listens else "GitHub is unreachable") in run.err
    assert (run.verdicts, run.actions) == ({"WORKAROUND_ISSUE_7": "unknown", "WORKAROUND_OLD": "removable"}, [])


def test_when_github_goes_down_midway_the_sweep_stops_asking(code, repo, hub, sweep):
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{number}") for number in range(1, 50))})
    hub.fail(r"/issues/\d+", 503, times=999)
    assert set(sweep().verdicts.values()) == {"unknown"}
    assert len(hub.requests) < 20


def test_with_no_token_it_reads_states_first_and_says_what_the_limit_cut_off(code, repo, hub, monkeypatch, sweep):
    monkeypatch.delenv("GITHUB_TOKEN")
    code.commit({"a.c": "".join(macro(f"WORKAROUND_ISSUE_{number}") for number in range(10, 80))})
    for number in range(10, 80):
        repo.issue(number).close()
    run = sweep()
    assert list(run.verdicts.values()) == ["outlived"] * 58 + ["unknown"] * 12
    assert "12 tickets could not be read (acme/widget#68," in run.err
    assert "Set GITHUB_TOKEN" in run.err
    assert len(hub.requests) == 61


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"STOPGAP_WEBHOOK_SECRET": ""}, "STOPGAP_WEBHOOK_SECRET is not set"),
        ({"STOPGAP_APP_ID": "", "STOPGAP_PRIVATE_KEY": ""}, "Set STOPGAP_APP_ID"),
        ({"STOPGAP_APP_ID": "999"}, "rejected the App's credentials"),
        ({"STOPGAP_SWEEP_INTERVAL": "daily"}, "such as 3600"),
        ({"STOPGAP_DATA_DIR": "/dev/null/data"}, "Set STOPGAP_DATA_DIR"),
        ({"STOPGAP_DATABASE_URL": "sqlite:////no/such/db"}, "cannot be opened"),
        ({"STOPGAP_JIRA_URL": "http://127.0.0.1:9"}, "STOPGAP_JIRA_REPOSITORIES must list"),
        ({"PORT": "http"}, "PORT is 'http'"),
    ],
)
def test_serve_checks_its_settings_first(monkeypatch, stopgap, become_app, env, cause):
    become_app()
    for name, value in ({"STOPGAP_WEBHOOK_SECRET": "secret", "PORT": "0"} | env).items():
        monkeypatch.setenv(name, value)
    assert cause in one_line(stopgap("serve", "--host", "127.0.0.1"))


@pytest.mark.parametrize(
    "options",
    [(), ("--no-history", "--format", "json"), ("--rev", "HEAD~", "--repo", "a/b"), ("--config", "missing.yml")],
)
def test_options_may_stand_before_or_after_the_path(code, stopgap, options):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    code.commit({"b.c": macro("WORKAROUND_ISSUE_8")})
    before = stopgap("scan", *options, code.path)
    assert stopgap("scan", code.path, *options) == before
    assert "ISSUE_7" in before.out or "missing.yml" in before.err
