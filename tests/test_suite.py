"""The checks that keep the quick tests quick and thorough."""

import json

import pytest

from tests.support import branches
from tests.support.hub import Hub
from tests.support.hub_http import serve
from tests.support.tools import program


def test_an_unmarked_test_gets_no_server_and_no_tool():
    with pytest.raises(pytest.fail.Exception, match=r"Mark it with @pytest\.mark\.server"), serve(Hub()):
        pass
    with pytest.raises(pytest.fail.Exception, match=r"Mark it with @pytest\.mark\.tool"):
        program("g++")


def test_a_fixture_brings_its_marker(request, repo):
    assert request.node.get_closest_marker("server")


def report(folder, taken):
    counts = {"bot/plan/news.py": taken, "bot/model.py": 90, "bot/server/web.py": 0}
    files = {path: {"summary": {"covered_branches": count, "num_branches": 100}} for path, count in counts.items()}
    (folder / "report.json").write_text(json.dumps({"files": files}))
    return folder / "report.json"


def test_coverage_counts_only_the_pure_packages_and_fails_below_the_line(tmp_path, capsys):
    branches.main(report(tmp_path, 90))
    assert capsys.readouterr().out.splitlines()[-1].split() == ["all", "branches", "180", "of", "200", "90.0%"]
    with pytest.raises(SystemExit, match="below 90%"):
        branches.main(report(tmp_path, 89))
