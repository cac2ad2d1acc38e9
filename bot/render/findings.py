"""A check's findings in words, as text for a terminal, as JSON and as the commands of GitHub Actions."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bot.changes.findings import Finding, Review, Rule
from bot.changes.pairs import Aspect, MarkerChange, uses
from bot.model import Marker, Ruling, Ticket, local_number
from bot.render.markdown import with_shown
from bot.render.terminal import wrapped
from bot.render.words import STATES, capital, count, listed, printable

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
    change, marker = finding.change, finding.change.marker
    subject = _subject(marker, voice)
    if finding.closing:
        issue, where = voice.ticket(str(finding.closing.issue)), capital(finding.closing.where)
        words = voice.marks.format(voice.quote(finding.closing.words))
        fate = f"{subject} stays in the code" if change.before else f"this change adds {subject}"
        fate = f"comments still name {subject}" if change.before and marker.state == "mentioned" else fate
        return (
            f"{where} says {words}, but {fate}, and {issue} tracks it. "
            f"Remove it, or write “See {issue}” so that the merge leaves the issue open."
        )
    if finding.ruling:
        cause = "Moves a pin" if finding.ruling.source == "pin" else "Raises a minimum version"
        effect = f"frees {subject}: it can be removed now"
        if finding.ruling.verdict == "outlived":
            effect = f"ends the wait of {subject}: check whether it is still needed"
        return f"{cause}, and so {effect}. {_reason(finding.ruling, voice)}"
    if finding.rule == "closed_ticket":
        closed = "; ".join(_closed(ticket, voice) for ticket in finding.tickets[:3])
        return f"Adds {subject}, but {closed}. Cite a ticket that stays open until it can go."
    if finding.rule == "untracked":
        doubts = [link for link in marker.links if link.role == "doubtful" and link.doubt]
        doubt = "".join(
            f": the link to {voice.quote(link.ref)} is doubtful, because {link.doubt}" for link in doubts[:1]
        )
        where = "a comment above its definition" if marker.is_macro else "the comment"
        where = "its reason, or in a comment above it" if marker.kind == "skip" else where
        return f"Adds {subject}, with no ticket{doubt}. Cite an open one in {where}."
    if finding.rule == "changed":
        return f"Changes {subject}: {'; '.join(_aspect(aspect, change, voice) for aspect in change.aspects)}."
    subject = f"a comment that names {subject}" if marker.state == "mentioned" else subject
    tracked = f", tracked by {_tickets(marker, voice)}" if marker.tracking else ""
    ends = "".join(f" {_reason(ruling, voice)}" for ruling in marker.rulings if ruling.source == "until")
    return f"{'Adds' if change.after else 'Removes'} {subject}{tracked}.{ends}"


def _subject(marker: Marker, voice: Voice) -> str:
    name, site = voice.quote(marker.name), marker.sites[0]
    if marker.is_macro:
        return name
    if marker.kind == "skip":
        return f"the {name} in {voice.quote(site.test or site.path.rpartition('/')[2])}"
    return "a workaround comment" if marker.kind == "workaround" else f"a {name} comment"


def _reason(ruling: Ruling, voice: Voice) -> str:
    return with_shown(ruling.reason, ruling.shown, {ref: voice.ticket(ref) for ref in ruling.refs}, voice.quote)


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
