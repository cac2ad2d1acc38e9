"""Every command gives a marker the same verdict and reason, from the same facts."""

import json
import random
import re

import pytest

from bot.assess import assess
from bot.model import VERDICTS
from tests.support.reports import case, junit
from tests.support.repos import macro
from tests.support.sizes import size

CONFIG = ".github/stopgap.yml"
SETTINGS = "evidence: {passes: 1}\nversions: {rocm: {minimum: '6.2', macros: {HIP: 602}}}\n"
SKIPPED = 'import pytest\n@pytest.mark.skip(reason="flaky{cites}")\ndef test_it():\n    assert work({n})\n'
COMMANDS = [
    "permanent {id} by design",
    "snooze {id} 30d",
    "note {id} ask the driver team",
    "link {id} #{issue}",
    "until {id} 2029-05-01",
    "until {id} 2031-05-01",
    'until {id} milestone "Q3"',
    "fixed-in {id} rocm 6.1",
    "fixed-in {id} rocm 7.0",
    "reset {id}",
]
SEEDS = range(size(4, quick=1))


@pytest.fixture
def run(stopgap, code):
    def run(*args, format="json"):
        result = stopgap(*args, "--repo", "acme/widget", "--format", format)
        assert result.code == 0, result.err
        return result

    return run


@pytest.fixture
def add_results(run, code, tmp_path):
    def add(*cases):
        (tmp_path / "r.xml").write_text(junit(*cases))
        run("evidence", "add", tmp_path / "r.xml", "--platform", "linux", "--path", code.path)

    return add


@pytest.fixture
def checked(run, code, monkeypatch):
    """What a check makes of the markers that the last commits added. Its findings do not show the verdicts."""

    def check(base, *args):
        seen = []
        monkeypatch.setattr("bot.flows.checking.check.assess", lambda facts: seen.append(assess(facts)) or seen[-1])
        run("check", code.path, "--base", base, *args)
        return {item.marker.id: (item.verdict, item.reason.text) for item in seen[0]}

    return check


def said(markers):
    return {marker["id"]: (marker["verdict"], marker["reason"]) for marker in markers}


def in_report(html):
    return said(json.loads(re.search(r'(?s)id="data">(.*?)</script>', html)[1])["markers"])


def whatever_the_cause(verdicts):
    """Each command says in its own words why it read no ticket."""
    return {id: (verdict, re.sub(r"(be read): [^;.]*", r"\1", reason)) for id, (verdict, reason) in verdicts.items()}


def random_project(rng, code, add_results):
    """Gives the commit before any marker."""
    base = code.commit({CONFIG: SETTINGS})
    files = {}
    cases = []
    for n in range(1, 6):
        name = rng.choice([f"WORKAROUND_ISSUE_{n}", f"WORKAROUND_SLOW_{'ABCDEF'[n]}"])
        comment = rng.choice(["", "", "Remove after 2020-01-31.", "Until rocm 7.0.", "Until 03/04/2031."])
        files[f"src/{n}.c"] = macro(name, rng.choice([0, 1, 1, 1, "(HIP < 600)", "(HIP > 400)"]), comment)
    for n in range(3):
        files[f"test_{n}.py"] = SKIPPED.format(n=n, cites=rng.choice(["", f", see #{rng.randint(1, 5)}"]))
        cases.append(case(f"test_{n}", "test_it", rng.choice(["", "", "<failure/>", "<skipped/>"])))
    code.commit(files)
    add_results(*cases)
    return base


@pytest.mark.parametrize("seed", SEEDS)
def test_without_the_network_every_command_agrees(seed, code, run, add_results, checked):
    base = random_project(random.Random(seed), code, add_results)
    swept = said(run("sweep", code.path, "--offline").json["markers"])
    assert len({verdict for verdict, _ in swept.values()}) > 1

    explained = [run("explain", id, code.path, "--offline").json["markers"][0] for id in swept]
    assert said(explained) == swept
    assert said(run("evidence", "show", code.path).json["markers"]).items() <= swept.items()
    assert in_report(run("sweep", code.path, "--offline", format="html").out) == swept
    assert whatever_the_cause(in_report(run("scan", code.path, format="html").out)) == whatever_the_cause(swept)
    assert whatever_the_cause(checked(base, "--offline")) == whatever_the_cause(swept)
    for wanted in VERDICTS:
        listed = run("scan", code.path, "--verdict", wanted).markers
        assert set(listed) == {id for id, (verdict, _) in swept.items() if verdict == wanted}


