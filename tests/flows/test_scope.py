"""The status comment says when a workaround's reach changes, and in which commit."""

import re

import pytest

X = "WORKAROUND_ISSUE_7"
SOURCE = f"""\
#define {X} 1
#if {X}
#if DEBUG
log();
#endif
if(arch == "gfx10") return false;
#endif
void f() {{
    if({X} && big) {{ slow(); }}
    other();
}}
"""


@pytest.fixture
def status(code, repo, apply):
    code.commit({"a.cpp": SOURCE})
    issue = repo.issue(7)
    apply()
    return issue.comments[0]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"gfx10"', '"gfx10" || arch == "gfx11"', "The code that it guards changed"),
        ("slow();", "slower();", "The code that it guards changed"),
        ("&& big", "&& !small", "Its definition or a condition changed"),
        ("other();", f"return {X} ? 1 : 0;", "It spread from 3 sites to 4"),
        (f"{X} && big", "big", "It shrank from 3 sites to 2"),
    ],
)
def test_a_change_is_told_with_its_commit(status, code, repo, apply, old, new, said):
    code.commit({"before.c": "int a;"})
    commit = code.commit({"a.cpp": SOURCE.replace(old, new)})
    code.commit({"after.c": "int b;"})
    apply()
    assert (f"**Scope:** {said} in {commit[:12]}." in status.body, len(repo.issues[7].comments)) == (True, 1)


def test_layout_comments_and_code_outside_the_guard_are_no_change(status, code, apply):
    edited = SOURCE.replace("other();", "another();").replace("log();", "  log( ); // why")
    code.commit({"a.cpp": edited})
    assert apply().actions == []
    code.commit({"a.cpp": None, "moved/a.cpp": edited})
    apply()
    assert "Scope" not in status.body


@pytest.mark.parametrize("is_pruned", [False, True])
def test_after_a_forced_push_no_post_names_a_commit_that_the_branch_has_lost(status, code, repo, apply, is_pruned):
    lost = code.commit({"a.cpp": SOURCE.replace("&& big", "&& !small")})
    apply()
    assert lost in status.body
    code.git("commit", "--amend", "--message", "Reworded")
    if is_pruned:
        code.git("reflog", "expire", "--expire=now", "--all")
        code.git("gc", "--quiet", "--prune=now")
    apply()
    assert f"/blob/{lost}" not in repo.dashboard.body
    assert (lost[:9] in status.body, code.git("rev-parse", "HEAD") in status.body) == (False, True)

    code.git("checkout", "--orphan", "fresh")
    code.git("commit", "--message", "All in one")
    code.git("branch", "-M", "main")
    apply()
    linked = {commit for post in (status, repo.dashboard) for commit in re.findall(r"/blob/(\w+)/", post.body)}
    assert linked == {code.git("rev-parse", "HEAD")}
