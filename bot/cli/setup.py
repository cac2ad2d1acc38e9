"""`stopgap setup`."""

import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import options as common
from bot.cli.output import say, warn
from bot.errors import Refused, StopgapError
from bot.render.words import printable
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.flows.setup.register import Registration


@click.command()
@click.argument("url", help="Where GitHub will reach `stopgap serve`.")
@click.option("--org", metavar="LOGIN", help="The organisation that owns the App. [default: you]")
@click.option("--github", metavar="URL", help="An Enterprise Server. [default: from GITHUB_API_URL]")
@click.option(
    "--file",
    type=common.FILE,
    metavar="FILE",
    default="stopgap.env",
    show_default=True,
    help="A new file for the secrets.",
)
@click.option("--no-push", is_flag=True, help="Only read the code: no `/stopgap probe` or `/stopgap remove`.")
@click.option("--paste", is_flag=True, help="For a browser on another machine: open no port, and copy two addresses.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    default=0,
    show_default=True,
    help="Of the local page; 0 is any.",
)
def setup(url: str, org: str | None, github: str | None, file: Path, no_push: bool, paste: bool, port: int) -> None:
    """Register the GitHub App, and save its secrets in a file that only you can read.

    Example: stopgap setup https://stopgap.example.com --org acme
    """
    from bot.flows.setup.register import registration  # these load Flask and the GitHub client
    from bot.github.registration import AppManifest, api_url_of, webhook_url_of
    from bot.server import setup_page

    site = common.settings()
    if github:
        site = Settings({"GITHUB_API_URL": api_url_of(github)})
    manifest = AppManifest(site.web_url, org, webhook_url_of(url), not no_push)
    if url.startswith("http:"):
        warn("Webhooks will travel unencrypted. Use https, unless the network is your own.")
    with _interrupted_by_signals(), registration(site.api_url, file) as started:
        if paste:
            _by_hand(setup_page.as_data_url(manifest, started.state), started)
        else:
            setup_page.serve_once(manifest, started, port, _show)
    assert started.app
    if started.warning:
        warn(started.warning)
    say(
        [
            f"Registered App {started.app.key.app_id}. Its secrets are in {file}; keep that out of git.",
            "",
            f"1. Install it:  {printable(started.app.url)}/installations/new",
            f"2. Load them:   set -a; . {shlex.quote(str(file.absolute()))}; set +a",
            "3. Check it:    stopgap doctor",
            "4. Run it:      stopgap serve",
        ]
    )


def _show(url: str, port: int) -> None:
    import webbrowser

    say(
        [
            f"Open {url}",
            f"From another machine, first run `ssh -L {port}:127.0.0.1:{port} THIS-HOST`, or use --paste.",
            "Waiting for GitHub. Ctrl-C stops.",
            "",
        ]
    )
    env = common.settings().env
    has_screen = sys.platform == "darwin" or env.get("DISPLAY") or env.get("WAYLAND_DISPLAY")
    if has_screen and sys.stdout.isatty() and not env.get("SSH_CONNECTION"):  # or a text browser takes the terminal
        webbrowser.open(url)


def _by_hand(page: str, started: "Registration") -> None:
    say(["Paste this into a browser's address bar:", "", page, ""])
    say(["GitHub ends at an address on 127.0.0.1 that does not load. Paste that address here:"])
    for line in filter(str.strip, sys.stdin):
        try:
            started.finish(line)
            return
        except Refused as error:
            warn(f"{error} Paste the whole address, or press Ctrl-C.", "error")
    raise StopgapError("The input ended, and nothing was saved. Run it on a terminal: `ssh -t`, or `docker run -it`.")


@contextmanager
def _interrupted_by_signals() -> Iterator[None]:
    """So that a dropped connection leaves no empty file in the next run's way."""
    before = {number: signal.signal(number, signal.default_int_handler) for number in (signal.SIGHUP, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
