"""CTest reports only the last try of a test. Any language's tests may run under it."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

_PRESETS = PurePosixPath("CMakePresets.json")


def doubt_of_presets(read: Callable[[PurePosixPath], str | None]) -> str:
    """Empty unless a preset has CTest try again."""
    if mode := re.search(r'"mode"\s*:\s*"(until-pass|after-timeout)"', read(_PRESETS) or ""):
        return (
            f"`{_PRESETS}` has CTest repeat tests `{mode[1]}`, and its report shows only the last try. "
            "Take that out, and run it again."
        )
    return ""