@pytest.mark.parametrize("seed", SEEDS)
def test_with_tickets_decisions_and_waiting_commands_every_command_agrees(seed, code, repo, run, add_results, checked):
    rng = random.Random(seed)
    base = random_project(rng, code, add_results)
    issues = [repo.issue(n) for n in range(1, 8)]
    repo.milestones["Q3"] = None
    ids = list(run("scan", code.path).markers)

    def people_act():
        rng.choice([issue for issue in issues if issue.open]).close(rng.choice(["completed", "not_planned"]))
        for _ in range(3):
            command = rng.choice(COMMANDS).format(id=rng.choice(ids), issue=rng.randint(1, 7))
            rng.choice(issues).say(f"/stopgap {command}")

    people_act()
    run("sweep", code.path, "--apply")
    people_act()
    repo.dashboard.say("\n".join(f"/stopgap status {id}" for id in ids))
    sweep = run("sweep", code.path)
    swept = said(sweep.json["markers"])
    assert len({verdict for verdict, _ in swept.values()}) > 2

    assert said(run("explain", id, code.path).json["markers"][0] for id in swept) == swept
    assert in_report(run("sweep", code.path, format="html").out) == swept
    assert checked(base) == swept
    run("sweep", code.path, "--apply")
    statuses = repo.dashboard.comments[-1].body.split("**`/stopgap status ")[1:]
    for id, status in zip(ids, statuses, strict=True):
        explanation = run("explain", id, code.path, format="markdown").out
        assert re.search(rf"(?m)^\*\*{swept[id][0]}\*\*\. .*", explanation)[0] in status


def test_a_scan_counts_the_stored_test_results(code, run, add_results):
    code.commit({CONFIG: "evidence: {passes: 1}", "test_a.py": SKIPPED.format(n=1, cites="")})
    add_results(case("test_a", "test_it"))
    ((id, verdict),) = run("sweep", code.path, "--offline").verdicts.items()
    assert verdict == "removable"
    assert list(run("scan", code.path, "--verdict", "removable").markers) == [id]
    assert in_report(run("scan", code.path, format="html").out)[id][0] == "removable"


def test_explain_uses_the_history_that_the_dashboard_remembers(code, repo, run):
    code.commit({"a.c": "#define WORKAROUND_OLD 1\n", "b.c": "// see WORKAROUND_OLD\nint x;\n"})
    code.commit({"a.c": None})
    run("sweep", code.path, "--apply")
    assert run("sweep", code.path, "--no-history").verdicts == {"WORKAROUND_OLD": "removable"}
    assert run("explain", "WORKAROUND_OLD", code.path, "--no-history").verdicts == {"WORKAROUND_OLD": "removable"}


def test_explain_counts_a_command_that_has_no_reply_yet(code, repo, run):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    issue = repo.issue(7)
    run("sweep", code.path, "--apply")
    issue.say("/stopgap permanent by design")
    assert run("sweep", code.path).verdicts == {"WORKAROUND_ISSUE_7": "permanent"}
    assert run("explain", "WORKAROUND_ISSUE_7", code.path).verdicts == {"WORKAROUND_ISSUE_7": "permanent"}


def test_a_reply_shows_the_ticket_that_its_command_linked_though_a_later_one_cuts_the_link(code, repo, apply):
    code.commit({"a.c": macro("WORKAROUND_SLOW")})
    repo.issue(8).close()
    apply()
    repo.dashboard.say("/stopgap link WORKAROUND_SLOW #8")
    repo.dashboard.say("/stopgap unlink WORKAROUND_SLOW #8")
    assert apply().verdicts == {"WORKAROUND_SLOW": "untracked"}
    assert "is **outlived**. #8 was closed" in repo.dashboard.comments[2].body
