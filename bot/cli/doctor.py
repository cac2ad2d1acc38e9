"""`stopgap doctor`."""

import signal
import sys
from collections import Counter
from collections.abc import Callable

import click

from bot.cli import options as common
from bot.cli.output import say
from bot.diagnosis import Diagnosis
from bot.errors import Refused, StopgapError
from bot.render.words import count, printable


@click.command()
@click.argument(
    "where",
    metavar="[PATH|OWNER/NAME]",
    type=common.FOLDER,
    required=False,
    help="A repository to check too. [default: the one you are in]",
)
@click.option("--rehearse", metavar="OWNER/NAME", help="Instead, try each kind of write on this scratch repository.")
@click.option("--confirm", metavar="OWNER/NAME", help="Its name again, where there is no terminal to ask on.")
@click.option("--reviewer", metavar="LOGIN", help="A collaborator whom the rehearsal may ask for a review.")
def doctor(where: str | None, rehearse: str | None, confirm: str | None, reviewer: str | None) -> None:
    """Check the credentials, the App, git, the database and a repository's config, and say what to mend.

    It writes nothing on GitHub without --rehearse, and exits with 1 if a check fails.

    Example: stopgap doctor acme/widget
    """
    if rehearse is None and (confirm or reviewer):
        raise StopgapError("--confirm and --reviewer belong to a rehearsal. Add --rehearse OWNER/NAME.")
    if rehearse is not None and where:
        raise StopgapError(f"--rehearse names its own repository. Leave out {where}.")
    seen = Counter[str]()

    def tell(topic: str, result: Diagnosis) -> None:
        seen[result.status] += 1
        say([f"{result.status:<5} {topic:<13} {printable(result.text)}"])

    if rehearse is not None:
        _rehearse(rehearse, confirm, reviewer, tell)
    else:
        from bot.flows.doctor import examine  # it loads the GitHub client and SQLAlchemy

        for topic, result in examine(where, common.settings()):
            tell(topic, result)
    say(["", f"{count(seen['FAIL'], 'fault')}, {count(seen['warn'], 'warning')}."])
    if seen["FAIL"]:
        sys.exit(1)


def _rehearse(name: str, confirmed: str | None, reviewer: str | None, tell: Callable[[str, Diagnosis], None]) -> None:
    from bot.flows.rehearsal import rehearse
    from bot.flows.rehearsal.scratch import open_scratch

    session = open_scratch(name, common.settings())
    if confirmed is None:
        confirmed = _ask(name, session.repository.url, session.login)
    if confirmed.strip().lower() != name.lower():
        raise Refused(f"Nothing was written: the confirmation is not {name}. Give that name in full.")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a cancelled job tidies up too
    try:
        rehearse(session, reviewer, common.now(), tell)
    except KeyboardInterrupt:
        sys.exit(130)  # Click would take it for a failure
    finally:
        signal.signal(signal.SIGTERM, before)


def _ask(name: str, url: str, login: str | None) -> str:
    if not (sys.stdin and sys.stdin.isatty()):
        raise Refused(f"Nothing was written: a rehearsal must be confirmed. Add --confirm {name}.")
    warning = f"This writes to {url} as {login}. A closed issue, a closed pull request and a check run will stay there."
    print(f"{printable(warning)}\nType {name} to go on: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline()
