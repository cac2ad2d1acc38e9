"""Gathers what the HTML report shows beyond the verdicts: the code around each site, the history, and the commands."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from bot.flows.page.patches import patches_for
from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.targets import cache_of
from bot.model import Scan, is_jira_key
from bot.render.page import as_html
from bot.render.page.facts import CONTEXT, Facts, Invocation
from bot.scan import Target
from bot.scan.timeline import read_timeline
from bot.scan.tree import CommitTree, Tree
from bot.settings import Settings
from bot.text import decode
from bot.timeline import Timeline
from bot.verdicts import Assessment

_JIRA_PAGE = r"(?P<page>https?://[\w.:/-]{1,200}/(?:browse|issues?)/)(?P<project>[A-Z][A-Z0-9_]+)-\d"


def html_report(
    report: SweepReport,
    shown: Sequence[Assessment],
    request: Request,
    settings: Settings,
    now: datetime,
    plan: Sequence[str] = (),
) -> str:
    target, scan, options = report.target, report.scan, request.options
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
        _invocation(request, target),
        patches_for(shown, target, scan, options, settings, now),
        _jira_pages(scan, texts.values(), settings),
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


def _invocation(request: Request, target: Target) -> Invocation:
    """Paths stay as they were typed. A commit is given by its id, since a branch's name moves on."""
    options = request.options
    path, repo = request.where, options.repo
    if target.git and not Path(path).exists():  # OWNER/NAME, of which Stopgap has its own clone
        path, repo = str(target.git.root), target.repository
    flags = []
    if repo:
        flags += ["--repo", repo]
    if options.config:
        flags += ["--config", str(options.config)]
    if isinstance(target.tree, CommitTree):
        flags += ["--rev", target.tree.commit[:12]]
    if not options.history:
        flags.append("--no-history")
    return Invocation(_as_argument(path), tuple(flags), request.offline, options.minimums, _run_from(target))


def _as_argument(path: str) -> str:
    """With a slash, so that no command takes it for a marker, an option or OWNER/NAME."""
    if Path(path) == Path():
        return ""
    if Path(path).is_absolute() or path.startswith(("./", "../")):
        return path
    return f"./{path}"


def _run_from(target: Target) -> str | None:
    here = Path.cwd()
    if target.git and here.is_relative_to(target.git.root):
        return here.relative_to(target.git.root).as_posix()
    return None


def _jira_pages(scan: Scan, texts: Iterable[str], settings: Settings) -> dict[str, str]:
    """By project, what stands before a key in its address. A URL in the code outranks the settings."""
    refs = (link.ref for marker in scan.markers for link in marker.links)
    if not (projects := {ref.partition("-")[0] for ref in refs if is_jira_key(ref)}):
        return {}
    pages = {}
    for project in projects:
        if site := settings.jira_site(scan.repository, project):
            pages[project] = f"{site}/browse/"
    for text in texts:
        for match in re.finditer(_JIRA_PAGE, text, re.ASCII):
            pages[match["project"]] = match["page"]
    return pages
