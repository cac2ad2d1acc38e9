"""Verdicts from the code alone. It loads no GitHub client, so `scan` can use it."""

from datetime import UTC, datetime, timedelta

from bot.assess import judge
from bot.assess.expiry import with_expiry
from bot.model import Assessment, Scan
from bot.trackers import Unavailable, look_up


def judge_offline(scan: Scan, why: str, now: datetime | None = None) -> list[Assessment]:
    """With no ticket read, nothing can be idle, so the policy does not matter."""
    now = now or datetime.now(UTC)
    scan = with_expiry(scan, lambda until: None, now)
    return judge(scan, look_up(scan.tracking, [Unavailable(why)]), timedelta(), now)
