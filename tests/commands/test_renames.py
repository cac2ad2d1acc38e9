"""A decision follows its marker through a rename, and never passes to a marker that is merely new."""

import re
from dataclasses import replace

import pytest

from bot.model import Problem
from tests.support.markers import cites, named, skip
from tests.support.repos import macro
from tests.support.story import keys, visible


def skipped(number, body, *refs, **fields):
    return skip(number, *refs, test=f"test_{number}", test_code=f"():\n    assert {body}()\n", **fields)


def held(story):
    return sorted(int(id[5:], 16) for id, verdict in story.verdicts.items() if verdict in ("permanent", "snoozed"))


def push(story, *markers, **fields):
    story.commit(*markers, **fields)
    story.sweep()
    return held(story)


@pytest.fixture(params=[(), (7,)], ids=["no ticket", "a ticket"])
def refs(story, request):
    """Of two skips that differ only in their tests. The first is permanent."""
    story.issue(7)
    push(story, skipped(1, "conv", *request.param), skipped(2, "pool", *request.param))
    story.ask(story.repo.dashboard, "/stopgap permanent skip-0000001 by design")
    story.wait(days=30)
    return request.param


def test_it_follows_one_rename_after_another_and_edits_between_them(story, refs):
    other = skipped(2, "pool", *refs)
    assert push(story, skipped(3, "conv", *refs), other) == [3]
    assert push(story, skipped(3, "conv_fp16", *refs), other) == [3]
    assert push(story, skipped(4, "conv_fp16", *refs), skipped(5, "pool", *refs), skipped(6, "new", *refs)) == [4]


def test_it_does_not_pass_to_a_test_that_takes_the_old_name(story, refs):
    push(story, skipped(3, "conv", *refs))
    assert push(story, skipped(3, "conv", *refs), skipped(1, "new", *refs)) == [3]


def test_it_does_not_pass_to_a_copy_that_was_there_before(story, refs):
    assert push(story, skipped(1, "conv", *refs), skipped(3, "conv", *refs)) == [1]
    assert push(story, skipped(4, "conv", *refs)) == []


def test_it_does_not_pass_to_a_test_that_comes_after_its_own_has_gone(story, refs):
    push(story, skipped(2, "pool", *refs))
    assert push(story, skipped(2, "pool", *refs), skipped(3, "conv", *refs)) == []
    assert "/stopgap resume" not in story.repo.dashboard.body
    assert push(story, skipped(1, "conv", *refs)) == [1]


def test_a_scan_that_misses_it_does_not_count_it_as_gone(story, refs):
    push(story, problems=(Problem("tests/test_conv.py", "it is too large"),))
    assert push(story, skipped(3, "conv", *refs)) == [3]


def test_copies_that_are_renamed_together_go_by_their_order(story, refs):
    push(story, skipped(1, "conv", *refs), skipped(3, "conv", *refs))
    assert push(story, skipped(4, "conv", *refs), skipped(5, "conv", *refs)) == [4]


def test_a_reset_follows_too(story, refs):
    story.ask(story.repo.dashboard, "/stopgap reset skip-0000001")
    assert push(story, skipped(3, "conv", *refs)) == []


def test_a_decision_in_a_locked_thread_follows_by_the_dashboards_copy(story, refs):
    thread = story.issue()
    story.ask(thread, "/stopgap snooze skip-0000002 1y")
    thread.locked = True
    push(story, skipped(2, "edited", *refs))
    assert push(story, skipped(3, "edited", *refs)) == [3]


def test_a_test_that_is_renamed_and_rewritten_at_once_gets_no_decision_and_no_notice(story):
    issue = story.issue(7)
    push(story, skipped(1, "conv", 7))
    story.ask(issue, "/stopgap permanent by design")
    issue.close()
    assert push(story, skipped(2, "other", 7)) == []
    assert "`skip-0000001` is gone" in visible(story.repo.dashboard)
    assert "notice:closed" not in keys(issue)
    story.ask(issue, "/stopgap resume")
    assert ("notice:closed" in keys(issue), "is gone" in visible(story.repo.dashboard)) == (True, False)


def test_an_entry_of_a_list_does_not_pass_its_decision_to_the_next_that_cites_its_ticket(story):
    issue = story.issue(7)
    push(story, skip(1, 7, is_listed=True), skip(2, 7, is_listed=True))
    story.ask(issue, "/stopgap snooze 30d")
    assert push(story, skip(2, 7, is_listed=True), skip(3, 7, is_listed=True)) == [2]


def test_a_decision_on_a_ticket_follows_each_of_its_markers_and_takes_in_no_later_one(story):
    issue = story.issue(7)
    push(story, skipped(1, "conv", 7), skipped(2, "pool", 7))
    story.ask(issue, "/stopgap snooze 30d")
    assert push(story, skipped(3, "conv", 7), skipped(2, "pool", 7)) == [2, 3]
    assert push(story, skipped(3, "conv", 7), skipped(2, "pool", 7), skipped(4, "new", 7)) == [2, 3]


