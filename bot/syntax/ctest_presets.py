"""CTest reports only the last try of a test. More than one language's tests run under it."""

import re
from pathlib import PurePosixPath

from bot.syntax.names import SkippedTest

_PRESETS = PurePosixPath("CMakePresets.json")


def retries_in_presets(test: SkippedTest) -> PurePosixPath | None:
    if re.search(r'"mode"\s*:\s*"(?:until-pass|after-timeout)"', test.read(_PRESETS) or ""):
        return _PRESETS
    return None
