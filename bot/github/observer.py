"""Finds what Stopgap has already written in a repository. GitHub is the only record of that."""

import contextlib
from collections.abc import Iterable
from datetime import datetime

from bot.errors import Refused
from bot.github.client import GitHubError, RateLimited
from bot.github.issues import Issues
from bot.github.rights import Rights
from bot.model import IssueRef
from bot.plan import blocks
from bot.plan.observed import OWN_LABEL, Account, Issue, Observed, Post
from bot.plan.proposals import Removal
from bot.policy import Policy

_MAX_HINTS = 5  # strangers can write hints too, and each costs a request


class Observer:
    def __init__(self, issues: Issues) -> None:
        self._issues = issues
        self._opened: dict[int, Issue] = {}
        self._removals: dict[int, Removal] = {}
        self._lost: set[int] = set()
        self._checked: set[int] = set()
        self.rights = Rights(issues)
        self.rivals: dict[str, int] = {}  # accounts outside `accounts` that keep a dashboard, with its number
        self.unread: dict[int, GitHubError] = {}

    @property
    def observed(self) -> Observed:
        opened = tuple(issue for number, issue in sorted(self._opened.items()) if number not in self._lost)
        threads = {number: thread for number, thread in self._issues.threads.items() if number not in self._lost}
        unread = {number for number, error in self.unread.items() if error.status != 404} - threads.keys()
        removals = tuple(pull for _, pull in sorted(self._removals.items()))
        return Observed(opened, threads, frozenset(unread), frozenset(self._lost), removals)

    def find_own_issues(self, *, adopt_rivals: bool) -> None:
        """By label and by author: a person can take the label off, and either listing can come back short.

        With `adopt_rivals`, another account's dashboard is read as our own, so a dry run shows that account's plan.
        """
        labelled = self._issues.listing(labels=OWN_LABEL)
        self.notice(labelled)
        if adopt_rivals and self.rivals:
            self._issues.accounts = self._issues.accounts.union(self.rivals)
            self.notice(labelled)
        authored = [issue for issue in labelled if issue.description.author.login in self._issues.accounts]
        for account in sorted(self._issues.accounts):
            try:
                own = self._issues.listing(creator=account, with_pulls=True)
            except GitHubError as error:
                if error.status != 422:  # no such account any more
                    raise
                continue
            self.notice(own)
            self.add_removals(pull for issue in own if (pull := _as_removal(issue)))
            authored += own
        if not self.observed.dashboard:
            self._find_wiped_dashboard(authored)

    def add_removals(self, pulls: Iterable[Removal]) -> None:
        """As they were last seen. GitHub lists pull requests among the issues, so most come at no cost."""
        self._removals |= {pull.number: pull for pull in pulls}

    def read_threads(self, policy: Policy) -> None:
        """Reads the issues that Stopgap has written to and no marker led to. Call it after the tickets are read."""
        if self._issues.client.auth and (dashboard := self.observed.dashboard):
            # A run may have ended between labelling an issue and adding it to the index.
            since = None if dashboard.has_lost_its_record else dashboard.updated_at
            self._read_labelled((label for labels in policy.labels.values() for label in labels), since)
        elif self._issues.client.auth:
            self._search_harder(policy.owned_labels)
        observed = self.observed
        follow_ups = (issue.ref.number for issue in observed.opened if issue.key.startswith(blocks.FOLLOW_UP))
        numbers = sorted({*observed.dashboard_record.index, *follow_ups})
        self._issues.expect_here(numbers)
        with self._issues.sparingly():
            for number in numbers:
                self.read(number)

    def read_decisions(self) -> None:
        """Raises GitHubError after a passing fault: without a decision, a snoozed marker might get a notice."""
        dashboards = (issue for issue in self._opened.values() if issue.key == blocks.DASHBOARD)
        damaged = (issue.ref.number for issue in dashboards if issue.has_lost_its_record)
        decided = (*self.observed.dashboard_record.decided, *damaged)
        self._issues.expect_here(decided)
        for number in decided:
            self.read(number, with_comments=True)
            if number in self._issues.threads:
                continue
            error = self.unread.get(number)
            if error and error.status not in (403, 404):
                raise error
        if (number := self.observed.dashboard_number or 0) and self._lost & {*self.observed.dashboard_record.decided}:
            self.read(number, with_comments=True)  # it takes in their decisions

    def refuse_newer_records(self) -> None:
        threads = self._issues.threads.values()
        records = [record for thread in threads for record in (*thread.records.values(), *thread.replies.values())]
        records += [issue.description.block for issue in self._opened.values() if issue.description.block]
        if any(record.version > blocks.VERSION for record in records):
            raise Refused("A newer version of Stopgap has written to this repository. Upgrade this one.")

    def read(self, number: int, *, fresh: bool = False, with_comments: bool = False) -> None:
        is_bare = number in self._opened and self._opened[number].key in (blocks.DASHBOARD, blocks.RETIRED)
        try:
            if is_bare and not with_comments and number not in self._issues.threads:
                issue = self._issues.issue(IssueRef(self._issues.repository.name, number), fresh=fresh)
            else:
                issue = self._issues.thread(number, fresh=fresh).issue
        except GitHubError as error:
            if error.status == 410:
                self._lost.add(number)
            else:
                self.unread[number] = error
            return
        if isinstance(self.unread.get(number), RateLimited) and number in self._issues.threads:
            del self.unread[number]
        self.notice([issue])

    def add_own(self, issue: Issue) -> None:
        """Takes in an issue that was just opened, and any that another run opened at the same moment."""
        self.notice([issue])
        self.read(issue.ref.number, fresh=True)  # a marker may have cited the number before it existed
        with contextlib.suppress(GitHubError):  # the next sweep looks again
            recent = self._issues.newest_by(issue.description.author.login)
            self.notice(other for other in recent if other.ref.number not in self._opened)

    def notice(self, issues: Iterable[Issue]) -> None:
        for issue in issues:
            author, number = issue.description.author, issue.ref.number
            if not issue.key or issue.is_pull or not issue.ref.is_in(self._issues.repository.name):
                continue
            if author.login in self._issues.accounts:
                self._opened[number] = issue
            elif issue.key == blocks.DASHBOARD and number not in self._checked:
                self._checked.add(number)
                if self._is_bot_or_maintainer(author):
                    self.rivals[author.login] = number

    def _find_wiped_dashboard(self, authored: Iterable[Issue]) -> None:
        """Its author and its label are no proof: the account may be a person's, whose text must not be replaced."""
        bare = {issue.ref: issue for issue in authored if not issue.key and not issue.is_pull}
        likely = sorted(bare.values(), key=lambda issue: (OWN_LABEL in issue.labels, issue.updated_at), reverse=True)
        for issue in likely[:_MAX_HINTS]:
            if found := self._issues.recognise_dashboard(issue.ref):
                self.notice([found])
                return

    def _search_harder(self, labels: Iterable[str]) -> None:
        """Before a dashboard is opened: make sure that there is none, and find the threads of one that was deleted."""
        self.notice(self._issues.listing(most=3, sort="updated"))
        if self.observed.dashboard:
            return
        self._read_labelled(labels)
        posts = [post for thread in self._issues.threads.values() for post in thread.comments]
        posts.sort(key=lambda post: post.author.login not in self._issues.accounts)
        for number in list(dict.fromkeys(filter(None, map(_hint, posts))))[:_MAX_HINTS]:
            try:
                self.notice([self._issues.issue(IssueRef(self._issues.repository.name, number))])
            except GitHubError as error:
                if error.status not in (403, 404, 410):
                    raise

    def _read_labelled(self, labels: Iterable[str], since: datetime | None = None) -> None:
        """`since` stays out of the URL, so that the stored listing serves."""
        for label in sorted(labels):
            listed = self._issues.listing(most=1, labels=label, sort="updated")
            changed = [issue for issue in listed if issue.comment_count and not (since and issue.updated_at < since)]
            indexed = self.observed.dashboard_record.index  # those are read next, as far as the requests go
            changed = [issue for issue in changed if issue.ref.number not in indexed]
            self._issues.expect(issue.ref for issue in changed)
            for issue in changed:
                self.read(issue.ref.number)

    def _is_bot_or_maintainer(self, account: Account) -> bool:
        if account.is_bot:
            return True
        try:
            return self.rights.can_triage(account.login)
        except GitHubError as error:
            if error.status not in (401, 403):
                raise
            return False


def _as_removal(issue: Issue) -> Removal | None:
    record = issue.description.block
    if not (issue.is_pull and record and record.key.startswith(blocks.REMOVAL)):
        return None
    branch = record.key.removeprefix(blocks.REMOVAL)
    return Removal(issue.ref.number, issue.open, branch, issue.description.body, record, issue.merged, issue.draft)


def _hint(post: Post) -> int | None:
    if post.block and post.block.first_run:
        return post.block.first_run.dashboard
    return None
