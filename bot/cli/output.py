"""Results to standard output, and warnings to standard error."""

import json
import sys
from collections.abc import Iterable

from bot.model import Scan
from bot.render.words import count, printable


def say(lines: Iterable[str]) -> None:
    print("\n".join(lines), flush=True)


def say_json(data: dict[str, object]) -> None:
    """A line for each field, and for each item of a list. `json`'s own indenting takes over twice as long."""
    fields = (f"  {json.dumps(key)}: {_json_value(value)}" for key, value in data.items())
    say(["{", ",\n".join(fields), "}"])


def _json_value(value: object) -> str:
    if isinstance(value, list) and value:
        return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
    return json.dumps(value)


def warn(message: str, level: str = "warning") -> None:
    print(f"{level}: {printable(message)}", file=sys.stderr)


def warn_about(scan: Scan) -> None:
    for problem in scan.problems[:10]:
        warn(problem.warning)
    if scan.problems:
        paths = count(len(scan.problems), "path")
        warn(
            f"The scan is incomplete ({paths}), so nothing counts as gone or dead. Restore or `exclude` what it missed."
        )
    for note in scan.notes:
        warn(note)
