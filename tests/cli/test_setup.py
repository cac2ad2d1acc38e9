"""From `stopgap setup` to a file that the other commands can use."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from bot.github.registration import EVENTS, api_url_of
from bot.server import events
from bot.settings import Settings

FILE = Path("stopgap.env")


def saved():
    return dict(line.split("=", 1) for line in FILE.read_text().splitlines())


@contextmanager
def waiting(site):
    command = [sys.executable, "-c", "import bot.cli; bot.cli.main()", "setup", "https://s.example/"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--github", site.url, "--org", "acme"], text=True, **pipes) as process:
        try:
            yield process, process.stdout.readline().split()[1]
        finally:
            process.kill()


def test_the_page_registers_an_app_and_takes_only_githubs_answer(site, submit):
    site.outages = 1
    with waiting(site) as (process, url):
        assert requests.get(url.rpartition("/")[0], timeout=10).status_code == 404
        address = submit(requests.get(url, timeout=10).text)
        assert requests.get(address + "x", timeout=10).status_code == 400
        assert site.outages == 1  # the code was not sent on
        assert "Try again within the hour" in requests.get(address, timeout=10).text
        page = requests.get(address, timeout=10).text
        shown = process.communicate(timeout=30)[0]
    assert (process.returncode, site.owner) == (0, "acme")
    assert site.manifest["hook_attributes"]["url"] == "https://s.example/webhook"
    assert FILE.stat().st_mode & 0o777 == 0o600
    settings = Settings(saved())
    assert (settings.app.app_id, settings.app.private_key) == ("777", site.pem)
    assert (settings.webhook_secret, settings.api_url) == (site.secret, f"{site.url}/api/v3")
    for text in (page, shown):
        assert "/github-apps/stopgap-for-acme/installations/new" in text
        assert not re.search(f"{site.secret}|PRIVATE KEY|LS0tLS1|code=", text)


def test_a_dropped_connection_leaves_no_file(site):
    with waiting(site) as (process, _):
        assert FILE.exists()
        process.terminate()
        assert process.wait(30) == 130
    assert not FILE.exists()


def test_a_shell_reads_the_file_as_docker_does(set_up):
    assert set_up().code == 0
    shell = subprocess.check_output(["sh", "-c", "set -a; . ./stopgap.env; env"], text=True)
    assert set(FILE.read_text().splitlines()) <= set(shell.splitlines())
    assert not re.search(r"""[ "'\\$#]""", FILE.read_text())


def test_it_asks_for_the_fewest_permissions_and_the_events_that_are_read(set_up, site):
    set_up("--no-push")
    written = {name for name, level in site.manifest["default_permissions"].items() if level == "write"}
    assert (written, site.manifest["public"], site.owner) == ({"checks", "issues", "pull_requests"}, False, None)
    read = events.READERS.keys() - {"installation", "installation_repositories"}
    assert set(site.manifest["default_events"]) == set(EVENTS) == read


def test_a_wrong_paste_can_be_corrected(set_up):
    result = set_up(typed=lambda address: ["http://[é\n", "\n", address[:-1], f" {address}\n"])
    assert (result.code, result.err.count("Paste the whole address")) == (0, 2)
    assert saved()["STOPGAP_APP_ID"] == "777"


def test_with_no_answer_nothing_is_left(set_up):
    result = set_up(typed=lambda address: [])
    assert (result.code, FILE.exists()) == (2, False)


@pytest.mark.parametrize("given", [None, "needs $quoting"])
def test_a_webhook_secret_that_is_missing_or_needs_quoting_is_replaced(set_up, site, given):
    site.secret = given
    assert set_up().code == 0
    assert re.fullmatch("[0-9a-f]{64}", site.secret)
    assert saved()["STOPGAP_WEBHOOK_SECRET"] == site.secret


def test_no_app_is_made_unless_the_file_is_new_and_can_be_written(set_up, site):
    FILE.write_text("KEEP=1\n")
    Path("link").symlink_to("elsewhere")
    for name, code, said in (
        (FILE, 1, "exists"),
        ("link", 1, "exists"),
        ("no/folder.env", 2, "cannot be written"),
    ):
        result = set_up("--file", name)
        assert (result.code, said in result.err) == (code, True)
    assert (site.manifest, FILE.read_text(), Path("elsewhere").exists()) == ({}, "KEEP=1\n", False)


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["stopgap.example.com"], "URL is where"),
        (["https://s.example", "--org", "acme/widget"], "--org is"),
        (["https://s.example", "--github", "https://git.example/acme"], "--github is"),
    ],
)
def test_bad_usage_is_named(site, stopgap, args, said):
    result = stopgap("setup", *args)
    assert (result.code, said in result.err, FILE.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("given", "api", "web"),
    [
        ("github.com", "https://api.github.com", "https://github.com"),
        ("https://acme.ghe.com/", "https://api.acme.ghe.com", "https://acme.ghe.com"),
        ("https://git.example:8443/api/v3", "https://git.example:8443/api/v3", "https://git.example:8443"),
        ("api.corp.example", "https://api.corp.example/api/v3", "https://api.corp.example"),
    ],
)
def test_a_site_is_known_by_its_address(given, api, web):
    assert (api_url_of(given), Settings({"GITHUB_API_URL": api}).web_url) == (api, web)
