"""pytest loads this in a trial. It runs only the wanted tests, once each, and notes which one is running.

It runs in the project's own Python and pytest, which may be old, so it has no annotations and imports nothing of ours.
"""

import fnmatch
import json
import re
import sys
from pathlib import Path

import pytest

_ORDERS = json.loads(Path(__file__).with_name("orders.json").read_text(encoding="utf-8"))
_ROOT = Path(_ORDERS["root"]).resolve()
_NODES = [((_ROOT / node.split("::")[0]).resolve(), node.split("::")[1:]) for node in _ORDERS["nodes"]]
_REPRODUCERS = [part.strip() for text in _ORDERS["reproducers"] for part in re.split(r"\||\s+or\s+", text)]
# Of pytest-rerunfailures, pytest-retry, flaky, and pytest's own --lf and --sw.
_OFF = {"reruns": 0, "force_reruns": None, "retries": 0, "force_flaky": False, "lf": False, "stepwise": False}

# No bytecode of a lifted file stays in the tree, and the runs of one trial share theirs.
sys.pycache_prefix = str(Path(__file__).with_name("bytecode"))
sys.dont_write_bytecode = False


def _note(event, node, message=""):
    with Path(_ORDERS["journal"]).open("a", encoding="utf-8") as journal:
        journal.write(json.dumps([event, node, message]) + "\n")


def _names_in(file):
    """For each wanted node that takes in this file, the names that its tests begin with."""
    file = Path(str(file)).resolve()
    return [names for path, names in _NODES if path == file or path in file.parents]


def _is_unwanted(path):
    path = Path(str(path))
    if _REPRODUCERS or path.name == "__init__.py" or _names_in(path):
        return None  # False would overrule --ignore
    return not any(path.resolve() in wanted.parents for wanted, _ in _NODES) or None


if int(pytest.__version__.split(".")[0]) >= 7:

    def pytest_ignore_collect(collection_path):
        return _is_unwanted(collection_path)

else:

    def pytest_ignore_collect(path):
        return _is_unwanted(path)


def pytest_addoption(parser):
    """A trial sets it, which a strict project that has turned the cache off would refuse."""
    parser.addini("cache_dir", "The cache's folder.")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    for option, value in _OFF.items():
        if hasattr(config.option, option):
            setattr(config.option, option, value)


def _is_wanted(item):
    own = item.nodeid.partition("[")[0].split("::")[1:]
    if any(own[: len(names)] == names for names in _names_in(getattr(item, "path", None) or item.fspath)):
        return True
    return any(text in item.nodeid or fnmatch.fnmatchcase(item.name, text) for text in _REPRODUCERS)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = filter(_is_wanted, items)
    for node in {node for item in items for node in item.listchain()}:
        node.own_markers[:] = [mark for mark in node.own_markers if mark.name != "flaky"]


def pytest_collectstart(collector):
    if isinstance(collector, pytest.Module):
        _note("collect", collector.nodeid)


def pytest_collectreport(report):
    _note("collected", report.nodeid)


def pytest_runtest_logstart(nodeid):
    _note("start", nodeid)


def pytest_runtest_logreport(report):
    """pytest writes its own report only at the end, which a crash may not let it reach."""
    if str(report.longrepr).startswith("[XPASS(strict)]"):
        return
    if report.failed or (report.skipped and "[NOTRUN]" not in getattr(report, "wasxfail", "[NOTRUN]")):
        crash = getattr(report.longrepr, "reprcrash", None)
        _note("failed", report.nodeid, str(getattr(crash, "message", report.longrepr))[:2000])
    elif report.passed and report.when == "call":
        _note("passed", report.nodeid)


def pytest_runtest_logfinish(nodeid):
    _note("finish", nodeid)
