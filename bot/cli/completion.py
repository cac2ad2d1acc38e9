"""Prints or installs the script with which a shell completes `stopgap`. Click writes the script."""

from pathlib import Path
from typing import NamedTuple

import click
import shellingham
from click.shell_completion import BashComplete, FishComplete, PowerShellComplete, ShellComplete, ZshComplete

from bot.cli.output import say


class _Shell(NamedTuple):
    """Paths are below the home folder."""

    completer: type[ShellComplete]
    script_file: str
    start_up_file: str = ""  # none, if the shell finds the script by itself
    start_up_line: str = ""
    script_ending: str = ""


_POWERSHELL = _Shell(
    PowerShellComplete,
    ".config/powershell/stopgap.ps1",
    ".config/powershell/Microsoft.PowerShell_profile.ps1",
    ". '{script}'",
)
_SHELLS = {
    "bash": _Shell(
        BashComplete,
        ".bash_completions/stopgap.sh",
        ".bashrc",
        "source '{script}'",
        script_ending="compopt -o default stopgap\n",  # where nothing else fits, paths do
    ),
    "zsh": _Shell(ZshComplete, ".zfunc/_stopgap", ".zshrc", "fpath+=~/.zfunc; autoload -Uz compinit; compinit"),
    "fish": _Shell(FishComplete, ".config/fish/completions/stopgap.fish"),
    "powershell": _POWERSHELL,
    "pwsh": _POWERSHELL,
}


def show(root: click.Command) -> None:
    say([_script(root, _SHELLS[_current_shell()])])


def install(root: click.Command) -> None:
    name = _current_shell()
    shell = _SHELLS[name]
    script = Path.home() / shell.script_file
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(_script(root, shell))
    if shell.start_up_file:
        _add_once(Path.home() / shell.start_up_file, shell.start_up_line.format(script=script))
    say([f"{name} completion installed in {script}", "Completion will take effect once you restart the terminal"])


def _current_shell() -> str:
    try:
        name: str = shellingham.detect_shell()[0]
    except shellingham.ShellDetectionFailure:
        name = "this shell"
    if name not in _SHELLS:
        raise click.ClickException(f"There is no completion for {name}. Run it in bash, zsh, fish or PowerShell.")
    return name


def _script(root: click.Command, shell: _Shell) -> str:
    return shell.completer(root, {}, "stopgap", "_STOPGAP_COMPLETE").source() + shell.script_ending


def _add_once(file: Path, line: str) -> None:
    with file.open("a+", errors="surrogateescape") as stream:
        stream.seek(0)
        if line not in stream.read():
            stream.write(f"\n{line}\n")
