"""Notices, reminders, follow-up issues and status comments. The words are in `rules/templates/`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.render import runs
from bot.render.entries import Background
from bot.render.markdown import Place, code, reference, template
from bot.render.names import names
from bot.render.next_steps import Choice, next_step, other_ways
from bot.render.words import NOUNS, count, listed
from bot.verdicts import Assessment

Form = Literal["status", "notice", "reminder", "tracking"]
# `ours`: Stopgap opened it. `due`: only the cap holds it back. Empty: there is nothing to say.
Reopening = Literal["", "ours", "if closed", "planned", "due", "done", "never"]

OVERTAKEN = "**Update:** this notice is out of date. Stopgap's first post on this issue says where things stand now."
_MOST_MENTIONED = 10


@dataclass(frozen=True)
class Occasion:
    """The state of the issue that a post is for. The defaults are those of a follow-up issue that is yet to open."""

    place: Place
    closed: bool = False  # or only Stopgap has reopened it since
    declined: bool = False
    migrated: bool = False
    ours: bool = True  # a follow-up issue
    idle_since: datetime | None = None
    reopening: Reopening = ""
    reopen_on: datetime | None = None
    in_review: Mapping[str, int | None] = field(default_factory=dict)  # as in the plan's context
    mentions: bool = False  # the policy asks for the owners to be notified
    root_causes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by id, the tickets that it was moved to
    excluded: Sequence[str] = ()
    elsewhere: bool = False  # what it listed before is still in the code
    merged: Sequence[int] = ()  # the pull requests that removed what it listed before


def post(
    form: Form,
    markers: Sequence[Assessment],
    lapsed: Sequence[Assessment],
    listing: str,
    occasion: Occasion,
    background: Background,
) -> str:
    """Of a status comment or a tracking issue, only the part that is edited."""
    listing = f"{listing}\n\n{_unlisted(markers, occasion)}".strip()
    waiting = [item for item in markers if item.verdict not in ("snoozed", "permanent")]
    if form == "tracking" and waiting:
        return f"{listing}\n\n{_ways_out(Choice(waiting, markers, occasion.in_review, background), occasion)}"
    if form in ("status", "tracking") or not markers:
        return listing
    if not lapsed:
        return _settled(markers, listing, occasion)
    ways_out = _ways_out(Choice(lapsed, markers, occasion.in_review, background), occasion)
    if form == "reminder" or (not occasion.ours and all(item.verdict == "overdue" for item in lapsed)):
        return template("reminder", issue=occasion, listing=listing, ways_out=ways_out, cc=_cc(lapsed, occasion))
    proven = [item for item in lapsed if item.verdict == "removable"]
    live = [item for item in lapsed if item.verdict not in ("removable", "narrowable")]
    narrowable = [item for item in lapsed if item.verdict == "narrowable"]
    return template(
        "notice",
        issue=occasion,
        listing=listing,
        ways_out=ways_out,
        cc=_cc(lapsed, occasion),
        dead=_names([item for item in proven if item.rule == "dead_code"]),
        proven=_names([item for item in proven if item.by_signal and not item.tested]),
        passing=runs.named([item for item in proven if item.tested]),
        stale=_names([item for item in proven if item.rule == "stale_comment"]),
        narrow=runs.named([item for item in narrowable if item.tested]),
        partly_dead=_names([item for item in narrowable if not item.tested]),
        live=_names(live),
        live_count=len({item.marker.name if item.marker.is_macro else item.marker.id for item in live}),
        in_code=any(item.marker.in_code for item in live),
        expired=all(item.by_signal for item in live),
        quiet=any(item.verdict == "overdue" for item in live),
    )


def _ways_out(choice: Choice, occasion: Occasion) -> str:
    step = next_step(choice)
    is_closed = occasion.closed and occasion.reopening != "done"
    others = other_ways(choice, step, closed=is_closed, migrated=occasion.migrated, ours=occasion.ours)
    return template("ways_out", step=step, others=others, several=len(choice.everything) > 1)


def _settled(markers: Sequence[Assessment], listing: str, occasion: Occasion) -> str:
    """A notice whose markers ask for nothing here any more."""
    moved = [item for item in markers if item.marker.id in occasion.root_causes]
    rest = [item for item in markers if item not in moved]
    causes = sorted({ref for refs in occasion.root_causes.values() for ref in refs})

    def named(*verdicts: str) -> str:
        return _names([item for item in rest if item.verdict in verdicts])

    return template(
        "settled",
        listing=listing,
        moved=_names(moved),
        causes=listed([reference(ref, occasion.place) for ref in causes[:3]], len(causes)),
        permanent=named("permanent"),
        snoozed=named("snoozed"),
        tracked=named("tracked"),
        waiting=named("waiting"),
    )


def _unlisted(markers: Sequence[Assessment], occasion: Occasion) -> str:
    return template(
        "unlisted",
        empty=not markers,
        excluded=listed([code(id) for id in occasion.excluded[:5]], len(occasion.excluded)),
        elsewhere=occasion.elsewhere,
        merged=listed([f"#{number}" for number in occasion.merged[:5]], len(occasion.merged)),
    )


def _cc(lapsed: Sequence[Assessment], occasion: Occasion) -> str:
    """The only place where a post mentions anyone."""
    if not occasion.mentions:
        return ""
    owners = sorted({owner for item in lapsed for owner in item.marker.owners})
    handles = [owner for owner in owners if re.fullmatch(r"@[A-Za-z0-9][\w-]*(?:/[\w.-]+)?", owner, re.ASCII)]
    return " ".join(handles[:_MOST_MENTIONED])


def _names(items: Sequence[Assessment]) -> str:
    """Counted, if they are in too many files to name."""
    if len({item.marker.file_name for item in items if not item.marker.is_macro}) > 3:
        kinds = Counter(NOUNS[item.marker.kind] for item in items)
        return listed([count(number, noun) for noun, number in sorted(kinds.items())])
    return names((item.marker for item in items), code)
