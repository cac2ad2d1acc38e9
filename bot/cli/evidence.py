"""`stopgap evidence add`, `show` and `token`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options as common
from bot.cli.options import AlwaysOffline, ConfigFile, Format, OutputFormat, Repo, Rev
from bot.cli.output import say, say_json, warn, warn_about
from bot.errors import StopgapError
from bot.flows.targets import Options
from bot.model import is_repository
from bot.render.terminal import wrapped
from bot.render.words import count, listed

app = typer.Typer(
    help="Add test reports, and show what they prove.\n\nExample: stopgap evidence add results.xml --platform linux",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def add(
    platform: Annotated[str, typer.Option(metavar="NAME", help="Where it ran, with the build variant: gfx90a+asan.")],
    reports: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[REPORT]...", help="JUnit XML, gtest JSON, or a zip archive or a folder of those."),
    ] = None,
    node: Annotated[str, typer.Option(metavar="NAME", help="The machine. [default: the report's host name]")] = "",
    commit: Annotated[str, typer.Option(metavar="REV", help="The commit that was tested. [default: HEAD]")] = "",
    toolchain: Annotated[str, typer.Option(metavar="VERSION", help="Such as rocm-6.2.")] = "",
    run: Annotated[
        str, typer.Option(metavar="ID", help="CI's name for the run. It tells apart runs whose reports are alike.")
    ] = "",
    manifest: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What `stopgap probe` lifted. [default: .stopgap/probe.json]")
    ] = None,
    probed: Annotated[
        list[str] | None, typer.Option(metavar="MARKER", help="A marker that was lifted for this run. Repeatable.")
    ] = None,
    tests: Annotated[str, typer.Option(metavar="FILTER", help="The tests of a workaround or helper in --probed.")] = "",
    path: Annotated[str, typer.Option("--path", metavar="PATH", help="The project that was tested.")] = ".",
    repo: Repo = None,
    config: ConfigFile = None,
    output: OutputFormat = Format.table,
    offline: AlwaysOffline = False,
) -> None:
    """Store the reports of one run. The same report counts once.

    In a probe, a test with no result has failed, and a report that is missing or empty is a crash.

    Example: stopgap evidence add results.xml --platform gfx90a+asan --node ci-7
    """
    from bot.flows.evidence.intake import Run  # these load SQLAlchemy, which `scan` does without
    from bot.flows.evidence.local import Given, add_local

    given = Given(reports or (), manifest, probed or (), tests)
    facts = Run("", platform, node, commit, toolchain, run)
    added, warnings = add_local(given, facts, path, Options(None, repo, config, False), common.settings(), common.now())
    for warning in warnings:
        warn(warning)
    outcomes: list[str] = [result.outcome for report in added.new for result in report.results]
    groups = {"passed": ("passed", "xpassed"), "failed": ("failed",), "skipped": ("skipped", "disabled")}
    counts = {word: sum(map(outcomes.count, group)) for word, group in groups.items()}
    if output == Format.json:
        say_json({"schema": 1, "added": len(added.new), "repeats": len(added.repeats), "lost": added.lost, **counts})
        return
    figures = listed([f"{number:,} {word}" for word, number in counts.items() if number]) or "no test ran"
    lines = [f"Added {count(len(added.new), 'report')} for {platform}: {figures}."] if added.new else []
    if added.repeats:
        lines.append(
            f"Already stored, so not counted again: {count(len(added.repeats), 'report')}. "
            "Give each run its own --run ID if their reports can be alike."
        )
    if added.lost:
        lines.append(f"The probe wrote no report: that is a failure for {count(len(added.probed), 'marker')}.")
    say(map(wrapped, lines or ["That run is already stored."]))


@app.command()
def show(
    marker: Annotated[str, typer.Argument(metavar="[MARKER]", help="An id, a name or PATH:LINE. [default: all]")] = "",
    folder: Annotated[str, typer.Argument(metavar="[PATH]", help="A work tree, a bare repository or any folder.")] = "",
    path: Annotated[str, typer.Option("--path", metavar="PATH", help="The same as PATH.")] = ".",
    rev: Rev = None,
    repo: Repo = None,
    config: ConfigFile = None,
    output: OutputFormat = Format.table,
    offline: AlwaysOffline = False,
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
    if output == Format.json:
        say_json(reports.as_json(found.scan, found.assessments) | {"reports": found.reports})
    else:
        say(runs.overview(found.assessments, found.reports, found.days, markdown=output == Format.markdown))


@app.command()
def token(repository: Annotated[str, typer.Argument(metavar="OWNER/NAME", help="Its name on GitHub.")]) -> None:
    """Print the token with which CI uploads to a repository.

    Needs the server's STOPGAP_WEBHOOK_SECRET, or its STOPGAP_UPLOAD_SECRET if it has one.

    Example: stopgap evidence token acme/widget
    """
    if not is_repository(repository):
        raise StopgapError(f"{repository!r} is no repository's name. Give it as OWNER/NAME, such as acme/widget.")
    say([common.settings().upload_token(repository)])
