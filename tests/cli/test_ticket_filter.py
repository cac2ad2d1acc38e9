"""`--ticket` on `scan`, `sweep` and `remove --all`."""

import pytest

from tests.support.repos import macro

SEVEN, OTHER, KEY, BUG = "WORKAROUND_ISSUE_7", "WORKAROUND_OTHER", "WORKAROUND_SWDEV_123", "WORKAROUND_BUG"
BUG_URL = "https://bugs.example.com/show_bug.cgi?id=5"


@pytest.fixture
def cited(code):
    code.commit(
        {
            "a.cpp": macro(SEVEN, 0),
            "b.cpp": f"#define {OTHER} 0 // other/tool#7\n#if {OTHER}\nslow();\n#endif\n",
            "c.cpp": macro(KEY),
            "d.cpp": f"#define {BUG} 1 // {BUG_URL}\n",
        }
    )
    return code.path


@pytest.mark.parametrize("command", [["scan"], ["sweep", "--offline"]], ids=" ".join)
@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        (["7"], [SEVEN]),
        (["#7"], [SEVEN]),
        (["Acme/Widget#7"], [SEVEN]),
        (["https://github.com/acme/widget/issues/7#issuecomment-1"], [SEVEN]),
        (["other/tool#7"], [OTHER]),
        (["swdev-123"], [KEY]),
        (["https://jira.example.com/browse/SWDEV-123"], [KEY]),
        ([BUG_URL], [BUG]),
        (["7", "SWDEV-123"], [SEVEN, KEY]),
        (["70"], []),
    ],
)
def test_a_ticket_chooses_its_markers_in_any_spelling(stopgap, cited, command, typed, ids):
    options = [word for ref in typed for word in ("--ticket", ref)]
    found = stopgap(*command, cited, "--repo", "acme/widget", *options, "--format", "json").json["markers"]
    assert [one["id"] for one in found] == ids


def test_remove_all_takes_only_that_tickets_markers(stopgap, cited):
    patch = stopgap("remove", "--all", cited, "--offline", "--repo", "acme/widget", "--ticket", "7").out
    assert (SEVEN in patch, OTHER in patch) == (True, False)


def test_what_is_no_ticket_is_an_error(stopgap, cited):
    assert "--ticket is 'soon'. Give 7, #7" in stopgap("scan", cited, "--ticket", "soon").err


def test_a_link_by_command_counts_where_github_is_read(stopgap, cited, repo, apply, sweep):
    repo.issue(7)
    repo.issue(9).say(f"/stopgap link {OTHER}")
    apply()
    found = sweep("--ticket", "9").json["markers"]
    assert [one["id"] for one in found] == [OTHER]
    patch = stopgap("remove", "--all", cited, "--repo", "acme/widget", "--ticket", "9").out
    assert (SEVEN in patch, OTHER in patch) == (False, True)
