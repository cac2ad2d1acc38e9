"""Projects for `stopgap trial`."""

import sys
from textwrap import dedent, indent

PYTEST = (sys.executable, "-m", "pytest")
GROUPS = ("can_go", "still_fails", "flaky", "unproven", "not_tried")
_HEAD = """\
import os, signal, sys
from pathlib import Path

import pytest


def ran(name):
    with open(os.environ["RUN_LOG"], "a") as log:
        log.write(name + "\\n")
    return Path(os.environ["RUN_LOG"]).read_text().split().count(name)
"""


def skipped(**bodies):
    """A module of skipped tests. Each notes that it ran, and knows the number of its `run`."""
    tests = (
        f'\n\n@pytest.mark.skip(reason="broken")\ndef test_{name}():\n    run = ran("{name}")\n'
        f"{indent(dedent(body), '    ')}\n"
        for name, body in bodies.items()
    )
    return _HEAD + "".join(tests)


def groups(run):
    """The tests in each group that has any."""
    assert run.code == 0, run.err
    found = {group: sorted(line["test"] or line["id"] for line in run.json[group]) for group in GROUPS}
    return {group: tests for group, tests in found.items() if tests}


def whys(run):
    return {line["test"] or line["id"]: line["why"] for group in GROUPS for line in run.json[group]}


def snapshot(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file: (file.read_bytes(), file.stat().st_mode) for file in files}
