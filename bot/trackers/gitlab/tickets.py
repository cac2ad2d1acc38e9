"""Reads issues and merge requests, a project at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from bot.model import Ticket
from bot.trackers.http import TrackerError
from bot.trackers.lookup import unfollowed
from bot.trackers.sites import Site, time_of, titled

_BATCH = 100  # the longest page
_PATH = re.compile(
    r"(?P<project>\w[\w.+-]*(?:/\w[\w.+-]*)+?)(?:/-)?/(?P<kind>issues|work_items|merge_requests)/(?P<number>\d{1,10})"
)
# REST names a moved issue by an id that only administrators can look up, and a duplicate's original only to a token.
_SUCCESSORS = """query($project: ID!, $numbers: [String!]) { project(fullPath: $project) {
  issues(iids: $numbers, first: 100) { nodes { iid movedTo { webUrl } closedAsDuplicateOf { webUrl } } } } }"""
_NO_PROJECT = "GitLab did not show its project (it may not exist, or be private)"
_NOT_RETURNED = "GitLab did not return it (it may not exist, or be confidential)"


class _Listing(NamedTuple):
    project: str
    kind: str  # as the API names it


class _Place(NamedTuple):
    listing: _Listing
    number: int


def site_of(ref: str) -> str | None:
    """Other forges have `/issues/7` too, so the host's name or the `/-/` must tell."""
    match = re.fullmatch(r"https?://([\w.:-]+)/(.*)", ref)
    if match and _PATH.fullmatch(match[2]) and ("gitlab" in match[1] or "/-/" in ref):
        return f"https://{match[1]}"
    return None


def is_on(site: Site, ref: str) -> bool:
    return _place(site, ref) is not None


def try_access(site: Site) -> None:
    if not isinstance(_get(site, "projects", "simple=true&per_page=1"), list):
        raise TrackerError("GitLab answered 404")


def read(site: Site, refs: Sequence[str]) -> Iterator[tuple[str, Ticket]]:
    wanted: dict[_Listing, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for ref in refs:
        if place := _place(site, ref):
            wanted[place.listing][place.number].append(ref)
    for listing, by_number in wanted.items():
        numbers = sorted(by_number)
        for start in range(0, len(numbers), _BATCH):
            for number, ticket in _read_batch(site, listing, numbers[start : start + _BATCH]).items():
                yield from ((ref, ticket) for ref in by_number[number])


def _place(site: Site, ref: str) -> _Place | None:
    match = _PATH.fullmatch(site.path_of(ref) or "")
    if not match:
        return None
    return _Place(_Listing(match["project"], match["kind"].replace("work_items", "issues")), int(match["number"]))


def _ref(site: Site, listing: _Listing, number: int) -> str:
    return f"{site.url}/{listing.project}/-/{listing.kind}/{number}"


def _read_batch(site: Site, listing: _Listing, numbers: Sequence[int]) -> dict[int, Ticket]:
    query = urlencode({"iids[]": numbers, "per_page": _BATCH}, doseq=True)
    items = _get(site, f"projects/{quote(listing.project, safe='')}/{listing.kind}", query)
    why = _NO_PROJECT if items is None else _NOT_RETURNED
    found = {number: Ticket(_ref(site, listing, number), "unreadable", why, denied=True) for number in numbers}
    items = [item for item in items or () if item["iid"] in found]
    if items and (today := _place(site, items[0]["web_url"])):  # the project may have been renamed
        listing = today.listing
    closed = [item["iid"] for item in items if item["state"] == "closed"]
    successors = {}
    if closed and listing.kind == "issues":
        successors = _successors(site, listing.project, closed)
    for item in items:
        ref = _ref(site, listing, item["iid"])
        ticket = _ticket(ref, item, listing.kind == "merge_requests", successors.get(item["iid"]))
        found[item["iid"]] = titled(ticket, item.get("title"))
    return found


def _ticket(ref: str, item: dict[str, Any], is_pull: bool, successor: str | None) -> Ticket:
    if item["state"] in ("opened", "locked"):  # a merge request is locked while it is being merged
        return Ticket(ref, "open", is_pull=is_pull, touched_at=time_of(item["updated_at"]))
    if item["state"] == "merged":
        return Ticket(ref, "merged", is_pull=True, closed_at=time_of(item["merged_at"]))
    if item["state"] != "closed":
        return Ticket(ref, "unreadable", "GitLab does not say whether it is open")
    has_moved = bool(item.get("moved_to_id"))
    if not successor and (has_moved or item.get("_links", {}).get("closed_as_duplicate_of")):
        return unfollowed(ref, migrated=has_moved)
    closed_at = time_of(item["closed_at"])
    return Ticket(ref, "closed", is_pull=is_pull, closed_at=closed_at, duplicate_of=successor, migrated=has_moved)


def _successors(site: Site, project: str, numbers: Sequence[int]) -> dict[int, str]:
    """The issues that live on, for those that were moved or are duplicates. A GitLab before 15.1 names none."""
    variables = {"project": project, "numbers": list(map(str, numbers))}
    response = site.client.send(f"{site.url}/api/graphql", {"query": _SUCCESSORS, "variables": variables})
    if response.status_code != 200:
        raise site.client.refusal(response, "STOPGAP_GITLAB_URLS")
    answer = (response.json().get("data") or {}).get("project")
    if not answer:
        return {}
    found = {}
    for node in answer["issues"]["nodes"]:
        successor = node["movedTo"] or node["closedAsDuplicateOf"]
        if successor and (place := _place(site, successor["webUrl"])):
            found[int(node["iid"])] = _ref(site, *place)
    return found


def _get(site: Site, route: str, query: str) -> Any:
    """None if the project, or its issues, cannot be seen."""
    api = f"{site.url}/api/v4"
    response = site.client.send(f"{api}/{route}?{query}")
    renamed = re.match(rf"{re.escape(api)}/projects/\d+/\w+", response.headers.get("Location", ""))
    if response.status_code == 301 and renamed:
        response = site.client.send(f"{renamed[0]}?{query}")
    if response.status_code in (403, 404):
        return None
    if response.status_code == 401:
        raise TrackerError("GitLab rejected the credentials (check STOPGAP_GITLAB_TOKEN)")
    if response.status_code != 200:
        raise site.client.refusal(response, "STOPGAP_GITLAB_URLS")
    return response.json()
