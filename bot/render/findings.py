"""A check's findings in words, as text for a terminal, as JSON and as the commands of GitHub Actions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.changes.closings import Closing
from bot.changes.findings import Finding, Raise, Review, Rule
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
    "missing_ticket": "New marker with a ticket that does not exist",
    "one_architecture": "New skip on one architecture",
    "untracked": "New marker with no ticket",
    "freed": "Marker freed",
    "added": "Marker added",
    "changed": "Marker changed",
    "removed": "Marker removed",
}
_WORDS = {"note": "note", "warn": "warning", "fail": "error"}
_WORKFLOW_COMMANDS = {"note": "notice", "warn": "warning", "fail": "error"}
_MOST_ANNOTATIONS = 10  # of one level, in a step of a workflow


@dataclass(frozen=True)
class Voice:
    """How a medium shows what is not Stopgap's own words."""

    quote: Callable[[str], str]
    ticket: Callable[[str], str]
    marks: str = "“{}”"  # around a person's words, unless `quote` sets them off already


def plain(repository: str | None) -> Voice:
    def ticket(ref: str) -> str:
        if number := local_number(ref, repository):
            return f"#{number}"
        return _clipped(ref)

    return Voice(_clipped, ticket)


def _clipped(text: str) -> str:
    if len(text) > 300:
        text = f"{text[:299]}…"
    return printable(text)


def headline(review: Review) -> str:
    text = listed(_what_changed(review)) or "no marker changed"
    levels = Counter(finding.level for finding in review.findings)
    if grave := [count(levels[level], _WORDS[level]) for level in ("fail", "warn") if levels[level]]:
        text = f"{listed(grave)}; {text}"
    if not (review.head.complete and review.base.complete):
        text += " (incomplete scan)"
    return capital(text)


def _what_changed(review: Review) -> list[str]:
    """Such as "2 markers added" and "1 removed": only the first says what is counted."""
    types = Counter(change.type for change in review.changes)
    phrases: list[str] = []
    for type in ("added", "changed", "removed"):
        if not types[type]:
            continue
        if phrases:
            phrases.append(f"{types[type]:,} {type}")
        else:
            phrases.append(f"{count(types[type], 'marker')} {type}")
    if freed := sum(finding.freed for finding in review.findings):
        phrases.append(f"{count(freed, 'marker')} freed")
    return phrases


def message(finding: Finding, voice: Voice) -> str:
    """What is the matter, and for a fault what to do about it."""
    if finding.raised:
        return _raised(finding.raised, voice)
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
    if finding.rule == "missing_ticket":
        cited = listed([voice.ticket(ticket.ref) for ticket in finding.tickets[:3]], len(finding.tickets))
        return f"Adds {subject}, but there is no {cited}. Correct the number, or open a ticket and cite that."
    if finding.rule == "one_architecture":
        return (
            f"Adds {subject}, for one architecture. If a defect is the cause, cite an open ticket. "
            "If the test can never run there, say “not supported” in its reason."
        )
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


def _raised(raised: Raise, voice: Voice) -> str:
    effects = []
    if raised.removable:
        effects.append(f"{count(raised.removable, 'version test')} can be removed")
    if raised.narrowable:
        effects.append(f"{count(raised.narrowable, 'version test')} can be narrowed")
    return f"Raises the minimum to {voice.quote(raised.minimum)}, so {listed(effects)}. `stopgap versions` lists them."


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
    name = voice.quote(marker.name)
    site = marker.sites[0]
    if marker.is_macro:
        return name
    if marker.kind == "skip":
        return f"the {name} in {voice.quote(site.test or site.path.rpartition('/')[2])}"
    if marker.kind == "workaround":
        return "a workaround comment"
    return f"a {name} comment"


def _reason(reason: Reason, voice: Voice) -> str:
    return with_shown(reason.text, reason.shown, {ref: voice.ticket(ref) for ref in reason.refs}, voice.quote)


def _tickets(marker: Marker, voice: Voice) -> str:
    return listed([voice.ticket(ref) for ref in marker.tracking[:3]], len(marker.tracking)) or "no ticket"


def _closed(ticket: Ticket, voice: Voice) -> str:
    how = "closed"
    if ticket.state == "merged":
        how = "merged"
    elif ticket.declined:
        how = "closed as not planned"
    if ticket.closed_at:
        how += f" on {ticket.closed_at:%Y-%m-%d}"
    return f"{voice.ticket(ticket.ref)} was {how}"


def _aspect(aspect: Aspect, change: MarkerChange, voice: Voice) -> str:
    before = change.before or change.marker
    after = change.marker
    return {
        "name": f"it was {_subject(before, voice)}",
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
        place = f"{printable(finding.path)}:{finding.line}"
        if not finding.in_head:
            place += " (in the base)"
        yield f"{place}: {_WORDS[finding.level]} [{finding.rule}]"
        yield wrapped(message(finding, voice), 2)
    if review.findings:
        yield ""
    last = headline(review)
    if review.base.commit:
        last += f" since {review.base.commit[:9]}"
    yield f"{last}."


def as_workflow_commands(review: Review, warnings: Sequence[str] = (), rest_in: str = "log") -> Iterator[str]:
    """A runner turns the first few lines of each level into annotations, and only logs the others."""
    voice = plain(review.head.repository)
    commands = [("warning", workflow_message("warning", warning)) for warning in warnings]
    commands += [(_WORKFLOW_COMMANDS[finding.level], _annotation(finding, voice)) for finding in review.findings]
    totals = Counter(level for level, _ in commands)
    written: Counter[str] = Counter()
    for level, command in commands:
        if totals[level] > _MOST_ANNOTATIONS and written[level] == _MOST_ANNOTATIONS - 1:
            rest = count(totals[level] - written[level], f"more {level}")
            yield workflow_message(level, f"GitHub has no room here for {rest}. See the job's {rest_in}.")
        written[level] += 1
        yield command
    yield f"{headline(review)}."


def _annotation(finding: Finding, voice: Voice) -> str:
    fields = {}
    if finding.in_head:
        fields = {"file": printable(finding.path), "line": str(finding.line)}
    fields["title"] = TITLES[finding.rule]
    properties = ",".join(f"{key}={_escaped(value, '%:,')}" for key, value in fields.items())
    return f"::{_WORKFLOW_COMMANDS[finding.level]} {properties}::{_escaped(message(finding, voice), '%')}"


def workflow_message(level: str, text: str) -> str:
    return f"::{level}::{_escaped(printable(text), '%')}"


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)


def as_json(review: Review) -> dict[str, Any]:
    head = review.head
    voice = plain(head.repository)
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
        "findings": [_finding_as_json(finding, voice) for finding in review.findings],
        "warnings": list(review.warnings),
    }


def _finding_as_json(finding: Finding, voice: Voice) -> dict[str, Any]:
    marker_id = None
    tickets = []
    if finding.change:
        marker_id = finding.change.marker.id
        tickets = list(finding.change.marker.tracking)
    return {
        "rule": finding.rule,
        "level": finding.level,
        "marker": marker_id,
        "tickets": tickets,
        "path": finding.path,
        "line": finding.line,
        "side": "head" if finding.in_head else "base",
        "message": message(finding, voice),
    }
