"""Reads bugs: a search for many, and then one request for each that is closed or was left out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from bot.model import Ticket, host_of
from bot.trackers.http import TrackerError
from bot.trackers.lookup import unfollowed
from bot.trackers.sites import Site, time_of, titled

_BATCH = 100
_FIELDS = "id,summary,is_open,resolution,dupe_of,last_change_time"
_BUG = r"show_bug\.cgi\?id=(\d{1,10})"
_SHORT = r"https?://[^/]+/(?:PR|pr)?(\d{1,10})"  # as in gcc.gnu.org/PR123 and bugzilla.redhat.com/123
_KNOWN_SHORT = {"gcc.gnu.org": "https://gcc.gnu.org/bugzilla"}
_NO_SUCH_BUG = "Bugzilla has no such bug"
# By Bugzilla's own codes. Its 401 for a private bug says nothing of the key.
_OF_ONE_BUG = {101: _NO_SUCH_BUG, 102: "Bugzilla does not show it, as it is private"}
_OF_THE_SITE = {
    306: "Bugzilla rejected the credentials (check STOPGAP_BUGZILLA_TOKEN)",
    410: "Bugzilla shows bugs only after a login (check STOPGAP_BUGZILLA_TOKEN)",
}


class _HiddenBug(TrackerError):
    pass


def site_of(ref: str) -> str | None:
    if match := re.fullmatch(rf"https?://([\w.:/-]+)/{_BUG}", ref):
        return f"https://{match[1]}"
    host = host_of(ref)
    if not re.fullmatch(_SHORT, ref):
        return None
    if host.startswith("bugzilla."):
        return f"https://{host}"
    return _KNOWN_SHORT.get(host)


def is_on(site: Site, ref: str) -> bool:
    return _number(site, ref) is not None


def try_access(site: Site) -> None:
    _search(site, [1])


def read(site: Site, refs: Sequence[str]) -> Iterator[tuple[str, Ticket]]:
    by_number = defaultdict(list)
    for ref in refs:
        by_number[_number(site, ref) or 0].append(ref)
    numbers = sorted(by_number)
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        bugs = _search(site, batch)
        for number in batch:
            try:
                # The search leaves out a private bug and a missing one alike.
                bug = bugs.get(number) or _get(site, f"bug/{number}?include_fields={_FIELDS}")[0]
                ticket = titled(_ticket(site, bug), bug.get("summary"))
            except _HiddenBug as error:
                missing = str(error) == _NO_SUCH_BUG
                ticket = Ticket(_ref(site, number), "unreadable", str(error), missing=missing, denied=True)
            yield from ((ref, ticket) for ref in by_number[number])


def _number(site: Site, ref: str) -> int | None:
    if match := re.fullmatch(_BUG, site.path_of(ref) or ""):
        return int(match[1])
    if (match := re.fullmatch(_SHORT, ref)) and host_of(ref) == host_of(site.url):
        return int(match[1])
    return None


def _ref(site: Site, number: int) -> str:
    return f"{site.url}/show_bug.cgi?id={int(number)}"


def _search(site: Site, numbers: Sequence[int]) -> dict[int, Any]:
    return {bug["id"]: bug for bug in _get(site, f"bug?id={','.join(map(str, numbers))}&include_fields={_FIELDS}")}


def _ticket(site: Site, bug: dict[str, Any]) -> Ticket:
    """Each site names its own statuses, so only `is_open` tells."""
    ref = _ref(site, bug["id"])
    if bug["is_open"]:
        return Ticket(ref, "open", touched_at=time_of(bug["last_change_time"]))
    if bug.get("dupe_of"):
        return Ticket(ref, "closed", duplicate_of=_ref(site, bug["dupe_of"]))
    if bug["resolution"] in ("DUPLICATE", "MOVED"):
        return unfollowed(ref, migrated=bug["resolution"] == "MOVED")
    return Ticket(ref, "closed", closed_at=_closed_at(site, bug["id"]), declined=bug["resolution"] != "FIXED")


def _closed_at(site: Site, number: int) -> datetime | None:
    """When it last got a resolution, having had none. An imported bug has no such entry."""
    for entry in reversed(_get(site, f"bug/{int(number)}/history")[0]["history"]):
        if any(change["field_name"] == "resolution" and not change["removed"] for change in entry["changes"]):
            return time_of(entry["when"])
    return None


def _get(site: Site, route: str) -> Any:
    response = site.client.send(f"{site.url}/rest/{route}")
    if response.status_code == 200:
        return response.json()["bugs"]
    code = None
    if "json" in response.headers.get("Content-Type", ""):
        code = response.json().get("code")
    if code in _OF_ONE_BUG:
        raise _HiddenBug(_OF_ONE_BUG[code])
    if code in _OF_THE_SITE:
        raise TrackerError(_OF_THE_SITE[code])
    raise site.client.refusal(response, "STOPGAP_BUGZILLA_URLS")
