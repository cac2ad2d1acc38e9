"""`stopgap evidence add`, `show` and `token`."""

from collections import Counter
from pathlib import Path

import click

from bot.cli import options as common
from bot.cli.output import say, say_json, warn, warn_about
from bot.errors import StopgapError
from bot.flows.targets import Options
from bot.model import is_repository
from bot.render.terminal import wrapped
from bot.render.words import count, listed
from bot.results.records import Outcome


@click.group()
def evidence() -> None:
    """Add test reports, and show what they prove.

    Example: stopgap evidence add results.xml --platform linux
    """


@evidence.command()
@click.argument(
    "reports",
    metavar="[REPORT]...",
    type=common.FILE,
    nargs=-1,
    help="JUnit XML, gtest JSON, or a zip archive or a folder of those.",
)
@click.option("--platform", metavar="NAME", required=True, help="Where it ran, with the build variant: gfx90a+asan.")
@click.option("--node", metavar="NAME", default="", help="The machine. [default: the report's host name]")
@click.option("--commit", metavar="REV", default="", help="The commit that was tested. [default: HEAD]")
@click.option("--toolchain", metavar="VERSION", default="", help="Such as rocm-6.2.")
@click.option(
    "--run", metavar="ID", default="", help="CI's name for the run. It tells apart runs whose reports are alike."
)
@click.option(
    "--manifest", type=common.FILE, metavar="FILE", help="What `stopgap probe` lifted. [default: .stopgap/probe.json]"
)
@click.option("--probed", metavar="MARKER", multiple=True, help="A marker that was lifted for this run. Repeatable.")
@click.option("--tests", metavar="FILTER", default="", help="The tests of a workaround or helper in --probed.")
@click.option("--path", type=common.FOLDER, default=".", show_default=True, help="The project that was tested.")
@common.repo
@common.config
@common.output_format
@common.always_offline
def add(
    reports: tuple[Path, ...],
    platform: str,
    node: str,
    commit: str,
    toolchain: str,
    run: str,
    manifest: Path | None,
    probed: tuple[str, ...],
    tests: str,
    path: str,
    repo: str | None,
    config: Path | None,
    output: str,
) -> None:
    """Store the reports of one run. The same report counts once.

    In a probe, a test with no result has failed, and a report that is missing or empty is a crash.

    Example: stopgap evidence add results.xml --platform gfx90a+asan --node ci-7
    """
    from bot.flows.evidence.intake import Run  # these load SQLAlchemy, which `scan` does without
    from bot.flows.evidence.local import Given, add_local

    given = Given(reports, manifest, probed, tests)
    facts = Run("", platform, node, commit, toolchain, run)
    added, warnings = add_local(given, facts, path, Options(None, repo, config, False), common.settings(), common.now())
    for warning in warnings:
        warn(warning)
    outcomes = sum((report.outcomes for report in added.new), Counter[Outcome]())
    counts = {
        "passed": outcomes["passed"] + outcomes["xpassed"],
        "failed": outcomes["failed"],
        "skipped": outcomes["skipped"] + outcomes["disabled"],
    }
    if output == "json":
        say_json({"schema": 1, "added": len(added.new), "repeats": len(added.repeats), "lost": added.lost, **counts})
        return
    figures = listed([f"{number:,} {word}" for word, number in counts.items() if number]) or "no test ran"
    lines = []
    if added.new:
        lines.append(f"Added {count(len(added.new), 'report')} for {platform}: {figures}.")
    if added.repeats:
        lines.append(
            f"Already stored, so not counted again: {count(len(added.repeats), 'report')}. "
            "Give each run its own --run ID if their reports can be alike."
        )
    if added.lost:
        lines.append(f"The probe wrote no report: that blocks the proof for {count(len(added.probed), 'marker')}.")
    say(map(wrapped, lines or ["That run is already stored."]))


@evidence.command()
@click.argument("marker", default="", help="An id, a name or PATH:LINE. [default: all]")
@click.argument(
    "folder", metavar="[PATH]", type=common.FOLDER, default="", help="A work tree, a bare repository or any folder."
)
@click.option("--path", type=common.FOLDER, default=".", show_default=True, help="The same as PATH.")
@common.rev
@common.repo
@common.config
@common.output_format
@common.always_offline
def show(
    marker: str, folder: str, path: str, rev: str | None, repo: str | None, config: Path | None, output: str
) -> None:
    """Show the recent results of each marker's tests, by platform. Never uses the network.

    Example: stopgap evidence show SKIP_IF_ASAN
    """
    from bot.flows.evidence.local import show_local
    from bot.render import reports, runs

    if marker and not folder and Path(marker).is_dir():
        marker, folder = "", marker
    found = show_local(marker, folder or path, Options(rev, repo, config, False), common.settings(), common.now())
    warn_about(found.scan)
    if output == "json":
        say_json(reports.as_json(found.scan, found.assessments) | {"reports": found.reports})
    else:
        say(runs.overview(found.assessments, found.reports, found.days, markdown=output == "markdown"))


@evidence.command()
@click.argument("repository", metavar="OWNER/NAME", help="Its name on GitHub.")
def token(repository: str) -> None:
    """Print the token with which CI uploads to a repository.

    Needs the server's STOPGAP_WEBHOOK_SECRET, or its STOPGAP_UPLOAD_SECRET if it has one.

    Example: stopgap evidence token acme/widget
    """
    if not is_repository(repository):
        raise StopgapError(f"{repository!r} is no repository's name. Give it as OWNER/NAME, such as acme/widget.")
    say([common.settings().upload_token(repository)])
