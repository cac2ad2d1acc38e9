"""A check's findings in words, as text for a terminal, as JSON and as the commands of GitHub Actions."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bot.changes.closings import Closing
from bot.changes.findings import Finding, Review, Rule
from bot.changes.pairs import Aspect, MarkerChange, uses
from bot.model import Marker, Ticket, local_number
from bot.render.markdown import with_shown
from bot.render.terminal import wrapped
from bot.render.words import STATES, capital, count, listed, printable
from bot.verdicts import Proof, Reason

TITLES: dict[Rule, str] = {
    "invalid_config": "Invalid config",
    "closing_keyword": "Closes the ticket of a marker",
    "closed_ticket": "New marker with a closed ticket",
    "untracked": "New marker with no ticket",
    "freed": "Marker freed",
    "added": "Marker added",
    "changed": "Marker changed",
    "removed": "Marker removed",
}
_WORDS = {"note": "note", "warn": "warning", "fail": "error"}


@dataclass(frozen=True)
class Voice:
    """How a medium shows what is not Stopgap's own words."""

    quote: Callable[[str], str]
    ticket: Callable[[str], str]
    marks: str = "“{}”"  # around a person's words, unless `quote` sets them off already


def plain(repository: str | None) -> Voice:
    def quote(text: str) -> str:
        return printable(text if len(text) <= 300 else f"{text[:299]}…")

    return Voice(quote, lambda ref: f"#{number}" if (number := local_number(ref, repository)) else quote(ref))


def headline(review: Review) -> str:
    levels, types = Counter(f.level for f in review.findings), Counter(change.type for change in review.changes)
    figures = [(types[type], type) for type in ("added", "changed", "removed") if types[type]]
    done = [
        f"{number:,} {type}" if at else f"{count(number, 'marker')} {type}" for at, (number, type) in enumerate(figures)
    ]
    grave = [count(levels[level], _WORDS[level]) for level in ("fail", "warn") if levels[level]]
    freed = sum(finding.rule == "freed" for finding in review.findings)
    done += [f"{count(freed, 'marker')} freed"] if freed else []
    text = "; ".join(filter(None, [listed(grave), listed(done) or "no marker changed"]))
    return capital(text) + ("" if review.head.complete and review.base.complete else " (incomplete scan)")


def message(finding: Finding, voice: Voice) -> str:
    """What is the matter, and for a fault what to do about it."""
    if not finding.change:
        return f"{voice.quote(finding.fault)} Stopgap stops sweeping while its config is invalid."
    change = finding.change
    subject = _subject(change.marker, voice)
    if finding.closing:
        return _closing_keyword(finding.closing, change, voice)
    if finding.rule == "freed" and finding.basis:
        return f"{_freeing(finding, subject)} {_reason(finding.basis.reason, voice)}"
    if finding.rule == "closed_ticket":
        closed = "; ".join(_closed(ticket, voice) for ticket in finding.tickets[:3])
        return f"Adds {subject}, but {closed}. Cite a ticket that stays open until it can go."
    if finding.rule == "untracked":
        return _untracked(change.marker, voice)
    if finding.rule == "changed":
        return f"Changes {subject}: {'; '.join(_aspect(aspect, change, voice) for aspect in change.aspects)}."
    if change.marker.state == "mentioned":
        subject = f"a comment that names {subject}"
    if change.marker.tracking:
        subject += f", tracked by {_tickets(change.marker, voice)}"
    if not change.after:
        return f"Removes {subject}."
    if finding.basis:
        return f"Adds {subject}. {_reason(finding.basis.reason, voice)}"
    return f"Adds {subject}."


def _closing_keyword(closing: Closing, change: MarkerChange, voice: Voice) -> str:
    subject = _subject(change.marker, voice)
    if not change.before:
        remains = f"this change adds {subject}"
    elif change.marker.state == "mentioned":
        remains = f"comments still name {subject}"
    else:
        remains = f"{subject} stays in the code"
    issue = voice.ticket(str(closing.issue))
    words = voice.marks.format(voice.quote(closing.words))
    return (
        f"{capital(closing.where)} says {words}, but {remains}, and {issue} tracks it. "
        f"Remove it, or write “See {issue}” so that the merge leaves the issue open."
    )


def _freeing(finding: Finding, subject: str) -> str:
    cause = "Moves a pin" if finding.by_pin else "Raises a minimum version"
    if isinstance(finding.basis, Proof):
        return f"{cause}, and so frees {subject}: it can be removed now."
    return f"{cause}, and so ends the wait of {subject}: check whether it is still needed."


