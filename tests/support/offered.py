"""Pulls the commands out of what Stopgap printed or posted, and runs them as they stand.

    for command in shell_commands(result.out):
        run_as_printed(stopgap, command)
    for command in slash_commands(post.body):
        ask_as_printed(story, issue, command)

A command that has a placeholder fails, unless the test gives a value for it: `{"REASON": "It is the design."}`.
"""

import html
import re
import shlex
from contextlib import contextmanager
from unittest.mock import patch

from bot import commands

# Fenced blocks first, so that their back-ticks open no span. A terminal may have wrapped a span.
_CODE = re.compile(r"^ *```\w*\n(?P<block>.*?)^ *```|`(?P<span>[^`]+)`|<code>(?P<html>.*?)</code>", re.M | re.S)
_OWN_LINE = re.compile(r"^[ >]*(?:\$ )?(/?stopgap (?:.*\\\n)*.*)$", re.M)
_PLACEHOLDER = re.compile(
    r"(?<![\w./-])(?:MARKER|ID|REF|REASON|TEXT|WHEN|NAME|VERSION|PATH|LINE|FOLDER|OWNER|FILTER|COMMAND|#N)(?![\w.-])"
)


def shell_commands(text):
    """Each `stopgap ...` that is in code formatting or on a line of its own, once."""
    return _commands(text, "stopgap ")


def slash_commands(text):
    return _commands(text, "/stopgap ")


def run_as_printed(stopgap, command, values=None, codes=(0,)):
    """`stopgap` is the fixture. The command runs in the current folder."""
    result = stopgap(*shlex.split(_filled(command, values))[1:])
    assert result.code in codes, f"`{command}` ended with {result.code}: {result.err}"
    return result


def ask_as_printed(story, issue, command, values=None):
    """Gives the reply, which must not be a refusal."""
    with none_refused():
        return story.ask(issue, _filled(command, values))


@contextmanager
def none_refused():
    """Fails if a slash command that is answered meanwhile is refused, or is in vain. It works with `hub` too."""
    refused, run_all = [], commands._run_all

    def watched(typed, *rest):
        results = run_all(typed, *rest)
        refused.extend(f"{one}: {result.text}" for one, result in zip(typed, results, strict=False) if result.in_vain)
        return results

    with patch.object(commands, "_run_all", watched):
        yield
    assert not refused, refused[0]


def _commands(text, start):
    found = []
    for match in _CODE.finditer(text):
        if inline := match["span"] or html.unescape(match["html"] or ""):
            found.append(re.sub(r"\s*\n\s*", " ", inline.strip()))
    unwrapped = _CODE.sub(lambda match: match["block"] or "code", text)
    found += [re.sub(r"\\\n\s*", "", line).strip() for line in _OWN_LINE.findall(unwrapped)]
    return list(dict.fromkeys(command for command in found if command.startswith(start)))


def _filled(command, values):
    def value(match):
        assert match[0] in (values or {}), f"`{command}` has the placeholder {match[0]}, so it cannot run as printed"
        return values[match[0]]

    return _PLACEHOLDER.sub(value, command)
