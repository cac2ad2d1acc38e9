"""What `remove` and `probe` both print: a patch, and the sites in its way."""

import sys
from pathlib import Path

from bot.cli.output import say
from bot.render.words import printable
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import Obstacle, Rewrite


def say_rewrite(rewrite: Rewrite, output: str, *, written: bool, file: Path | None) -> None:
    if written and rewrite.files:
        say(f"Edited {printable(path)}" for path in rewrite.files)
    elif rewrite.files and not file:
        patch = patch_of(rewrite)
        if output == "markdown":
            patch = _fenced(patch)
        sys.stdout.flush()
        sys.stdout.buffer.write(patch)
        sys.stdout.flush()


def at_site(obstacle: Obstacle) -> str:
    return printable(f"{obstacle.path}:{obstacle.line}: {obstacle.why}.")


def _fenced(patch: bytes) -> bytes:
    fence = b"```"
    while fence in patch:
        fence += b"`"
    return fence + b"diff\n" + patch + fence + b"\n"


def rewrite_json(rewrite: Rewrite) -> dict[str, object]:
    return {"schema": 1, "files": list(rewrite.files), "patch": patch_of(rewrite).decode(errors="surrogateescape")}
