"""The words that every stage shares: markers, links, tickets and verdicts."""

import re
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple, get_args

from bot.formulas import VersionTest

Kind = Literal["workaround", "skip", "todo", "version"]
State = Literal["on", "off", "conditional", "mentioned"]
Value = Literal["on", "off", "unknown"]
HelperCall = Literal["always", "sometimes"]  # when the helper skips
SiteRole = Literal["definition", "use", "mention"]
LinkRole = Literal["tracks", "related", "doubtful"]
Verdict = Literal[
    "removable",
    "narrowable",
    "outlived",
    "undecided",
    "overdue",
    "waiting",
    "tracked",
    "snoozed",
    "unknown",
    "untracked",
    "permanent",
]
Progress = Callable[[str, int, int], None]  # told the stage of long work, how much is done and how much there is

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # in the order in which reports list them
# The verdicts that ask something of a person, the best-founded first.
LAPSED: tuple[Verdict, ...] = ("removable", "narrowable", "outlived", "undecided", "overdue")

# A form of marker has the edition of the release that first saw it. A release that sees more raises this.
EDITION = 2

REPOSITORY = r"[A-Za-z0-9][A-Za-z0-9_-]*/(?!\.{1,2}(?![\w.-]))[A-Za-z0-9_.-]+"
_ISSUE_REF = re.compile(rf"({REPOSITORY})?#([0-9]{{1,10}})")
ON_ONE_ARCHITECTURE = "it skips on one architecture, and names no missing capability"  # a gate's `why`
JIRA_KEY = r"[A-Z][A-Z0-9_]{1,30}-[0-9]{1,10}"


def is_jira_key(ref: str) -> bool:
    return re.fullmatch(JIRA_KEY, ref) is not None


def host_of(ref: str) -> str:
    """Empty for a ref that is no URL."""
    if match := re.match(r"https?://([\w.:-]+)", ref):
        return match[1].lower()
    return ""


def id_stem(id: str) -> str:
    """A skip's or a comment's id, less the suffix that tells duplicates apart."""
    return "-".join(id.split("-")[:2])


def is_repository(name: str) -> bool:
    return re.fullmatch(REPOSITORY, name) is not None


class IssueRef(NamedTuple):
    """A GitHub issue or pull request. `repository` is empty when the scanned code has no known home."""

    repository: str
    number: int

    @classmethod
    def parse(cls, ref: str) -> "IssueRef | None":
        match = _ISSUE_REF.fullmatch(ref)
        if not match:
            return None
        return cls(match[1] or "", int(match[2]))

    def is_in(self, repository: str | None) -> bool:
        return self.repository.lower() == (repository or "").lower()

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


def linked_issue(url: str, hosts: Collection[str]) -> IssueRef | None:
    """The issue or pull request at this URL, if it is on one of these GitHubs."""
    host = host_of(url.lower()).removeprefix("www.").removeprefix("redirect.").removesuffix(":443")
    if host in hosts and (match := re.match(rf"\w+://[^/]+/({REPOSITORY})/(?:issues|pull)/([0-9]{{1,10}})\b", url)):
        return IssueRef(match[1], int(match[2]))
    return None


def local_number(ref: str, repository: str | None) -> int | None:
    """The issue number, if `ref` is in `repository`."""
    issue = IssueRef.parse(ref)
    if issue and issue.is_in(repository):
        return issue.number
    return None


@dataclass(frozen=True)
class Site:
    path: str
    line: int
    role: SiteRole
    test: str | None = None
    code: str = ""  # the statement, white space folded: it tells a changed site from one that only moved down
    digest: int = 0  # of a macro's statement, less its comments and its layout
    guarded: int = 0  # the same of the code that it switches on or off
    extent: int = field(default=0, compare=False)  # about how many lines that is, or a skip's tests; 0 if not known


@dataclass(frozen=True)
class Link:
    ref: str
    role: LinkRole
    source: str  # name, comment, definition, commit, command, thread or pull
    doubt: str = ""  # why it is `doubtful`, as a clause in Stopgap's own words
    assumed: bool = False  # a bare number: nothing spells out which repository it is in
    closer: tuple[int, datetime] | None = None  # the marker's own pull request and its merge, if it says "Fixes"

    @property
    def is_guess(self) -> bool:
        """It rests on a number in a name, and on nothing else."""
        return self.source == "name" and self.assumed

    @property
    def is_inferred(self) -> bool:
        """Stopgap found it on GitHub, where a reader of the code would not see it."""
        return self.source in ("thread", "pull")


@dataclass(frozen=True)
class Introduced:
    """A commit, and its day in the committer's time zone."""

    commit: str
    date: date


