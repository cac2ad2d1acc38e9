"""`stopgap serve`."""

from typing import Annotated

import typer

from bot.cli import options as common


def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "0.0.0.0",
) -> None:
    """Run the GitHub App: webhooks, the job queue and timed sweeps.

    Needs STOPGAP_APP_ID, STOPGAP_PRIVATE_KEY or STOPGAP_PRIVATE_KEY_FILE, and STOPGAP_WEBHOOK_SECRET.

    Example: PORT=8080 stopgap serve
    """
    from bot.server.process import run  # Flask, DBOS and SQLAlchemy are slow to load

    run(common.settings(), host)
