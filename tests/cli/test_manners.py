"""What every command owes a terminal: help, a version, completion, no colour, and silence on a closed pipe."""

import os
import pty
import re
import shlex
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from bot.cli import root
from tests.support.repos import macro

ROOT = Path(__file__).parents[2]
STOPGAP = [sys.executable, "-c", "import bot.cli; bot.cli.main()"]


def walk(command, words=()):
    yield words, command
    for name, below in getattr(command, "commands", {}).items():
        yield from walk(below, (*words, name))


COMMANDS = dict(walk(root.stopgap))


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_each_help_has_an_example_that_the_command_accepts(stopgap, words):
    run = stopgap(*words, "--help")
    (example,) = re.findall(r"^  Example: (.*)\n\n", run.out, re.MULTILINE)  # on one line, so that it can be copied
    typed = shlex.split(re.split(r" [|>] ", example)[0])
    args = typed[typed.index("stopgap") + 1 :]
    assert (run.code, tuple(args[: len(words)])) == (0, words)
    meant = max((known for known in COMMANDS if tuple(args[: len(known)]) == known), key=len)
    COMMANDS[meant].make_context("stopgap", args[len(meant) :])  # raises for a wrong or missing option
    assert max(map(len, run.out.splitlines())) <= 80


def test_the_version_is_the_project_s(stopgap):
    run, project = stopgap("--version"), tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (run.code, run.out, run.err) == (0, f"stopgap {project['version']}\n", "")


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    program = tmp_path / "bin/stopgap"
    program.parent.mkdir()
    program.write_text(f'#!/bin/bash\nexec {shlex.join(STOPGAP)} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")


@pytest.mark.tool
def test_bash_completes_commands_options_and_values(on_path):
    script = """
        eval "$(stopgap --show-completion; :)"
        tab() { COMPREPLY=() COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                _stopgap_completion stopgap; echo "${COMPREPLY[*]}"; }
        complete -p stopgap; tab stopgap sw; tab stopgap evidence sh; tab stopgap scan --no-h; tab stopgap scan --kind g
    """
    done = subprocess.run(["bash", "--norc", "-c", script], capture_output=True, text=True)
    registered, *completed = done.stdout.splitlines()
    assert "-o default" in registered  # so paths complete too
    assert (completed, done.stderr) == (["sweep", "show", "--no-history", "gate"], "")


@pytest.mark.parametrize(
    ("shell", "variables", "out", "status"),
    [
        ("bash", {"COMP_WORDS": "stopgap\nsw", "COMP_CWORD": "1"}, "sweep\n", 0),
        ("bash", {"COMP_WORDS": "stopgap\nevidence\nsh\n--help", "COMP_CWORD": "2"}, "show\n", 0),
        ("bash", {"COMP_WORDS": "stopgap\nscan\n--config\n", "COMP_CWORD": "3"}, "", 0),
        ("zsh", {"ARGS": "stopgap scan --no-"}, "compadd -- --no-history --no-cache\n", 0),
        ("zsh", {"ARGS": "stopgap scan --config "}, "_files\n", 0),
        ("zsh", {"ARGS": "stopgap scan '$(x"}, "_files\n", 0),
        ("fish", {"ARGS": "stopgap scan --kind g", "FISH_ACTION": "get-args"}, "gate\t\n", 0),
        ("fish", {"ARGS": "stopgap scan --kind ", "FISH_ACTION": "is-args"}, "", 0),
        ("fish", {"ARGS": "stopgap scan sr", "FISH_ACTION": "is-args"}, "", 1),
        ("powershell", {"ARGS": "stopgap scan --kind g", "WORD_TO_COMPLETE": "g"}, "gate::: \n", 0),
        ("powershell", {"ARGS": "stopgap scan --config", "WORD_TO_COMPLETE": ""}, "", 0),
    ],
)
def test_the_completion_scripts_of_earlier_releases_are_answered(stopgap, monkeypatch, shell, variables, out, status):
    monkeypatch.setenv("_STOPGAP_COMPLETE", f"complete_{shell}")
    for name, value in variables.items():
        monkeypatch.setenv(name if shell == "bash" else f"_TYPER_COMPLETE_{name}", value)
    run = stopgap()
    assert (run.out, run.err, run.code) == (out, "", status)


@pytest.mark.tool
def test_a_terminal_gets_no_colour(on_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    script = (
        f"stopgap --install-completion; stopgap --help; stopgap swep; stopgap sweep {ROOT}/examples/widget --offline"
    )
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(["bash", "--norc", "-c", f"{script} --no-history; :"], stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end is closed
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert all(text in shown for text in (b"completion installed", b"Usage", b"No such command", b"REMOVABLE"))
    assert b"\x1b" not in shown


@pytest.mark.parametrize(
    ("shell", "script", "start_up"),
    [
        ("bash", ".bash_completions/stopgap.sh", ".bashrc"),
        ("zsh", ".zfunc/_stopgap", ".zshrc"),
        ("fish", ".config/fish/completions/stopgap.fish", None),
        ("pwsh", ".config/powershell/stopgap.ps1", ".config/powershell/Microsoft.PowerShell_profile.ps1"),
    ],
)
def test_installing_completion_twice_adds_one_line_and_keeps_the_rest(
    stopgap, monkeypatch, tmp_path, shell, script, start_up
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("shellingham.detect_shell", lambda: (shell, shell))
    own = tmp_path / (start_up or "unrelated")
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_bytes(b"# caf\xe9")
    assert [stopgap("--install-completion").code for _ in range(2)] == [0, 0]
    assert (tmp_path / script).read_text().strip() == stopgap("--show-completion").out.strip()
    kept, *added = own.read_bytes().splitlines()
    assert (kept, len(added)) == (b"# caf\xe9", int(bool(start_up)))


def test_a_shell_with_no_completion_is_named(stopgap, monkeypatch):
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("tcsh", "/bin/tcsh"))
    run = stopgap("--show-completion")
    assert (run.code, run.out) == (1, "")
    assert "no completion for tcsh" in run.err


def test_ctrl_c_exits_as_shells_expect(stopgap, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr("bot.cli.options.settings", interrupt)
    run = stopgap("scan")
    assert (run.code, run.err) == (130, "")


def into_a_closed_pipe(args, folder, *streams):
    reading, writing = os.pipe()
    os.close(reading)
    env = os.environ | {"STOPGAP_WEBHOOK_SECRET": "secret"}
    env.pop("PYTHONUNBUFFERED", None)
    pipes = {"stderr": subprocess.PIPE} | dict.fromkeys(streams, writing)
    done = subprocess.run([*STOPGAP, *args.split()], cwd=folder, env=env, stdin=subprocess.DEVNULL, **pipes)
    os.close(writing)
    return done.returncode, done.stderr or b""


@pytest.mark.parametrize(
    "args",
    [
        "--help",
        "--version",
        "scan",
        "init --print",
        "scan --kind workaround --format json",
        "sweep --offline",
        "explain WORKAROUND_A --offline",
        "check --base HEAD --offline",
        "remove WORKAROUND_A",
        "probe WORKAROUND_A",
        "doctor",
        "setup https://stopgap.example.com --paste",
        "evidence show",
        "evidence token acme/widget",
    ],
)
@pytest.mark.tool
def test_a_closed_pipe_ends_it_quietly(code, args):
    code.commit({"a.c": macro("WORKAROUND_A")})
    assert into_a_closed_pipe(args, code.path, "stdout") == (1, b"")


@pytest.mark.parametrize("args", ["scan missing", "sweep missing --offline", "swep"])
@pytest.mark.tool
def test_so_does_one_that_takes_the_errors_too(tmp_path, args):
    assert into_a_closed_pipe(args, tmp_path, "stdout", "stderr") == (1, b"")  # a failed flush at exit gives 120
