"""The hidden blocks in Stopgap's posts, which hold all state that must last. docs/compatibility.md has the format."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from urllib.parse import quote, unquote

from pydantic import TypeAdapter, ValidationError

from bot.model import Decision, Origin
from bot.plan.block_text import Damage, from_text, to_text
from bot.verdicts import Loss, Relapse

VERSION = 1
# Raise it when a release can prove or end what earlier ones could not. What it then finds at once is backlog.
SIGNALS_EDITION = 2
# Keys, and with a colon the starts of keys.
DASHBOARD = "dashboard"
STATUS = "status"
RETIRED = "retired"
NOTICE = "notice:"
REMINDER = "reminder:"
FOLLOW_UP = "follow-up:"
REPLY = "reply:"
TRACKING = "tracking:"
REMOVAL = "removal:"
RELAPSE = "relapse:"

# Only at the start of a line: a quoted or indented copy is no block, and users' text never starts a line of ours.
# After an edit by hand it may go on over several lines, or have no end.
_BLOCK = re.compile(r"^<!--\s*stopgap:v(\d{1,4})\s+([^\s{]+)\s?(?:((?:(?!\n<!--).)*?) ?-->|([^\n]*))", re.M | re.S)
_SECTION = re.compile(r"^<!-- stopgap:status -->$.*?^<!-- /stopgap:status -->$", re.MULTILINE | re.DOTALL)
_NOTICE = re.compile(r"^<!-- stopgap:notice -->$.*?^<!-- /stopgap:notice -->$\s*", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class FirstRun:
    """Every record repeats this, so that a deleted dashboard can be rebuilt and a mislaid one found."""

    at: datetime
    commit: str | None = None
    dashboard: int | None = None


@dataclass(frozen=True)
class Upgrade:
    """The first sweep that could see the markers of an edition."""

    at: datetime
    released: bool = False  # all of its backlog was taken up


@dataclass(frozen=True)
class MacroScope:
    """A macro's sites and guarded code, and their last change."""

    digests: tuple[int, int, int]
    commit: str  # since which they are so
    change: str = ""  # more, fewer, sites or guarded
    had: int = 0  # sites, before it
    exact: bool = False  # that commit made the change. Otherwise it is the first in which a sweep saw it.


@dataclass(frozen=True)
class Status:
    """What the part of a post that is edited in place last showed."""

    markers: dict[str, str] = field(default_factory=dict)  # id: verdict
    pins: dict[str, dict[str, int]] = field(default_factory=dict)  # commit: {site: line}, for steady permalinks
    dates: dict[str, str] = field(default_factory=dict)  # id: date introduced, for runs that have no history
    scopes: dict[str, MacroScope] = field(default_factory=dict)  # by id
    tested: tuple[str, ...] = ()  # ids whose verdict rests on test results
    # What is slow to find out, so that only one sweep has to:
    origins: dict[str, Origin] = field(default_factory=dict)  # by id
    closers: dict[str, str] = field(default_factory=dict)  # by ticket and time, a pull request's number or a commit
    refusals: dict[str, str] = field(default_factory=dict)  # by a digest of a command and its code, why it would fail


@dataclass(frozen=True)
class IndexEntry:
    """An issue in the dashboard's index. It keeps the limits true even if the issue or a post of it is lost."""

    notified: datetime | None = None
    adopted: datetime | None = None
    reopened: bool = False
    follow_up: str = ""  # its key, if it is one


@dataclass(frozen=True)
class RememberedHistory:
    """What the history said of one marker. Each pair is a commit and its day."""

    introduced: tuple[str, date] | None = None
    deleted: tuple[str, date] | None = None
    cited: tuple[str, ...] = ()  # the tickets in its name that the introducing commit cites too


@dataclass(frozen=True)
class InferredLink:
    """What GitHub has on one macro whose code cites no issue."""

    tracks: int = 0
    trusted: tuple[int, ...] = ()  # the issues in which someone with triage rights names it
    others: tuple[int, ...] = ()
    crowded: bool = False  # its search had too many hits to read, so none is known to be the only one
    around: tuple[str, ...] = ()  # the issues that its pull request works around; `#7` for one of this repository
    closer: tuple[int, datetime] | None = None  # that pull request and its merge, if it says that it closes the issue


@dataclass(frozen=True)
class InferredLinks:
    """How far the search for them has come."""

    found: dict[str, InferredLink] = field(default_factory=dict)  # by marker id
    searched: str = ""  # a short digest of each macro that was searched for
    pulled: str = ""  # and of each whose pull request was read
    since: datetime | None = None  # when the first of those searches was made
    paused: datetime | None = None  # when a sweep last left some for the next


@dataclass(frozen=True)
class Shown:
    """What the dashboard's rows show that a later run may be unable to read."""

    titles: dict[str, str] = field(default_factory=dict)  # by the ref that a link has
    private: bool = False  # they were read for a private repository
    dates: dict[str, date] = field(default_factory=dict)  # by marker id, when it was added
    backlog: tuple[str, ...] = ()


@dataclass(frozen=True)
class RetiredMarker:
    key: str  # a digest of its id
    name: str
    seen: date  # when a sweep found it gone
    pull: int | None = None  # Stopgap's, that removed it


@dataclass(frozen=True)
class Retired:
    """What has left the code, and what to compare with to find more."""

    commit: str = ""  # that has the markers which are watched now
    digest: str = ""  # of their ids
    gates: str = ""  # a digest of each that a scan alone takes for a gate, as it does a dead version test
    counts: dict[str, int] = field(default_factory=dict)  # by kind
    keys: str = ""  # a digest of each of the latest, to know one that comes back
    latest: tuple[RetiredMarker, ...] = ()


