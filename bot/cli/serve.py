"""`stopgap serve` and `stopgap worker`."""

import click

from bot.cli import options as common


@click.command()
@click.option("--host", metavar="ADDRESS", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option("--no-worker", is_flag=True, help="Only store events, for `stopgap worker`.")
def serve(host: str, no_worker: bool) -> None:
    """Run the GitHub App: webhooks, the job queue and timed sweeps.

    Needs STOPGAP_APP_ID, STOPGAP_PRIVATE_KEY or STOPGAP_PRIVATE_KEY_FILE, and STOPGAP_WEBHOOK_SECRET.

    Example: PORT=8080 stopgap serve
    """
    from bot.server import process  # Flask and SQLAlchemy are slow to load

    process.serve(common.settings(), host, worker=not no_worker)


@click.command()
@click.option("--child", is_flag=True, hidden=True)
def worker(child: bool) -> None:
    """Run the App's jobs, beside a `serve` with the same database.

    Needs STOPGAP_APP_ID, and STOPGAP_PRIVATE_KEY or STOPGAP_PRIVATE_KEY_FILE.

    Example: STOPGAP_DATABASE_URL=postgresql://db/stopgap stopgap worker
    """
    from bot.server import process

    process.work(common.settings(), child=child)
