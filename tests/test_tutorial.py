"""Someone who follows the tutorial or a how-to page gets what it says."""

import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.manual import PAGES, ROOT, shows, steps
from tests.support.tools import program

END = "--- end of a step ---\n"


@pytest.mark.tool
def test_the_tutorial_runs_in_one_shell_and_prints_what_it_shows(tmp_path, monkeypatch):
    setup, *rest = (step for example in PAGES[ROOT / "docs/tutorial.md"].examples for step in steps(example))
    assert setup == ("script/setup dev", None)  # it made the environment in which this test runs
    clone = tmp_path / "stopgap"
    shutil.copytree(ROOT / "examples", clone / "examples")
    (clone / ".venv").symlink_to(sys.prefix)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # the example needs none, and they slow down each run

    script = "".join(f"{line}\nprintf -- '{END}'\n" for line, _ in rest)
    done = subprocess.run(
        [program("bash"), "-e", "-c", script],
        cwd=clone,
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    assert done.returncode == 0, done.stdout
    for (line, shown), printed in zip(rest, done.stdout.split(END)[:-1], strict=True):
        assert shows(shown or "", printed), f"`{line}` printed:\n{printed}"
        assert "warning:" not in printed


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("a\nb 12\nc\n", True),
        ("...\nb ...\n...\n", True),
        ("...\na\n...\nb 12\nc\n", True),
        ("a\nb 12\n", False),
        ("...\nb\n...\n", False),
        ("...\nc\n...\na\n", False),
        ("a\nb ...\n", False),
        ("", False),
    ],
)
def test_only_dots_leave_output_out(shown, fits):
    assert shows(shown, "a\nb 12\nc\n") == fits


def test_each_answer_to_a_notice_does_what_the_page_says(stopgap, code, repo, monkeypatch):
    shutil.copytree(ROOT / "examples/widget", code.path, dirs_exist_ok=True)
    code.commit({})
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    for number in (3, 7, 12, 21):
        repo.issue(number)
    repo.issues[7].close()
    outcomes = []
    for span in PAGES[ROOT / "docs/how-to/work-through-the-backlog.md"].spans:
        if not span.startswith("/stopgap "):
            continue
        repo.issues[7].comments.clear()
        repo.issues[7].say(span)
        swept = stopgap("sweep", "acme/widget", "--format", "json")
        made = {action["type"] for action in swept.json["actions"]} & {"push_branch", "open_pull", "open_tracking"}
        outcomes.append((span.split()[1], swept.verdicts["WORKAROUND_ISSUE_7"], *made))
    assert outcomes == [
        ("remove", "outlived", "open_pull"),
        ("probe", "outlived", "push_branch"),
        ("link", "tracked"),
        ("fixed-in", "waiting"),
        ("permanent", "permanent"),
        ("snooze", "snoozed"),
        ("reset", "outlived"),
        ("status", "outlived"),
        ("snooze", "snoozed"),
        ("track", "outlived", "open_tracking"),
        ("adopt", "outlived"),
    ]


@pytest.mark.tool
def test_trials_on_two_machines_add_up_as_the_page_says(stopgap, code, tmp_path, monkeypatch):
    page = PAGES[ROOT / "docs/how-to/find-passing-tests.md"]
    (config,) = (example.text for example in page.examples if example.language == "yaml")
    on_linux, on_mac, add = (shlex.split(span)[1:] for span in page.spans if "--platform" in span)
    shutil.copytree(ROOT / "examples/units", code.path, dirs_exist_ok=True)
    code.commit({".github/stopgap.yml": config.replace("{", "{passes: 1, ")})
    monkeypatch.chdir(code.path)
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin", prepend=":")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def patch():
        return stopgap("remove", "--all", "--kind", "skip", "--offline").out

    assert stopgap(*on_linux).code == 0
    with monkeypatch.context() as mac:
        mac.setenv("STOPGAP_DATA_DIR", str(tmp_path / "mac"))
        assert stopgap(*on_mac).code == 0
    assert "Kilometres" not in patch()
    assert stopgap(*add).code == 0
    assert '-@pytest.mark.skip(reason="Kilometres' in patch()
