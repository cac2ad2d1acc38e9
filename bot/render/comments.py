"""Status comments, notices, reminders and follow-up issues. The words are in `rules/templates/`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.model import VERDICTS, Marker, Verdict
from bot.render import runs
from bot.render.markdown import Permalinks, code, label, note, reason, template
from bot.render.names import inert, names
from bot.render.words import STATES, capital, count, listed
from bot.verdicts import Assessment

_SITES_SHOWN = 4  # of each role
_CALLS_SHOWN = 20
_VERBS = {"definition": "defined", "use": "used", "mention": "mentioned"}
_REMAINS = {"dead_code": "dead code", "stale_comment": "stale comments"}  # by rule
_SUMMARIES = {
    "removable": "Comment that {names} can be removed as {remains}.",
    "narrowable": "Comment that {names} can be narrowed.",
    "outlived": "Comment that the issue is closed, with {names} still in the code.",
    "expired": "Comment that the time is up for {names}.",
    "undecided": "Ask for a decision on {names}: it was closed as not planned.",
    "overdue": "Post a reminder about {names}.",
}


@dataclass(frozen=True)
class Occasion:
    """The state of the issue that a post is for."""

    closed: bool
    declined: bool
    ours: bool  # a follow-up issue
    reopen_on: datetime | None
    reopens_now: bool
    idle_since: datetime | None
    migrated: bool = False
    would_reopen: bool = False
    in_review: Mapping[str, int | None] = field(default_factory=dict)  # as in the plan's context


def in_order(assessments: Iterable[Assessment]) -> list[Assessment]:
    """What needs attention first. No line number takes part, so an edit nearby reorders nothing."""

    def rank(item: Assessment) -> tuple[object, ...]:
        marker = item.marker
        group = marker.kind == "todo", VERDICTS.index(item.verdict), marker.kind == "skip", not marker.is_macro
        return *group, marker.name, marker.sites[0].path, marker.id

    return sorted(assessments, key=rank)


def listing(
    markers: Sequence[Assessment],
    rows: int,
    links: Permalinks,
    dates: Mapping[str, str],
    excluded: Sequence[str],
    *,
    elsewhere: bool,
    changes: Mapping[str, str] | None = None,
    merged: Sequence[int] = (),
) -> str:
    entries = [_entry(item, links, dates, changes or {}) for item in markers[:rows]]
    hidden = listed([code(id) for id in excluded[:5]], len(excluded))
    more = len(markers) - len(entries)
    return template("listing", entries=entries, more=more, excluded=hidden, elsewhere=elsewhere, merged=_pulls(merged))


def _pulls(numbers: Sequence[int]) -> str:
    return listed([f"#{number}" for number in numbers[:5]], len(numbers))


def _entry(
    item: Assessment, links: Permalinks, dates: Mapping[str, str], changes: Mapping[str, str]
) -> dict[str, object]:
    marker = item.marker
    entry: dict[str, object] = {
        "label": label(marker),
        "id": "",
        "change": changes.get(marker.id),
        "note": note(item.note),
        "test": marker.sites[0].test,
        "state": "",
        "date": dates.get(marker.id),
        "verdict": item.verdict,
        "reason": reason(item.reason, links.place),
        "sites": _sites(marker, links),
        "runs": [],
    }
    if marker.area or not marker.is_macro:  # otherwise the label is the id
        entry["id"] = marker.id
    if marker.is_macro:
        entry["state"] = STATES[marker.state]
    if item.runs:
        entry["runs"] = list(runs.as_markdown(item.runs, with_words=not item.tested))
    return entry


def scope_change(change: str, had: int, has: int, commit: str, exact: bool) -> str:
    what = {
        "more": f"It spread from {count(had, 'site')} to {has:,}",
        "fewer": f"It shrank from {count(had, 'site')} to {has:,}",
        "sites": "Its definition or a condition changed",
        "guarded": "The code that it guards changed",
    }.get(change)
    if not what:
        return ""
    sha = "".join(filter(str.isalnum, commit))[:12]  # it comes from a hidden block
    if exact:
        return f"**Scope:** {what} in {sha}."
    return f"**Scope:** {what} at or before {sha}."


def _sites(marker: Marker, links: Permalinks) -> str:
    if not marker.in_code:
        return "It has no marker in the code."
    clauses: list[str] = []
    for role, verb in _VERBS.items():
        sites = [site for site in marker.sites if site.role == role]
        if not sites or (role == "mention" and clauses):
            continue
        where = listed([links.link(marker, site) for site in sites[:_SITES_SHOWN]], len(sites))
        if marker.is_macro:
            clauses.append(f"{verb} at {where}")
        else:
            clauses.append(f"found at {where}")
    return capital("; ".join(clauses)) + "."


def post(verdicts: Sequence[Verdict], lapsed: Sequence[Assessment], listing: str, occasion: Occasion) -> str:
    """A notice if it announces `verdicts`, or else a status comment."""
    if not verdicts:
        return template("status", listing=listing)
    proven = [item for item in lapsed if item.verdict == "removable"]
    live = [item for item in lapsed if item.verdict not in ("removable", "narrowable")]
    ruled = [item for item in proven if item.by_signal and not item.tested]
    narrowable = [item for item in in_order(lapsed) if item.verdict == "narrowable"]
    narrow = [item for item in narrowable if item.tested]
    name = "notice"
    exists = occasion.idle_since is not None  # otherwise this post opens the issue, and must say why
    if exists and list(verdicts) == ["overdue"]:
        name = "reminder"
    live_macros = {item.marker.name for item in live if item.marker.is_macro}
    live_others = {item.marker.id for item in live if not item.marker.is_macro}
    return template(
        name,
        issue=occasion,
        verdicts=verdicts,
        listing=listing,
        dead=_names([item for item in proven if item.rule == "dead_code"], code),
        proven=_names(ruled, code),
        patchable=any(item.marker.is_mechanical and item.marker.id not in occasion.in_review for item in proven),
        pulls=_pulls(sorted(set(filter(None, occasion.in_review.values())))),
        passing=runs.named([item for item in proven if item.tested]),
        narrow=runs.named(narrow),
        partly_dead=_names([item for item in narrowable if not item.tested], code),
        calls=[runs.to_narrow(item) for item in narrow[:_CALLS_SHOWN]],
        more_calls=len(narrow[_CALLS_SHOWN:]),
        in_code=any(item.marker.in_code for item in live),
        expired=all(item.by_signal for item in live),
        stale=_names([item for item in proven if item.rule == "stale_comment"], code),
        live=_names(live, code),
        live_count=len(live_macros | live_others),
        marker=live[0].marker.id if len(live) == 1 else "MARKER",
        example=lapsed[0].marker.id if len(lapsed) > 1 else "",
        switchable=any(item.marker.is_macro and item.marker.state != "mentioned" for item in live),
        kinds={item.marker.kind for item in live},
    )


def relapse(items: Sequence[Assessment], links: Permalinks) -> str:
    """They came back in one commit."""
    latest = max((item.relapse for item in items if item.relapse), key=lambda one: one.needed)
    markers = [item.marker for item in in_order(items)]
    sites = [(marker.sites[0].test or marker.name, links.link(marker, marker.sites[0])) for marker in markers]
    return template(
        "relapse",
        single=len(markers) == 1,
        removal=f"#{latest.pull}" if latest.pull else latest.removed[:12],
        relapse=latest,
        sites=sites[:_CALLS_SHOWN],
        more=len(sites[_CALLS_SHOWN:]),
    )


def relapse_summary(items: Sequence[Assessment]) -> str:
    return f"Comment that {_names(items)} came back after a removal."


def summary(verdicts: Sequence[Verdict], markers: Sequence[Assessment]) -> str:
    """One line that says what `post` is about."""
    if not verdicts:
        return f"Post a status comment for {_names(markers)}."
    first, *rest = [_announcement(verdict, markers) for verdict in dict.fromkeys(verdicts)]
    return " ".join([first, *(line.replace("Comment that", "Add that") for line in rest)])


def _announcement(verdict: Verdict, markers: Sequence[Assessment]) -> str:
    items = [item for item in markers if item.verdict == verdict] or markers
    sentence = _SUMMARIES[verdict]
    if verdict == "outlived" and all(item.by_signal for item in items):
        sentence = _SUMMARIES["expired"]
    return sentence.format(names=_names(items), remains=_remains(items))


def follow_up_title(lapsed: Sequence[Assessment]) -> str:
    about = _names(lapsed, inert)
    if macro := _shared_macro(lapsed):
        about = f"the skips by {inert(macro)}"
    groups = {item.basis.group for item in lapsed}
    if len(groups) == 1 and (minimum := groups.pop()):
        return f"Remove the code for versions before {' '.join(map(inert, minimum.split()))}"
    if all(item.verdict == "narrowable" for item in lapsed):
        return f"Narrow {about}"
    if any(item.verdict != "removable" for item in lapsed):
        return f"Check whether we still need {about}"
    if all(item.marker.deleted for item in lapsed):
        return f"Remove the stale comments about {about}"
    if any(item.by_signal for item in lapsed):
        return f"Remove {about}"
    return f"Remove the dead code behind {about}"


def _shared_macro(lapsed: Sequence[Assessment]) -> str:
    """The skip macro that a follow-up issue is about, if there is no ticket for it to be about."""
    called = {item.marker.name for item in lapsed}
    if len(called) == 1 and all(item.marker.calls_a_macro and not item.tickets for item in lapsed):
        return called.pop()
    return ""


def _remains(markers: Sequence[Assessment]) -> str:
    return listed(sorted({_REMAINS.get(item.rule, "no longer needed") for item in markers}))


def _names(markers: Sequence[Assessment], shown: Callable[[str], str] = str) -> str:
    return names((item.marker for item in markers), shown)
