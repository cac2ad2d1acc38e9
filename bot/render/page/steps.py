"""What to do next, the best-founded first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.model import LAPSED, IssueRef, Verdict
from bot.render.comments import in_order
from bot.render.page.facts import Facts
from bot.render.page.rows import commands
from bot.render.words import count
from bot.verdicts import Assessment

_ADVICE: dict[Verdict, tuple[str, str]] = {
    "removable": ("Remove {markers}", "There is proof that each can go. Start with the one below."),
    "narrowable": (
        "Narrow {markers}",
        "The tests pass on some platforms and fail on others. Keep the skip only where they fail.",
    ),
    "outlived": (
        "Re-test {markers} whose reason has lapsed",
        "The ticket is closed, or the end date has come. That is no proof of a fix, so try the code without it first.",
    ),
    "undecided": (
        "Decide on {markers}",
        "The ticket was closed as not planned. Fix the problem after all, or declare the marker permanent.",
    ),
    "overdue": ("Ask about {markers}", "The ticket is open, but no one has touched it for a long time."),
    "untracked": (
        "Give {markers} a ticket",
        "Nothing says when such a marker can go. Put an issue's URL in its comment, or `until YYYY-MM-DD`.",
    ),
}


@dataclass(frozen=True)
class Step:
    verdict: Verdict
    markers: int
    title: str
    text: str
    command: str = ""


def next_steps(facts: Facts) -> list[Step]:
    return list(_steps(in_order(facts.debt), facts))


def _steps(debt: Sequence[Assessment], facts: Facts) -> Iterator[Step]:
    for verdict in (*LAPSED, "unknown", "untracked"):
        if not (group := [item for item in debt if item.verdict == verdict]):
            continue
        if verdict == "unknown":
            yield _unknown(group, facts)
        else:
            yield _advice(verdict, group, facts)


def _advice(verdict: Verdict, group: Sequence[Assessment], facts: Facts) -> Step:
    title, text = _ADVICE[verdict]
    first = max(group, key=lambda item: item.marker.state != "mentioned")  # code matters more than comments
    command = ""
    if verdict in LAPSED:
        _, command = commands(first, facts)[0]
    if verdict == "removable" and len(group) == 1:
        text = first.reason.text
    elif verdict == "removable":
        text += f" {first.reason.text}"
    return Step(verdict, len(group), title.format(markers=count(len(group), "marker")), text, command)


def _unknown(group: Sequence[Assessment], facts: Facts) -> Step:
    markers = count(len(group), "marker")
    if facts.tickets_read:
        text = "A ticket or another input could not be read, or its tracker is not set up. Each row says which."
        return Step("unknown", len(group), f"Find out why {markers} could not be judged", text)
    text = "No ticket was read for this report. A sweep reads them and writes nothing; set `GITHUB_TOKEN` first."
    if elsewhere := sum(not any(map(IssueRef.parse, item.marker.tracking)) for item in group):
        text += f" For {elsewhere:,} of these the ticket is not on GitHub; to read Jira, set `STOPGAP_JIRA_URL` too."
    flags: tuple[str, ...] = ("--format", "html")
    if not facts.scan.repository:
        text += " Put in the repository's name."
        flags = ("--repo", "OWNER/NAME", *flags)
    command = facts.invocation.command("sweep", flags=flags) + " > report.html"
    return Step("unknown", len(group), f"Check the tickets of {markers}", text, command)
