"""The report's table as plain data. Its script builds only the rows that are on show, and only from text."""

import re
from collections.abc import Iterator
from typing import Any

from bot.model import IssueRef, Link, Ticket
from bot.render import runs
from bot.render.explanation import nature, standing
from bot.render.page.facts import Facts
from bot.render.words import printable
from bot.verdicts import Assessment

_LONGEST_LINE = 240


def row(item: Assessment, facts: Facts) -> dict[str, Any]:
    marker = item.marker
    born = marker.introduced
    links = [link for link in marker.links if link.role == "tracks" or link.ref not in marker.tracking]
    data = {
        "id": marker.id,
        "label": _label(item),
        "kind": marker.category,
        "verdict": item.verdict,
        "reason": item.reason.text,
        "notes": list(_notes(item)),
        "added": born and born.date.isoformat(),
        "commit": born and born.commit[:9],
        "commitUrl": born and facts.url("commit", born.commit),
        "sites": [[site.path, site.line, site.role, site.test] for site in marker.sites if site.path],
        "links": [_link(link, item.followed.get(link.ref), facts) for link in links],
        "evidence": item.runs and runs.as_rows(item.runs.summary),
        "commands": commands(item, facts),
    }
    return {key: _printable(value) for key, value in data.items()}


def files(facts: Facts) -> list[list[Any]]:
    """Each one's path, its permalink, and its lines by number."""
    found = []
    for path, lines in facts.code.items():
        url = None
        if facts.scan.commit and path not in facts.edited:
            url = facts.url("blob", facts.scan.commit, path)
        found.append([printable(path), url, {number: _line(text) for number, text in lines.items()}])
    return found


def commands(item: Assessment, facts: Facts) -> list[tuple[str, str]]:
    """What each does, and the command; the likeliest first. None of them edits a file or writes to GitHub."""
    marker = item.marker
    command = facts.invocation.command
    if not marker.in_code:
        return [("Judge it again", command("sweep"))]
    explain = ("See all that is known", command("explain", marker.id))
    if item.has_proven_patch and (marker.is_macro or marker.is_mechanical):
        return [("Print the patch that removes it", command("remove", marker.id)), explain]
    if marker.kind == "skip" and item.verdict in ("outlived", "overdue", "unknown", "untracked"):
        return [("Print the patch that lifts it for a trial run", command("probe", marker.id)), explain]
    return [explain]


def _notes(item: Assessment) -> Iterator[str]:
    if item.marker.in_code:
        yield nature(item.marker, str)
    if made := item.note:
        yield f"Note by {made.by} on {made.at:%Y-%m-%d}: {made.text}"
    if item.branches:
        yield f"Watched branches that have it too: {', '.join(item.branches)}."
    if item.runs and not item.tested:
        yield item.runs.words.text


def _label(item: Assessment) -> str:
    marker = item.marker
    site = marker.sites[0]
    if not marker.in_code:
        return "A stopgap outside the code"
    if marker.kind == "skip":
        return " in ".join(filter(None, [marker.name, site.test]))
    if marker.is_macro:
        return ""
    return _line(site.code)


def _link(link: Link, ticket: Ticket | None, facts: Facts) -> dict[str, str | None]:
    """Of a ticket it shows what a comment on GitHub would: the trackers have already left out what is private."""
    issue = IssueRef.parse(link.ref)
    url = None
    if issue and issue.repository:
        url = f"{facts.web_url}/{issue.repository}/issues/{issue.number}"
    elif re.fullmatch(r"https?://[\w.-]+(?::\d+)?/[!-~]*", link.ref, re.ASCII):
        url = link.ref
    short = link.ref
    if issue and issue.is_in(facts.scan.repository):
        short = f"#{issue.number}"
    state = _state(link, ticket)
    return {"ref": link.ref, "short": short, "role": link.role, "url": url, "state": state, "text": standing(link)}


def _state(link: Link, ticket: Ticket | None) -> str | None:
    if not (ticket and ticket.known):
        return None
    if ticket.ref.lower() != link.ref.lower():
        return f"now {ticket.ref}, {ticket.state}"
    return ticket.state


def _line(text: str) -> str:
    text = text[: 4 * _LONGEST_LINE].expandtabs(4).rstrip()
    if len(text) > _LONGEST_LINE:
        text = text[:_LONGEST_LINE] + "\N{HORIZONTAL ELLIPSIS}"
    return printable(text)


def _printable(value: Any) -> Any:
    """A character that reverses or hides text must not change how a row reads, nor reach a shell by the clipboard."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, dict):
        return {key: _printable(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(one) for one in value]
    return value
