"""The work of `stopgap scan`. Start-up is much of its time, so it loads only what the options call for."""

from dataclasses import replace

from bot.cli import options as common
from bot.cli import output
from bot.cli.progress import Meter
from bot.flows.scan import run_scan, unclear_dates
from bot.flows.selection import Selection
from bot.flows.targets import Options, locate, target_of
from bot.model import Scan
from bot.render.words import listed

_FROM_THE_CODE = ("removable", "waiting", "unknown", "untracked", "permanent")


def list_markers(path: str, options: Options, selection: Selection, format: str) -> None:
    settings = common.settings()
    with Meter() as meter:
        options = replace(options, progress=meter)
        target = target_of(locate(path, options, settings), options)
        scan = run_scan(target, options, settings)
    output.warn_about(replace(scan, notes=(*scan.notes, *unclear_dates(scan))))
    shown, total = _selected(scan, selection) if selection else scan, len(scan.markers)
    if format == "json":
        from bot.render.reports import as_json

        output.say_json(as_json(shown))
    elif format == "html":
        from bot.flows.page import html_of_scan

        with Meter() as meter:
            page = html_of_scan(target, scan, shown, replace(options, progress=meter), settings)
        output.say([page])
    elif format == "markdown":
        from bot.render.document import as_markdown
        from bot.render.markdown import Place

        output.say(as_markdown(shown, Place(scan.repository, enterprise=settings.enterprise), total))
    else:
        from bot.render.table import as_text

        output.say(as_text(shown, total, selection.in_full))


def _selected(scan: Scan, selection: Selection) -> Scan:
    if not selection.verdicts:
        return replace(scan, markers=tuple(filter(selection.has_marker, scan.markers)))
    from bot.flows.gather.offline import judge_offline

    if beyond := [verdict for verdict in selection.verdicts if verdict not in _FROM_THE_CODE]:
        output.warn(f"`scan` reads no tickets, so it cannot tell what is {listed(beyond)}. Use `stopgap sweep`.")
    return replace(scan, markers=tuple(item.marker for item in judge_offline(scan, "offline") if selection.has(item)))
