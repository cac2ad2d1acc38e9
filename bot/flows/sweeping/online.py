"""A sweep that reads GitHub: gather the facts, assess, plan, and with `--apply` write."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bot.assess import assess
from bot.assess.facts import Facts
from bot.errors import Refused
from bot.flows.gather import gather_facts
from bot.flows.gather.online import Online
from bot.flows.gather.sources import Sources, sources_for
from bot.flows.gather.unread import unread_tickets
from bot.flows.scan import run_scan
from bot.flows.sweeping.apply import carry_out
from bot.flows.sweeping.branches import with_branches
from bot.flows.sweeping.earlier_scans import EarlierScans
from bot.flows.sweeping.remembering import remembering
from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.sweeping.version_dates import with_version_dates
from bot.github.client import GitHubError, RateLimited
from bot.github.session import Session
from bot.model import LAPSED, Scan, local_number
from bot.plan import Plan, make_plan
from bot.policy import resolve_policy
from bot.scan import Target
from bot.settings import Settings
from bot.verdicts import Assessment


def sweep_online(request: Request, target: Target, session: Session, settings: Settings, now: datetime) -> SweepReport:
    scan = with_branches(_scan(request, target, settings), target, request.options, settings)
    github = Online(
        session,
        target,
        request.options,
        settings,
        default_tip=target.commit if request.apply else None,
        applying=request.apply,
        hinted=request.threads,
    )
    earlier = EarlierScans(target, scan, request.options, settings)
    sweep = _Sweep(request, session, scan, github, sources_for(target, settings, github), earlier, settings, now)
    with remembering(request, session, settings, now):
        return sweep.run()


@dataclass(frozen=True)
class _Sweep:
    request: Request
    session: Session
    scan: Scan
    github: Online
    sources: Sources
    earlier: EarlierScans
    settings: Settings
    now: datetime

    def run(self) -> SweepReport:
        try:
            facts = self._facts()
        except GitHubError as error:
            raise nothing_written(error, self.settings) from None
        assessments = assess(facts)
        warnings = (*self._unread(assessments), *self.github.commands.answers(facts).unanswered, *facts.warnings)
        report = SweepReport(self.scan, assessments, self.github.place, warnings=warnings)
        if why := self._why_no_plan(facts):
            return replace(report, warnings=(*warnings, f"No plan was made: {why}."))
        self.github.observer.refuse_newer_records()
        if self.request.apply:
            return self._apply(report)
        if self.github.observer.rivals and self.session.login:
            warnings += (f"--apply would refuse. {self._rivalry()}",)
        return replace(report, plan=self._plan(), warnings=warnings)

    def _facts(self) -> Facts:
        return gather_facts(self.scan, self.sources, self.now)

    def _plan(self) -> Plan:
        """For what is on GitHub now, which each round of writes changes."""
        facts = self._facts()
        assessments = assess(facts)
        self._read_relapsed_pulls(assessments)
        changes = self.github.branch_changes
        return make_plan(
            self.scan,
            assessments,
            self.github.observer.observed,
            baseline=self._baseline(assessments),
            policy=resolve_policy(self.sources.target.config.policy),
            place=self.github.place,
            now=self.now,
            take_backlog=self.request.backlog,
            changed_at=self.earlier.changed_at,
            is_lost=self.earlier.is_lost,
            scan_at=self.earlier.at,
            with_dates=partial(with_version_dates, self.sources.target, self.scan),
            replies=self.github.commands.answers(facts).actions,
            decisions=facts.decisions,
            inferred_links=self.github.inferred_links,
            bench=None if self.github.pulls_unread else self.github.branch_changes,
            lookups=replace(changes.lookups, refusal=partial(changes.refusal, self.scan)),
        )

    def _read_relapsed_pulls(self, assessments: list[Assessment]) -> None:
        """The relapse of a skip that has no issue is told on the pull request that had removed it."""
        for item in assessments:
            issues = (ticket.ref for ticket in item.tickets if not ticket.is_pull and not ticket.deleted)
            has_issue = any(local_number(ref, self.scan.repository) for ref in issues)
            if item.relapse and item.relapse.pull and not has_issue:
                self.github.observer.read(item.relapse.pull)

    def _apply(self, report: SweepReport) -> SweepReport:
        github, client = self.github, self.session.client
        if github.observer.rivals:
            raise Refused(self._rivalry())
        if client.stopped:
            raise nothing_written(client.stopped, self.settings)
        assert self.session.login
        deliver = github.branch_changes.deliver
        plan, outcomes = carry_out(self._plan, github.issues, github.observer, self.session.login, deliver)
        if any(outcome.action.type == "open_tracking" for outcome in outcomes):
            report = replace(report, assessments=assess(self._facts()))
        return replace(report, plan=plan, outcomes=outcomes, retry=client.faltered, limit=client.limit)

    def _baseline(self, assessments: list[Assessment]) -> Scan | None:
        """The scan of the first run's commit, if a lapse has to be told from the backlog."""
        first_run = self.github.observer.observed.first_run
        has_lapses = any(item.verdict in LAPSED and item.marker.kind != "todo" for item in assessments)
        if not (first_run and first_run.commit and has_lapses):
            return None
        return self.earlier.at(first_run.commit)

    def _why_no_plan(self, facts: Facts) -> str:
        if unread := facts.remembered.unread:
            return f"Stopgap's earlier posts could not be listed ({unread.why})"
        return self.session.repository.read_only

    def _rivalry(self) -> str:
        rivals = self.github.observer.rivals
        login, number = next(iter(rivals.items()))
        accounts = ", ".join(f'"{account}"' for account in (*self.sources.target.config.accounts, *rivals))
        return (
            f"{login} already keeps a Stopgap dashboard here (#{number}). To take over from it, put this line in "
            f".github/stopgap.yml: accounts: [{accounts}]"
        )

    def _unread(self, assessments: list[Assessment]) -> Iterator[str]:
        session = self.session
        errors = self.github.observer.unread
        threads = {f"{session.repository.name}#{number}": str(error) for number, error in errors.items()}
        yield from unread_tickets(assessments, 5, threads)
        if limit := session.client.limit:
            warning = f"GitHub's rate limit ran out, so this result is partial. It resets at {limit.until:%H:%M} UTC."
            yield warning if session.login else f"{warning} Set GITHUB_TOKEN for a higher one."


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
        advice = (
            "That was before all decisions and commands were read, and no write is safe without them. "
            f"Run it again after {error.until:%H:%M} UTC. If that stops here too, give Stopgap credentials that "
            "nothing else uses, or run it as an App, which has a higher limit."
        )
    elif not error.passing:
        advice = "Check that the credentials may read and write issues."
    error.args = (f"Nothing was written: {error} ({settings.api_url}). {advice}",)
    return error
