"""Gathers what the HTML report shows beyond the verdicts: the code around each site, and the history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime

from bot.flows.gather.offline import judge_offline
from bot.flows.sweeping.report import SweepReport
from bot.flows.targets import Options, cache_of
from bot.model import Assessment, Scan, Timeline
from bot.render.markdown import Place
from bot.render.page import as_html
from bot.render.page.facts import CONTEXT, Facts, Invocation
from bot.scan import Target
from bot.scan.timeline import read_timeline
from bot.scan.tree import CommitTree, Tree
from bot.settings import Settings
from bot.text import decode


def html_of_scan(target: Target, scan: Scan, shown: Scan, options: Options, settings: Settings) -> str:
    now = datetime.now(UTC)
    assessments = judge_offline(shown, "a scan reads no tickets", now)
    report = SweepReport(scan, assessments, Place(scan.repository), target=target)
    return html_report(report, assessments, options, settings, now)


def html_report(
    report: SweepReport,
    shown: Sequence[Assessment],
    options: Options,
    settings: Settings,
    now: datetime,
    plan: Sequence[str] = (),
) -> str:
    target, scan = report.target, report.scan
    assert target
    timeline = Timeline(note="The history was not read, because `--no-history` was given.")
    if options.history:
        timeline = read_timeline(target, cache_of(options, settings), options.progress)
    wanted: dict[str, set[int]] = defaultdict(set)
    for site in (site for item in shown for site in item.marker.sites):
        wanted[site.path].update(range(site.line - CONTEXT, site.line + CONTEXT + 1))
    texts = dict(_texts(target.tree, wanted))
    code = {
        path: {
            number: line for number, line in enumerate(text.removesuffix("\n").split("\n"), 1) if number in wanted[path]
        }
        for path, text in texts.items()
    }
    committed = texts
    if not isinstance(target.tree, CommitTree):
        committed = dict(_texts(CommitTree(target.git, target.commit), texts)) if target.git and target.commit else {}
    facts = Facts(
        scan,
        tuple(shown),
        now.date(),
        timeline,
        code,
        frozenset(path for path, text in texts.items() if committed.get(path) != text),
        settings.web_url,
        _invocation(target, options),
        tickets_read=report.place.url is not None,
        plan="\n".join(plan).strip(),
    )
    return as_html(facts)


def _texts(tree: Tree, paths: Collection[str]) -> Iterator[tuple[str, str]]:
    files = [file for file in tree.files() if file.path in paths and not file.fault]
    for file, data in zip(files, tree.contents(files), strict=True):
        if isinstance(data, bytes):
            yield file.path, decode(data)


def _invocation(target: Target, options: Options) -> Invocation:
    """For the top of any clone. The report gets shared, so it names no path outside the repository."""
    flags = ["--repo", options.repo] if options.repo else []
    config = options.config.resolve() if options.config else None
    inside = (
        config.relative_to(target.git.root)
        if config and target.git and config.is_relative_to(target.git.root)
        else None
    )
    flags += ["--config", inside.as_posix()] if inside else []
    return Invocation(target.project.rstrip("/"), tuple(flags), lacks_config=bool(config and not inside))
