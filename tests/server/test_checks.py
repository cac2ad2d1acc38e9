"""From a pull request's webhook to its check run."""

from datetime import UTC, datetime, timedelta

import pytest
from markdown_it import MarkdownIt

from tests.support.hub_pulls import Pull, Run
from tests.support.repos import Code, macro
from tests.support.server import Server

MANY = {"many.c": "".join(macro(f"WORKAROUND_SLOW_{letter * 2}{n}X") for letter in "ABCD" for n in range(30))}


@pytest.fixture
def server(hub, repo, code, become_app, tmp_path):
    become_app()
    hub.now = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=10)
    repo.git_dir, repo.private = str(code.path), True
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7"), "old.c": macro("WORKAROUND_OLD_DEBT")})
    repo.issue(7)
    return Server(hub, tmp_path / "inbox.db")


@pytest.fixture
def propose(server, hub, code):
    """As from a fork: no branch has the commit, only refs/pull/."""

    def run(files, body="", number=20, message="Change", **fields):
        code.git("switch", "--quiet", "--detach", "main")
        head = code.commit(files, message=message)
        code.git("update-ref", f"refs/pull/{number}/head", head)
        code.git("switch", "--quiet", "main")
        hub.pulls[number] = Pull(number, head, body, **{"home": "bob/widget"} | fields)
        return hub.pulls[number]

    return run


@pytest.fixture
def tell(server, hub):
    def run(pull, action="opened"):
        assert (
            server.send("pull_request", str(next(hub.ids)), action=action, pull_request={"number": pull.number}) == 202
        )
        assert server.due == []
        server.work()
        return hub.runs[-1] if hub.runs else None

    return run


def notes(run):
    return [(note["path"], note["start_line"], note["annotation_level"]) for note in run.annotations]


def test_fixes_with_the_marker_kept_or_added_warns_and_an_unrelated_change_stays_green(propose, tell, repo):
    kept = tell(propose({"b.c": "int b;"}, "Fixes #7"))
    assert (kept.conclusion, notes(kept)) == ("neutral", [("a.c", 2, "warning")])
    assert "The description says “Fixes #7”, but WORKAROUND_ISSUE_7 stays" in kept.annotations[0]["message"]

    repo.issue(8)
    added = tell(propose({"b.c": macro("WORKAROUND_ISSUE_8")}, number=21, message="Resolves: GH-8"))
    assert (added.conclusion, notes(added)) == ("neutral", [("b.c", 2, "warning")])

    removed = tell(propose({"a.c": None}, "Fixes #7", 22))
    assert (removed.conclusion, removed.title, notes(removed)) == ("success", "1 marker removed", [])

    unrelated = tell(propose({"c.c": "int c;"}, "Fixes #99. See #7.", 23))
    assert (unrelated.conclusion, unrelated.title, notes(unrelated)) == ("success", "No marker changed", [])


def test_a_description_closes_nothing_on_another_branch_and_a_title_does(propose, tell, code):
    code.git("branch", "release")
    assert tell(propose({"b.c": "int b;"}, "Fixes #7", base="release")).conclusion == "success"
    assert tell(propose({"c.c": "int c;"}, number=21, title="Fix #7")).conclusion == "neutral"


def test_a_pull_request_that_deletes_a_macro_and_is_closed_changes_no_issue(propose, tell, server, hub):
    pull = propose({"a.c": None})
    tell(pull)
    pull.open = False
    assert server.send("pull_request", "closing", action="closed", pull_request={"number": 20}) == 200
    tell(pull, "edited")
    assert hub.writes == ["POST /repos/acme/widget/check-runs"]


def test_an_edit_of_the_description_or_a_new_rule_in_the_base_changes_the_outcome(propose, tell, code, hub):
    pull = propose({"b.c": "int b;"}, "Fixes #7")
    tell(pull)
    code.configure("check: {closing_keyword: fail}")
    assert tell(pull, "reopened").conclusion == "failure"
    pull.body = "See #7"
    assert (tell(pull, "edited").conclusion, hub.runs[-1].annotations) == ("success", [])


