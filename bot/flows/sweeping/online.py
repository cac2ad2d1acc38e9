"""The part of a sweep that reads GitHub, and with `--apply` writes to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial

from bot.assess.decisions import with_decisions
from bot.errors import Refused
from bot.evidence.runs import read_trials
from bot.flows.connection import issues_of, place_of
from bot.flows.gather.chain import Chain
from bot.flows.gather.unread import unread_tickets
from bot.flows.scan import run_scan
from bot.flows.sweeping.apply import carry_out
from bot.flows.sweeping.branch_changes import GitBranchChanges
from bot.flows.sweeping.branches import with_branches
from bot.flows.sweeping.commands import Commands
from bot.flows.sweeping.remembering import remembering
from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.sweeping.scope import changed_at
from bot.flows.targets import at_commit
from bot.github.client import GitHubError, RateLimited
from bot.github.observer import Observer
from bot.github.session import Session
from bot.model import LAPSED, Assessment, Decision, Scan
from bot.plan import Plan, make_plan
from bot.plan.inferred_links import with_inferred_links
from bot.plan.memory import recall
from bot.plan.subjects import without_ended
from bot.policy import resolve_policy
from bot.scan import Target
from bot.settings import Settings
from bot.trackers import look_up
from bot.trackers.github.link_search import LinkSearch, search_links


def sweep_online(request: Request, target: Target, session: Session, settings: Settings, now: datetime) -> SweepReport:
    scan = with_branches(_scan(request, target, settings), target, request.options, settings)
    with remembering(request, session, settings, now):
        return _sweep(request, target, scan, session, settings, now)


def _sweep(
    request: Request, target: Target, scan: Scan, session: Session, settings: Settings, now: datetime
) -> SweepReport:
    policy = resolve_policy(target.config.policy)
    place, issues = place_of(session, settings), issues_of(session, target)
    observer, client = Observer(issues), session.client
    tip = target.commit if request.apply else None
    chain = Chain(session, issues, target, request.options, settings, default_tip=tip, observer=observer)
    branch_changes = GitBranchChanges(session, issues, target, scan)
    commands = Commands(issues, observer, target, scan, place, now, branch_changes)
    sought: LinkSearch | None = None
    trials = read_trials(target, scan, settings, now)

    def verdicts(decisions: Sequence[Decision]) -> list[Assessment]:
        """From what has been read already. Each write renews what it touched."""
        record = observer.observed.dashboard_record
        linked = with_inferred_links(recall(scan, record.history), sought.twins if sought else record.twins)
        known = trials.ruled(with_decisions(linked, decisions), record.trials)
        return chain.assessments(without_ended(known, observer.observed, decisions), now)

    @cache
    def scan_at(commit: str) -> Scan | None:
        then = at_commit(target, commit)
        if not then or then == target:
            return scan if then else None
        found = run_scan(then, replace(request.options, history=False), settings)
        return found if found.complete else None

    def plan() -> Plan:
        answered = commands.answers(verdicts)
        assessments, observed = verdicts(answered.decisions), observer.observed
        commit = observed.first_run.commit if observed.first_run else None
        lapses = any(item.verdict in LAPSED and item.marker.kind != "todo" for item in assessments)
        baseline = scan_at(commit) if commit and lapses else None
        return make_plan(
            scan,
            assessments,
            observed,
            baseline=baseline,
            policy=policy,
            place=place,
            now=now,
            take_backlog=request.backlog,
            changed_at=partial(changed_at, target, scan_at),
            replies=answered.actions,
            decisions=answered.decisions,
            twins=sought.twins if sought else None,
        )

    unplanned = session.repository.read_only
    try:
        if not unplanned:
            observer.find_own_issues(adopt_rivals=not request.apply)
            observer.read_decisions()
            # Should the limit run out: these tickets first, then the other threads, and the TODOs' tickets last.
            look_up((ref for m in scan.markers if m.kind != "todo" for ref in m.tracking), chain.trackers)
            observer.read_threads(policy)
            commands.read(request.threads)
            observer.read_decisions()  # should the dashboard have turned up only now
            observer.refuse_newer_records()
            sought = search_links(scan, target, issues, observer, commands.recent, now)
    except GitHubError as error:
        if request.apply:
            raise nothing_written(error, settings) from None
        unplanned = f"Stopgap's earlier posts could not be listed ({error})"
    first = commands.answers(verdicts)
    assessments = verdicts(first.decisions)
    warnings = [*_unread(assessments, observer, session), *first.unanswered]
    warnings += sought.warnings if sought else ()
    warnings += [*chain.warnings, *trials.warnings]
    if unplanned:
        return SweepReport(scan, assessments, place, warnings=(*warnings, f"No plan was made: {unplanned}."))
    if not request.apply:
        if observer.rivals and session.login:
            warnings.append(f"--apply would refuse. {_rivalry(observer.rivals, target)}")
        return SweepReport(scan, assessments, place, plan(), warnings=tuple(warnings))

    if observer.rivals:
        raise Refused(_rivalry(observer.rivals, target))
    if client.stopped:
        raise nothing_written(client.stopped, settings)
    assert session.login
    last, outcomes = carry_out(plan, issues, observer, session.login, branch_changes.deliver)
    if any(outcome.action.type == "open_tracking" for outcome in outcomes):
        assessments = verdicts(commands.answers(verdicts).decisions)
    limit = client.stopped if isinstance(client.stopped, RateLimited) else None
    return SweepReport(scan, assessments, place, last, outcomes, tuple(warnings), client.faltered, limit)


def _scan(request: Request, target: Target, settings: Settings) -> Scan:
    scan = run_scan(target, request.options, settings)
    if not request.apply:
        return scan
    # With no dates, an old number would be taken for this repository's, and a stranger's issue written to.
    guesses = any(link.is_guess for marker in scan.markers for link in marker.links)
    if not request.options.history and (guesses or target.config.renumbers):
        scan = run_scan(target, replace(request.options, history=True), settings)
    if target.config.renumbers and not scan.dated:
        raise Refused(f"`renumbered` in the config needs the whole history before anything is written. {scan.notes[0]}")
    return scan


def nothing_written(error: GitHubError, settings: Settings) -> GitHubError:
    """The error, reworded for a run that it stopped before the first write."""
    advice = "Check GITHUB_API_URL and the network, then run it again."
    if isinstance(error, RateLimited):
        advice = f"Run it again after {error.until:%H:%M} UTC."
    elif not error.passing:
        advice = "Check that the credentials may read and write issues."
    error.args = (f"Nothing was written: {error} ({settings.api_url}). {advice}",)
    return error


def _rivalry(rivals: dict[str, int], target: Target) -> str:
    login, number = next(iter(rivals.items()))
    accounts = ", ".join(f'"{account}"' for account in (*target.config.accounts, *rivals))
    return (
        f"{login} already keeps a Stopgap dashboard here (#{number}). To take over from it, put this line in "
        f".github/stopgap.yml: accounts: [{accounts}]"
    )


def _unread(assessments: list[Assessment], observer: Observer, session: Session) -> Iterator[str]:
    threads = {f"{session.repository.name}#{number}": str(error) for number, error in observer.unread.items()}
    yield from unread_tickets(assessments, 5, threads)
    if isinstance(stopped := session.client.stopped, RateLimited):
        remedy = "" if session.login else " Set GITHUB_TOKEN for a higher one."
        yield f"GitHub's rate limit ran out, so this result is partial. It resets at {stopped.until:%H:%M} UTC.{remedy}"
