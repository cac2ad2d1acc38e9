"""The words that every stage shares: markers, links, tickets and verdicts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal, NamedTuple, get_args

Kind = Literal["workaround", "skip", "todo"]
State = Literal["on", "off", "conditional", "mentioned"]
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

REPOSITORY = r"[A-Za-z0-9][A-Za-z0-9_-]*/(?!\.{1,2}(?![\w.-]))[A-Za-z0-9_.-]+"
_ISSUE_REF = re.compile(rf"({REPOSITORY})?#([0-9]{{1,10}})")
JIRA_KEY = r"[A-Z][A-Z0-9_]{1,30}-[0-9]{1,10}"


def is_jira_key(ref: str) -> bool:
    return re.fullmatch(JIRA_KEY, ref) is not None


def id_stem(id: str) -> str:
    """A skip's or a comment's id, less the suffix that tells twins apart."""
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
        return cls(match[1] or "", int(match[2])) if match else None

    def is_in(self, repository: str | None) -> bool:
        return self.repository.lower() == (repository or "").lower()

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


def local_number(ref: str, repository: str | None) -> int | None:
    """The issue number, if `ref` is in `repository`."""
    issue = IssueRef.parse(ref)
    return issue.number if issue and issue.is_in(repository) else None


@dataclass(frozen=True)
class Site:
    path: str
    line: int
    role: SiteRole
    test: str | None = None
    code: str = ""  # the statement, white space folded: it tells a changed site from one that only moved down
    digest: int = 0  # of a macro's statement, less its comments and its layout
    guarded: int = 0  # the same of the code that it switches on or off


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


@dataclass(frozen=True)
class Introduced:
    """A commit, and its day in the committer's time zone."""

    commit: str
    date: date


@dataclass(frozen=True)
class Decision:
    """What a maintainer's command decided. It is stored in the reply, so its fields are part of the stored format."""

    action: str  # link, unlink, permanent, snooze, note, until, fixed-in, adopt or reset
    markers: dict[str, str]  # by id, the name of a skip's or a comment's file. Empty for `adopt all`.
    by: str
    at: datetime
    comment: int
    issue: int
    ref: str = ""  # `#7` for an issue of the repository itself
    text: str = ""  # a reason or a note, as typed
    until: datetime | None = None
    tickets: tuple[str, ...] = ()  # of its one marker, and the other markers that had the same
    siblings: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        """`until` on an issue with no marker makes one."""
        return [f"stopgap-{self.issue}"] if self.action == "until" and not self.markers else list(self.markers)


@dataclass(frozen=True)
class Ruling:
    """What a strong signal says of a marker, whatever the state of its tickets."""

    # `unknown`: its input could not be read just now
    verdict: Literal["removable", "narrowable", "waiting", "outlived", "unknown"]
    reason: str  # a sentence in Stopgap's own words; other text only in `shown`
    shown: tuple[str, ...] = ()  # pieces of the reason that came from code, a config or a person
    refs: tuple[str, ...] = ()  # tickets that the reason cites
    topic: str = ""  # if it deserves a notice of its own, after an earlier one on the same issue
    source: Literal["guard", "fixed-in", "pin", "until", "tests"] = field(kw_only=True)


@dataclass(frozen=True)
class PlatformRuns:
    """The recent runs of a marker's tests on one platform. The dashboard stores it, as it does `RunSummary`."""

    platform: str
    applies: bool
    passes: int = 0  # of the test that has fewest
    failures: int = 0
    skipped: int = 0
    missing: int = 0  # of the failures: a probed test that never reported
    masked: int = 0  # of the failures: lit reported a pass, with the XFAIL not known to be lifted
    node: str = ""  # that failed, if the others only passed
    toolchains: tuple[str, ...] = ()
    last: date | None = None


@dataclass(frozen=True)
class RunSummary:
    """What test results say of a marker."""

    tallies: tuple[PlatformRuns, ...]
    needed: int  # passes on each platform
    days: int  # that count as recent
    placed: bool  # it is known where the marker applies
    added_at: datetime  # when the last of the results was stored

    @property
    def proven(self) -> list[PlatformRuns]:
        return [tally for tally in self.tallies if tally.applies and tally.passes >= self.needed and not tally.failures]

    @property
    def verdict(self) -> Literal["removable", "narrowable"] | None:
        proven = self.proven
        rest = [tally for tally in self.tallies if tally.applies and tally not in proven]
        if proven and not rest:
            return "removable"
        return "narrowable" if proven and any(tally.failures for tally in rest) else None