def test_a_repeat_writes_nothing_and_a_rerun_only_completes_the_run(propose, tell, server, hub):
    pull = propose(MANY)
    hub.runs.append(Run(1, "github-actions", "Stopgap", pull.head))
    run = tell(pull)
    assert (len(run.annotations), len(hub.writes)) == (120, 3)
    tell(pull, "edited")
    assert len(hub.writes) == 3
    for event in ("check_run", "check_suite"):
        run.status, run.conclusion = "queued", None
        check = {"head_sha": pull.head, "pull_requests": []}
        assert server.send(event, event, action="rerequested", **{event: check}) == 202
        assert server.due == []
        server.work()
        assert (len(hub.runs), run.conclusion, len(run.annotations)) == (2, "neutral", 120)
    assert server.send("check_run", "echo", action="completed", check_run=check) == 200
    assert server.send("check_run", "other", action="rerequested", check_run=check | {"name": "lint"}) == 200
    assert server.send("check_run", "bad", action="rerequested", check_run={"head_sha": "../x"}) == 400


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("request_", "skip"), [("POST .*check-runs", 0), ("PATCH .*check-runs", 0), ("PATCH .*check-runs", 1)]
)
def test_a_write_that_fails_doubles_no_run_and_no_annotation(propose, tell, server, hub, request_, skip, stored):
    hub.fail(request_, 502, stored=stored, skip=skip, times=2)
    tell(propose(MANY))
    hub.wait(seconds=6)
    server.work()
    (run,) = hub.runs
    assert (run.status, len(run.annotations), len(set(notes(run)))) == ("completed", 120, 120)


def test_a_check_that_keeps_failing_holds_up_no_sweep_and_no_other_check(propose, tell, server, repo, hub, caplog):
    broken = propose({"b.c": "int b;"})
    broken.head = "1" * 40
    assert tell(broken) is None
    assert "the check of #20 failed: Commit 111111111 could not be fetched" in caplog.text
    assert tell(propose({"c.c": "int c;"}, number=21)).conclusion == "success"
    server.send("push", "1", ref="refs/heads/main")
    server.work()
    assert repo.issues[7].labels == ["workaround"]


def test_a_ticket_that_could_not_be_read_is_said_so_and_read_again(propose, tell, server, repo, hub):
    repo.issue(8).close()
    hub.fail("GET .*/issues/8$", 503, times=3)
    run = tell(propose({"b.c": macro("WORKAROUND_ISSUE_8")}))
    assert run.conclusion == "success" and "1 ticket could not be read" in run.summary
    hub.wait(seconds=6)
    server.work()
    assert hub.runs[-1].annotations[0]["title"] == "New marker with a closed ticket"


def test_a_mirror_with_no_pull_refs_is_read_by_branch_and_a_fork_by_its_own(server, tell, hub, monkeypatch, tmp_path):
    monkeypatch.setenv("STOPGAP_GIT_URL", f"{tmp_path.as_uri()}/git/{{repo}}")
    home, fork = Code(tmp_path / "git/acme/widget"), Code(tmp_path / "git/bob/widget")
    home.commit({"a.c": "int a;"})
    fork.git("pull", "--quiet", str(home.path), "main")
    hub.pulls[20] = Pull(20, fork.commit({"b.c": macro("WORKAROUND_SLOW")}), branch="main", home="bob/widget")
    assert notes(tell(hub.pulls[20])) == [("b.c", 2, "warning")]

    home.git("switch", "--quiet", "--create", "topic")
    home.commit({"c.c": macro("WORKAROUND_SLOW")})
    hub.pulls[21] = Pull(21, "2" * 40)
    run = tell(hub.pulls[21])
    assert notes(run) == [("c.c", 2, "warning")] and "The mirror lacks commit 222222222" in run.summary


def test_text_from_the_change_stays_text(propose, tell):
    loud = "@alice <img src=x> [a](b) `` fixes #7 <!-- x"
    files = {"@bob `<b>|#7.test.js": f"it.skip('{loud}', () => {{}});\n", ".github/stopgap.yml": f'"{loud}": 1\n'}
    run = tell(propose(files))
    assert [note["title"] for note in run.annotations] == ["Invalid config", "New marker with no ticket"]
    inline = [token for block in MarkdownIt().parse(run.summary) for token in block.children or ()]
    assert not any(word in token.content for token in inline if token.type == "text" for word in ("@", "#7", "<"))
    assert {token.content for token in inline if token.type == "html_inline"} == {"<sub>", "</sub>"}


def test_thousands_of_findings_fit_and_the_rest_are_counted(propose, tell):
    files = {f"{'deep/' * 30}{n}.c": "".join(macro(f"WORKAROUND_N{n}X{m}X") for m in range(300)) for n in range(4)}
    run = tell(propose(files))
    assert (run.title, len(run.annotations)) == ("1,200 warnings; 1,200 markers added", 500)
    assert "The last 700 findings got no annotation" in run.summary
