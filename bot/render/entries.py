"""A post's list of markers: a line or two for each, or all that a decision on it needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from bot.model import Excerpt, IssueRef, Marker, Origin, Ticket, local_number
from bot.render import runs
from bot.render.markdown import Permalinks, Place, code, code_block, label, note, quoted, reason, reference, template
from bot.render.names import person
from bot.render.words import STATES, capital, count, listed
from bot.verdicts import Assessment

_SITES_SHOWN = 4  # of each role
_UNFOLDED = 3  # entries in full
_MOST_IN_FULL = 25
_TICKETS_SHOWN = 5
_VERBS = {"definition": "defined", "use": "used", "mention": "mentioned"}
_CAPTIONS = {
    "on": "This is the code that the workaround switches on",
    "off": "This is the normal code, which is left out while the workaround is on",
    "dead": "This branch is never taken, and goes",
    "stays": "This branch is always taken, so it stays and the test goes",
    "test": "The skip",
    "comment": "The comment stands by this code",
    "site": "The code",
}


class Background(Protocol):
    """What is looked up only for a post."""

    def excerpt(self, item: Assessment) -> Excerpt | None: ...

    def origin(self, marker: Marker) -> Origin | None: ...

    def closer(self, ticket: Ticket) -> str:
        """A pull request's number or a commit, if one closed it."""

    def refusal(self, command: str, markers: Sequence[Marker]) -> str:
        """Why `probe` or `remove` would make no branch."""

    def can_narrow(self, item: Assessment) -> bool:
        """Whether a patch can keep a skip on only the platforms where it fails."""


def listing(
    markers: Sequence[Assessment],
    rows: int,
    links: Permalinks,
    dates: Mapping[str, str],
    changes: Mapping[str, str] | None = None,
    background: Background | None = None,
    here: int | None = None,
) -> str:
    """With a `background`, the first entries are in full, and all but a few are folded. `here` is the post's issue."""
    entries = []
    for at, item in enumerate(markers[:rows]):
        entry = _entry(item, links, dates.get(item.marker.id), (changes or {}).get(item.marker.id))
        if background and at < _MOST_IN_FULL:
            entry |= _in_full(item, links, dates.get(item.marker.id), background)
        entries.append(entry)
    tickets = list(_tickets(markers[:rows], links.place, background, here)) if background else []
    folded_from = _UNFOLDED if background and len(entries) > _UNFOLDED + 1 else None
    return template("listing", entries=entries, total=len(markers), folded_from=folded_from, tickets=tickets)


def _entry(item: Assessment, links: Permalinks, date: str | None, change: str | None) -> dict[str, object]:
    marker = item.marker
    traits = []
    if marker.area or not marker.is_macro:  # otherwise the label is the id
        traits.append(code(marker.id))
    if marker.is_macro:
        traits.append(STATES[marker.state])
    if date:
        traits.append(f"added {date}")
    return {
        "label": label(marker),
        "test": marker.sites[0].test,
        "traits": ", ".join(traits),
        "verdict": item.verdict,
        "reason": reason(item.reason, links.place),
        "lines": list(filter(None, [_sites(marker, links), change, note(item.note)])),
        "facts": [],
        "excerpt": [],
        "runs": list(runs.as_markdown(item.runs, with_words=not item.tested)) if item.runs else [],
    }


def _in_full(item: Assessment, links: Permalinks, date: str | None, background: Background) -> dict[str, object]:
    marker = item.marker
    excerpt, origin = background.excerpt(item), background.origin(marker)
    facts = []
    if excerpt and excerpt.reason:
        facts.append(f"**Reason given:** {quoted(excerpt.reason, 400)}")
    elif excerpt and marker.kind != "version":
        facts.append("**Reason given:** none in the code.")
    if origin:
        facts.append(_added(origin, date, links.place))
    if marker.owners:
        facts.append(f"**Owners:** {listed([quoted(owner) for owner in marker.owners[:5]], len(marker.owners))}.")
    entry: dict[str, object] = {"facts": facts}
    if excerpt and excerpt.lines:
        site = next(site for site in marker.sites if (site.path, site.line) == (excerpt.site.path, excerpt.site.line))
        caption = f"{_CAPTIONS[excerpt.showing]}, at {links.link(marker, site)}:"
        entry["excerpt"] = [caption, "", *code_block(excerpt.lines, site.path)]
    has_one_ticket = sum(ticket.known for ticket in item.tickets) == 1
    if item.rule == "tickets" and item.verdict in ("outlived", "undecided") and has_one_ticket:
        remarks = replace(item.reason, text=item.reason.text.removeprefix(item.basis.reason.text).strip())
        entry["reason"] = reason(remarks, links.place)  # the ticket has a line of its own
    return entry


