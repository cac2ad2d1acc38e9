"""A scan, as every door runs it."""

import contextlib
from dataclasses import replace

from bot.errors import StopgapError
from bot.flows.targets import Options
from bot.model import Scan
from bot.scan import Target, scan
from bot.settings import Settings


def run_scan(target: Target, options: Options, settings: Settings) -> Scan:
    cache = None
    with contextlib.suppress(StopgapError):  # a data folder that cannot be written to only costs time
        cache = settings.folder("scans") if options.cache else None
    result = scan(target, history=options.history, cache=cache, progress=options.progress)
    if target.config.versions:
        return replace(result, notes=(*result.notes, "`versions` has no effect: version guards are not evaluated."))
    return result
