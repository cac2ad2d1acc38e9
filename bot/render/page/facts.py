"""What the HTML report is made from."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal
from urllib.parse import quote

from bot.model import Scan
from bot.timeline import Timeline
from bot.verdicts import Assessment

CONTEXT = 4  # lines of code on each side of a site


@dataclass(frozen=True)
class Invocation:
    """The options that made the report, which a command needs to see the same markers."""

    path: str = ""
    flags: tuple[str, ...] = ()  # that every command takes
    offline: bool = False
    minimums: tuple[str, ...] = ()
    folder: str | None = "."  # of the clone, in which it was run. None if that was outside.

    def command(self, verb: str, *words: str, flags: tuple[str, ...] = ()) -> str:
        arguments = [*words, *filter(None, [self.path])]
        options = list(self.flags)
        if self.offline:
            options.append("--offline")
        if verb != "probe":  # which lifts a skip whatever the versions are
            options += (word for minimum in self.minimums for word in ("--minimum", minimum))
        options += flags
        if any(word.startswith("-") for word in arguments):
            return " ".join(map(_quoted, ["stopgap", verb, *options, "--", *arguments]))
        return " ".join(map(_quoted, ["stopgap", verb, *arguments, *options]))


def _quoted(word: str) -> str:
    """The page shows no control character or stray byte, so the shell has to make those."""
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(f"\\{byte:03o}" for byte in word.encode(errors="surrogateescape")) + "'"


@dataclass(frozen=True)
class Patch:
    """The patch that is a marker's next step."""

    verb: Literal["remove", "probe"]
    obstacles: tuple[str, ...] = ()  # for which that command would refuse, each with its place


@dataclass(frozen=True)
class Facts:
    scan: Scan  # before any filter
    shown: tuple[Assessment, ...]
    today: date
    timeline: Timeline
    code: Mapping[str, Mapping[int, str]]  # by path and line
    edited: frozenset[str]  # paths that differ from the commit, so that a permalink would mislead
    web_url: str
    invocation: Invocation
    patches: Mapping[str, Patch]  # by id
    jira_pages: Mapping[str, str]  # by project, what stands before a key in its address
    tickets_read: bool
    plan: str = ""  # of a sweep, as the terminal shows it

    @property
    def debt(self) -> list[Assessment]:
        return [item for item in self.shown if not item.marker.gate]

    def url(self, *parts: str) -> str | None:
        """Of a page of the repository, if it has a known home."""
        if not self.scan.repository:
            return None
        path = quote("/".join(parts), errors="surrogateescape")
        return f"{self.web_url}/{self.scan.repository}/{path}"