def test_a_link_follows_a_rename(story):
    issue = story.issue(7)
    push(story, skipped(1, "conv"))
    story.ask(issue, "/stopgap link skip-0000001")
    push(story, skipped(2, "conv"))
    assert story.verdicts == {"skip-0000002": "tracked"}


@pytest.mark.parametrize(
    "command", ["link {} #4", "snooze {} 3d", "permanent {} by design", "until {} 2040-01-01", "fixed-in {} rocm 7"]
)
@pytest.mark.parametrize("area", ["my lib", "3rd party", "to do (old)"])
def test_a_command_can_name_a_marker_whose_area_has_spaces(story, area, command):
    id = f"{area}:WORKAROUND_X"
    story.support("rocm", "6.2")
    story.commit(replace(named("WORKAROUND_X", *cites(5)), id=id), named("WORKAROUND_Y", *cites(5)))
    story.issue(4)
    story.ask(story.issue(5), "/stopgap " + command.format(id))
    assert [decision.ids for decision in story.observe().decisions] == [[id]]


def test_the_command_that_a_notice_gives_works_for_an_area_with_a_space(code, repo, apply):
    code.commit({".github/stopgap.yml": "areas: {my lib: {}}", "my lib/a.c": macro("WORKAROUND_ISSUE_5")})
    _, five = repo.issue(4), repo.issue(5)
    apply()
    five.close()
    apply()
    five.say(re.search(r"/stopgap link my lib:\w+", five.comments[-1].body)[0] + " #4")
    assert "acme/widget#4" in [link["ref"] for link in apply().markers["my lib:WORKAROUND_ISSUE_5"]["links"]]


SOURCES = {
    "test_a.py": 'import pytest\n\n@pytest.mark.skip(reason="flaky")\ndef test_{}():\n    assert {}()\n',
    "test_b.py": 'import pytest\n\nclass TestB:\n    def test_{}(self):\n        pytest.skip("flaky")\n        {}()\n',
    "test_c.py": 'import pytest\n\n@pytest.mark.parametrize("x", [\n    pytest.param(1, marks=pytest.mark.xfail),\n])\n'
    "def test_{}(x):\n    {}(x)\n",
    "a_test.cpp": 'TEST(Conv, {})\n{{\n    GTEST_SKIP() << "flaky";\n    {}();\n}}\n',
    "b_test.cpp": "TEST(Pool, DISABLED_{}) {{ {}(); }}\n",
    "a_test.go": 'package a\n\nfunc Test{}(t *testing.T) {{\n\tt.Skip("flaky")\n\t{}()\n}}\n',
    "a.test.js": "it.skip('is {} enough', () => {{\n  {}();\n}});\n",
    "ATest.java": 'class ATest {{\n  @Disabled("flaky")\n  @Test\n  void is{}() {{\n    {}();\n  }}\n}}\n',
    "a.rs": '#[test]\n#[ignore = "flaky"]\nfn is_{}() {{\n    {}();\n}}\n',
}


def test_a_real_rename_is_told_from_a_new_test_in_each_language(code, repo, sweep):
    def verdicts(name, body):
        code.commit({path: source.format(name, body) for path, source in SOURCES.items()})
        markers = sweep("--apply").markers.values()
        return {marker["sites"][0]["path"]: marker["verdict"] for marker in markers}

    verdicts("Fast", "conv")
    repo.dashboard.say("\n".join(f"/stopgap permanent {id} by design" for id in sweep().markers))
    sweep("--apply")
    assert verdicts("Quick", "conv") == dict.fromkeys(SOURCES, "permanent")
    assert verdicts("Other", "pool") == dict.fromkeys(SOURCES, "untracked")


def test_decisions_outlive_the_repositorys_name(code, repo, hub, sweep):
    test = 'import pytest\n\n@pytest.mark.skip(reason="{}#3")\ndef test_{}():\n    assert conv()\n'
    cited = "// See acme/widget#4.\n#define WORKAROUND_SLOW 1\n"
    code.commit({"test_a.py": test.format("acme/widget", "old"), "a.c": cited, "b.c": macro("WORKAROUND_POOL")})
    repo.issue(3).say("/stopgap snooze 30d")
    repo.issue(4).say("/stopgap unlink WORKAROUND_SLOW")
    assert sorted(sweep("--apply").verdicts.values()) == ["snoozed", "untracked", "untracked"]
    repo.name, hub.repos["other/gadget"] = "other/gadget", repo
    code.commit({"test_a.py": test.format("other/gadget", "new")})
    assert sorted(sweep("--apply").verdicts.values()) == ["snoozed", "untracked", "untracked"]
