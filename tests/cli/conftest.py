import base64
import io
from html.parser import HTMLParser

import pytest
import requests

from tests.support import hub_app, sizes


class Form(HTMLParser):
    """Submits a page's form as a browser would, and gives the address that GitHub redirects to."""

    def handle_starttag(self, tag, attrs):
        if tag in ("form", "input"):
            setattr(self, tag, dict(attrs))

    def __call__(self, page):
        self.feed(page)
        fields = {self.input["name"]: self.input["value"]}
        return requests.post(self.form["action"], fields, allow_redirects=False, timeout=10).headers["Location"]


@pytest.fixture
def submit():
    return Form()


@pytest.fixture
def site(app_key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with hub_app.serve(hub_app.Site(app_key)) as site:
        yield site


@pytest.fixture
def set_up(site, stopgap, submit, monkeypatch, capsys):
    """`stopgap setup --paste`. `typed` turns the address that GitHub ends at into the lines that the user gives."""

    def run(*args, typed=lambda address: [address]):
        class Terminal(io.StringIO):
            def __iter__(self):
                page = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("data:"))
                return iter(typed(submit(base64.b64decode(page.partition(",")[2]).decode())))

        monkeypatch.setattr("sys.stdin", Terminal())
        return stopgap("setup", "https://stopgap.example.com", "--github", site.url, "--paste", *args)

    return run


@pytest.fixture
def check(stopgap, code):
    def run(*args):
        return stopgap("check", code.path, "--base", "main", "--repo", "acme/widget", "--format", "json", *args)

    return run


@pytest.fixture
def change(check, code):
    """Commits the base, and the change on a branch. The work tree and the commit must give the same findings."""

    def run(base, head, *args, message="Change"):
        code.commit(base, date="2019-01-01")
        code.git("switch", "--quiet", "--create", "topic")
        code.commit(head, message=message)
        result = check(*args)
        assert result.code in (0, 1), result.err
        if not sizes.is_quick:
            assert result.json == check(*args, "--rev", "topic").json
        return result

    return run
