"""What holds for the whole of one plan."""

from dataclasses import dataclass
from datetime import datetime

from bot.model import Scan
from bot.plan.blocks import FirstRun
from bot.policy import Policy
from bot.render.markdown import Place


@dataclass(frozen=True)
class Context:
    scan: Scan
    baseline: Scan | None  # of the first run's commit, if this clone has it
    first_run: FirstRun
    policy: Policy
    place: Place
    now: datetime
