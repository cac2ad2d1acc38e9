"""Reads what a post shows beyond the verdict: the code, the commit that added it, and what closed its ticket."""

import re
from dataclasses import replace
from functools import cache, partial

from bot.assess.rules.version_test import SameOnEveryVersion
from bot.flows.patching.files import TreeFiles
from bot.flows.patching.narrowing import narrow
from bot.git import GitError
from bot.github.client import Client
from bot.model import Excerpt, Introduced, IssueRef, Marker, Origin, Ticket
from bot.plan.lookups import Lookups
from bot.rewrite.edits import CannotRewrite
from bot.scan import Target
from bot.scan.excerpts import excerpt_of
from bot.syntax.limits import PastLimit
from bot.trackers.github.fixes import read_closer
from bot.verdicts import Assessment

_LONGEST_SUBJECT = 160


def lookups_in(target: Target, client: Client) -> Lookups:
    """For one sweep, which plans again after each round of writes."""
    files = TreeFiles(target)

    @cache
    def excerpt(marker: Marker, result: bool | None) -> Excerpt | None:
        try:
            return excerpt_of(marker, files.source, result)
        except PastLimit:
            return None

    def excerpt_for(item: Assessment) -> Excerpt | None:
        return excerpt(item.marker, item.basis.result if isinstance(item.basis, SameOnEveryVersion) else None)

    @cache
    def closer(ticket: Ticket) -> str | None:
        if not IssueRef.parse(ticket.ref):
            return ""
        if not client.auth:  # the few anonymous requests are for tickets
            return None
        return read_closer(client, ticket, target.hosts)

    of_commit = cache(partial(_origin, target))

    @cache
    def origin(marker: Marker) -> Origin | None:
        if marker.introduced:
            return of_commit(marker.introduced, marker.area)
        added = _first_commit(target, files, marker)
        found = of_commit(added, marker.area) if added else None
        return replace(found, day=added.date.isoformat()) if added and found else None

    return Lookups(excerpt_for, origin, closer, can_narrow=partial(_can_narrow, target, files))


def _can_narrow(target: Target, files: TreeFiles, item: Assessment) -> bool:
    if item.marker.kind != "skip" or not item.runs:
        return False
    try:
        draft = files.draft(item.marker.sites[0].path)
        return not narrow(draft, item.marker, item.runs.summary, target.config.evidence.platforms)
    except (CannotRewrite, UnicodeError, PastLimit):
        return False


def _first_commit(target: Target, files: TreeFiles, marker: Marker) -> Introduced | None:
    """A scan dates no version test, since few of them are ever shown."""
    site = marker.sites[0]
    source = files.source(site.path) if marker.version_test else None
    if not (source and target.git and target.commit) or target.git.is_shallow():
        return None
    line = source.text_on(site.line).strip()
    return target.git.first_with(line, site.path, target.commit) if line.isprintable() else None


def _origin(target: Target, added: Introduced, area: str) -> Origin | None:
    try:
        subject = _subject(target, added.commit)
        numbers = re.findall(r"\(#([0-9]{1,9})\)$", subject)
        if not numbers and target.git and target.commit and (merge := target.git.merge_of(added.commit, target.commit)):
            merged = re.search(r"^Merge pull request #([0-9]{1,9})\b|\(#([0-9]{1,9})\)$", _subject(target, merge))
            numbers = [merged[1] or merged[2]] if merged else []
    except GitError:  # a shallow clone lacks it
        return None
    if len(subject) > _LONGEST_SUBJECT:
        subject = subject[: _LONGEST_SUBJECT - 1] + "…"
    home = _home_on(target, added, area)
    return Origin(added.commit, subject, f"{home}#{numbers[0]}" if numbers and home else "")


def _subject(target: Target, commit: str) -> str:
    messages = target.git.messages([commit]) if target.git else {}
    return messages.get(commit, "").partition("\n")[0].strip()


def _home_on(target: Target, added: Introduced, area: str) -> str | None:
    """Whose pull requests the numbers of that day mean. In a fork it cannot be told."""
    own = target.config.areas[area].renumbered if area in target.config.areas else ()
    if earlier := [rule for rule in own or target.config.renumbered if added.date < rule.before]:
        return min(earlier, key=lambda rule: rule.before).repo
    return None if target.parent else target.repository
