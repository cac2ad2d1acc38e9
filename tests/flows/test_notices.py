"""A notice's code, reason, commit and closer, from a real repository."""

import re

from tests.support.offered import none_refused, run_as_printed, shell_commands, slash_commands

X = "WORKAROUND_ISSUE_7"
CODE = f"// The driver hangs on large tensors.\n#define {X} 1\n#if !{X}\nfast();\n#else\nslow();\n#endif\n"


def test_a_notice_holds_what_the_decision_needs_and_later_sweeps_leave_it_alone(code, repo, hub, apply):
    added = code.commit({"conv.cpp": CODE}, message="Avoid the hang (#5)")
    issue = repo.issue(7).close()
    hub.closers[repo.name, 7] = 6
    apply("--backlog")
    body = issue.comments[0].body
    assert "**Reason given:** `The driver hangs on large tensors.`" in body
    assert re.search(rf"on 2024-03-05 in \[`{added[:9]}`.* \[`#5`\].*: `Avoid the hang \(#5\)`", body)
    assert f"  ```cpp\n  #if !{X}\n  …\n  #else\n  slow();\n  ```" in body
    assert re.search(r"This issue was closed as completed on \S+ by alice, with pull request \[`#6`\]", body)

    code.commit({"conv.cpp": f"int moved;\n\n{CODE}"})
    hub.wait(days=1)
    del hub.closers[repo.name, 7]
    apply()
    apply("--no-history")
    assert issue.comments[0].body == body


def test_a_merges_pull_request_is_named_and_a_removal_shows_the_same(code, repo, hub, apply):
    code.commit({"other.cpp": "int a;\n"})
    code.git("switch", "--quiet", "--create", "topic")
    code.commit({"conv.cpp": CODE}, message="Avoid the hang")
    code.git("switch", "--quiet", "main")
    code.git("merge", "--quiet", "--no-ff", "--message=Merge pull request #5 from bob/topic", "topic")
    repo.git_dir = str(code.path)
    issue = repo.issue(7).close()
    apply("--backlog")
    with none_refused():
        for command in slash_commands(issue.comments[0].body):
            if re.match("/stopgap (probe|remove)", command):
                issue.say(command, "alice")
                apply()
    (pull,) = hub.pulls.values()
    for body in (issue.comments[0].body, pull.body):
        assert re.search(r"pull request \[`#5`\].*: `Avoid the hang`", body)
        assert ("  slow();" in body, "fast();" in body) == (True, False)


def test_a_probe_that_would_be_refused_is_not_offered(code, repo, apply):
    code.commit({"conv.cpp": CODE.replace(X, f"DISABLE_{X}")})
    issue = repo.issue(7).close()
    apply("--backlog")
    assert "Stopgap cannot switch it off: `conv.cpp:" in issue.comments[0].body
    assert "/stopgap probe" not in issue.comments[0].body


def test_dead_version_tests_are_counted_and_each_is_dated(code, repo, apply):
    test = "import sys\n\nif sys.version_info >= (3, 9):\n    new()\nelse:\n    old()\n"
    code.commit({f"m{n}.py": test for n in range(4)}, date="2021-02-03", message="Support 3.9 (#5)")
    code.commit({"pyproject.toml": '[project]\nname = "a"\nrequires-python = ">=3.10"\n'})
    apply("--backlog")
    (issue,) = repo.opened_with("follow-up")
    assert "\n4 version tests can go" in issue.body
    assert (issue.body.count("**Added** on 2021-02-03"), issue.body.count("old()"), "new()" in issue.body) == (
        4,
        4,
        False,
    )


def test_the_command_that_narrows_a_skip_works_as_printed(code, repo, stopgap, monkeypatch, tmp_path):
    test = 'import pytest\n\n\n@pytest.mark.skip(reason="It hangs, see #7")\ndef test_a():\n    pass\n'
    code.commit({"test_a.py": test, ".github/stopgap.yml": "evidence: {passes: 1, platforms: [linux, windows]}"})
    code.git("remote", "add", "origin", f"{repo.hub.url}/acme/widget.git")
    monkeypatch.chdir(code.path)
    issue, (id,) = repo.issue(7), stopgap("scan", "--format", "json").markers
    for platform, outcome in (("linux", ""), ("windows", "<failure/>")):
        report = tmp_path / f"{platform}.xml"
        report.write_text(f'<testsuite><testcase classname="test_a" name="test_a">{outcome}</testcase></testsuite>')
        assert stopgap("evidence", "add", report, "--platform", platform, "--probed", id, "--repo", repo.name).code == 0
    code.git("remote", "rename", "origin", "kept")  # or --apply would ask it for its tip
    assert stopgap("sweep", "--repo", repo.name, "--apply", "--backlog").code == 0
    code.git("remote", "rename", "kept", "origin")
    (command,) = shell_commands(issue.comments[0].body)
    assert "+@pytest.mark.skipif(" in run_as_printed(stopgap, command).out
