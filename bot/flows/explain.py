"""One marker's verdict, and all that it rests on. Only what that marker needs is read, and nothing is written."""

from dataclasses import replace
from datetime import datetime

from bot.assess import assess
from bot.flows.connection import place_of
from bot.flows.gather import gather_facts
from bot.flows.gather.online import Online
from bot.flows.gather.sources import GitHub, Offline, sources_for
from bot.flows.gather.unread import unread_decisions
from bot.flows.scan import run_scan
from bot.flows.sweeping.branches import with_branches
from bot.flows.sweeping.report import Request
from bot.flows.sweeping.sweep import no_ticket_read, open_to_read
from bot.matching import find_marker
from bot.model import Marker, Scan
from bot.render.explanation import Explanation
from bot.render.markdown import Place
from bot.scan import Target
from bot.settings import Settings


def explain(wanted: str, request: Request, settings: Settings, now: datetime) -> Explanation:
    target, session, why = open_to_read(request, settings)
    scan = with_branches(run_scan(target, request.options, settings), target, request.options, settings)
    marker = find_marker(wanted, scan)
    github: GitHub = Offline(why)
    place = Place(scan.repository, enterprise=settings.enterprise)
    if session:
        github = Online(session, target, request.options, settings)
        place = place_of(session, settings)
    facts = gather_facts(scan, sources_for(target, settings, github), now, lambda one: one.marker.id == marker.id)
    (item,) = assess(facts)
    warnings = (*unread_decisions(facts), *facts.warnings)
    if marker.tracking and not session:
        warnings = (*no_ticket_read(request, why), *warnings)
    undated = "" if item.marker.introduced else _undated(marker, request, target, scan)
    return Explanation(replace(scan, markers=(item.marker,)), item, place, undated, warnings)


def _undated(marker: Marker, request: Request, target: Target, scan: Scan) -> str:
    if marker.kind == "version":
        return "Stopgap does not date version tests"
    if not target.git:
        return "this folder is not in a git repository"
    if not request.options.history:
        return "--no-history was given"
    if scan.dated or not target.commit:
        return "no commit has it yet"
    if target.git.is_shallow():
        return "this clone is shallow, and `git fetch --unshallow` would bring the history"
    return "git could not read the history"
