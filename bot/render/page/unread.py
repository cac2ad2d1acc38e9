"""What the top of the report says of tickets that could not be read: each cause, and what to do about it."""

from collections import defaultdict
from dataclasses import dataclass, replace

from bot.model import IssueRef, Ticket, is_jira_key
from bot.render.page.facts import Facts
from bot.render.words import count, listed


@dataclass(frozen=True)
class Cause:
    tickets: str
    why: str
    advice: str


@dataclass(frozen=True)
class UnreadTickets:
    title: str
    causes: list[Cause]
    command: str  # that makes the report again, if the repository is known
    unknown: int  # markers with that verdict


def unread(facts: Facts) -> UnreadTickets | None:
    tickets = {ticket.ref.lower(): ticket for item in facts.debt for ticket in item.tickets}
    refs: dict[tuple[str, str], list[str]] = defaultdict(list)
    for ticket in tickets.values():
        if not ticket.known:
            refs[_cause(ticket, facts)].append(ticket.ref)
    if not refs:
        return None
    largest_first = sorted(refs.items(), key=lambda pair: -len(pair[1]))
    causes = [Cause(listed([min(group)], len(group)), why, advice) for (why, advice), group in largest_first]
    title = f"{sum(map(len, refs.values())):,} of {count(len(tickets), 'ticket')} could not be read"
    command = ""
    if facts.scan.repository:
        online = replace(facts.invocation, offline=False)
        command = online.command("sweep", flags=("--format", "html")) + " > report.html"
    return UnreadTickets(title, causes, command, sum(item.verdict == "unknown" for item in facts.debt))


def _cause(ticket: Ticket, facts: Facts) -> tuple[str, str]:
    """Why, as a clause, and the next step."""
    on_github = IssueRef.parse(ticket.ref) is not None
    if ticket.deleted or ticket.missing:
        return ticket.why, "Cite the right ticket in the marker's comment."
    if on_github and not facts.tickets_read:
        return _without_github(ticket, facts)
    if on_github:
        return ticket.why, "Check that `GITHUB_TOKEN` is set and may read that repository, or try again later."
    if not facts.tickets_read and is_jira_key(ticket.ref):
        return "Jira was not asked", "A sweep asks it if `STOPGAP_JIRA_URL` and `STOPGAP_JIRA_REPOSITORIES` are set."
    if not facts.tickets_read:
        return "the tracker was not asked", "A sweep asks GitLab and Bugzilla, or names the setting that it lacks."
    if is_jira_key(ticket.ref):
        return ticket.why, "Check `STOPGAP_JIRA_URL`, `STOPGAP_JIRA_REPOSITORIES` and the token for Jira."
    return ticket.why, "Check that tracker's settings, or open the ticket yourself."


def _without_github(ticket: Ticket, facts: Facts) -> tuple[str, str]:
    why = "`--offline` was given" if facts.invocation.offline else ticket.why
    if not facts.scan.repository:
        return why, "Set `GITHUB_TOKEN`, and make the report with `sweep`, giving `--repo` the repository's name."
    return why, "A sweep reads them if `GITHUB_TOKEN` is set and GitHub can be reached."
