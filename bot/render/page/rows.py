"""The report's table as plain data. Its script builds only the rows that are on show, and only from text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.model import IssueRef, Link, Marker, Ticket, is_jira_key
from bot.render import runs
from bot.render.explanation import nature, standing
from bot.render.page.facts import Facts, Patch
from bot.render.words import printable
from bot.verdicts import Assessment

_LONGEST_LINE = 240


def row(item: Assessment, facts: Facts) -> dict[str, Any]:
    marker = item.marker
    born = marker.introduced
    links = [link for link in marker.links if link.role == "tracks" or link.ref not in marker.tracking]
    data = {
        "id": marker.id,
        "name": name_of(marker),
        "label": _label(marker),
        "owners": marker.owners,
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
        "offers": offers(item, facts),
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


class Offer(NamedTuple):
    """None of the commands edits a file or writes to GitHub."""

    caption: str
    command: str = ""
    obstacles: tuple[str, ...] = ()  # in place of a command that would refuse


def offers(item: Assessment, facts: Facts) -> list[Offer]:
    """The likeliest first."""
    marker = item.marker
    command = facts.invocation.command
    if not marker.in_code:
        return [Offer("Judge it again", command("sweep"))]
    explain = Offer("See all that is known", command("explain", marker.id))
    if not (patch := facts.patches.get(marker.id)):
        return [explain]
    if patch.obstacles:
        work = "take it out" if patch.verb == "remove" else "lift it"
        return [Offer(f"Stopgap cannot {work} safely, so that is work by hand:", "", patch.obstacles), explain]
    return [Offer(_caption(item, patch), command(patch.verb, marker.id)), explain]


def _caption(item: Assessment, patch: Patch) -> str:
    if patch.verb == "probe":
        return "Print the patch that lifts it for a trial run"
    if item.verdict == "removable":
        return "Print the patch that removes it"
    if item.verdict == "narrowable" or item.has_proven_patch:
        return "Print the patch that narrows it"
    return "Print the patch that removes it, and test with that"


def name_of(marker: Marker) -> str:
    """What a person would call it. Only a macro's id says anything."""
    site = marker.sites[0]
    if not marker.in_code:
        return "A stopgap outside the code"
    if marker.is_macro:
        return marker.id
    if marker.kind == "skip":
        return site.test or f"{marker.name} in {marker.file_name}"
    return _line(site.code) or marker.name


def _notes(item: Assessment) -> Iterator[str]:
    if item.marker.in_code:
        yield nature(item.marker, str)
    if made := item.note:
        yield f"Note by {made.by} on {made.at:%Y-%m-%d}: {made.text}"
    if item.branches:
        yield f"Watched branches that have it too: {', '.join(item.branches)}."
    if item.runs and not item.tested:
        yield item.runs.words.text


def _label(marker: Marker) -> str:
    if marker.kind == "skip" and marker.sites[0].test:
        return marker.name
    return ""


def _link(link: Link, ticket: Ticket | None, facts: Facts) -> dict[str, str | None]:
    """Of a ticket it shows what a comment on GitHub would: the trackers have already left out what is private."""
    issue = IssueRef.parse(link.ref)
    url = None
    if issue and issue.repository:
        url = f"{facts.web_url}/{issue.repository}/issues/{issue.number}"
    elif is_jira_key(link.ref) and (page := facts.jira_pages.get(link.ref.partition("-")[0])):
        url = page + link.ref
    elif re.fullmatch(r"https?://[\w.-]+(?::\d+)?/[!-~]*", link.ref, re.ASCII):
        url = link.ref
    short = link.ref
    if issue and issue.is_in(facts.scan.repository):
        short = f"#{issue.number}"
    data = {"ref": link.ref, "short": short, "role": link.role, "url": url, "text": standing(link)}
    if ticket and ticket.known:
        data |= {"state": _state(link, ticket), "now": ticket.ref, "title": ticket.title}
    return data


def _state(link: Link, ticket: Ticket) -> str:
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
