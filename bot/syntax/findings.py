"""What a reader can say about a place in a file."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.model import Condition, SiteRole, Value
from bot.syntax.source import Source

# What a form of skip says by itself: nothing; that it waits on a condition; that the test is expected to fail, where
# the reason may yet be a missing capability; that there is a defect; that it is meant to stay.
Nature = Literal["plain", "conditional", "expected", "defect", "intended"]
Reach = Literal["file", "folder", "tree"]  # from where a helper can be called


@dataclass(frozen=True)
class Usage:
    """What one appearance of a name does."""

    role: SiteRole = "use"
    sets: Value | None = None  # a use can set it too, as a compiler flag does
    default: bool = False  # a definition that yields to one from outside
    by_presence: bool = False  # may be true even when the value is 0, as `#ifdef` is
    as_value: bool = False  # read as a number, not tested as a switch
    include_guard: bool = False  # has the shape of one
    value: str = ""  # of a definition that the preprocessor reads, if that is no plain literal
    under: tuple[Condition, ...] = ()  # the branches that such a definition stands in

    @property
    def guarded(self) -> bool:
        return bool(self.value or self.under)


class Scope(NamedTuple):
    name: str = ""  # of the function or class, qualified
    is_test: bool = False
    body: int = -1  # where its body begins
    name_in_ids: str | None = None  # if ids are made from another name than `name`

    @property
    def stable_name(self) -> str:
        """The one that ids are made from."""
        return self.name if self.name_in_ids is None else self.name_in_ids


class Guard(NamedTuple):
    """The head of the branch that a statement is in, such as `if (slow) {`."""

    start: int
    end: int


@dataclass(frozen=True)
class Skip:
    """Offsets: `lead` <= `start` <= `end`. Comments above `lead` and up to the line of `end` may be its own."""

    name: str
    start: int  # of its token
    end: int
    scope: Scope
    nature: Nature = "plain"
    lead: int | None = None
    decorates: bool = False  # it stands before its test, not inside it
    has_condition: bool = False
    reason: str | None = None  # if that is not simply its strings
    comment: range | None = None  # its own comment's lines, if the form has rules of its own for that
    sure: bool = True  # False if it is a skip only should its definition turn out to hold one
    defines: str = ""  # the name that it is assigned to, for use elsewhere
    is_of_helper: bool = False  # only the definition of what it calls shows that it is one
    code_start: int | None = None  # of its statement, if its token stands in the middle of that
    edition: int = 1  # of its form; see `EDITION` in bot/model.py

    @property
    def first(self) -> int:
        """Where its lead begins, or its token if it has none."""
        return self.start if self.lead is None else self.lead

    @property
    def is_directive(self) -> bool:
        """It stands in a comment, and is for the whole file."""
        return self.comment is not None

    def code(self, source: Source) -> str:
        """Its statement on one line."""
        if self.is_directive:
            return re.sub(r"\s*\*[/)]$|\s#.*", "", source.folded(self.start, self.end))
        start = self.start if self.code_start is None else self.code_start
        return source.folded(start, self.end, comments=False)


@dataclass(frozen=True)
class ListedSkip(Skip):
    """An entry of a list of tests. Its scope is its test, and its reason what its own line says."""

    heading: tuple[int, ...] = ()  # the lines of the comment that heads it
    said: tuple[str, ...] = ()  # and their words
    tags: str = ""  # the platform, the section or the branch that it is listed for


@dataclass(frozen=True)
class Helper:
    """A project's own function, decorator, alias or macro that skips. It has no line, so that it seldom changes."""

    name: str
    path: str
    reach: Reach
    is_method: bool
    nature: Nature
    always: bool  # it skips whatever its arguments and the platform
    said: str  # its comments and reasons, if they may cite a ticket
    gate: bool
    why: str
    is_explained: bool  # its own reason tells a gate from debt
    refusal: str  # why no patch can take a call out
    ticket_prefix: str  # what makes a reference of the number in one of its parameters
    ticket_name: str
    ticket_index: int

    def reaches(self, path: str) -> bool:
        if self.reach == "folder":
            return path.rpartition("/")[0] == self.path.rpartition("/")[0]
        return self.reach == "tree" or path == self.path


def truth(text: str) -> Value:
    """Whether a literal is on or off. Anything but a plain literal is unknown."""
    if text.count("(") != text.count(")"):
        return "unknown"
    text = text.strip("() \t\n")
    if re.fullmatch(r"(?:0[xb])?0+[uUlL]*|(?i:false|off|no)", text):
        return "off"
    if re.fullmatch(r"(?:0x[0-9a-fA-F]+|[0-9]+)[uUlL]*|(?i:true|on|yes)", text):
        return "on"
    return "unknown"
