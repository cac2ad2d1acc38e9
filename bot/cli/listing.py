"""The work of `stopgap scan`. Start-up is much of its time, so it loads only what the options call for."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.cli import options as common
from bot.cli import output
from bot.cli.progress import Meter
from bot.flows.scan import run_scan, unclear_dates
from bot.flows.selection import for_target
from bot.flows.targets import Options, locate, target_of
from bot.model import Scan
from bot.render.words import listed
from bot.scan import Target
from bot.selection import Selection
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.verdicts import Assessment

_WITHOUT_TICKETS = ("removable", "narrowable", "waiting", "unknown", "untracked", "permanent")


def list_markers(path: str, options: Options, selection: Selection, format: str) -> None:
    settings = common.settings()
    with Meter() as meter:
        options = replace(options, progress=meter)
        target = target_of(locate(path, options, settings), options)
        selection = for_target(selection, target, settings)
        scan = run_scan(target, options, settings)
    output.warn_about(replace(scan, notes=(*scan.notes, *unclear_dates(scan))))
    shown = replace(scan, markers=tuple(filter(selection.has_marker, scan.markers)))
    total = len(scan.markers)
    assessments: list[Assessment] = []
    if selection.verdicts or format == "html":
        assessments = _assessed(target, scan, selection, settings)
        shown = replace(scan, markers=tuple(item.marker for item in assessments))
    if format == "json":
        from bot.render.reports import as_json

        output.say_json(as_json(shown))
    elif format == "html":
        output.say([_page(target, scan, assessments, options, settings)])
    elif format == "markdown":
        from bot.render.document import as_markdown
        from bot.render.markdown import Place

        output.say(as_markdown(shown, Place(scan.repository, enterprise=settings.enterprise), total))
    else:
        from bot.render.table import as_text

        output.say(as_text(shown, total, selection.in_full))


def _page(target: Target, scan: Scan, assessments: list["Assessment"], options: Options, settings: Settings) -> str:
    from bot.flows.page import html_report
    from bot.flows.sweeping.report import SweepReport
    from bot.render.markdown import Place

    report = SweepReport(scan, assessments, Place(scan.repository), target=target)
    with Meter() as meter:
        return html_report(report, assessments, replace(options, progress=meter), settings, common.now())


def _assessed(target: Target, scan: Scan, selection: Selection, settings: Settings) -> list["Assessment"]:
    from bot.assess import assess
    from bot.flows.gather import gather_facts
    from bot.flows.gather.sources import Offline, sources_for

    if beyond := [verdict for verdict in selection.verdicts if verdict not in _WITHOUT_TICKETS]:
        output.warn(f"`scan` reads no tickets, so it cannot tell what is {listed(beyond)}. Use `stopgap sweep`.")
    facts = gather_facts(scan, sources_for(target, settings, Offline("a scan reads no tickets")), common.now())
    for warning in facts.warnings:
        output.warn(warning)
    return list(filter(selection.has, assess(facts)))