def _untracked(marker: Marker, voice: Voice) -> str:
    lack = "no ticket"
    if link := next((link for link in marker.links if link.role == "doubtful" and link.doubt), None):
        lack += f": the link to {voice.quote(link.ref)} is doubtful, because {link.doubt}"
    where = "the comment"
    if marker.is_macro:
        where = "a comment above its definition"
    elif marker.kind == "skip":
        where = "its reason, or in a comment above it"
    return f"Adds {_subject(marker, voice)}, with {lack}. Cite an open one in {where}."


def _subject(marker: Marker, voice: Voice) -> str:
    name, site = voice.quote(marker.name), marker.sites[0]
    if marker.is_macro:
        return name
    if marker.kind == "skip":
        return f"the {name} in {voice.quote(site.test or site.path.rpartition('/')[2])}"
    return "a workaround comment" if marker.kind == "workaround" else f"a {name} comment"


def _reason(reason: Reason, voice: Voice) -> str:
    return with_shown(reason.text, reason.shown, {ref: voice.ticket(ref) for ref in reason.refs}, voice.quote)


def _tickets(marker: Marker, voice: Voice) -> str:
    return listed([voice.ticket(ref) for ref in marker.tracking[:3]], len(marker.tracking)) or "no ticket"


def _closed(ticket: Ticket, voice: Voice) -> str:
    how = "merged" if ticket.state == "merged" else "closed as not planned" if ticket.declined else "closed"
    return f"{voice.ticket(ticket.ref)} was {how}" + (f" on {ticket.closed_at:%Y-%m-%d}" if ticket.closed_at else "")


def _aspect(aspect: Aspect, change: MarkerChange, voice: Voice) -> str:
    before, after = change.before or change.marker, change.marker
    return {
        "name": f"it was {voice.quote(before.name) if before.is_macro else _subject(before, voice)}",
        "state": f"it was {STATES[before.state]} and is now {STATES[after.state]}",
        "definition": "its definition differs",
        "uses": f"it had {count(uses(before), 'use')} and now has {uses(after):,}",
        "tickets": f"it cited {_tickets(before, voice)} and now cites {_tickets(after, voice)}",
        "test": f"it was in {voice.quote(before.sites[0].test or before.sites[0].path)}",
        "wording": "its reason or its condition differs",
        "gate": "it is now a gate, for a missing capability",
        "hidden": "it is still in the code, but silenced or in a path that is not watched",
        "shown": "it was silenced or in a path that is not watched, and is watched now",
    }[aspect]


def as_text(review: Review) -> Iterator[str]:
    voice = plain(review.head.repository)
    for finding in review.findings:
        place = f"{printable(finding.path)}:{finding.line}" + ("" if finding.in_head else " (in the base)")
        yield from (f"{place}: {_WORDS[finding.level]} [{finding.rule}]", wrapped(message(finding, voice), 2))
    since = f" since {review.base.commit[:9]}" if review.base.commit else ""
    yield from ([""] if review.findings else []) + [f"{headline(review)}{since}."]


def as_workflow_commands(review: Review) -> Iterator[str]:
    """A runner turns these lines into annotations."""
    voice = plain(review.head.repository)
    for finding in review.findings:
        place = {"file": printable(finding.path), "line": str(finding.line)} if finding.in_head else {}
        fields = (f"{key}={_escaped(value, '%:,')}" for key, value in (place | {"title": TITLES[finding.rule]}).items())
        command = "notice" if finding.level == "note" else _WORDS[finding.level]
        yield f"::{command} {','.join(fields)}::{_escaped(message(finding, voice), '%')}"
    yield f"{headline(review)}."


def workflow_message(level: str, text: str) -> str:
    return f"::{level}::{_escaped(printable(text), '%')}"


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)


def as_json(review: Review) -> dict[str, Any]:
    head, voice = review.head, plain(review.head.repository)
    problems = dict.fromkeys((*head.problems, *review.base.problems))
    return {
        "schema": 1,
        "repository": head.repository,
        "base": review.base.commit,
        "commit": head.commit,
        "complete": not problems,
        "problems": [{"path": problem.path, "message": problem.message} for problem in problems],
        "failed": review.failed,
        **{type: [c.marker.id for c in review.changes if c.type == type] for type in ("added", "changed", "removed")},
        "findings": [
            {
                "rule": finding.rule,
                "level": finding.level,
                "marker": finding.change.marker.id if finding.change else None,
                "tickets": list(finding.change.marker.tracking) if finding.change else [],
                "path": finding.path,
                "line": finding.line,
                "side": "head" if finding.in_head else "base",
                "message": message(finding, voice),
            }
            for finding in review.findings
        ],
        "warnings": list(review.warnings),
    }
