"""Programs that some tests run. `.ci/run` installs them, so in CI a missing one is a failure."""

import os
import shutil

import pytest

_IN_CI = bool(os.environ.get("CI"))


def program(name):
    if path := shutil.which(name):
        return path
    return (pytest.fail if _IN_CI else pytest.skip)(f"{name} is not installed")
