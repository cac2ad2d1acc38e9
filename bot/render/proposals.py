"""The text of a removal's pull request, and the parts of the replies about branches."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import quote

from bot.model import Scan
from bot.render.comments import in_order
from bot.render.entries import Background, listing
from bot.render.markdown import MAX_BODY, Permalinks, Place, code, line_link, template
from bot.render.names import inert, names, person
from bot.render.replies import subject
from bot.render.words import NOUNS, count, listed
from bot.verdicts import Assessment

_SITES_SHOWN = 30
# A reason may end in "the fix" just before a ticket, and GitHub would close that ticket on the merge.
_KEYWORD = re.compile(r"(?i)\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=:?\s+(?:#\d|\[`))")


def title(verb: str, items: Sequence[Assessment]) -> str:
    return f"{verb} {names((item.marker for item in items), inert)}"


def group_title(items: Sequence[Assessment]) -> str:
    """Such as "Remove 3 skips and 1 version test in tests/unit", where naming each would take too long."""
    markers = [item.marker for item in items]
    if len({marker.name if marker.is_macro else marker.file_name for marker in markers}) <= 2:
        return title("Remove", items)
    kinds = Counter(NOUNS[marker.kind] for marker in markers)
    text = f"Remove {listed([count(number, noun) for noun, number in sorted(kinds.items())])}"
    folders = [marker.sites[0].path.split("/")[:-1] for marker in markers]
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))]
    if not shared:
        return text
    return f"{text} in {'/'.join(map(inert, shared[-3:]))}"


def branch_link(branch: str, place: Place) -> str:
    return f"[{code(branch)}]({place.url}/tree/{quote(branch)})"


def sites(found: Sequence[tuple[str, int, str]], place: Place, commit: str | None) -> str:
    """The cause may quote a name from the code, so it is shown as code too."""
    lines = []
    for path, line, why in found[:_SITES_SHOWN]:
        if path:
            lines.append(f"- {line_link(place, commit, path, line)}: {code(why, 300)}")
        else:
            lines.append(f"- {code(why, 300)}")
    if len(found) > _SITES_SHOWN:
        lines.append(f"- And {len(found) - _SITES_SHOWN:,} more.")
    return "\n".join(lines)


def description(
    items: Sequence[Assessment],
    manual: Sequence[tuple[str, int, str]],
    closes: Sequence[int],
    links: Permalinks,
    scan: Scan,
    background: Background,
    *,
    keep: bool,
) -> str:
    unproven = [item for item in items if not item.has_proven_patch]
    dates = {item.marker.id: item.marker.introduced.date.isoformat() for item in items if item.marker.introduced}
    for rows in (50, 20, 5, 1):
        text = template(
            "pull",
            markers=subject(items),
            keep=keep,
            unproven=subject(unproven),
            listing=_KEYWORD.sub(r"\1 in", listing(in_order(items), rows, links, dates, background=background)),
            example=in_order(items)[0].marker.id,
            single=len(items) == 1,
            manual=sites(manual, links.place, scan.commit),
            closes=closes,
        )
        if len(text.encode()) <= MAX_BODY // 2:  # the rest is for the hidden block, and for what people add
            break
    return text


def footer(by: str, asked_in: int) -> str:
    return (
        f"<sub>Opened by Stopgap, as {person(by)} asked in #{asked_in}. The same command brings it up to date, "
        "until someone else commits to its branch.</sub>"
    )


def automatic_footer() -> str:
    return (
        "<sub>Opened by Stopgap, as `policy.pull_requests` in its config asks. It keeps this up to date until someone "
        "else commits to the branch. Close it, and what it removes is not proposed again.</sub>"
    )


def withdrawal(left: Sequence[Assessment]) -> str:
    """`left` are its markers that are still in the code."""
    if not left:
        return "**Closed by Stopgap:** what this removes is gone from the code, or is no longer watched."
    if any(item.verdict == "removable" for item in left):
        return f"**Closed by Stopgap:** a patch can no longer remove {subject(left)} safely."
    return f"**Closed by Stopgap:** there is no longer a case for removing {subject(left)}. {_standing(left)}"


def warning(fallen: Sequence[Assessment]) -> str:
    if not fallen:
        return ""
    return (
        f"**Do not merge this as it is:** there is no longer a case for removing {subject(fallen)}. "
        f"{_standing(fallen)} Someone else has committed to the branch, so Stopgap leaves it alone."
    )


def _standing(items: Sequence[Assessment]) -> str:
    verdicts = listed([f"`{verdict}`" for verdict in sorted({item.verdict for item in items})])
    return f"The verdict is now {verdicts}."
