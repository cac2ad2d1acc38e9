"""Verdicts from the code alone. It loads no GitHub client, so `scan` can use it."""

from datetime import UTC, datetime, timedelta

from bot.judge import judge
from bot.judge.expiry import with_expiry
from bot.model import Judged, Scan
from bot.tickets import Unavailable, look_up


def judge_offline(scan: Scan, why: str, now: datetime | None = None) -> list[Judged]:
    """With no ticket read, nothing can be idle, so the policy does not matter."""
    now = now or datetime.now(UTC)
    scan = with_expiry(scan, lambda until: None, now)
    return judge(scan, look_up(scan.tracking, [Unavailable(why)]), timedelta(), now)
