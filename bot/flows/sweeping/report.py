"""What a sweep is asked, and what it found and did."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.flows.targets import Options
from bot.model import Scan
from bot.plan import Plan
from bot.plan.actions import Outcome
from bot.render.markdown import Place
from bot.scan import Target
from bot.verdicts import Assessment

if TYPE_CHECKING:
    from bot.github.client import RateLimited


@dataclass(frozen=True)
class Request:
    where: str  # a path, or OWNER/NAME
    options: Options
    apply: bool = False
    backlog: bool = False
    offline: bool = False
    clone: bool = False  # `where` is OWNER/NAME even if a folder has that name
    threads: tuple[int, ...] = ()  # issues and pull requests where a webhook saw what may be a command


@dataclass(frozen=True)
class SweepReport:
    scan: Scan
    assessments: list[Assessment]
    place: Place
    plan: Plan | None = None  # None if GitHub was not read
    outcomes: list[Outcome] | None = None  # None for a dry run
    warnings: tuple[str, ...] = ()
    retry: bool = False  # a passing fault left work undone
    limit: "RateLimited | None" = None  # that cut it short
    target: Target | None = None  # what was scanned

    @property
    def steps(self) -> list[Outcome]:
        """What was tried, or in a dry run what would be."""
        if self.outcomes is not None:
            return self.outcomes
        return [Outcome(action) for action in self.plan.actions] if self.plan else []