@dataclass(frozen=True)
class Sighting:
    """A decision's marker as a sweep last saw it, by which it is known under a new id."""

    id: str = ""  # these two only if they differ from what the decision named
    file: str = ""
    look: str = ""  # a digest of its tickets, or else of its statement
    body: str = ""  # and of its test's code
    peers: int = 0  # the others in its file with that look
    gone: bool = False
    may_live_on: bool = False  # a peer came as it went

    @property
    def likeness(self) -> str:
        return self.look + self.body


@dataclass(frozen=True)
class Decision:
    """What a maintainer's command decided. It is stored in the reply, so its fields are part of the stored format."""

    action: str  # link, unlink, permanent, snooze, note, until, fixed-in, adopt, reset or resume
    markers: dict[str, str]  # by id, the name of a skip's or a comment's file. Empty for `adopt all`.
    by: str
    at: datetime
    comment: int
    issue: int
    ref: str = ""  # `#7` for an issue of the repository itself
    text: str = ""  # a reason or a note, as typed
    until: datetime | None = None
    tickets: tuple[str, ...] = ()  # from the first release: of its one marker, and the others that had the same
    siblings: tuple[str, ...] = ()
    home: str = ""  # the repository's name at the time
    origin: int = 0  # the thread that it was made in, if that is gone and `issue` is the dashboard that took it in
    seen: dict[str, Sighting] = field(default_factory=dict)  # by the ids in `markers`
    alike: dict[str, str] = field(default_factory=dict)  # by a likeness that several have, a digest of each one's id

    @property
    def ids(self) -> list[str]:
        """`until` on an issue with no marker makes one."""
        if self.action == "until" and not self.markers:
            return [f"stopgap-{self.issue}"]
        return list(self.markers)


@dataclass(frozen=True)
class Condition:
    """The expression of an `#if` or `#elif`. In the branches after its own, it does not hold."""

    text: str
    holds: bool = True

    @property
    def expression(self) -> str:
        """One that is true in this branch."""
        if self.holds:
            return self.text
        return f"!({self.text})"


@dataclass(frozen=True)
class GuardedDefinition:
    """A definition that stands under an `#if`, or whose value is an expression."""

    under: tuple[Condition, ...]
    value: str  # unless it is a plain literal
    sets: Value | None


@dataclass(frozen=True)
class Guards:
    """The conditions that decide whether a macro is on. They may test a version."""

    own: tuple[GuardedDefinition, ...]  # in the macro's area
    everywhere: tuple[GuardedDefinition, ...]
    borrowers: tuple[str, ...]  # the areas that use it without defining it
    decisive: bool  # nothing else switches it on, and 0 means off
    by_presence: bool  # an `#ifdef` tests it, which holds of 0 too


@dataclass(frozen=True)
class Macro:
    """What only a marker has that is known by its name, with any number of sites."""

    overridable: bool = False  # defined as a default, which a build outside the tree could set
    deleted: Introduced | None = None  # if only comments still name it: when its last definition went
    guards: Guards | None = None


@dataclass(frozen=True)
class Marker:
    """What the scan saw. All that is learnt about it later is in its `Assessment`."""

    id: str
    kind: Kind
    name: str
    state: State
    sites: tuple[Site, ...]
    links: tuple[Link, ...] = ()
    area: str = ""  # of a monorepo
    introduced: Introduced | None = None
    until: str = ""  # what follows that word in its comment, or in a command
    macro: Macro | None = None  # without it, the marker is one skip or one comment
    version_test: VersionTest | None = None  # the marker itself, or a skip's own condition
    gate: bool = False  # it asks nothing of anyone: a skip for a missing capability, or a version test that is needed
    why: str = ""  # of a skip: why it is a gate or debt, as a clause in Stopgap's own words
    duplicate_id: str = ""  # of a skip: the id that it has while its file holds a duplicate of it
    calls_a_macro: bool = False  # of a skip: it is one call of the project's own, such as SKIP_IF_ASAN
    is_listed: bool = False  # of a skip: it is an entry of a list of tests
    helper: HelperCall | None = None  # of a skip that is only known as one by its helper's definition
    refusal: str = ""  # of a skip: why no patch can take it out, if another file shows that
    edition: int = 1  # of its form: earlier releases did not see it, or not its ticket
    from_prose: bool = False  # no keyword says that it is a marker, so it is a guess
    owners: tuple[str, ...] = ()  # of its files, as CODEOWNERS spells them
    test_code: str = field(default="", compare=False, repr=False)  # of a skip: what follows its test's name

    @property
    def may_hide_a_defect(self) -> bool:
        """A gate that is as likely to be debt. Only its author knows, so only a check asks."""
        return self.gate and self.why == ON_ONE_ARCHITECTURE

    @property
    def is_macro(self) -> bool:
        return self.macro is not None

    @property
    def deleted(self) -> Introduced | None:
        return self.macro.deleted if self.macro else None

    @property
    def in_code(self) -> bool:
        """False for a stopgap that only `/stopgap until` on an issue stands for. Its one site has no path."""
        return bool(self.sites[0].path)

    @property
    def category(self) -> Kind | Literal["gate"]:
        """Reports count gates apart from the other skips."""
        return "gate" if self.gate and self.kind == "skip" else self.kind

    @property
    def file_name(self) -> str:
        return self.sites[0].path.rpartition("/")[2]

    @property
    def test_key(self) -> str:
        """Of a skip: a digest that any other skip of the same test has too."""
        site = self.sites[0]
        return f"{zlib.crc32(ascii((site.path, site.test)).encode()):08x}"

    @property
    def is_mechanical(self) -> bool:
        """There is a switch, a skip or a condition for a patch to take out, and not only a comment."""
        return self.kind in ("skip", "version") or (self.is_macro and self.state != "mentioned")

    @property
    def tracking(self) -> tuple[str, ...]:
        return tuple(link.ref for link in self.links if link.role == "tracks")


