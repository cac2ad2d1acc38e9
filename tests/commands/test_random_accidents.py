"""Random decisions and random accidents over many sweeps with no database, beside a plain list of what was decided."""

import itertools
import random
from dataclasses import dataclass, replace

import pytest

from bot.model import LAPSED
from bot.render.markdown import MAX_BODY
from tests.support.accidents import EDITS
from tests.support.hub import APP_LOGIN
from tests.support.markers import skip
from tests.support.sizes import size

COMMANDS = {"permanent {} by design": "permanent", "snooze {} 9y": "snoozed", "reset {}": None}


@dataclass(eq=False)
class Skipped:
    line: int
    name: int  # a rename changes it, and the id with it
    body: int
    ticket: int | None
    held: str | None = None
    decided_in: object = None  # the thread of its last command

    @property
    def marker(self):
        code = f"():\n    assert check({self.body})\n"
        refs = filter(None, [self.ticket])
        marker = skip(self.line, *refs, path=f"tests/test_{(self.ticket or 0) % 7}.py", test_code=code)
        return replace(marker, id=f"skip-{self.name:07x}")


class Team:
    def __init__(self, story, seed, tickets):
        self.story, self.random, self.fresh = story, random.Random(seed), itertools.count(1)
        self.tickets = [story.issue(number).number for number in range(1, tickets + 1)]
        self.tests = [self.new_test(ticket) for ticket in [*self.tickets, *self.tickets[:2], None, None, None]]
        self.threads = []  # that no marker cites
        self.push()

    def new_test(self, ticket):
        return Skipped(next(self.fresh), next(self.fresh), next(self.fresh), ticket)

    def push(self):
        self.story.commit(*(test.marker for test in self.tests))

    def a_test(self):
        """Mostly one with a decision."""
        decided = [test for test in self.tests if test.decided_in]
        return self.random.choice(decided if decided and self.random.random() < 0.8 else self.tests)

    def a_reply(self):
        issues = (issue for issue in self.story.repo.issues.values() if not issue.deleted)
        replies = [(issue, post) for issue in issues for post in issue.comments if '"decisions"' in post.body]
        return self.random.choice(replies) if replies else (None, None)

    def an_edit(self):
        return self.random.choice(list(EDITS.values()))

    def decide(self):
        test = self.random.choice(self.tests)
        thread = self.story.repo.issues.get(test.ticket) or self.story.repo.dashboard
        if self.random.random() < 0.3:
            self.threads.append(thread := self.story.issue())
        command, test.held = self.random.choice(list(COMMANDS.items()))
        self.say(thread, command, test)

    def say(self, thread, command, test):
        thread.say("/stopgap " + command.format(test.marker.id))
        test.decided_in = thread

    def rename_a_test(self):
        self.a_test().name = next(self.fresh)

    def rename_every_test(self):
        for test in self.tests:
            test.name = next(self.fresh)

    def edit_a_test(self):
        self.a_test().body = next(self.fresh)

    def copy_a_test(self):
        original = self.a_test()
        self.tests.append(Skipped(next(self.fresh), next(self.fresh), original.body, original.ticket))

    def replace_a_test(self):
        self.tests.remove(gone := self.a_test())
        self.tests.append(self.new_test(gone.ticket))

    def rename_the_repository(self):
        self.story.repo.name = f"owner{next(self.fresh)}/gadget"

    def close_a_ticket(self):
        self.story.repo.issues[self.a_test().ticket or 1].close()

    def edit_a_reply(self):
        if post := self.a_reply()[1]:
            post.body = self.an_edit()(post.body)

    def delete_a_reply(self):
        issue, post = self.a_reply()
        if post:
            issue.comments.remove(post)

    def delete_a_thread(self):
        if self.threads:
            self.threads.pop(self.random.randrange(len(self.threads))).deleted = True

    def edit_the_dashboard(self):
        dashboard = self.story.repo.dashboard
        dashboard.body = self.an_edit()(dashboard.body)

    def delete_the_dashboard(self):
        """What was in its comments is gone for good. Stopgap must say so, and hold back until the team repeats it."""
        self.story.repo.dashboard.deleted = True
        self.story.sweep()
        lost = [test for test in self.tests if test.decided_in and test.decided_in.deleted]
        verdicts = self.story.verdicts
        assert "is gone with any decisions" in self.story.repo.dashboard.body
        assert not [test for test in lost if test.held and verdicts[test.marker.id] in LAPSED]
        for test in lost:
            command = next(command for command, held in COMMANDS.items() if held == test.held)
            self.say(self.story.repo.dashboard, command, test)
        self.story.repo.dashboard.say("/stopgap resume")

    def sweep_and_check(self):
        self.push()
        self.story.sweep()
        held = {id: verdict for id, verdict in self.story.verdicts.items() if verdict in COMMANDS.values()}
        assert held == {test.marker.id: test.held for test in self.tests if test.held}
        issues = [issue for issue in self.story.repo.issues.values() if not issue.deleted]
        assert [issue for issue in issues if "dashboard" in issue.title] == [self.story.repo.dashboard]
        assert len(self.story.repo.dashboard.body.encode()) <= MAX_BODY
        self.story.wait(days=self.random.choice([0, 1, 10]))


IN_THE_CODE = [Team.rename_a_test, Team.rename_every_test, Team.edit_a_test, Team.copy_a_test, Team.replace_a_test]
ON_GITHUB = [Team.edit_a_reply, Team.delete_a_reply, Team.delete_a_thread, Team.edit_the_dashboard]
HARMLESS = [Team.rename_the_repository, Team.close_a_ticket]


@pytest.mark.parametrize("seed", range(size(2, quick=1)))
def test_no_decision_is_lost_or_passed_on_and_there_is_one_dashboard(story, seed):
    team = Team(story, seed, tickets=4)
    team.sweep_and_check()
    for _ in range(size(20, quick=12)):
        team.decide()
        team.sweep_and_check()
        if team.random.random() < 0.1:
            team.delete_the_dashboard()
        else:
            for accidents in (IN_THE_CODE, ON_GITHUB, HARMLESS):
                team.random.choice(accidents)(team)
        team.sweep_and_check()


def test_it_holds_with_thousands_of_issues(story):
    story.configure("{max_notifications: 2}")
    issues = size(2000, quick=100)
    team = Team(story, 0, tickets=issues // 20)
    for number in range(10_000, 10_000 + issues - len(team.tickets)):
        block = f"<!-- stopgap:v1 follow-up:workaround_{team.random.getrandbits(64):x}_slow_convolution {{}} -->"
        story.issue(number, by=APP_LOGIN, body=block).close()
    team.sweep_and_check()
    for _ in range(30):
        team.decide()
    team.sweep_and_check()
    for on_github in ON_GITHUB:
        for accident in (team.random.choice(IN_THE_CODE), on_github, *HARMLESS):
            accident(team)
        team.sweep_and_check()
