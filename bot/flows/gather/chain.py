"""The last steps to a verdict, which a sweep and `explain` share: expiry, tickets, pins, and then the judge."""

from datetime import datetime

from bot.assess import judge
from bot.assess.expiry import with_expiry
from bot.evidence.pins import read_pins
from bot.evidence.upstream import Upstreams
from bot.flows.gather.trackers import trackers_for
from bot.flows.targets import Options, cache_of
from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.github.schedule import GitHubSchedule
from bot.github.session import Session
from bot.model import Assessment, Scan
from bot.policy import resolve_policy
from bot.scan import Target
from bot.settings import Settings
from bot.trackers import look_up


class Chain:
    """For one run. `default_tip` and `observer` are those of `trackers_for`."""

    def __init__(
        self,
        session: Session,
        issues: Issues,
        target: Target,
        options: Options,
        settings: Settings,
        *,
        default_tip: str | None = None,
        observer: Observer | None = None,
    ) -> None:
        self.trackers = trackers_for(issues, target, options, settings, default_tip=default_tip, observer=observer)
        self._schedule, self._pins = GitHubSchedule(issues), read_pins(target)
        self._upstreams = Upstreams(session, settings, cache_of(options, settings))
        self._remind_after = resolve_policy(target.config.policy).remind_after

    def assessments(self, scan: Scan, now: datetime) -> list[Assessment]:
        """`scan` already has the decisions and the test results."""
        scan = with_expiry(scan, self._schedule, now)
        tickets = look_up(scan.tracking, self.trackers)
        return judge(self._upstreams.ruled(scan, self._pins, tickets), tickets, self._remind_after, now)

    @property
    def warnings(self) -> list[str]:
        return list(self._upstreams.warnings)