# What an excerpt is of: code that a macro switches `on` or `off`; the branch of a version test that is `dead`, or that
# `stays`; a skipped `test`; the code that a `comment` is about; or only the `site`, if no more can be said for sure.
Showing = Literal["on", "off", "dead", "stays", "test", "comment", "site"]


@dataclass(frozen=True)
class Excerpt:
    """A few lines of a marker's code. They are read for a post, and no scan holds them."""

    site: Site
    showing: Showing
    lines: tuple[str, ...]
    reason: str = ""  # as its author gave it, in a comment or in the skip


@dataclass(frozen=True)
class Origin:
    """The commit that added a marker. Posts store it, for runs that have no history."""

    commit: str
    subject: str = ""
    pull: str = ""  # as `owner/name#7`
    day: str = ""  # only of a marker that no scan dates


@dataclass(frozen=True)
class Problem:
    path: str
    message: str

    @property
    def warning(self) -> str:
        return f"{self.path} was not scanned: {self.message}."


@dataclass(frozen=True)
class Scan:
    repository: str | None
    commit: str | None
    markers: tuple[Marker, ...]
    problems: tuple[Problem, ...] = ()
    excluded: frozenset[str] = frozenset()  # ids of markers with a site where the scan was told not to look
    notes: tuple[str, ...] = ()  # worth a warning, though every file was read
    dated: bool = False  # the history was read
    branches: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)  # by id, the watched that have it
    unread_tests: tuple[str, ...] = ()  # the paths of test files whose language has no reader

    @property
    def complete(self) -> bool:
        return not self.problems

    @property
    def only_on_branches(self) -> dict[str, tuple[str, ...]]:
        """By id, the watched branches that have a marker which this tree no longer has."""
        here = {marker.id for marker in self.markers}
        return {id: names for id, names in self.branches.items() if id not in here}


class Filing(NamedTuple):
    """How a ticket began, which shows whether a marker can have meant it."""

    at: datetime
    is_pull: bool = False
    text: str = ""  # its title and description. Never shown.


@dataclass(frozen=True)
class Ticket:
    """What a tracker says. `ref` is where it lives today, which a move or a duplicate makes differ from the link."""

    ref: str
    state: Literal["open", "closed", "merged", "unreadable", "no-tracker"]
    why: str = ""  # for the last two states
    deleted: bool = False  # unreadable for good
    missing: bool = False  # unreadable, as there surely is no such ticket
    denied: bool = False  # unreadable, and not by a passing fault: the tracker will not give it
    is_pull: bool = False
    closed_at: datetime | None = None
    closed_by_bot: bool = False
    closed_by: str = ""  # a login on GitHub
    declined: bool = False  # a person closed it as not planned
    touched_at: datetime | None = None  # the last activity of a person
    duplicate_of: str | None = None  # the ticket that lives on, after a migration too
    migrated: bool = False  # it was closed because the tracker moved, which says nothing of a fix
    filing: Filing | None = None  # of the ticket that was cited, even where a duplicate was followed
    title: str = field(default="", compare=False)  # users' text. Empty unless the scanned repository may show it.

    @property
    def known(self) -> bool:
        return self.state not in ("unreadable", "no-tracker")

    @property
    def out_of_reach(self) -> bool:
        """Asking again will not help."""
        return self.state == "no-tracker" or self.deleted or self.missing or self.denied
