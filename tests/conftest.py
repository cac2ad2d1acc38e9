import gc
import json
import os
import shutil
from dataclasses import dataclass

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from hypothesis import settings

from bot.cli import main
from tests.support import needs, sizes
from tests.support.contract import descriptions
from tests.support.contract.checker import Checker
from tests.support.hub import APP_ID, Hub
from tests.support.hub_http import serve
from tests.support.markers import Planted
from tests.support.repos import Code
from tests.support.story import Story


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that need a server, a browser or a tool")


def pytest_configure(config):
    sizes.is_quick = config.getoption("quick")
    examples = sizes.size(100, quick=20)
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=examples)
    settings.load_profile("seeded")
    gc.set_threshold(50_000)  # at the default, a tenth of the time goes to walking the imported libraries
    for marker, meaning in needs.MARKERS.items():
        config.addinivalue_line("markers", f"{marker}: {meaning}")


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the markers
def pytest_collection_modifyitems(config, items):
    for item in items:
        needs.mark_by_fixtures(item)
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not needs.is_quick(item)])
        items[:] = filter(needs.is_quick, items)


@pytest.fixture(autouse=True)
def marked(request, monkeypatch):
    if needs.is_quick(request.node):
        needs.forbid_servers_and_tools(monkeypatch)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's credentials or git settings, and no default can leave this machine."""
    for name in list(os.environ):
        if name.startswith(("GIT", "GH_", "STOPGAP_")) or name.lower().endswith("_proxy") or name == "PORT":
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")  # or each request would search the environment for one
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:0")
    monkeypatch.setenv("STOPGAP_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr("bot.github.client.pause", lambda seconds: None)
    monkeypatch.setattr("bot.github.tokens._minted", {})
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)  # its stream would outlive the test


@pytest.fixture(autouse=True)
def contract(monkeypatch):
    """Whatever passes through a stand-in for GitHub must be as GitHub describes it."""
    checker = Checker()
    monkeypatch.setattr("tests.support.hub_http.checker", checker if descriptions.wanted() else None)
    yield checker
    checker.settle()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """So that a violation is the test's failure, and not an error of its teardown."""
    result = yield
    item.funcargs["contract"].settle()
    return result


@pytest.fixture
def hub(monkeypatch):
    with serve(Hub()) as hub:
        monkeypatch.setenv("GITHUB_API_URL", hub.url)
        monkeypatch.setenv("GITHUB_TOKEN", "bot-token")
        monkeypatch.setattr("bot.cli.options.now", lambda: hub.now)
        yield hub


@pytest.fixture
def repo(hub):
    return hub.repo("acme/widget")


@pytest.fixture
def code(tmp_path):
    return Code(tmp_path / "widget")


@pytest.fixture
def plant(code, monkeypatch):
    return Planted(code, monkeypatch)


@pytest.fixture
def story():
    return Story()


@pytest.fixture(scope="session")
def app_key():
    return rsa.generate_private_key(65537, 2048)


@pytest.fixture
def become_app(hub, app_key, monkeypatch):
    def become():
        pem = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        hub.public_key = app_key.public_key()
        monkeypatch.delenv("GITHUB_TOKEN")
        monkeypatch.setenv("STOPGAP_APP_ID", APP_ID)
        monkeypatch.setenv("STOPGAP_PRIVATE_KEY", app_key.private_bytes(*pem).decode())

    return become


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def markers(self):
        return {marker["id"]: marker for marker in self.json["markers"]}

    @property
    def verdicts(self):
        return {id: marker["verdict"] for id, marker in self.markers.items()}

    @property
    def actions(self):
        return [(action["type"], action["issue"]) for action in self.json["actions"]]


@pytest.fixture
def stopgap(capsys):
    def run(*args):
        with pytest.raises(SystemExit) as exit:
            main([str(arg) for arg in args])
        return Run(exit.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def scan(stopgap, code):
    """Commits the files and scans them, both from disk and from the commit. The two must agree.

    `--quick` scans only from disk.
    """

    def run(files, *args):
        code.commit(files)
        common = ("scan", code.path, "--repo", "acme/widget", "--format", "json", *args)
        on_disk = stopgap(*common)
        assert on_disk.code == 0, on_disk.err
        if not sizes.is_quick:
            assert on_disk.json == stopgap(*common, "--rev", "HEAD").json
        return on_disk.markers

    return run


@pytest.fixture
def sweep(stopgap, code, repo, tmp_path):
    """Each sweep starts from an empty data folder, so whatever it remembers is on GitHub."""

    def run(*args, expect=0):
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
        result = stopgap("sweep", code.path, "--repo", "acme/widget", "--format", "json", *args)
        assert result.code == expect, result.err
        return result

    return run


@pytest.fixture
def apply(sweep):
    """An applied sweep, after which a dry run must find nothing left to do."""

    def run(*args):
        result = sweep("--apply", *args)
        assert sweep().actions == []
        return result

    return run