@dataclass(frozen=True)
class Marker:
    id: str
    kind: Kind
    name: str
    state: State
    sites: tuple[Site, ...]
    links: tuple[Link, ...] = ()
    gate: bool = False
    introduced: Introduced | None = None
    overridable: bool = False  # defined as a default, which a build outside the tree could set
    is_macro: bool = False  # known by its name, with any number of sites. Otherwise one skip or one comment.
    deleted: Introduced | None = None  # of a macro that only comments still name: when its last definition went
    why: str = ""  # of a skip: why it is a gate or debt, as a clause in Stopgap's own words
    duplicate_id: str = ""  # of a skip: the id that it has while its file holds a twin of it
    area: str = ""  # of a monorepo
    hold: Decision | None = field(default=None, hash=False)  # the last `permanent` or `snooze`
    note: Decision | None = field(default=None, hash=False)
    adopted: bool = False  # taken out of the backlog
    until: str = ""  # what follows that word in its comment, or in a command
    remark: str = ""  # why that could not be used, as a clause in Stopgap's own words
    branches: tuple[str, ...] = ()  # the watched ones that have it too
    always_guarded: bool = False  # its version guard holds on every supported version
    fixed_in: tuple[Decision, ...] = field(default=(), hash=False)  # the last for each dependency
    rulings: tuple[Ruling, ...] = ()
    trial: RunSummary | None = None
    findings: tuple[str, ...] = ()  # the trial in words, then the pieces of those that are users' text
    untried: bool = False  # this run has no test results at all, and none are remembered for it

    @property
    def in_code(self) -> bool:
        """False for a stopgap that only `/stopgap until` on an issue stands for. Its one site has no path."""
        return bool(self.sites[0].path)

    @property
    def category(self) -> Kind | Literal["gate"]:
        """Reports count gates apart from the other skips."""
        return "gate" if self.gate else self.kind

    @property
    def file_name(self) -> str:
        return self.sites[0].path.rpartition("/")[2]

    @property
    def is_mechanical(self) -> bool:
        """There is a switch or a skip for a patch to take out, and not only a comment."""
        return self.kind == "skip" or (self.is_macro and self.state != "mentioned")

    @property
    def tracking(self) -> tuple[str, ...]:
        return tuple(link.ref for link in self.links if link.role == "tracks")

    def with_ruling(self, ruling: Ruling | None) -> "Marker":
        return replace(self, rulings=(*self.rulings, ruling)) if ruling else self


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
    # The oldest supported version, by lower-case name; "" if its file gave none. Then the same for each area.
    versions: dict[str, str] = field(default_factory=dict, hash=False)
    area_versions: dict[str, dict[str, str]] = field(default_factory=dict, hash=False)
    elsewhere: dict[str, tuple[str, ...]] = field(default_factory=dict)  # ids that only watched branches have

    @property
    def complete(self) -> bool:
        return not self.problems

    @property
    def tracking(self) -> set[str]:
        return {ref for marker in self.markers for ref in marker.tracking}

    @property
    def version_names(self) -> list[str]:
        """In any area."""
        return sorted(set(self.versions).union(*self.area_versions.values()))


@dataclass(frozen=True)
class CountChange:
    """What one commit of the branch did to the number of markers. Gates are not counted."""

    at: Introduced
    added: int
    removed: int
    retired: tuple[str, ...] = ()  # the macros among the removed


@dataclass(frozen=True)
class Timeline:
    turns: tuple[CountChange, ...] = ()  # oldest first
    end: date | None = None  # of the last commit
    note: str = ""  # why there is none, or what it lacks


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
    is_pull: bool = False
    closed_at: datetime | None = None
    closed_by_bot: bool = False
    declined: bool = False  # a person closed it as not planned
    touched_at: datetime | None = None  # the last activity of a person
    duplicate_of: str | None = None  # the ticket that lives on, after a migration too
    migrated: bool = False  # it was closed because the tracker moved, which says nothing of a fix
    filing: Filing | None = None  # of the ticket that was cited, even where a duplicate was followed

    @property
    def known(self) -> bool:
        return self.state not in ("unreadable", "no-tracker")


@dataclass(frozen=True)
class Assessment:
    marker: Marker
    verdict: Verdict
    reason: str
    tickets: tuple[Ticket, ...] = ()
    followed: tuple[tuple[str, str], ...] = ()  # each tracking link, and the ticket that it leads to
    quote: str = ""  # a person's words, with which the reason ends
    ruling: Ruling | None = None  # that the verdict comes from

    @property
    def tested(self) -> bool:
        """Its verdict rests on test results."""
        return bool(self.ruling and self.ruling.source == "tests")
