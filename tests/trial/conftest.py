from collections import Counter

import pytest


@pytest.fixture
def project(code, monkeypatch, tmp_path):
    """It is the current folder, and two passes are proof in it."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("RUN_LOG", str(tmp_path / "ran"))
    monkeypatch.chdir(code.path)
    code.configure("evidence: {passes: 2}")
    return code


@pytest.fixture
def trial(project, stopgap):
    return lambda *args: stopgap("trial", "--format", "json", *args)


@pytest.fixture
def ran(tmp_path):
    (tmp_path / "ran").touch()
    return lambda: Counter((tmp_path / "ran").read_text().split())
