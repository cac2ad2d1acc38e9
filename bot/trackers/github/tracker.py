"""GitHub's issues and pull requests as tickets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from bot.github.client import GitHubError, NotAllowed, RateLimited
from bot.github.issues import Issues
from bot.model import Filing, IssueRef, Progress, Ticket
from bot.plan import blocks
from bot.plan.observed import Issue
from bot.trackers.github.migrations import Moves
from bot.trackers.lookup import unfollowed

_ORIGINAL = """query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) { duplicateOf { number repository { nameWithOwner } } }
  }
}"""


class GitHubTracker:
    def __init__(self, issues: Issues, own_labels: frozenset[str], progress: Progress | None = None) -> None:
        self._issues, self._own_labels = issues, own_labels
        self._home, self._progress = issues.repository, progress
        self._private: dict[str, bool] = {self._home.name.lower(): False}
        self._original = cache(self._ask_original)
        self._moves = Moves(issues)

    def handles(self, ref: str) -> bool:
        return IssueRef.parse(ref) is not None

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        self._issues.expect(filter(None, map(IssueRef.parse, refs)))
        # Every state first and the threads after: the anonymous limit may run out halfway.
        found = {ref: self._issue(ref) for ref in self._counted(refs, "Reading tickets")}
        tickets = {}
        for ref in self._counted(refs, "Reading their threads"):
            issue = found[ref]
            if isinstance(issue, Issue):
                tickets[ref] = replace(self._ticket(ref, issue), filing=_filing(issue))
            else:
                tickets[ref] = issue
        return tickets

    def _counted(self, refs: Sequence[str], stage: str) -> Iterator[str]:
        for done, ref in enumerate(refs):
            if self._progress:
                self._progress(stage, done, len(refs))
            yield ref

    def _issue(self, ref: str) -> Issue | Ticket:
        cited = IssueRef.parse(ref)
        assert cited
        try:
            self._require_visible(cited)
            issue = self._issues.issue(cited)
            self._require_visible(issue.ref)
        except GitHubError as error:
            denied = error.status in (403, 404) and not error.passing and not isinstance(error, RateLimited)
            return replace(_unreadable(ref, error), missing=self._is_missing(cited, error), denied=denied)
        return issue

    def _is_missing(self, cited: IssueRef, error: GitHubError) -> bool:
        """A 404 also hides a private repository. An issue that was transferred to one is as good as missing."""
        is_seen = cited.is_in(self._home.name) or self._private.get(cited.repository.lower()) is False
        return is_seen and error.status in (404, 410)

    def _require_visible(self, ref: IssueRef) -> None:
        """What Stopgap writes in a public repository is public, so it must not tell a private ticket from none."""
        if self._home.private or not self._issues.client.auth:
            return
        key = ref.repository.lower()
        if key not in self._private:
            self._private[key] = self._issues.is_private(ref)
        if self._private[key]:
            raise GitHubError("GitHub answered 404", 404)

    def _ticket(self, cited: str, issue: Issue) -> Ticket:
        ticket = _by_state(issue)
        if not issue.open and not issue.is_pull and (moved := self._moved(cited, issue, ticket)):
            return moved
        if issue.key == blocks.DASHBOARD and issue.description.author.login in self._issues.accounts:
            return Ticket(cited, "unreadable", "that number is Stopgap's own dashboard", denied=True)
        if issue.is_pull or not issue.ref.is_in(self._home.name):
            return ticket
        try:
            thread = self._issues.thread(issue.ref.number)
        except GitHubError as error:
            if self._issues.client.auth:
                return _unreadable(ticket.ref, error)
            return ticket  # with no token nothing is written, so half an answer is better than none
        if closing := thread.unanswered_closing(self._own_labels):
            by = closing.actor
            return replace(ticket, state="closed", closed_at=closing.at, closed_by_bot=by.is_bot, closed_by=by.login)
        return replace(ticket, touched_at=thread.touched_at(self._own_labels))

    def _moved(self, cited: str, issue: Issue, ticket: Ticket) -> Ticket | None:
        """The ticket of a closed issue, if it was closed as a duplicate or by a migration."""
        is_duplicate = issue.state_reason == "duplicate"
        if is_duplicate and (original := self._original(issue.ref)):
            return replace(ticket, duplicate_of=original)
        try:
            move = self._moves.of(issue)
        except GitHubError as error:
            if self._issues.client.auth:
                return _unreadable(ticket.ref, error)
            move = None
        if move and (move.to or not is_duplicate):
            return replace(ticket, duplicate_of=move.to, migrated=move.migrated, declined=False)
        if is_duplicate:
            return unfollowed(cited)
        return None

    def _ask_original(self, duplicate: IssueRef) -> str | None:
        """Only GraphQL names it."""
        owner, _, name = duplicate.repository.partition("/")
        try:
            if named := self._issues.original_of(duplicate):
                return named
            data = self._issues.client.query(_ORIGINAL, owner=owner, name=name, number=duplicate.number)
            original = data["repository"]["issue"]["duplicateOf"]
            return f"{original['repository']['nameWithOwner']}#{original['number']}"
        except (GitHubError, KeyError, TypeError):
            return None


def _by_state(issue: Issue) -> Ticket:
    """Before its thread is read."""
    ticket = Ticket(
        str(issue.ref),
        "open",
        is_pull=issue.is_pull,
        closed_by_bot=issue.closed_by_bot,
        closed_by=issue.closed_by.login if issue.closed_by else "",
        declined=issue.declined,
        touched_at=issue.updated_at,
        title=issue.title,
    )
    if issue.open:
        return ticket
    if issue.merged:
        return replace(ticket, state="merged", closed_at=issue.closed_at)
    return replace(ticket, state="closed", closed_at=issue.closed_at)


def _filing(issue: Issue) -> Filing:
    return Filing(issue.description.created_at, issue.is_pull, f"{issue.title}\n{issue.description.body}")


def _unreadable(ref: str, error: GitHubError) -> Ticket:
    """In Stopgap's own words, since they may be posted."""
    if (
        error.status is None
        or isinstance(error, RateLimited)
        or (isinstance(error, NotAllowed) and error.status == 404)
    ):
        return Ticket(ref, "unreadable", str(error))
    if error.status in (401, 403, 404):
        return Ticket(ref, "unreadable", "it does not exist, or access to it is denied")
    if error.status == 410:
        return Ticket(ref, "unreadable", "it was deleted", deleted=True)
    return Ticket(ref, "unreadable", f"GitHub answered {error.status}")
