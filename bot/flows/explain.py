"""One marker, judged as a sweep would judge it. Only its own tickets and the decisions are read; nothing is written."""

from dataclasses import replace
from datetime import datetime

from bot.commands.queue import LOOK_BACK
from bot.evidence.runs import read_trials
from bot.flows.connection import issues_of, place_of
from bot.flows.gather.chain import Chain
from bot.flows.gather.decided import decider
from bot.flows.gather.offline import judge_offline
from bot.flows.gather.unread import unread_decisions
from bot.flows.scan import run_scan
from bot.flows.sweeping.branches import with_branches
from bot.flows.sweeping.report import Request
from bot.flows.sweeping.sweep import no_ticket_read, open_to_read
from bot.github.client import GitHubError
from bot.github.listener import recent_comments
from bot.github.observer import Observer
from bot.matching import find_marker
from bot.model import Scan
from bot.plan.blocks import InferredLinks
from bot.plan.inferred_links import lacks_issue
from bot.render.explanation import Explanation
from bot.render.markdown import Place
from bot.scan import Target
from bot.settings import Settings
from bot.trackers.github.link_search import search_links


def explain(wanted: str, request: Request, settings: Settings, now: datetime) -> Explanation:
    target, session, why = open_to_read(request, settings)
    whole = with_branches(run_scan(target, request.options, settings), target, request.options, settings)
    marker = find_marker(wanted, whole)
    scan = replace(whole, markers=(marker,))
    undated = "" if marker.introduced else _undated(request, target, scan)
    trials = read_trials(target, whole, settings, now, only=marker)
    if not session:
        place = Place(scan.repository, enterprise=settings.enterprise)
        warnings = no_ticket_read(request, why) if marker.tracking else ()
        return Explanation(
            scan, judge_offline(trials.ruled(scan), why, now)[0], place, undated, (*warnings, *trials.warnings)
        )
    issues = issues_of(session, target)
    unread, remembered = list(trials.warnings), ""

    def seek(observer: Observer) -> InferredLinks:
        nonlocal remembered
        remembered = observer.observed.dashboard_record.trials
        asks = lacks_issue(marker) and issues.client.auth
        recent = recent_comments(issues, now - LOOK_BACK) if asks else {}
        sought = search_links(scan, target, issues, observer, recent, now)
        unread.extend(sought.warnings)
        return sought.twins

    try:
        scan = replace(scan, markers=tuple(m for m in decider(issues, seek)(whole).markers if m.id == marker.id))
    except GitHubError as error:
        unread.append(unread_decisions(error))
    scan, chain = trials.ruled(scan, remembered), Chain(session, issues, target, request.options, settings)
    item = chain.assessments(scan, now)[0]
    return Explanation(scan, item, place_of(session, settings), undated, (*unread, *chain.warnings))


def _undated(request: Request, target: Target, scan: Scan) -> str:
    if not target.git:
        return "this folder is not in a git repository"
    if not request.options.history:
        return "--no-history was given"
    if scan.dated or not target.commit:
        return "no commit has it yet"
    if target.git.is_shallow():
        return "this clone is shallow, and `git fetch --unshallow` would bring the history"
    return "git could not read the history"
