"""The titles of follow-up issues, the line that a plan shows for a post, and the comment on a relapse."""

from collections.abc import Callable, Iterable, Sequence

from bot.model import VERDICTS, Verdict
from bot.render.markdown import Permalinks, template
from bot.render.names import inert, names
from bot.render.words import listed
from bot.verdicts import Assessment

_CALLS_SHOWN = 20
_REMAINS = {"dead_code": "dead code", "stale_comment": "stale comments"}  # by rule
_SUMMARIES = {
    "removable": "Comment that {names} can be removed as {remains}.",
    "narrowable": "Comment that {names} can be narrowed.",
    "outlived": "Comment that the issue is closed, with {names} still in the code.",
    "expired": "Comment that the time is up for {names}.",
    "undecided": "Ask for a decision on {names}: it was closed as not planned.",
    "overdue": "Post a reminder about {names}.",
}


def in_order(assessments: Iterable[Assessment]) -> list[Assessment]:
    """What needs attention first. No line number takes part, so an edit nearby reorders nothing."""

    def rank(item: Assessment) -> tuple[object, ...]:
        marker = item.marker
        group = marker.kind == "todo", VERDICTS.index(item.verdict), marker.kind == "skip", not marker.is_macro
        return *group, marker.name, marker.sites[0].path, marker.id

    return sorted(assessments, key=rank)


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
