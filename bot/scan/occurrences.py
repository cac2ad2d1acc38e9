"""What one file yields: each appearance of a marker in it. It depends on no other file, so it can be cached."""

from dataclasses import dataclass
from typing import Literal

from bot.model import HelperCall, Kind, Site
from bot.syntax.findings import Helper, Usage

# What else a guess from prose needs to be a marker.
Ground = Literal["sure", "outside ticket", "own word"]


@dataclass(frozen=True)
class Occurrence:
    kind: Kind
    name: str
    site: Site
    comment: str  # the comment that belongs to this site, and a skip's reason
    line: str = ""  # the text of the site's line, white space folded: history finds it by that
    silenced: bool = False


@dataclass(frozen=True)
class MacroOccurrence(Occurrence):
    usage: Usage = Usage()
    is_stem: bool = False  # of names that are put together, as in -DWORKAROUND_ISSUE_${n}. It is no marker.
    spelling: str = ""  # the name as the rules for references should read it, if a repository's own pattern found it


@dataclass(frozen=True)
class Single(Occurrence):
    """A marker that is in one place: a skip or a comment."""

    scope: str = ""
    identity: str = ""  # with the scope, what its id is made from
    detail: str = ""  # what else tells it from a twin in its file
    edition: int = 1  # of its form; see `EDITION` in bot/model.py


@dataclass(frozen=True)
class SkipOccurrence(Single):
    background: str = ""  # comments that are near it, but about the test
    gate: bool = False  # as far as its own file shows, links aside
    why: str = ""
    intended: bool = False  # declared a gate, whatever it cites
    sure: bool = True  # a call: its name alone makes it a skip. A definition: its body holds one.
    defines: str = ""  # the decorator that it is assigned to
    is_listed: bool = False  # an entry of a list of tests
    test_code: str = ""
    # Of the call of a project's own helper.
    helper: HelperCall | None = None  # unless its name alone makes it a skip
    argued: str = ""  # the reference that the helper makes of an argument
    inherited: str = ""  # what is said at the definition
    refusal: str = ""


@dataclass(frozen=True, kw_only=True)
class HelperDefinition(Occurrence):
    """It is no marker. Its calls are."""

    helper: Helper


@dataclass(frozen=True)
class NoteOccurrence(Single):
    more: tuple[Site, ...] = ()  # other lines of the comment that have one of the words
    background: str = ""  # the comment around it, whose tickets are not its own
    from_prose: bool = False
    ground: Ground = "sure"
    own_words: tuple[str, ...] = ()  # its words that may be the project's own for a workaround
    head: str = ""  # the one of them that stands before a ticket
    waits_for_a_version: bool = False  # in words that the first edition did not read
    needs_its_date: bool = False  # a TODO that is a marker only if its date is an end
