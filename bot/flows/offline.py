"""Verdicts from the code alone. It loads no GitHub client, so `scan` can use it."""

from datetime import UTC, datetime, timedelta

from bot.judge import judge
from bot.model import Judged, Scan
from bot.tickets import Unavailable, look_up


def judge_offline(scan: Scan, why: str) -> list[Judged]:
    """With no ticket read, nothing can be idle, so neither the time nor the policy matters."""
    return judge(scan, look_up(scan.tracking, [Unavailable(why)]), timedelta(), datetime.fromtimestamp(0, UTC))