@dataclass(frozen=True)
class Record:
    key: str  # no thread has two posts with one key, and no repository two issues
    version: int = VERSION
    at: datetime | None = None
    first_run: FirstRun | None = None
    status: Status | None = None
    verdicts: tuple[str, ...] = ()  # those that this post announced
    topics: tuple[str, ...] = ()  # digests of the conditions whose end it announced
    closed: bool = False  # the issue was closed when it did
    backlog: bool = False  # it was one of the week's share of the backlog
    reopened: datetime | None = None  # written before the reopening, to tell it from a person's on the same account
    index: dict[int, IndexEntry] = field(default_factory=dict)
    released: bool = False  # the whole backlog was taken up
    jira: bool = False  # verdicts rest on Jira, so a run that lacks it must not judge without it
    sites: tuple[str, ...] = ()  # the same for the hosts of trackers whose tickets are URLs
    seen_open: tuple[str, ...] = ()  # Jira keys that come with no dates, so only this shows a closing to be new
    history: dict[str, RememberedHistory] = field(default_factory=dict)  # by marker id
    trials: str = ""  # what test results last showed, packed by `bot.plan.run_summaries`
    twins: InferredLinks = field(default_factory=InferredLinks)
    missing: dict[str, tuple[int, ...]] = field(default_factory=dict)  # cited numbers with no issue, by repository
    decided: tuple[int, ...] = ()  # the threads whose replies hold decisions
    receipts: tuple[tuple[int, ...], ...] = ()  # for each of those, the last digits of the comments that made them
    losses: tuple[Loss, ...] = ()
    expired: tuple[str, ...] = ()  # the markers, or groups of them, that a signal had made lapse at the first run
    edition: int = 1  # of the signals that `expired` was made with
    upgrades: dict[int, Upgrade] = field(default_factory=dict)  # by the edition of markers
    asked: datetime | None = None  # of a reply or a pull request: when the command was given
    outsider: bool = False  # by someone with no triage rights
    decisions: tuple[Decision, ...] = ()  # that a reply made; in the dashboard, copies of the latest
    removes: dict[str, str] = field(default_factory=dict)  # of a pull request: each marker's id, with its verdict
    keep: bool = False  # it keeps their code
    paths: dict[str, str] = field(default_factory=dict)  # by id, the file of each that is no macro
    base: str = ""  # a commit that still had them
    unskips: tuple[str, ...] = ()  # the `test_key` of each skip among them
    tested: tuple[str, ...] = ()  # the ids of those whose proof is test results
    edits: str = ""  # a digest of the lines that it changes
    grounds: str = ""  # and of the proofs that it gives
    group: str = ""  # of one that sweeps keep up to date: the owners or the folder that it is for
    fallen: tuple[str, ...] = ()  # ids that have lost their proof, on a branch that is no longer Stopgap's to change
    withdrawn: bool = False  # Stopgap closed it
    relapsed: tuple[str, ...] = ()  # the ids of the skips that this comment says are back
    relapses: dict[str, Relapse] = field(default_factory=dict)  # in the dashboard, by marker id
    shown: Shown = field(default_factory=Shown)
    retired: Retired = field(default_factory=Retired)
    damage: Damage = ""  # found as it was read, and never written

    @property
    def receipts_by_thread(self) -> dict[int, tuple[int, ...]]:
        if len(self.receipts) != len(self.decided):
            return {}
        return dict(zip(self.decided, self.receipts, strict=True))


_ADAPTER = TypeAdapter(Record)


def read_record(body: str) -> Record | None:
    """Of a damaged block, what can be saved. The key alone still prevents a repeat."""
    matches = _BLOCK.findall(body)
    if not matches:
        return None
    version, key, closed, cut_short = matches[-1]
    fields, damage = from_text(closed or cut_short)
    if "\n" in closed or not closed:
        damage = damage or "slight"
    known = {"key": unquote(key), "version": int(version)}
    try:
        return _ADAPTER.validate_python(fields | known | {"damage": damage})
    except ValidationError as error:
        spoilt = {fault["loc"][0] for fault in error.errors() if fault["loc"]}
        whole = {name: value for name, value in fields.items() if spoilt and name not in spoilt}
        return _ADAPTER.validate_python(whole | known | {"damage": "severe"})


def with_record(body: str, record: Record) -> str:
    data = _ADAPTER.dump_python(record, mode="json", exclude_defaults=True, exclude={"key", "version", "damage"})
    key = quote(record.key, safe=":", errors="replace").replace("--", "-%2D")
    return f"{_BLOCK.sub('', body).rstrip()}\n\n<!-- stopgap:v{VERSION} {key} {to_text(data)} -->"


def section(text: str) -> str:
    return f"<!-- stopgap:status -->\n\n{text.strip()}\n\n<!-- /stopgap:status -->"


def with_section(body: str, text: str) -> str:
    """The body with a new status section. If an editor cut the section's bounds, it goes at the end."""
    replaced, count = _SECTION.subn(lambda _: section(text), body, count=1)
    if count:
        return replaced
    return f"{_BLOCK.sub('', body).rstrip()}\n\n{section(text)}"


def with_notice(body: str, text: str) -> str:
    """The body with `text` above it, in place of any earlier notice."""
    rest = _NOTICE.sub("", body)
    if not text:
        return rest
    return f"<!-- stopgap:notice -->\n\n{text}\n\n<!-- /stopgap:notice -->\n\n{rest}"