def _added(origin: Origin, date: str | None, place: Place) -> str:
    text = "**Added**"
    if day := date or re.sub("[^0-9-]", "", origin.day):
        text += f" on {day}"
    text += f" in {_commit(origin.commit, place)}"
    if pull := IssueRef.parse(origin.pull):
        text += f", by pull request {_pull(pull, place)}"
    if origin.subject:
        return f"{text}: {quoted(origin.subject)}"
    return f"{text}."


def _commit(commit: str, place: Place) -> str:
    sha = re.sub("[^0-9a-f]", "", commit)  # it may come from a hidden block
    if not place.url:
        return code(sha[:9])
    return f"[{code(sha[:9])}]({place.url}/commit/{sha})"


def _pull(pull: IssueRef, place: Place) -> str:
    """Linked so that it gets no backlink: it is history, and its people need not hear of this."""
    name = code(f"#{pull.number}" if pull.is_in(place.repository) else str(pull))
    if place.enterprise or not pull.repository:
        return name
    return f"[{name}](https://redirect.github.com/{pull.repository}/pull/{pull.number})"


def _tickets(items: Sequence[Assessment], place: Place, background: Background, here: int | None) -> Iterator[str]:
    tickets = {ticket.ref: ticket for item in items for ticket in item.tickets if ticket.known}
    origins = (background.origin(item.marker) for item in items[:_MOST_IN_FULL])
    added_by = {name for origin in origins if origin for name in (origin.commit, origin.pull.lower())}
    for ticket in list(tickets.values())[:_TICKETS_SHOWN]:
        is_here = here is not None and local_number(ticket.ref, place.repository) == here
        followed = (pair for item in items for pair in item.followed.items())
        cited = sorted({code(ref) for ref, to in followed if to.ref == ticket.ref and ref.lower() != to.ref.lower()})
        if is_here and ticket.state == "open" and not cited:
            continue
        name = "This issue" if is_here else reference(ticket.ref, place)
        if ticket.title and not is_here:
            name += f" ({quoted(ticket.title)})"
        text = f"{name} {_fate(ticket)}{_closer(ticket, background.closer(ticket), added_by, place)}."
        if cited:
            text += f" The code cites {listed(cited[:3], len(cited))}, which was moved there or is its duplicate."
        yield text
    if more := len(tickets) - min(len(tickets), _TICKETS_SHOWN):
        yield f"And {count(more, 'more ticket')}."


def _fate(ticket: Ticket) -> str:
    if ticket.state == "open":
        return "is open"
    when = f" on {ticket.closed_at:%Y-%m-%d}" if ticket.closed_at else ""
    by = f" by {person(ticket.closed_by)}" if ticket.closed_by else ""
    if ticket.state == "merged":
        return f"was merged{when}"
    if ticket.migrated:
        return f"was closed by migration{when}, not fixed, and names no new issue"
    if ticket.is_pull:
        return f"was closed without being merged{when}{by}"
    if ticket.closed_by_bot:
        return f"was closed by a bot{when}" + (f" ({code(ticket.closed_by)})" if ticket.closed_by else "")
    if ticket.declined:
        return f"was closed as not planned{when}{by}"
    return f"was closed{' as completed' if IssueRef.parse(ticket.ref) else ''}{when}{by}"


def _closer(ticket: Ticket, closer: str, added_by: set[str], place: Place) -> str:
    issue = IssueRef.parse(ticket.ref)
    if not closer or not issue:
        return ""
    if re.fullmatch("[0-9]{1,10}", closer):
        pull = IssueRef(issue.repository, int(closer))
        text, closer = f", with pull request {_pull(pull, place)}", str(pull).lower()
    elif issue.is_in(place.repository):
        text = f", with commit {_commit(closer, place)}"
    else:
        text = f", with commit {code(closer[:9])}"
    if closer in added_by:
        return f"{text}. That is the one that added this code, so the cause may still be there"
    return text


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
