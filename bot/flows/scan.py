"""A scan, as every door runs it."""

from dataclasses import replace

from bot.ends import Unclear, read_until
from bot.flows.targets import Options, cache_of
from bot.model import Scan
from bot.scan import Target, scan
from bot.settings import Settings


def run_scan(target: Target, options: Options, settings: Settings) -> Scan:
    target = replace(target, hosts=settings.hosts)
    return scan(target, history=options.history, cache=cache_of(options, settings), progress=options.progress)


def unclear_dates(scan: Scan) -> list[str]:
    notes = []
    for marker in (marker for marker in scan.markers if any(map(str.isdecimal, marker.until[:12]))):
        try:
            read_until(marker.until, ())
        except Unclear as unclear:
            notes.append(f"{marker.sites[0].path}:{marker.sites[0].line}: the date {unclear.text} {unclear}.")
    return notes[:10]
