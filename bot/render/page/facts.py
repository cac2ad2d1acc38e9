"""What the HTML report is made from."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from bot.model import Scan, Timeline
from bot.verdicts import Assessment

CONTEXT = 4  # lines of code on each side of a site


@dataclass(frozen=True)
class Invocation:
    """What a command needs to see the markers that this run saw."""

    folder: str = ""
    flags: tuple[str, ...] = ()
    lacks_config: bool = False  # the run's config is outside the repository

    def command(self, verb: str, *words: str, flags: tuple[str, ...] = ()) -> str:
        arguments = list(words)
        if self.folder:
            arguments.append(f"./{self.folder}")
        options = [*self.flags, *flags]
        if any(word.startswith("-") for word in arguments):
            return shlex.join(["stopgap", verb, *options, "--", *arguments])
        return shlex.join(["stopgap", verb, *arguments, *options])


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
