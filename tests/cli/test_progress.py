"""Progress on standard error, by a clock that the test sets."""

import io

import pytest

from bot.cli.progress import Meter
from bot.model import Scan


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def capable(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


def shown(stream, *steps):
    now = [0.0]
    with Meter(stream, lambda: now[0]) as meter:
        for now[0], *step in steps:
            meter(*step)
    return stream.getvalue()


@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_quick_work_shows_nothing(stream):
    assert shown(stream(), (0.1, "Reading", 1, 2), (0.4, "Reading", 2, 2)) == ""


def test_a_terminal_gets_one_line_that_is_redrawn_and_then_erased():
    out = shown(Terminal(), (0.6, "Reading", 5, 2000), (0.61, "Reading", 6, 2000), (0.8, "Dating", 7, 0))
    assert out.split("\r") == ["", "Reading: 5 of 2,000", "Dating: 7".ljust(19), " " * 9, ""]


def test_a_log_gets_a_plain_line_every_few_seconds():
    out = shown(io.StringIO(), *((second, "Reading", second, 10) for second in range(11)))
    assert out == "Reading: 3 of 10\nReading: 8 of 10\n"


@pytest.mark.parametrize("args", [["scan"], ["sweep", "--offline"], ["explain", "X", "--offline"]])
def test_each_command_passes_the_scanners_progress_on(code, monkeypatch, stopgap, args):
    def scan(target, *, progress, **_):
        progress("Reading", 1, 2)
        return Scan(None, None, ())

    monkeypatch.setattr("bot.flows.scan.scan", scan)
    monkeypatch.setattr("bot.cli.progress._LOG", (0, 0))
    run = stopgap(*args, code.path)
    assert (run.err.startswith("Reading: 1 of 2\n"), "Reading" in run.out) == (True, False)
