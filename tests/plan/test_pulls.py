"""Which pull requests the policy opens, tends and closes."""

from dataclasses import replace

import pytest

from bot.owners import parse_owners
from bot.plan import blocks
from bot.plan.proposals import BranchChange, ChangedFile, Removal
from tests.support.markers import named, run_summary, skip


def dead(folder, name="A"):
    return named(f"WORKAROUND_{folder.upper()}_{name}", state="off", path=f"{folder}/conv.cpp")


class Bench:
    """Stands in for the rewriter, and keeps the pull requests that were planned."""

    def __init__(self, story, monkeypatch):
        self.owners = parse_owners(b"/a/ @alice\n/b/ @alice\n")
        self.refused, self.taken, self.pulls = set(), False, []
        self._story, observe = story, story.observe
        monkeypatch.setattr(story, "observe", lambda: replace(observe(), removals=tuple(self.pulls)))

    def as_many_as_can_go(self, scan, items):
        going = [item.marker for item in items if item.marker.id not in self.refused]
        files = {marker.sites[0].path: ChangedFile(b"slow();\n", b"", "100644") for marker in going}
        return BranchChange(files, left=frozenset(self.refused), digest=" ".join(marker.id for marker in going))

    def is_taken(self, pull):
        return self.taken

    def plan(self, take_backlog=True):
        return self._story.plan(bench=self, take_backlog=take_backlog)

    def sweep(self):
        """Gives each action's type with the ids that its pull request then removes. A second plan must be empty."""
        actions = self._wanted()
        for action in actions:
            branch, record = action.proposal.branch, action.proposal.record
            if action.type == "open_pull":
                self.pulls.append(Removal(100 + len(self.pulls), True, branch, action.body, record, draft=True))
            else:
                (index,) = (at for at, pull in enumerate(self.pulls) if pull.branch == branch)
                self.change(index, record=record, open=action.type != "close_pull")
        assert self._wanted() == []
        return [(action.type, *action.proposal.record.removes) for action in actions]

    def change(self, index, **fields):
        self.pulls[index] = replace(self.pulls[index], **fields)

    def _wanted(self):
        return [action for action in self.plan().actions if action.type.endswith("_pull")]


@pytest.fixture
def bench(story, monkeypatch):
    story.configure("{pull_requests: by_folder}")
    return Bench(story, monkeypatch)


def test_three_are_open_at_once_and_the_largest_group_is_first(story, bench):
    story.commit(*map(dead, "abcd"), dead("d", "B"))
    assert bench.sweep() == [
        ("open_pull", "WORKAROUND_D_A", "WORKAROUND_D_B"),
        ("open_pull", "WORKAROUND_A_A"),
        ("open_pull", "WORKAROUND_B_A"),
    ]
    assert bench.plan().pulls_waiting == 1
    bench.change(1, open=False, merged=True)
    assert bench.sweep() == [("open_pull", "WORKAROUND_C_A")]


def test_by_owner_what_nobody_owns_goes_by_folder(story, bench):
    story.configure("{pull_requests: by_owner}")
    story.commit(*map(dead, "abc"))
    reviewers = [action.proposal.owners for action in bench.plan().actions if action.type == "open_pull"]
    assert reviewers == [("@alice",), ()]
    assert bench.sweep() == [("open_pull", "WORKAROUND_A_A", "WORKAROUND_B_A"), ("open_pull", "WORKAROUND_C_A")]


def test_what_was_proven_at_the_first_run_waits(story, bench):
    story.commit(dead("a"))
    plan = bench.plan(take_backlog=False)
    assert ([action.type for action in plan.actions], plan.pulls_waiting) == (["open_dashboard"], 1)


def test_what_a_person_closed_is_not_proposed_again_but_its_neighbour_is(story, bench):
    story.commit(dead("a"))
    bench.sweep()
    bench.change(0, open=False)
    story.commit(dead("a"), dead("a", "B"))
    assert bench.sweep() == [("open_pull", "WORKAROUND_A_B")]
    assert bench.pulls[0].branch != bench.pulls[1].branch


def test_a_closed_one_whose_block_was_erased_stops_its_group(story, bench):
    story.commit(dead("a"))
    bench.sweep()
    bench.change(0, open=False, record=blocks.Record(""))
    assert bench.sweep() == []


def test_what_cannot_be_rewritten_is_left_out(story, bench):
    bench.refused = {"WORKAROUND_A_B", "WORKAROUND_B_A"}
    story.commit(dead("a"), dead("a", "B"), dead("b"))
    assert bench.sweep() == [("open_pull", "WORKAROUND_A_A")]


@pytest.mark.parametrize("is_draft", [True, False])
def test_only_a_draft_grows(story, bench, is_draft):
    story.commit(named("WORKAROUND_LIVE"))
    story.sweep()
    story.commit(dead("a"))
    bench.sweep()
    bench.change(0, draft=is_draft)
    story.commit(dead("a"), dead("a", "B"))
    assert bench.sweep() == [("update_pull", "WORKAROUND_A_A", "WORKAROUND_A_B")] * is_draft


def test_it_shrinks_and_closes_as_its_proofs_fall(story, bench):
    first, second = dead("a"), dead("a", "B")
    story.commit(first, second)
    bench.sweep()
    story.commit(first, replace(second, state="on"))
    assert bench.sweep() == [("update_pull", "WORKAROUND_A_A")]
    story.commit(replace(first, state="on"))
    assert bench.sweep() == [("close_pull", "WORKAROUND_A_A")]
    bench.change(0, open=True)
    assert bench.sweep() == [("update_pull", "WORKAROUND_A_A")]
    assert bench.pulls[0].record.group == ""


@pytest.mark.parametrize(("taken", "warned"), [(True, True), (None, False)])
def test_a_branch_that_may_be_a_persons_is_not_changed(story, bench, taken, warned):
    story.commit(dead("a"))
    bench.sweep()
    bench.taken = taken
    story.commit(replace(dead("a"), state="on"))
    assert bench.sweep() == [("update_pull", "WORKAROUND_A_A")] * warned
    assert (bench.pulls[0].open, bool(bench.pulls[0].record.fallen)) == (True, warned)


def test_an_issue_whose_last_marker_goes_is_closed_by_the_merge(story, bench):
    story.issue(7)
    marker = skip(1, 7)
    story.runs = {marker.id: run_summary(linux=(20, 0))}
    story.commit(marker)
    assert bench.sweep() == [("open_pull", marker.id)]
    assert "Closes #7" in bench.pulls[0].body
