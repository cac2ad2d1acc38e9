"""The work of `stopgap scan`. Start-up is much of its time, so it loads only what the options call for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.cli import options as common
from bot.cli import output
from bot.cli.given import given
from bot.cli.progress import Meter
from bot.flows.scan import run_scan, unclear_dates
from bot.flows.selection import for_target
from bot.flows.targets import Options, locate, target_of
from bot.model import Scan
from bot.render.next_command import Given, NextCommand, after_scan, after_verdicts
from bot.render.words import listed
from bot.scan import Target
from bot.selection import Selection
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.verdicts import Assessment

_WITHOUT_TICKETS = ("removable", "narrowable", "waiting", "unknown", "untracked", "permanent")


def list_markers(path: str, options: Options, selection: Selection, format: str) -> None:
    settings = common.settings()
    typed = given(path, options, selection, offline=bool(selection.verdicts))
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
        if format != "json" and options.history:
            assessments = _dated(target, scan, assessments)
    if format == "json":
        from bot.render.reports import as_json

        output.say_json(as_json(shown))
    elif format == "html":
        output.say([_page(path, target, scan, assessments, options, settings)])
    elif format == "markdown":
        from bot.render.document import as_markdown
        from bot.render.markdown import Place

        place = Place(scan.repository, enterprise=settings.enterprise)
        step = _next(shown, assessments, typed)
        output.say([*as_markdown(shown, place, total, assessments or None), *(step.as_markdown() if step else ())])
    else:
        step = _next(shown, assessments, typed)
        output.say([*_table(shown, assessments, total, selection), *(step.as_text() if step else ())])


def _table(shown: Scan, assessments: list["Assessment"], total: int, selection: Selection) -> Iterator[str]:
    if assessments:
        from bot.render import verdicts

        return verdicts.as_text(shown, assessments, total, selection.in_full)
    from bot.render import table

    return table.as_text(shown, total, selection.in_full)


def _next(shown: Scan, assessments: list["Assessment"], typed: Given) -> NextCommand | None:
    if assessments:
        return after_verdicts(assessments, typed)
    return after_scan(typed) if shown.markers else None


def _page(
    path: str, target: Target, scan: Scan, assessments: list["Assessment"], options: Options, settings: Settings
) -> str:
    from bot.flows.page import html_report
    from bot.flows.sweeping.report import Request, SweepReport
    from bot.render.markdown import Place

    report = SweepReport(scan, assessments, Place(scan.repository), target=target)
    with Meter() as meter:
        return html_report(report, assessments, Request(path, replace(options, progress=meter)), settings, common.now())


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


def _dated(target: Target, scan: Scan, assessments: list["Assessment"]) -> list["Assessment"]:
    from bot.flows.sweeping.version_dates import with_version_dates

    return with_version_dates(target, scan, assessments)
