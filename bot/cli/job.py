"""How the Action talks to the runner of its job: inputs, outputs, the summary and the log."""

import secrets
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from bot.cli.output import say
from bot.results import bundle
from bot.results.bundle import Bundle
from bot.settings import Settings


def given(name: str, settings: Settings) -> str:
    return settings.env.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


@contextmanager
def commands_stopped() -> Iterator[None]:
    """A report quotes code and what tests printed, which the runner must not obey."""
    resume = secrets.token_hex(16)
    say([f"::stop-commands::{resume}"])
    try:
        with redirect_stderr(sys.stdout):
            yield
    finally:
        say([f"::{resume}::"])


def write_summary(lines: Iterable[str], settings: Settings) -> None:
    if file := settings.env.get("GITHUB_STEP_SUMMARY"):
        Path(file).write_text("\n".join(lines) + "\n", "utf-8")


def offer_for_upload(artifact: str, results: Bundle, settings: Settings) -> None:
    """The runner empties its temporary folder when the job ends."""
    if not (outputs := settings.env.get("GITHUB_OUTPUT")):
        return
    file = Path(tempfile.mkdtemp(prefix="stopgap-", dir=settings.env.get("RUNNER_TEMP"))) / bundle.FILE
    file.write_bytes(bundle.write_bundle(results))
    with Path(outputs).open("a", encoding="utf-8") as stream:
        stream.write(f"artifact={artifact}\npath={file}\n")
