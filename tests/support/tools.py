"""Programs that some tests run. `.ci/run` installs them, so in CI a missing one is a failure."""

import os
from shutil import which

import pytest

_IN_CI = bool(os.environ.get("CI"))


def program(name):
    if path := which(name):
        return path
    return (pytest.fail if _IN_CI else pytest.skip)(f"{name} is not installed")
