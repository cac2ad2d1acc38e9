"""`stopgap serve` and `stopgap worker`."""

from typing import Annotated

import typer

from bot.cli import options as common


def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "0.0.0.0",
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Only store events, for `stopgap worker`.")] = False,
) -> None:
    """Run the GitHub App: webhooks, the job queue and timed sweeps.

    Needs STOPGAP_APP_ID, STOPGAP_PRIVATE_KEY or STOPGAP_PRIVATE_KEY_FILE, and STOPGAP_WEBHOOK_SECRET.

    Example: PORT=8080 stopgap serve
    """
    from bot.server import process  # Flask and SQLAlchemy are slow to load

    process.serve(common.settings(), host, worker=not no_worker)


def worker(child: Annotated[bool, typer.Option("--child", hidden=True)] = False) -> None:
    """Run the App's jobs, beside a `serve` with the same database.

    Needs STOPGAP_APP_ID, and STOPGAP_PRIVATE_KEY or STOPGAP_PRIVATE_KEY_FILE.

    Example: STOPGAP_DATABASE_URL=postgresql://db/stopgap stopgap worker
    """
    from bot.server import process

    process.work(common.settings(), child=child)
