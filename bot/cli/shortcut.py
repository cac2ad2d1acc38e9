"""Runs an ordinary `stopgap scan` without Typer, which takes as long to load as a cached scan takes to run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

_SWITCHES = ("--no-history", "--no-cache")
_VALUED = ("--rev", "--repo", "--config", "--format")


def plain_scan(args: list[str]) -> Callable[[], None] | None:
    """None for anything else: filters, help and mistakes are Typer's."""
    if args[:1] != ["scan"]:
        return None
    given: dict[str, str] = {}
    words = iter(args[1:])
    for word in words:
        name = word if word.startswith("-") else "PATH"
        value = next(words, "") if name in _VALUED else word
        if name in given or name not in ("PATH", *_SWITCHES, *_VALUED) or not value:
            return None
        given[name] = value
    if given.setdefault("--format", "table") not in ("table", "json", "markdown"):
        return None
    from bot.cli.listing import list_markers
    from bot.flows.selection import Selection
    from bot.flows.targets import Options

    config = Path(given["--config"]) if "--config" in given else None
    history, cache = (switch not in given for switch in _SWITCHES)
    options = Options(given.get("--rev"), given.get("--repo"), config, history, cache)
    return partial(list_markers, given.get("PATH", "."), options, Selection(), given["--format"])
