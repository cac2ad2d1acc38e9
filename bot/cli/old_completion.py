"""Answers the completion scripts that Stopgap installed while it used Typer. Click does not know their protocol."""

import os
import shlex

import click
from click.shell_completion import ShellComplete, split_arg_string


def answer(root: click.Command, shell: str) -> int:
    """Prints what may come next, and returns the exit code. With nothing to offer, each script completes paths."""
    *before, incomplete = _words(shell)[1:] or [""]
    items = ShellComplete(root, {}, "stopgap", "_STOPGAP_COMPLETE").get_completions(before, incomplete)
    offers = {item.value: " ".join((item.help or "").split()) for item in items if item.type == "plain"}
    if shell == "fish" and os.environ.get("_TYPER_COMPLETE_FISH_ACTION") == "is-args":
        return int(not offers)
    if shell == "zsh":  # its script runs the answer
        print(shlex.join(["compadd", "--", *offers]) if offers else "_files")
        return 0
    for value, help in offers.items():
        if shell == "bash":
            print(value)
        elif shell == "fish":
            print(f"{value}\t{help}")
        else:
            print(f"{value}:::{help or ' '}")  # PowerShell refuses an empty tip
    return 0


def _words(shell: str) -> list[str]:
    """From the program's name to the word at the cursor, which may be empty."""
    if shell == "bash":
        words = [*split_arg_string(os.environ.get("COMP_WORDS", "")), ""]
        return words[: int(os.environ.get("COMP_CWORD", "1")) + 1]
    line = os.environ.get("_TYPER_COMPLETE_ARGS", "")
    words = split_arg_string(line)
    if line.endswith(" ") or (shell == "powershell" and not os.environ.get("_TYPER_COMPLETE_WORD_TO_COMPLETE")):
        return [*words, ""]
    return words
