"""Gathers what the HTML report shows beyond the verdicts: the code around each site, and the history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from bot.flows.sweeping.report import SweepReport
from bot.flows.targets import Options, cache_of
from bot.model import Timeline
from bot.render.page import as_html
from bot.render.page.facts import CONTEXT, Facts, Invocation
from bot.scan import Target
from bot.scan.timeline import read_timeline
from bot.scan.tree import CommitTree, Tree
from bot.settings import Settings
from bot.text import decode
from bot.verdicts import Assessment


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
        timeline = read_timeline(target, scan, cache_of(options, settings), options.progress)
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
        committed = _committed_texts(target, texts)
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


def _committed_texts(target: Target, paths: Collection[str]) -> dict[str, str]:
    if not (target.git and target.commit):
        return {}
    return dict(_texts(CommitTree(target.git, target.commit), paths))


def _texts(tree: Tree, paths: Collection[str]) -> Iterator[tuple[str, str]]:
    files = [file for file in tree.files() if file.path in paths and not file.fault]
    for file, data in zip(files, tree.contents(files), strict=True):
        if isinstance(data, bytes):
            yield file.path, decode(data)


def _invocation(target: Target, options: Options) -> Invocation:
    """For the top of any clone. The report gets shared, so it names no path outside the repository."""
    project = target.project.rstrip("/")
    flags = ("--repo", options.repo) if options.repo else ()
    if not options.config:
        return Invocation(project, flags)
    config = options.config.resolve()
    if target.git and config.is_relative_to(target.git.root):
        return Invocation(project, (*flags, "--config", config.relative_to(target.git.root).as_posix()))
    return Invocation(project, flags, lacks_config=True)
