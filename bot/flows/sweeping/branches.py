"""Which of the watched branches still carry each marker. They are only shown: no verdict rests on them."""

from dataclasses import replace
from fnmatch import fnmatchcase

from bot.flows.scan import run_scan
from bot.flows.targets import Options, at_commit
from bot.model import Scan
from bot.scan import Target
from bot.settings import Settings

_MOST = 10  # branches: those with the latest commits


def with_branches(scan: Scan, target: Target, options: Options, settings: Settings) -> Scan:
    if not (target.git and target.config.branches):
        return scan
    tips = target.git.branches().items()
    watched = [(name, tip) for name, tip in tips if any(fnmatchcase(name, glob) for glob in target.config.branches)]
    carriers: dict[str, list[str]] = {}
    for name, tip in sorted(watched[:_MOST]):
        if there := at_commit(target, tip):
            for marker in run_scan(there, replace(options, history=False), settings).markers:
                if not marker.gate and marker.kind != "todo":
                    carriers.setdefault(marker.id, []).append(name)
    return replace(scan, branches={id: tuple(names) for id, names in carriers.items()})
